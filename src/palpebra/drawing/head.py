"""The parts of a drawn person that hold still: shoulders, hair, skin, nose and glasses."""

import math
from functools import lru_cache

import cv2
import numpy as np

from palpebra.drawing.canvas import Canvas, Layer, Projection
from palpebra.drawing.style import Style

_FINEST_PX_PER_MM = 2
"""The head is soft enough to be drawn once at this scale, and enlarged."""


def head(style: Style, projection: Projection, size: tuple[int, int], jaw_drop: float) -> Layer:
    px_per_mm = min(math.ceil(2 * projection.px_per_mm) / 2, _FINEST_PX_PER_MM)
    upright = _upright_head(style, px_per_mm)
    y = (np.arange(len(upright.rgb)) + upright.top) / px_per_mm
    dropping = np.interp(y, (style.nose_y + 5, style.face_length + 5, 280), (0, 1, 0))
    rows = np.rint((y - jaw_drop * dropping) * px_per_mm).astype(int) - upright.top
    to_mm = np.array([[1, 0, upright.left], [0, 1, upright.top], [0, 0, px_per_mm]]) / px_per_mm
    to_picture = projection.to_picture @ to_mm
    rgb = cv2.warpAffine(upright.rgb[rows], to_picture, size)
    clear = cv2.warpAffine(upright.clear[rows], to_picture, size, borderValue=(255, 255, 255))
    return Layer(0, 0, rgb, clear)


@lru_cache(maxsize=16)
def _upright_head(style: Style, px_per_mm: float) -> Layer:
    canvas = Canvas(Projection(0, 0, px_per_mm), (-175, 175), (-125, 290))
    _behind_the_face(canvas, style)
    _skin(canvas, style)
    _fringe(canvas, style)
    layer = canvas.layer()
    nose = Canvas(Projection(-layer.left, -layer.top, px_per_mm), (-35, 35), (-15, 65))
    _nose(nose, style)
    nose.layer().lay_on(layer.rgb)
    return layer


def _behind_the_face(canvas: Canvas, style: Style) -> None:
    half, chin = style.face_width / 2, style.face_length
    if style.long_hair:
        canvas.paint(style.hair, canvas.inside(canvas.ellipse(0, 35, half + 24, 145), 2))
    canvas.paint(style.hair, canvas.inside(canvas.ellipse(0, -32, half + 10, 84), 2))
    canvas.paint(style.shirt, canvas.inside(canvas.ellipse(0, chin + 85, 170, 82)))
    neck = canvas.inside(canvas.ellipse(0, chin - 32, 0.72 * half, 68))
    canvas.paint(style.shade(0.88), neck)
    canvas.paint(style.shade(0.68), neck * canvas.inside(canvas.ellipse(0, chin - 30, 58, 42), 18))
    for x in (-half - 1, half + 1):
        canvas.paint(style.shade(0.9), canvas.inside(canvas.ellipse(x, 16, 9, 25)))
        canvas.paint(style.shade(0.72), canvas.inside(canvas.ellipse(x, 16, 5, 16), 4))


def _skin(canvas: Canvas, style: Style) -> None:
    half, eye_x = style.face_width / 2, style.pupil_distance / 2
    outline = np.where(
        canvas.y < 15,
        canvas.ellipse(0, 15, half, 112),
        canvas.ellipse(0, 15, half, style.face_length - 15),
    )
    face = canvas.inside(outline)
    canvas.paint(style.shade(0.8), face)
    canvas.paint(style.skin, face * canvas.inside(outline + 8, 26))
    canvas.paint(style.shade(1.05), canvas.inside(canvas.ellipse(0, -46, 36, 16), 30))
    blush = (style.skin[0], 0.84 * style.skin[1], 0.86 * style.skin[2])
    for x in (-eye_x, eye_x):
        canvas.paint(
            style.shade(0.86), 0.8 * canvas.inside(canvas.ellipse(0.95 * x, -2, 19, 12), 14)
        )
        canvas.paint(blush, 0.5 * face * canvas.inside(canvas.ellipse(1.25 * x, 36, 15, 12), 24))


def _fringe(canvas: Canvas, style: Style) -> None:
    half = style.face_width / 2
    skull = canvas.inside(canvas.ellipse(0, -32, half + 10, 84), 2)
    forehead = canvas.inside(canvas.ellipse(0, 5, half, 78), 3)
    hair = skull * (1 - forehead) * canvas.inside(canvas.y + 8, 10)
    canvas.paint(style.hair, hair)
    canvas.paint((255, 245, 230), 0.1 * hair * canvas.inside(canvas.ellipse(-18, -92, 36, 8), 22))


def _nose(canvas: Canvas, style: Style) -> None:
    half, base = style.nose_width / 2, style.nose_y

    def spot(brightness: float, blur: float, *ellipse: float) -> None:
        canvas.paint(style.shade(brightness), canvas.inside(canvas.ellipse(*ellipse), blur))

    spot(0.86, 10, 0, 0.6 * base, 0.72 * half, 0.5 * base)
    spot(0.74, 5, 0, base - 4, half + 0.5, 6.5)
    for sign in (-1, 1):
        spot(0.95, 2.5, sign * 0.62 * half, base - 6.5, 0.33 * half, 5.5)
    spot(1.03, 7, 0, 0.42 * base, 0.33 * half, 0.52 * base)
    spot(1.02, 5, 0, base - 9, 0.48 * half, 7.5)
    for sign in (-1, 1):
        spot(0.42, 1.8, sign * 0.48 * half, base - 2.2, 0.22 * half, 1.8)


@lru_cache(maxsize=4)
def glasses(style: Style, projection: Projection) -> Layer:
    half, eye_x = style.face_width / 2, style.pupil_distance / 2
    canvas = Canvas(projection, (-half - 2, half + 2), (-20, 24))
    lenses = np.minimum(*(canvas.ellipse(x, 2, 25, 17) for x in (-eye_x - 1, eye_x + 1)))
    canvas.paint((225, 235, 245), 0.1 * canvas.inside(lenses))
    bar = np.maximum.reduce([abs(canvas.y + 4) - 1.1, -lenses, abs(canvas.x) - half])
    canvas.paint((44, 38, 42), canvas.inside(np.minimum(abs(lenses) - 1, bar)))
    return canvas.layer()
