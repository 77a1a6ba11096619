"""Works out each row's frame and time, the frame rate, and which frames are missing."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from palpebra.model.settings import DAY_S
from palpebra.storage import limits
from palpebra.storage.limits import TableError
from palpebra.storage.parsing import names, values

_RATES = (1, 10_000)
# Steps from 0.45 ms to 0.45 s span a factor of 1,000, so only one unit fits.
_LONGEST_STEP_S = 0.45
_ALWAYS_FILLED = 100_000


class RateUnknown(TableError):
    """Stating the frame rate would help."""


class Timeline(NamedTuple):
    frames: np.ndarray
    time_s: np.ndarray
    fps: float
    stride: int
    """Above 1 in a table that was thinned out to every nth frame."""
    rows: np.ndarray
    """Where each of the table's rows belongs. The places between them are missing frames."""


def timeline(
    length: int, frame_cells: pd.Series | None, time_cells: pd.Series | None, fps: float | None
) -> Timeline:
    frames = None if frame_cells is None else _frames(frame_cells)
    try:
        times = _times(time_cells, frames, in_any_unit=fps is not None)
    except RateUnknown:
        if fps is None:
            raise
        times = np.arange(length, dtype=float) if frames is None else frames.astype(float)

    if frames is None:
        frames = _count_up(_steps_in_time(np.diff(times)))
    stride = int(np.quantile(np.diff(frames), 0.1, method="lower")) if length > 1 else 1
    rows = _count_up(np.floor(np.diff(frames) / stride + 0.25))
    times = _unrounded(times, frames, stride)
    rate = 1 / _typical(np.diff(times) / np.diff(frames)) if length > 1 else 1.0

    # Frame numbers may be a camera's own counter. A span that we extracted keeps its times.
    is_our_span = time_cells is not None and time_cells.name == "time_s" and frames[0] > 0
    if not (is_our_span and 0 <= times[0] < DAY_S):
        times = times - times[0]
    if fps is not None:
        times, rate = times * rate / fps, fps
    if not times[-1] < limits.MAX_TIME_S:
        raise TableError("its times or frame numbers span weeks. Is one of them mistyped?")
    places = np.arange(rows[-1] + 1)
    return Timeline(
        np.interp(places, rows, frames).round().astype(np.int64),
        np.interp(places, rows, times),
        float(f"{rate / stride:.8g}") if fps is None else fps / stride,
        stride,
        rows,
    )


def _frames(cells: pd.Series) -> np.ndarray:
    frames = values.frame_numbers(cells)
    rising = np.diff(frames, prepend=-1) > 0
    values.require(cells, rising, "does not follow the frame above. Sort the rows by frame")
    return frames


def _times(cells: pd.Series | None, frames: np.ndarray | None, in_any_unit: bool) -> np.ndarray:
    if cells is None:
        raise RateUnknown("has no time column")
    if len(cells) < 2:
        raise RateUnknown("has only one row")
    clock = values.seconds_of_clock(cells)
    try:
        times = values.rising_numbers(cells) if clock is None else clock
    except TableError as error:
        raise RateUnknown(str(error)) from error
    times = _rising(cells, np.where(np.abs(times) < 1e20, times, np.nan), frames)
    if in_any_unit:
        return times
    step = _typical(np.diff(times))
    unit_s = 1.0 if clock is not None else names.time_unit_s(str(cells.name))
    unit_s = unit_s or _fitting_unit_s(step, str(cells.name))
    if not _RATES[0] <= 1 / (step * unit_s) <= _RATES[1]:
        raise RateUnknown(f"column {cells.name!r} gives {1 / (step * unit_s):.3g} frames a second")
    return times * unit_s


def _rising(cells: pd.Series, times: np.ndarray, frames: np.ndarray | None) -> np.ndarray:
    """Frame numbers stand in for times that are missing, or rounded coarser than a frame."""
    known = ~np.isnan(times)
    if frames is not None and known.sum() > 1 and (np.diff(times[known]) >= 0).all():
        (first, last), (start, end) = frames[known][[0, -1]], times[known][[0, -1]]
        even = start + (frames - first) * (end - start) / (last - first)
        is_coarse = (np.diff(times[known]) == 0).any()
        if is_coarse or not known.all():
            offsets = np.interp(frames, frames[known], (times - even)[known])
            times = even if is_coarse else even + offsets
    values.require(cells, ~np.isnan(times), "is not a time", RateUnknown)
    steps = np.diff(times, prepend=-np.inf)
    # Without frame numbers, a stated rate cannot put shuffled rows back in order.
    fault = TableError if frames is None and (steps < 0).any() else RateUnknown
    values.require(cells, steps > 1e-12, "is not later than the time above", fault)
    return times


def _unrounded(times: np.ndarray, frames: np.ndarray, stride: int) -> np.ndarray:
    """Steps of 4, 4, 5, 4 ms are an even rate that was rounded, and would distort velocities."""
    steps = np.diff(times)[np.diff(frames) == stride]
    if not len(steps):
        return times
    short, long = steps.min(), steps.max()
    is_two_valued = np.minimum(steps - short, long - steps).max() <= 0.01 * (long - short)
    even = np.interp(frames, frames[[0, -1]], times[[0, -1]])
    is_rounded = is_two_valued and np.abs(times - even).max() <= 1.01 * (long - short) < 0.6 * short
    return even if is_rounded else times


def _fitting_unit_s(step: float, name: str) -> float:
    if step == 1:
        raise RateUnknown(f"column {name!r} may count frames, seconds or milliseconds")
    return next((unit for unit in (1, 1e-3, 1e-6) if step * unit < _LONGEST_STEP_S), 1e-9)


def _typical(steps: np.ndarray) -> float:
    """The mean of the ordinary steps, which evens out times that were rounded."""
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[(steps >= 0.49 * middle) & (steps < 1.75 * middle)].mean())


def _steps_in_time(steps: np.ndarray) -> np.ndarray:
    """How many frames each step spans. A rate that merely varies leaves no frame out."""
    if not len(steps):
        return steps
    is_hole = steps > 1.75 * np.quantile(steps, 0.9, method="lower")
    return np.where(is_hole, steps / _typical(steps), 1)


def _count_up(steps: np.ndarray) -> np.ndarray:
    steps = np.maximum(steps.round(), 1)
    if steps.sum() > min(limits.MOST_UNFOLDING * len(steps) + _ALWAYS_FILLED, limits.MAX_ROWS):
        raise TableError(
            f"skips {steps.max() - 1:,.0f} frames at once, and is mostly gaps."
            " Is a frame number or time mistyped?"
        )
    return np.r_[0, steps.cumsum()].astype(np.int64)
