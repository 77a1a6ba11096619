"""Reads a table with a row for each frame: ours, JeFaPaTo's, or another program's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from palpebra.analysis.signal_unit import NO_FACE_EAR, signal_unit
from palpebra.model.errors import EyeColumnsNeeded, FileError, FrameRateNeeded
from palpebra.model.recording import Recording, Source
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import OTHER, Side
from palpebra.storage import provenance
from palpebra.storage.atomic import reading
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.limits import TableError, check_size
from palpebra.storage.parsing import names, values
from palpebra.storage.parsing.eyes import EyesUnknown, choose_eyes
from palpebra.storage.parsing.files import read_cells
from palpebra.storage.parsing.timeline import RateUnknown, Timeline, timeline

_NOT_MEASURED = -1.0
_MARGIN_ROWS = 20


def read_table(
    path: Path | str,
    *,
    fps: float | None = None,
    left: str | None = None,
    right: str | None = None,
    mirrored: bool = False,
) -> Recording:
    """The recording in a CSV, TSV or Excel file. The options are those of `from_data_frame`."""
    path = Path(path)
    with reading(path), _blaming(path):
        cells = read_cells(path)
    source = Source(path, "table", fingerprint(path))
    return from_data_frame(cells, fps=fps, left=left, right=right, mirrored=mirrored, source=source)


def from_data_frame(
    frame: pd.DataFrame,
    *,
    fps: float | None = None,
    left: str | None = None,
    right: str | None = None,
    mirrored: bool = False,
    source: Source | None = None,
) -> Recording:
    """The recording in a data frame, with all its columns of numbers.

    `fps` overrides the table's times. `left` and `right` name the eye columns; "" leaves an eye
    out. `mirrored` swaps the eyes, unless the table says that this was done when it was measured.
    """
    ExtractionSettings(fps=fps)  # checks the rate
    source = source or Source(Path("table"), "table")
    with _blaming(source.path):
        cells = _tidy(frame)
        eyes = choose_eyes(_candidates(cells), left, right)
        cells = _measured_rows(cells.loc[:, ~cells.columns.duplicated()], eyes)
        frames, times = _column(cells, names.is_frame), _column(cells, names.is_time)
        line = timeline(len(cells), frames, times, fps)
        check_size(len(line.frames), cells.shape[1], content=cells.size)
        timing = [column.name for column in (frames, times) if column is not None]
        features = _features(cells.drop(columns=timing), eyes)

    was_mirrored = bool(features.pop(provenance.MIRRORED, np.array(False)).any())
    if mirrored and not was_mirrored:
        eyes = {OTHER[side]: name for side, name in eyes.items()}
    columns = {"frame": line.frames, "time_s": line.time_s}
    columns |= {name: _spread(features[name], line) for name in features if name not in columns}
    warnings = (*_stored_warnings(cells), *_absent_frames(line))
    return Recording(
        source, line.fps, columns, eyes, mirrored=mirrored or was_mirrored, warnings=warnings
    )


def column_names(path: Path | str) -> list[str]:
    """The columns that could be an eye's, from the table's first rows."""
    with reading(path), _blaming(Path(path)):
        cells = _tidy(read_cells(Path(path), max_rows=_MARGIN_ROWS))
    return list(dict.fromkeys(_candidates(cells)))


def with_eye_columns(recording: Recording, left: str | None, right: str | None) -> Recording:
    """The same recording with its blinks sought in other columns."""
    measured = [name for name, array in recording.features.items() if array.dtype.kind == "f"]
    with _blaming(recording.source.path):
        eyes = choose_eyes(measured, left, right)
    columns = dict(recording.columns)
    if recording.source.kind == "table":
        columns |= {name: _with_gaps(name, columns[name]) for name in eyes.values()}
    return replace(recording, columns=columns, eye_columns=eyes)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except RateUnknown as error:
        raise FrameRateNeeded(path, f"{error}. State its frame rate (--fps)") from error
    except EyesUnknown as error:
        raise EyeColumnsNeeded(path, f"{error} Name the eye columns (--left, --right)") from error
    except TableError as error:
        raise FileError(path, str(error)) from error


def _tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """The named columns. A data frame's index counts as one when it has a name."""
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    labels = [names.respelt(" ".join(str(name).split())) for name in frame.columns]
    return frame.set_axis(labels, axis=1).loc[:, [bool(label) for label in labels]]


