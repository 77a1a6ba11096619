"""Painting in millimetres, with edges that keep their place to a fraction of a pixel.

The origin lies between the pupils; x runs to the subject's left and y down. A shape is the
distance to its edge, negative inside.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from palpebra.drawing.style import Colour


class Projection(NamedTuple):
    """Where the face's origin lies in a picture, its pixels a millimetre, and its roll."""

    x: float
    y: float
    px_per_mm: float
    radians: float = 0.0

    @property
    def to_picture(self) -> np.ndarray:
        cos, sin = self.px_per_mm * math.cos(self.radians), self.px_per_mm * math.sin(self.radians)
        return np.array([[cos, -sin, self.x], [sin, cos, self.y]])


class Layer(NamedTuple):
    """A part of the face, ready to be laid on a picture."""

    left: int
    top: int
    rgb: np.ndarray
    """Already multiplied by the opacity."""
    clear: np.ndarray
    """For each channel, how much of what lies behind shows through, from 0 to 255."""

    def lay_on(self, picture: np.ndarray) -> None:
        top, left = max(self.top, 0), max(self.left, 0)
        bottom, right = self.top + self.rgb.shape[0], self.left + self.rgb.shape[1]
        behind = picture[top : max(bottom, 0), left : max(right, 0)]
        if behind.size:
            y, x = top - self.top, left - self.left
            shown = np.s_[y : y + behind.shape[0], x : x + behind.shape[1]]
            behind[:] = cv2.add(
                cv2.multiply(behind, self.clear[shown], scale=1 / 255), self.rgb[shown]
            )


class Canvas:
    """The pixels of a picture that cover a box of the face, clear at first."""

    def __init__(
        self, projection: Projection, xs: tuple[float, float], ys: tuple[float, float]
    ) -> None:
        corners = np.array([(x, y, 1) for x in xs for y in ys]) @ projection.to_picture.T
        self._left, self._top = np.floor(corners.min(axis=0)).astype(int).tolist()
        right, bottom = np.ceil(corners.max(axis=0)).astype(int).tolist()
        columns = np.arange(self._left, right + 1, dtype=np.float32)
        rows = np.arange(self._top, bottom + 1, dtype=np.float32)[:, None]
        (a, b, x), (c, d, y) = cv2.invertAffineTransform(projection.to_picture).tolist()
        self.x, self.y = a * columns + b * rows + x, c * columns + d * rows + y
        self._pixel = 1 / projection.px_per_mm
        self._planes = np.zeros((4, *self.x.shape), np.float32)

    def ellipse(self, x: float, y: float, half_width: float, half_height: float) -> np.ndarray:
        u, v = (self.x - x) / half_width, (self.y - y) / half_height
        radius = np.sqrt(u * u + v * v) + 1e-6
        slope = np.sqrt((u / half_width) ** 2 + (v / half_height) ** 2) + 1e-6 / half_height
        return (radius - 1) * radius / slope

    def inside(self, shape: np.ndarray, blur: float = 0.0) -> np.ndarray:
        """How much of each pixel a shape covers. Its edge fades over `blur` millimetres."""
        cover = np.clip(0.5 - shape / max(blur, self._pixel), 0, 1)
        return cover * cover * (3 - 2 * cover) if blur > self._pixel else cover

    def between(self, top: np.ndarray, bottom: np.ndarray, blur: float = 0.0) -> np.ndarray:
        """The cover of the band between two curves, which is none where they meet."""
        return np.maximum(self.inside(self.y - bottom, blur) - self.inside(self.y - top, blur), 0)

    def paint(self, colour: Colour, cover: np.ndarray) -> None:
        paint = np.array((*colour, 255), np.float32)[:, None, None]
        self._planes += (paint - self._planes) * cover

    def layer(self) -> Layer:
        *rgb, opacity = np.clip(self._planes + 0.5, 0, 255).astype(np.uint8)
        return Layer(self._left, self._top, cv2.merge(rgb), cv2.merge([255 - opacity] * 3))
