"""A drawn eye and its brow."""

from functools import lru_cache

import numpy as np

from palpebra.drawing.canvas import Canvas, Layer, Projection
from palpebra.drawing.expression import Lids
from palpebra.drawing.style import Style
from palpebra.model.mesh import IRIS_DIAMETER_MM

PUPIL_DIAMETER_MM = 3.8
_CORNERS_Y = 1.8
"""The corners of an eye lie this far below its pupil."""
_LASHES = (34, 26, 24)


@lru_cache(maxsize=256)
def eye(
    style: Style, projection: Projection, sign: int, lids: Lids, gaze: tuple[float, float]
) -> Layer:
    """The eye on the side where x has this `sign`."""
    centre, half = sign * style.pupil_distance / 2, style.eye_width / 2
    canvas = Canvas(
        projection, (centre - half - 3, centre + half + 3), (min(-lids.mrd1, -5) - 6, 11)
    )
    along = (canvas.x - centre) / half
    arch = np.maximum(1 - along**2, 0)

    def margin(y: float) -> np.ndarray:
        return _CORNERS_Y + (y - _CORNERS_Y) * arch

    upper, lower = margin(-lids.mrd1), margin(lids.mrd2)
    crease = margin(style.mrd2 - style.gap - 1.5 - 0.2 * max(lids.mrd1, 0)) - 1.5
    fade = np.sqrt(arch)
    canvas.paint(style.shade(0.95), fade * canvas.between(crease, upper, 1.5))
    canvas.paint(style.shade(0.66), 0.7 * fade * canvas.between(crease - 0.8, crease, 0.8))
    canvas.paint(style.shade(0.74), fade * canvas.between(lower - 0.2, lower + 0.5, 0.5))
    opening = canvas.between(upper, lower)
    canvas.paint((236, 232, 226), opening)
    canvas.paint((176, 150, 144), opening * np.minimum(along**4 + 0.15 * along**2, 1))
    _iris(canvas, style, centre + gaze[0], -gaze[1], opening)
    canvas.paint((30, 20, 20), 0.3 * opening * canvas.inside(canvas.y - upper - 0.8, 1.6))
    if style.lashes:
        thickness = (0.9 + 0.3 * sign * along) * fade
        canvas.paint(_LASHES, 0.92 * canvas.between(upper - thickness, upper))
    else:
        canvas.paint(style.shade(0.6), canvas.between(upper - 0.5 * fade, upper))
    return canvas.layer()


def _iris(canvas: Canvas, style: Style, x: float, y: float, opening: np.ndarray) -> None:
    radius = np.hypot(canvas.x - x, canvas.y - y)
    iris = opening * canvas.inside(radius - IRIS_DIAMETER_MM / 2)
    canvas.paint(style.iris, iris)
    canvas.paint((20, 18, 20), 0.5 * iris * (radius / (IRIS_DIAMETER_MM / 2)) ** 4)
    canvas.paint((12, 10, 12), opening * canvas.inside(radius - PUPIL_DIAMETER_MM / 2))
    glint = canvas.ellipse(x - 1.3, y - 1.3, 0.65, 0.65)
    canvas.paint((255, 255, 255), 0.9 * opening * canvas.inside(glint, 0.4))


@lru_cache(maxsize=64)
def brow(style: Style, projection: Projection, sign: int, lift: float) -> Layer:
    centre, y = sign * (style.pupil_distance / 2 + 2), -19 - lift
    canvas = Canvas(projection, (centre - 24, centre + 24), (y - 6, y + 10))
    outwards = sign * (canvas.x - centre) / 22
    middle = y + 3.5 * (outwards - 0.15) ** 2 + 2 * np.maximum(outwards, 0) ** 3
    half = (2.4 - 0.8 * outwards) * np.sqrt(np.maximum(1 - outwards**4, 0))
    red, green, blue = (0.8 * channel for channel in style.hair)
    canvas.paint((red, green, blue), 0.92 * canvas.between(middle - half, middle + half, 1.4))
    return canvas.layer()