def _candidates(cells: pd.DataFrame) -> list[str]:
    return [name for name in cells.columns if not (names.is_frame(name) or names.is_time(name))]


def _column(cells: pd.DataFrame, fits: Callable[[str], bool]) -> pd.Series | None:
    candidates = sorted(filter(fits, cells.columns), key=lambda name: name != "time_s")
    return next((cells[name] for name in candidates if cells[name].notna().any()), None)


def _measured_rows(cells: pd.DataFrame, eyes: dict[Side, str]) -> pd.DataFrame:
    """Without empty rows, a row of units under the header, or totals and notes at the end."""
    filled = cells[list(eyes.values())].notna().any(axis=1).to_numpy()
    keys = _column(cells, names.is_frame)
    keys = _column(cells, names.is_time) if keys is None else keys
    if keys is None:  # the rows are the frames, so an empty one is a frame without a face
        keep = np.ones(len(cells), bool)
        is_data = np.any([~filled, *(values.starts_with_digit(cells[e]) for e in eyes.values())], 0)
    else:
        # Eye trackers note events in rows of their own, at the time of a sample.
        keep = filled | (keys.notna() & ~keys.duplicated(keep=False)).to_numpy()
        is_data = values.starts_with_digit(keys)
    if not is_data.any():
        raise TableError("has no rows of numbers under its column names")
    keep[: is_data.argmax()] = keep[len(keep) - is_data[::-1].argmax() :] = False
    return cells if keep.all() else cells[keep]


def _features(cells: pd.DataFrame, eyes: dict[Side, str]) -> dict[str, np.ndarray]:
    features = {}
    for name, column in cells.items():
        is_eye = name in eyes.values()
        array = values.numbers(column) if is_eye else values.feature(column)
        if array is None:
            continue
        is_opening = array.dtype != bool and (is_eye or names.is_ear(name))
        features[name] = _with_gaps(name, array) if is_opening else array
    return features


def _with_gaps(name: str, opening: np.ndarray) -> np.ndarray:
    """An eye's column without the numbers that other programs write for "not measured"."""
    is_gap = opening == _NOT_MEASURED
    if names.is_ear(name) or signal_unit(name, opening[~is_gap]) == "EAR":
        is_gap = (opening == NO_FACE_EAR) | (opening < 0)
    return np.where(is_gap, np.nan, opening)


def _spread(array: np.ndarray, line: Timeline) -> np.ndarray:
    if len(array) == len(line.frames):
        return array
    spread = np.full(len(line.frames), False if array.dtype == bool else np.nan)
    spread[line.rows] = array
    return spread


def _stored_warnings(cells: pd.DataFrame) -> list[str]:
    if provenance.MADE_WITH not in cells or provenance.WARNINGS not in cells:
        return []
    text = cells[provenance.WARNINGS].iloc[0]
    is_stated = isinstance(text, str) and text != provenance.SEE_FIRST_ROW
    return text.split(provenance.WARNING_SEPARATOR) if is_stated else []


def _absent_frames(line: Timeline) -> Iterator[str]:
    if line.stride > 1:
        yield (
            f"The table has a row for one frame in {line.stride}, so it is analysed at"
            f" {line.fps:.4g} of the video's {line.fps * line.stride:.4g} frames a second."
        )
    if missing := len(line.frames) - len(line.rows):
        yield f"The table has no row for {missing:,} of its frames. They count as not seen."
