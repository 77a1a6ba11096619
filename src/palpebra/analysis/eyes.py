"""Picks from a recording's columns what is known about each eye."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from palpebra.analysis.signal_unit import signal_unit
from palpebra.blinks.signal.curve import even_samples, make_curve
from palpebra.blinks.signal.levels import judge_eyes
from palpebra.model.curve import Curve, Eye
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import FileError
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDES, Side

Series = dict[Side, np.ndarray]

_HEAD_ANGLES = ("roll", "pitch", "yaw")
_A_BLINK_S = 0.3


class Eyes(NamedTuple):
    by_side: dict[Side, Eye]
    unit: str
    shut_level_seen: bool


def read_eyes(recording: Recording, settings: DetectionSettings, left_out: np.ndarray) -> Eyes:
    """Each eye that was ever seen, with gaps in the rows left out. The settings are resolved."""
    window = (settings.smoothing and settings.smoothing_frames) or 1
    degree, samples = settings.smoothing_degree, even_samples(recording.time_s, recording.fps)

    def curves(series: Series) -> dict[Side, Curve]:
        kept = {side: _without(values, left_out) for side, values in series.items()}
        return {side: make_curve(samples, kept[side], window, degree) for side in kept}

    series = _eye_series(recording)
    names = " ".join(recording.eye_columns.values())
    unit = signal_unit(names, np.concatenate(list(series.values())))
    eyes, shut_level_seen = judge_eyes(curves(series), unit)
    by_landmarks = series if unit == "EAR" else {}
    fissures, _ = judge_eyes(curves(_beside(recording, "fissure_mm", by_landmarks)), "mm")
    visible = _beside(recording, "pupil_visible", by_landmarks)
    pupils = {side: curve.values for side, curve in curves(visible).items()}
    # The shade cannot say how far a lid closed, so it has no part where more is asked for.
    is_needed = not fissures and settings.min_closure_pct <= DetectionSettings.min_closure_pct
    shades = curves(_beside(recording, "lid_shade", by_landmarks)) if is_needed else {}
    angles = [recording.columns[name] for name in _HEAD_ANGLES if name in recording.columns]
    head = tuple(angle[samples.rows] for angle in angles)
    for side, eye in eyes.items():
        fissure, pupil, shade = fissures.get(side), pupils.get(side), shades.get(side)
        eyes[side] = replace(eye, fissure=fissure, pupil=pupil, shade=shade, head=head)
    return Eyes(eyes, unit, shut_level_seen)


def _eye_series(recording: Recording) -> Series:
    names = {side: recording.eye_columns[side] for side in SIDES if side in recording.eye_columns}
    series = {side: np.asarray(recording.columns[name], float) for side, name in names.items()}
    series = {side: values for side, values in series.items() if _was_seen(values, recording.fps)}
    if not series:
        cause = "no eye was seen for as long as a blink takes, so there are no blinks to count"
        raise FileError(recording.source.path, cause)
    return series


def _was_seen(values: np.ndarray, fps: float) -> bool:
    """In half the frames of some blink's time. One imagined face must not give "0 blinks"."""
    seen = np.flatnonzero(np.isfinite(values))
    needed = min(math.ceil(_A_BLINK_S * fps / 2) + 1, math.ceil(len(values) / 2))
    ends = seen[needed - 1 :]
    return bool((ends - seen[: len(ends)] < 2 * needed).any())


def _without(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A curve needs one value. If none would be left, its blinks are excluded afterwards."""
    kept = np.where(rows, np.nan, values) if rows.any() else values
    return kept if np.isfinite(kept).any() else values


def _beside(recording: Recording, name: str, series: Series) -> Series:
    """The measure whose columns end like the eyes' own, if every eye mostly has it.

    Measuring one eye from the picture and the other from landmarks would feign an asymmetry.
    """
    found = {}
    for side, values in series.items():
        column = recording.columns.get(name + recording.eye_columns[side][-2:])
        if column is None or 2 * np.isfinite(column).sum() < np.isfinite(values).sum():
            return {}
        found[side] = np.asarray(column, float)
    return found
