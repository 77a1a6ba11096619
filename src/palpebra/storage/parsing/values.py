"""Turns a column of cells into numbers or truth values."""

import numpy as np
import pandas as pd

from palpebra.storage.limits import TableError

_TRUE = ("true", "wahr", "vrai", "verdadero", "vero", "waar", "yes", "ja")
_FALSE = ("false", "falsch", "faux", "falso", "onwaar", "no", "nein")
_EMPTY = ("", "nan", "na", "n/a", "n.a.", "<na>", "null", "none", "-", "–", "—", ".", "?")
_SPREADSHEET_ERROR = r"#[\w/]+[!?]?"
_CLOCK = r"\d{1,3}(?::\d\d){1,2}(?:\.\d+)?"
_DATE = r"\d{4}-\d\d-\d\d"
_SPACE_IN_NUMBER = "(?<=[0-9])[ \u00a0\u202f'’](?=[0-9]{3})"


def numbers(cells: pd.Series) -> np.ndarray:
    """NaN where a cell is empty. Raises `TableError` at a cell that is anything else."""
    values, unreadable = _parse(cells)
    if unreadable.any():
        row = int(unreadable.argmax())
        raise TableError(
            f"row {cells.index[row]}: {str(cells.iloc[row])[:40]!r} in column {cells.name!r}"
            " is not a number. Correct it, or leave the cell empty"
        )
    return values


def rising_numbers(cells: pd.Series) -> np.ndarray:
    """The `numbers` of a column of frames or times, which may have thousands separators.

    A measurement may not: there, 29.512.345 is a fraction that a spreadsheet has misread.
    """
    values = numbers(cells if cells.dtype.kind in "iuf" else _without_separators(cells))
    # After 999, both 1,000 and 1.000 have been read as 1.
    turn = int(np.argmax(np.diff(values, prepend=-np.inf) < 0)) if len(values) else 0
    below, above = values[:turn], values[turn:]
    passes_1000 = turn and 500 <= below[-1] < 1000 and 1 <= above[0] < 1.5
    if passes_1000 and not (below % 1 > 0).any() and (above[:3] % 1 > 0).any():
        return np.r_[below, (np.minimum(above, 1e9) * 1000).round(6)]
    return values


def frame_numbers(cells: pd.Series) -> np.ndarray:
    frames = rising_numbers(cells)
    whole = (frames == np.floor(frames)) & (frames >= 0) & (frames < 2**52)
    require(cells, whole, "is not a frame number: a whole number without a thousands separator")
    return frames.astype(np.int64)


def require(
    cells: pd.Series, holds: np.ndarray, problem: str, fault: type[TableError] = TableError
) -> None:
    """Raises at the first cell for which it does not hold."""
    if not holds.all():
        row = int(holds.argmin())
        cell = "the empty cell" if pd.isna(cells.iloc[row]) else str(cells.iloc[row])[:40]
        raise fault(f"row {cells.index[row]}: {cell} in column {cells.name!r} {problem}")


def starts_with_digit(cells: pd.Series) -> np.ndarray:
    if cells.dtype.kind in "iufmM":
        return cells.notna().to_numpy()
    return _text(cells).str.match(r"[-+.]?\d").to_numpy(bool)


def seconds_of_clock(cells: pd.Series) -> np.ndarray | None:
    """The times in a column of durations or date-times, or of text such as 00:01:02.5."""
    if cells.dtype.kind == "O":
        text = _text(cells)
        if text.str.fullmatch(_CLOCK).all():
            with_hours = text.where(text.str.count(":") == 2, "0:" + text)
            cells = pd.to_timedelta(with_hours, errors="coerce")
        elif text.str.match(_DATE).all():
            cells = pd.to_datetime(text.str.upper(), format="ISO8601", utc=True, errors="coerce")
    if cells.dtype.kind == "M":
        cells = cells - cells.min()
    return cells.dt.total_seconds().to_numpy() if cells.dtype.kind == "m" else None


def feature(cells: pd.Series) -> np.ndarray | None:
    """A column's numbers or truth values, or None if it holds more than some stray text."""
    if cells.dtype == bool:
        return cells.to_numpy()
    if cells.dtype.kind not in "iuf":
        words = set(_text(pd.Series(cells.dropna().unique())))
        if words & {*_TRUE, *_FALSE} and words <= {*_TRUE, *_FALSE, *_EMPTY}:
            return _text(cells).isin(_TRUE).to_numpy()
        if _parse(pd.Series(sorted(words), dtype=object))[1].sum() > len(words) // 4:
            return None
    values = _parse(cells)[0]
    return values == 1 if str(cells.name).lower().endswith("_valid") else values


def _without_separators(cells: pd.Series) -> pd.Series:
    """A comma or point parts thousands if some cell has it twice, or before the other mark."""
    text = cells.astype(object).where(cells.notna(), "").astype(str)
    text = text.str.replace(_SPACE_IN_NUMBER, "", regex=True)
    for mark in ",.":
        if text.str.contains(f"[0-9][{mark}][0-9]{{3}}[.,][0-9]").any():
            is_grouped = text.str.match(f"[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}")
            is_typed = cells.map(lambda cell: isinstance(cell, str))  # not a workbook's number
            return text.mask(is_grouped & is_typed, text.str.replace(mark, ""))
    return text


def _text(cells: pd.Series) -> pd.Series:
    text = cells.astype(object).where(cells.notna(), "").astype(str).str.strip().str.lower()
    return text.str.lstrip("'").str.replace(",", ".").str.replace("−", "-")


def _parse(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The finite numbers, and where a cell is neither a number nor empty."""
    unreadable = np.zeros(len(cells), bool)
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(float, na_value=np.nan)
    else:
        text = _text(cells)
        values = pd.to_numeric(text, errors="coerce").to_numpy(float, na_value=np.nan)
        rest = text[np.isnan(values)]
        unreadable[np.isnan(values)] = ~(rest.isin(_EMPTY) | rest.str.fullmatch(_SPREADSHEET_ERROR))
    return np.where(np.isinf(values), np.nan, values), unreadable
