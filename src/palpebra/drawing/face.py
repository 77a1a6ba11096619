"""Draws a face that the detector and the mesh take for a real one."""

import math
from functools import lru_cache

import cv2
import numpy as np

from palpebra.drawing.canvas import Projection
from palpebra.drawing.expression import Expression, Placement
from palpebra.drawing.eye import brow, eye
from palpebra.drawing.head import glasses, head
from palpebra.drawing.mouth import Pull, mouth
from palpebra.drawing.style import STYLES, Style
from palpebra.model.sides import SIDES, Side

Size = tuple[int, int]

DEFAULT_SIZE = (640, 480)
_AT_REST = Expression()
_SIGN: dict[Side, int] = {"left": 1, "right": -1}
_MIDDLE_MM = 10
"""The middle of the head lies this far below the eyes."""


def draw_face(
    expression: Expression = _AT_REST,
    style: Style = STYLES["default"],
    size: Size = DEFAULT_SIZE,
    *,
    onto: np.ndarray | None = None,
) -> np.ndarray:
    """A new RGB picture of `size` (width, height), or a copy of `onto` with one more person."""
    if onto is None:
        projection = _projection(expression.placement, size)
        picture = _head_on_background(style, projection, size, expression.mouth_open).copy()
    else:
        size, picture = (onto.shape[1], onto.shape[0]), onto.copy()
        projection = _projection(expression.placement, size)
        head(style, projection, size, expression.mouth_open).lay_on(picture)
    pulls = []
    for side in SIDES:
        half = expression.half(side)
        eye(style, projection, _SIGN[side], half.lids(style), expression.gaze).lay_on(picture)
        brow(style, projection, _SIGN[side], half.brow_lift).lay_on(picture)
        pulls.append(Pull(half.corner_out - expression.pucker, half.corner_up, half.lip_raise))
    mouth(style, projection, *pulls, expression.mouth_open).lay_on(picture)
    if style.glasses:
        glasses(style, projection).lay_on(picture)
    return picture


def pupil_position(
    side: Side,
    expression: Expression = _AT_REST,
    style: Style = STYLES["default"],
    size: Size = DEFAULT_SIZE,
) -> np.ndarray:
    """Where `draw_face` puts the centre of a pupil, in pixels."""
    leftwards, up = expression.gaze
    x = _SIGN[side] * style.pupil_distance / 2 + leftwards
    return _projection(expression.placement, size).to_picture @ (x, -up, 1)


def with_noise(picture: np.ndarray, deviation: float, seed: int = 0) -> np.ndarray:
    """A copy with a sensor's noise, of this standard deviation in grey levels."""
    spare = picture.size // 2
    start = np.random.default_rng(seed).integers(spare)
    noise = _noise(picture.size + spare, deviation)[start : start + picture.size]
    return cv2.add(picture, noise.reshape(picture.shape), dtype=cv2.CV_8U)


@lru_cache(maxsize=2)
def _noise(length: int, deviation: float) -> np.ndarray:
    """Drawn once, since that takes longer than the face. Each frame reads another stretch of it."""
    normal = np.random.default_rng(0).standard_normal(length, np.float32)
    return np.rint(deviation * normal).astype(np.int16)


def _projection(placement: Placement, size: Size) -> Projection:
    px_per_mm, radians = placement.px_per_mm(size), math.radians(placement.roll)
    x = placement.x * size[0] - 0.5 + _MIDDLE_MM * px_per_mm * math.sin(radians)
    y = placement.y * size[1] - 0.5 - _MIDDLE_MM * px_per_mm * math.cos(radians)
    return Projection(x, y, px_per_mm, radians)


@lru_cache(maxsize=4)
def _head_on_background(
    style: Style, projection: Projection, size: Size, jaw_drop: float
) -> np.ndarray:
    light = np.linspace(1.04, 0.88, size[1])[:, None, None]
    column = np.clip(light * style.background, 0, 255).astype(np.uint8)
    picture = cv2.resize(column, size, interpolation=cv2.INTER_NEAREST)
    head(style, projection, size, jaw_drop).lay_on(picture)
    return picture
