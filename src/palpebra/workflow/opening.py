"""Turns any input into a recording: a video, a table, a saved analysis, a data frame or arrays."""

import hashlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from palpebra.model.errors import FileError, SettingError
from palpebra.model.progress import Control, OnProgress
from palpebra.model.recording import Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.storage import tables
from palpebra.storage.formats import FEATURES_SUFFIX
from palpebra.storage.project import load_project
from palpebra.storage.run_record import origin_of
from palpebra.storage.settings_file import from_plain
from palpebra.workflow.adjustments import with_frame_rate, within_span
from palpebra.workflow.inputs import kind_of

Input: TypeAlias = Path | str | pd.DataFrame | Recording

_APPLY_TO_TABLES = ("fps", "mirrored", "start_s", "end_s")


def open_recording(
    source: Input,
    extraction: ExtractionSettings | None = None,
    *,
    left: str | None = None,
    right: str | None = None,
    workers: int | None = None,
    progress: OnProgress | None = None,
    control: Control | None = None,
) -> Recording:
    """Measures a video, a photograph or a folder of frames, or reads what was measured before.

    Of `extraction`, the frame rate, the mirroring and the span apply to tables too. `left` and
    `right` name the columns in which blinks are sought.
    """
    extraction = extraction or ExtractionSettings()
    if isinstance(source, pd.DataFrame):
        return _open_table(source, extraction, left, right)
    if isinstance(source, Recording):
        recording = _restated(source, extraction)
    elif (kind := kind_of(Path(source))) == "table":
        return _open_table(Path(source), extraction, left, right)
    elif kind == "project":
        recording = _restated(load_project(source).recording, extraction)
    else:
        from palpebra.workflow.measuring.extraction import extract

        recording = extract(source, extraction, workers=workers, progress=progress, control=control)
    if left is None and right is None:
        return recording
    return tables.with_eye_columns(recording, left, right)


def from_arrays(
    left: ArrayLike | None,
    right: ArrayLike | None,
    *,
    fps: float | None = None,
    time_s: ArrayLike | None = None,
) -> Recording:
    """A recording from each eye's aspect ratio by frame, with NaN in gaps and None for no eye."""
    given = {"EAR_l": left, "EAR_r": right, "time_s": time_s}
    arrays = {name: np.asarray(values) for name, values in given.items() if values is not None}
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1:
        raise SettingError("left, right and time_s must be one-dimensional and equally long")
    if fps is None and time_s is None:
        raise SettingError("give either fps or time_s")
    frame = pd.DataFrame({"frame": np.arange(shape[0]), **arrays})
    return open_recording(frame, ExtractionSettings(fps=fps))


def _open_table(
    table: Path | pd.DataFrame, stated: ExtractionSettings, left: str | None, right: str | None
) -> Recording:
    read: Callable[..., Recording]
    read = tables.read_table if isinstance(table, Path) else tables.from_data_frame
    at_rate = partial(read, table, left=left, right=right, mirrored=stated.mirrored)
    recording, playback_fps = at_rate(fps=stated.fps), None
    if stated.fps and (stated.start_s or stated.end_s):
        with suppress(FileError):  # without times of its own, it plays at the stated rate
            playback_fps = at_rate().fps
    if isinstance(table, Path):
        recording = replace(recording, source=replace(recording.source, path=table.absolute()))
        recording = _with_origin(recording, stated)
    else:
        source = replace(recording.source, fingerprint=_fingerprint_of_values(recording))
        recording = replace(recording, source=source)
    if unmet := _unmet(recording, stated, but=_APPLY_TO_TABLES):
        warning = f"A table is not measured again, so these were not applied: {', '.join(unmet)}."
        recording = replace(recording, warnings=(*recording.warnings, warning))
    return within_span(recording, stated.start_s, stated.end_s, playback_fps)


def _with_origin(table: Recording, stated: ExtractionSettings) -> Recording:
    """A table that we extracted knows its video, and whether anyone has vouched for its rate."""
    is_features = table.source.path.name.endswith(FEATURES_SUFFIX)
    if is_features and (origin := origin_of(table.source.path)):
        video, run = origin
        with suppress(SettingError):  # another version's settings
            extraction = from_plain(ExtractionSettings, run.settings.get("extraction") or {})
            extraction = replace(extraction, fps=stated.fps or extraction.fps)
            return replace(table, extraction=extraction, video=video)
    return table


def _fingerprint_of_values(recording: Recording) -> str:
    digest = hashlib.sha256()
    for name, values in recording.columns.items():
        if name != "time_s":
            digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()


def _restated(recording: Recording, stated: ExtractionSettings) -> Recording:
    """Of how a finished recording was read, only its frame rate can still be changed."""
    if unmet := _unmet(recording, stated, but=("fps",)):
        cause = f"it has been measured already; analyse the file itself to change {unmet[0]}"
        raise FileError(recording.source.path, cause)
    return with_frame_rate(recording, stated.fps / _stride(recording)) if stated.fps else recording


def _stride(recording: Recording) -> float:
    """Above 1 for a table with only every nth frame of the video whose rate is stated."""
    is_table = recording.source.kind == "table" and len(recording) > 1
    return float(np.median(np.diff(recording.frames))) if is_table else 1


def _unmet(recording: Recording, stated: ExtractionSettings, but: Collection[str]) -> list[str]:
    """The labels of the settings that ask for what the recording was not measured with."""
    usual = ExtractionSettings()
    was = replace(recording.extraction or usual, mirrored=recording.mirrored)
    if set(stated.features) <= set(was.features):
        but = (*but, "features")
    return [
        repr(spec.label)
        for name, spec in stated.specs().items()
        if name not in but
        and getattr(stated, name) not in (getattr(usual, name), getattr(was, name))
    ]
