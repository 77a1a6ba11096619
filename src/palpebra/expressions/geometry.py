"""The feature group `examination`: where the brows, pupils and lips are in every frame."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from palpebra.expressions.axes import OUTWARDS, axes_of, places_of
from palpebra.face.regions import in_picture
from palpebra.model import mesh
from palpebra.model.measure import Faces, Measure
from palpebra.model.recording import Columns, Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import SIDES, both_sides, sided

FEATURE = "examination"


class Geometry(NamedTuple):
    """In millimetres, with left and right along the last axis.

    `x` counts outwards from the midline, and `y` upwards from a line just below the eyes.
    """

    brow_y: np.ndarray
    eye_y: np.ndarray
    corner_x: np.ndarray
    corner_y: np.ndarray
    upper_lip_y: np.ndarray
    lower_lip_y: np.ndarray
    lip_middle_y: np.ndarray
    lip_gap: np.ndarray
    mrd1: np.ndarray
    mrd2: np.ndarray
    fissure: np.ndarray

    def at(self, rows: np.ndarray | int) -> "Geometry":
        return Geometry(*(values[rows] for values in self))

    def median(self) -> "Geometry":
        return Geometry(*(quantile(values, 0.5) for values in self))


_COLUMNS = both_sides(*(f"{name}_mm" for name in Geometry._fields[:-3]))  # `lids` has the others
_PX_PER_MM = "_examination_px_per_mm"
_ALL = slice(None)


def with_geometry(settings: ExtractionSettings) -> ExtractionSettings:
    return replace(settings, features=(*settings.features, FEATURE))


def has_geometry(recording: Recording) -> bool:
    return all(name in recording.columns for name in (*_COLUMNS, *both_sides("EAR2D6"), "yaw"))


def geometry_of(recording: Recording, rows: list[int] | slice = _ALL) -> Geometry:
    return Geometry(*(both_columns(recording, f"{name}_mm", rows) for name in Geometry._fields))


def both_columns(recording: Recording, name: str, rows: list[int] | slice = _ALL) -> np.ndarray:
    return np.column_stack([recording.columns[column][rows] for column in both_sides(name)])


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Of each column's measured values, and NaN where it has none."""
    measured = (column[np.isfinite(column)] for column in values.T)
    return np.array([np.quantile(each, share) if each.size else np.nan for each in measured])


def _compute(faces: Faces) -> Columns:
    axes = axes_of(faces.points)
    columns = {_PX_PER_MM: axes.px_per_mm}
    lips = faces.points[:, mesh.UPPER_LIP_OUTER + mesh.LOWER_LIP_OUTER]
    mouth_seen = in_picture(lips, faces.picture_size)
    for (side, at), eye_seen in zip(
        places_of(faces.points, axes).items(), faces.eye_seen.T, strict=True
    ):
        eye = {"brow_y": at.brow[:, 1], "eye_y": at.pupil[:, 1]}
        mouth = {
            "corner_x": OUTWARDS[side] * at.corner[:, 0],
            "corner_y": at.corner[:, 1],
            "upper_lip_y": at.upper_lip[:, 1],
            "lower_lip_y": at.lower_lip[:, 1],
            "lip_middle_y": at.lip_middle[:, 1],
            "lip_gap": np.maximum(at.upper_inside[:, 1] - at.lower_inside[:, 1], 0),
        }
        brow_seen = eye_seen & in_picture(faces.points[:, mesh.BROW_TOP[side]], faces.picture_size)
        for part, seen in ((eye, brow_seen), (mouth, mouth_seen)):
            for name, values in part.items():
                columns[sided(f"{name}_mm", side)] = np.where(seen, values, np.nan)
    return columns


def _finish(recording: Recording) -> Recording:
    """One factor makes all millimetres true, so they hold while the lids hide the iris."""
    columns = dict(recording.columns)
    factors = columns["mm_per_px"] * columns.pop(_PX_PER_MM)
    opening = np.fmax(*(columns[sided("EAR2D6", side)] for side in SIDES))
    if (measured := np.isfinite(factors + opening)).any():
        wide_open = measured & (opening >= np.median(opening[measured]))
        factor = np.median(factors[wide_open])
        columns |= {name: factor * columns[name] for name in _COLUMNS}
    return replace(recording, columns=columns)


MEASURE = Measure(
    FEATURE,
    "Brows and lips in millimetres, for the facial palsy examination",
    (*_COLUMNS, _PX_PER_MM),
    _compute,
    finish=_finish,
    needs=("ear", "pose", "lids"),
)
