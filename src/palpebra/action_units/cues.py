"""The cues: distances between parts of the face, in millimetres, with the head's pose removed."""

from typing import NamedTuple

import numpy as np

from palpebra.face.reference import on_average_skull
from palpebra.face.regions import in_picture
from palpebra.model.measure import Faces
from palpebra.model.mesh import MIRROR
from palpebra.model.recording import Columns
from palpebra.model.sides import SIDES, Side, sided

OUT, UP = 0, 1


class Cue(NamedTuple):
    """How far `part` lies above `base`, or further out. The points are those of the right side."""

    part: list[int]
    base: list[int]
    axis: int = UP
    band: str = ""
    """The brow or the mouth, if it is not seen while that is covered."""
    needs_eye: bool = False
    """Whatever hides the eye is taken to hide this too."""
    leak: float = 0.0
    """The share of the other side's movement that the mesh adds, from one-sided smiles."""
    blink_lift: float = 0.0
    """How far the mesh lifts it for each millimetre that the eye shuts."""


# The mesh lowers an eye's corners when it shuts. A mouth that was measured from them would seem
# to move with every blink, which is just what synkinesis looks like.
_EYE_CORNERS, _NOSE_ROOT, _NOSE_TIP, _NOSE_BASE = [33, 133], [6, 168, 133, 362], [4, 5], [2]
_LOWER_LID = [144, 145, 153]
_USUAL_OPENING_MM = 8.6

SIDED_CUES = {
    "inner_brow": Cue([107, 55, 66, 65], _EYE_CORNERS, UP, "brow", needs_eye=True, blink_lift=0.15),
    "outer_brow": Cue([70, 46, 63, 53], _EYE_CORNERS, UP, "brow", needs_eye=True, blink_lift=0.17),
    "brow_out": Cue([107, 55], _NOSE_ROOT, OUT, "brow", needs_eye=True),
    "opening": Cue([160, 159, 158], _LOWER_LID, needs_eye=True),
    "lower_lid": Cue(_LOWER_LID, _EYE_CORNERS, needs_eye=True),
    "cheek": Cue([117, 118, 101, 50], _EYE_CORNERS, needs_eye=True),
    "nose_wing": Cue([64, 98, 129, 102], _NOSE_TIP, UP, "mouth"),
    "upper_lip": Cue([37, 39], _NOSE_BASE, UP, "mouth"),
    # From halfway between the nose and the lips' middle, a corner stays level as the jaw drops.
    "corner_up": Cue([61], [*_NOSE_BASE, *_NOSE_BASE, 0, 17], UP, "mouth", leak=0.15),
    "corner_out": Cue([61], _NOSE_ROOT, OUT, "mouth", leak=0.25),
}
MIDDLE_CUES = {
    "lip_gap": Cue([13], [14], UP, "mouth"),
    "jaw": Cue(_NOSE_BASE, [152, 175], UP, "mouth"),
    "lower_lip": Cue([17, 18], _NOSE_BASE, UP, "mouth"),
    "mouth_width": Cue([61], [291], OUT, "mouth"),
    "lip_red": Cue([0, 14], [13, 17], UP, "mouth"),
}


def column(cue: str, side: Side | None) -> str:
    """Where a recording keeps a cue. A blendshape is a cue under its own name."""
    if cue.startswith("BS_"):
        return cue + (side or "").title()
    return sided(f"_au_{cue}", side) if side else f"_au_{cue}"


COLUMNS = (
    *(column(cue, side) for cue in SIDED_CUES for side in SIDES),
    *(column(cue, None) for cue in MIDDLE_CUES),
)


def measure_cues(faces: Faces) -> Columns:
    # The iris is too often hidden to be the ruler.
    right = on_average_skull(faces.points) * [-1, -1]  # out and up
    left = right[:, MIRROR] * [-1, 1]
    columns: dict[str, np.ndarray] = {}
    for name, cue in SIDED_CUES.items():
        both = np.array([_distance(left, cue), _distance(right, cue)])
        both = (both - cue.leak * both[::-1]) / (1 - cue.leak)
        points = cue.part + cue.base
        of_both = np.array([np.take(MIRROR, points), points])
        seen = in_picture(faces.points[:, of_both], faces.picture_size).T
        both[~(seen & faces.eye_seen.T if cue.needs_eye else seen)] = np.nan
        columns |= {column(name, side): values for side, values in zip(SIDES, both, strict=True)}
    for name, cue in MIDDLE_CUES.items():
        seen = in_picture(faces.points[:, cue.part + cue.base], faces.picture_size)
        columns[column(name, None)] = np.where(seen, _distance(right, cue), np.nan)
    return columns


def _distance(face: np.ndarray, cue: Cue) -> np.ndarray:
    distance = face[:, cue.part, cue.axis].mean(axis=1) - face[:, cue.base, cue.axis].mean(axis=1)
    if cue.blink_lift:
        distance -= cue.blink_lift * (_USUAL_OPENING_MM - _distance(face, SIDED_CUES["opening"]))
    return distance
