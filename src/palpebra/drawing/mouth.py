"""A drawn mouth, whose two halves move separately."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from palpebra.drawing.canvas import Canvas, Layer, Projection
from palpebra.drawing.style import Style


class Pull(NamedTuple):
    """What moves one half of the mouth, in millimetres."""

    out: float
    up: float
    lip_raise: float


@lru_cache(maxsize=64)
def mouth(style: Style, projection: Projection, left: Pull, right: Pull, opening: float) -> Layer:
    rest, y = style.mouth_width / 2, style.mouth_y
    xs = (-rest - right.out - 9, rest + left.out + 9)
    canvas = Canvas(projection, xs, (y - 26, y + opening + 22))
    on_left = canvas.x > 0
    out, up = (
        np.where(on_left, *pair).astype(np.float32)
        for pair in zip(left[:2], right[:2], strict=True)
    )
    along = canvas.x / (rest + out)
    arch = np.maximum(1 - along**2, 0)
    seam = y - up * np.minimum(along**2, 1.2) + 0.3 * opening * (1 - arch)
    raised = np.interp(along, (-0.4, 0.4), (right.lip_raise, left.lip_raise)).astype(np.float32)
    top, bottom = seam - raised * np.sqrt(arch), seam + opening * arch
    # Lips keep their bulk: they thin when they are stretched, and swell in a pucker.
    fullness = 2 * rest / (2 * rest + left.out + right.out) * arch**0.7
    bow = 1 - 0.2 * np.exp(-((canvas.x / 3.5) ** 2))
    upper_edge, lower_edge = top - 7 * fullness * bow, bottom + 9.5 * fullness

    cheek_fold = abs(np.hypot(along, (canvas.y - y + up) / 24) - 1.17) * rest - 0.8
    near_corner = canvas.inside(abs(canvas.y - y + up + 3) - 8, 10)
    smile = np.clip(up / 10, 0, 0.7)
    canvas.paint(style.shade(0.72), smile * near_corner * canvas.inside(cheek_fold, 3))
    canvas.paint(style.shade(0.8), 0.7 * arch**2 * canvas.between(lower_edge, lower_edge + 4, 5))
    red, green, blue = style.skin
    canvas.paint((0.78 * red, 0.54 * green, 0.62 * blue), canvas.between(upper_edge, bottom, 0.9))
    canvas.paint((0.87 * red, 0.62 * green, 0.7 * blue), canvas.between(bottom, lower_edge, 0.9))
    shine = canvas.between(bottom + 3 * fullness, bottom + 5.5 * fullness, 3)
    canvas.paint((255, 235, 230), 0.2 * arch**3 * shine)
    canvas.paint((62, 24, 28), canvas.between(top - 0.4, bottom + 0.4, 0.6) * (arch > 0))
    teeth = canvas.between(top + 0.3, np.minimum(bottom - 0.3, y + 4))
    canvas.paint((238, 234, 224), teeth * np.minimum(2 * arch, 1))
    return canvas.layer()
