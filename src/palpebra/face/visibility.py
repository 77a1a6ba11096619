"""Whether each eye can be seen: in the picture, facing the camera, and not covered.

The mesh puts an eye wherever one should be, also on a hand or a patch. But open or shut, a real
eye is a dark band above lighter skin. Taking a shut eye for a covered one would lose a blink, so
the limits here lie well below the faintest shut eye that was measured.
"""

import math

import numpy as np

from palpebra.face.reference import head_rotation
from palpebra.face.regions import DARKEST, in_picture, turned_region
from palpebra.model.mesh import EAR_POINTS, INNER_CORNER, OUTER_CORNER
from palpebra.model.picture import Picture
from palpebra.model.sides import SIDES, Side

FAR_EYE_DEGREES = 50
"""Turned further, the nose hides the far eye."""
BOTH_EYES_DEGREES = 62
"""Turned or tipped further, the mesh takes even the near eye for shut."""

# A strip across both eyes, of pixels about 1.5 mm wide.
_SIZE = (64, 18)
_RIGHT_EYE = complex(11.5, 9.5)
_BETWEEN_EYES = 40
_LID_ROWS = slice(5, 13)


def look_at_eyes(picture: Picture, points: np.ndarray) -> np.ndarray:
    """What `eyes_seen` needs of one picture."""
    left, right = (_middle(points, side) for side in SIDES)
    step = (left - right) / _BETWEEN_EYES
    return picture.cut_grey(turned_region(right - step * _RIGHT_EYE, step), _SIZE)


def eyes_seen(points: np.ndarray, looks: np.ndarray, picture_size: tuple[int, int]) -> np.ndarray:
    """For n faces, n × (left, right)."""
    eyes = points[:, [EAR_POINTS[side] for side in SIDES]]
    return in_picture(eyes, picture_size) & _facing_camera(points) & ~_covered(looks)


def lid_shade(looks: np.ndarray) -> np.ndarray:
    """How much lighter each eye's upper half is than its lower one, as a log ratio: n × 2."""
    rows = _each_eye(looks)[..., 6:18].mean(axis=-1) + DARKEST
    return np.log(rows[..., 6:10].mean(axis=-1) / rows[..., 10:14].mean(axis=-1))


def _middle(points: np.ndarray, side: Side) -> complex:
    x, y, _ = (points[INNER_CORNER[side]] + points[OUTER_CORNER[side]]).tolist()
    return complex(x, y) / 2


def _facing_camera(points: np.ndarray) -> np.ndarray:
    left_recedes, _, facing = head_rotation(points)[:, 2].T
    behind_nose = np.outer(left_recedes, (1, -1)) > math.sin(math.radians(FAR_EYE_DEGREES))
    return ~behind_nose & (facing > math.cos(math.radians(BOTH_EYES_DEGREES)))[:, None]


def _each_eye(strips: np.ndarray) -> np.ndarray:
    eyes = np.stack([strips[..., _BETWEEN_EYES:], strips[..., :-_BETWEEN_EYES]], axis=1)
    return eyes.astype(np.float32)


def _covered(strips: np.ndarray) -> np.ndarray:
    eyes = _each_eye(strips)
    band = _dark_band(eyes[..., 6:18].mean(axis=-1))
    # The other eye tells how much contrast this light and this camera leave.
    no_band = band < np.clip(0.3 * band[:, ::-1], 0.03, 0.08)
    # A small patch or a lock of hair can make a dark band too, but has no lids running across it.
    light = eyes.mean(axis=(1, 2, 3))[:, None] + DARKEST
    across, upright = (_edges(eyes[..., 6:13, 5:19], axis) / light for axis in (-2, -1))
    blank = across < np.minimum(0.15 * across[:, ::-1], 0.015)
    streaked = across < np.minimum(0.3 * across[:, ::-1], 0.55 * upright)
    return no_band | blank | streaked


def _edges(pixels: np.ndarray, axis: int) -> np.ndarray:
    return np.abs(np.diff(pixels, axis=axis)).mean(axis=(-2, -1))


def _dark_band(rows: np.ndarray) -> np.ndarray:
    """By what share the darkest row between the lids is darker than the skin below it."""
    darkest = rows[..., _LID_ROWS].argmin(axis=-1, keepdims=True) + _LID_ROWS.start
    skin = np.where(np.arange(rows.shape[-1]) > darkest, rows, 0).max(axis=-1)
    return (skin - rows[..., _LID_ROWS].min(axis=-1)) / (skin + DARKEST)
