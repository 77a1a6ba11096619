"""The head's rotation, from fitting a reference face to the mesh points that lie on bone.

Axes are the picture's: x to its right (the subject's left), y down, z away from the camera.
"""

import numpy as np

from palpebra.model.mesh import MIRROR

HALF_SKULL = {
    3: (-5.6, -14.8, -22.3),
    4: (0.0, -1.2, -32.8),
    5: (0.0, -9.2, -29.8),
    6: (0.0, -29.3, -13.6),
    10: (0.0, -83.3, -0.6),
    21: (-67.8, -55.0, 38.2),
    33: (-45.0, -29.8, 11.1),
    34: (-68.1, -27.4, 37.8),
    45: (-6.3, -1.1, -32.1),
    51: (-6.0, -8.4, -28.2),
    54: (-62.3, -66.3, 27.6),
    67: (-37.5, -80.5, 6.7),
    93: (-66.7, 2.9, 60.6),
    103: (-52.8, -75.0, 16.5),
    109: (-20.5, -83.0, 0.9),
    122: (-6.4, -27.6, -11.5),
    127: (-69.4, -26.6, 57.7),
    133: (-19.1, -29.3, 6.2),
    139: (-66.4, -40.5, 32.8),
    143: (-54.3, -22.8, 23.1),
    162: (-69.9, -42.2, 49.4),
    168: (0.0, -37.2, -8.9),
    174: (-10.8, -17.2, -13.8),
    188: (-10.7, -23.5, -8.1),
    193: (-11.6, -36.4, -5.0),
    195: (0.0, -15.9, -24.2),
    196: (-6.1, -20.9, -17.6),
    197: (0.0, -22.2, -18.8),
    227: (-68.6, -13.1, 38.8),
    234: (-67.9, -11.9, 61.0),
    236: (-10.8, -11.6, -18.5),
    243: (-17.1, -29.3, 5.4),
    244: (-14.7, -28.5, 1.8),
    245: (-14.3, -28.2, -2.2),
}
"""Midline and right side of the hairline, temples, eye corners and nasal bridge, in millimetres.

Lids, brows, cheeks, lips and jaw are left out: an expression or a palsy must not turn the head.
The positions come from `tools/derive_reference_face.py`.
"""

_SKULL = {MIRROR[point]: (-x, y, z) for point, (x, y, z) in HALF_SKULL.items()} | HALF_SKULL
_POINTS = list(_SKULL)
_SHAPE = np.array(list(_SKULL.values()))
_SHAPE -= _SHAPE.mean(axis=0)
_ALL = slice(None)


def head_rotation(points: np.ndarray) -> np.ndarray:
    """For n × 478 × 3 points, the n × 3 × 3 rotations that turn a frontal face into them.

    The columns are the head's own axes: its left, its down and its back. NaN gives NaN.
    """
    covariance = _SHAPE.T @ points[..., _POINTS, :]
    u, _, vt = np.linalg.svd(np.nan_to_num(covariance))
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[..., np.newaxis]  # a rotation, never a reflection
    missing = np.isnan(covariance).any(axis=(-2, -1), keepdims=True)
    return np.where(missing, np.nan, (u @ vt).mT)


def frontal(points: np.ndarray, subset: list[int] | slice = _ALL) -> np.ndarray:
    """The points as if the head faced the camera upright: in pixels, from the skull's centre."""
    centre = points[..., _POINTS, :].mean(axis=-2, keepdims=True)
    return (points[..., subset, :] - centre) @ head_rotation(points).astype(points.dtype)


def on_average_skull(points: np.ndarray) -> np.ndarray:
    """The n × 478 × 2 frontal points, scaled to the reference face by the bones: in millimetres."""
    facing = frontal(points)[..., :2]
    size = np.sqrt(facing[:, _POINTS].var(axis=1).sum(axis=-1))
    return facing * (np.sqrt(_SHAPE[:, :2].var(axis=0).sum()) / size)[:, None, None]


def euler_angles(rotation: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Roll, pitch and yaw in degrees, applied in the order roll, yaw, pitch about fixed axes.

    This is the order of OpenFace and of the AFLW2000 and BIWI labels.
    """
    roll = np.arctan2(-rotation[..., 0, 1], rotation[..., 0, 0])
    pitch = np.arctan2(rotation[..., 1, 2], rotation[..., 2, 2])
    yaw = np.arcsin(np.clip(-rotation[..., 0, 2], -1, 1))
    return np.degrees(roll), np.degrees(pitch), np.degrees(yaw)
