"""Finds the table in a text file or a workbook. Its rows are labelled by their line in the file."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import pandas as pd

from palpebra.storage import limits
from palpebra.storage.formats import WORKBOOK_SUFFIXES
from palpebra.storage.limits import TableError
from palpebra.storage.parsing import names

_DELIMITERS = "\t;,"  # the comma last: in a single column it is a decimal comma
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 500_000
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*")
_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+,\d+\s*")
_NO_HEADER = "has no row of column names, such as frame, EAR2D6_l, EAR2D6_r"


class _Header(NamedTuple):
    score: tuple[int, int]
    row: int
    names: list[str]


class _Layout(NamedTuple):
    header: _Header
    delimiter: str
    decimal: str
    width: int


def read_cells(path: Path, max_rows: int | None = None) -> pd.DataFrame:
    read = _read_workbook if path.suffix.lower() in WORKBOOK_SUFFIXES else _read_text
    return read(path, max_rows)


def _find_header(rows: Sequence[Sequence[Any]]) -> _Header:
    """The row that names the most known columns, or else the widest row without a number."""
    best = _Header((0, 0), 0, [])
    for index, row in enumerate(rows):
        cells = [
            "" if cell is None else str(cell).strip() for cell in row[: limits.MAX_COLUMNS + 1]
        ]
        known = names.count_known(cell for cell in cells if not _NUMBER.fullmatch(cell))
        is_data = known < 2 and any(map(_NUMBER.fullmatch, cells))
        if not is_data and (score := (known, sum(map(bool, cells)))) > best.score:
            best = _Header(score, index, cells)
    return best


def _labelled(cells: pd.DataFrame, header: _Header) -> pd.DataFrame:
    lines = pd.RangeIndex(header.row + 2, header.row + 2 + len(cells))
    return cells.iloc[:, : len(header.names)].set_axis(header.names, axis=1).set_axis(lines)


def _read_text(path: Path, max_rows: int | None) -> pd.DataFrame:
    if (size := path.stat().st_size) > limits.MAX_TEXT_BYTES:
        raise TableError(f"is too large: the limit is {limits.MAX_TEXT_BYTES / 1e9:g} GB")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        layout = _layout(file.read(_SAMPLE_CHARACTERS))
        limits.check_size(max_rows or _count_lines(path, layout.width), layout.width, size)
        file.seek(0)
        for _ in range(layout.header.row + 1):
            file.readline()
        return _labelled(_parse(file, layout, max_rows), layout.header)


def _layout(sample: str) -> _Layout:
    if "\0" in sample:
        raise TableError("is not UTF-8 text. In Excel, save it as 'CSV UTF-8', not 'Unicode text'")
    lines = sample.split("\n")[:_SAMPLE_ROWS]
    split = {mark: [_split(line, mark) for line in lines] for mark in _DELIMITERS}
    headers = {mark: _find_header(rows) for mark, rows in split.items()}
    delimiter = max(headers, key=lambda mark: headers[mark].score)
    header = headers[delimiter]
    if not header.names:
        raise TableError(_NO_HEADER)
    body = split[delimiter][header.row + 1 :]
    _check_widths(body, header)
    european = any(_DECIMAL_COMMA.fullmatch(cell) for row in body for cell in row)
    return _Layout(
        header, delimiter, "," if european else ".", max(map(len, [header.names, *body]))
    )


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # one endless cell
        return []


def _check_widths(body: list[list[str]], header: _Header) -> None:
    for line, row in enumerate(body, header.row + 2):
        if any(cell.strip() for cell in row[len(header.names) :]):
            raise TableError(_too_many_values(line))


def _too_many_values(line: int) -> str:
    return (
        f"row {line} has more values than there are column names."
        " If numbers have decimal commas, separate the columns with semicolons"
    )


def _count_lines(path: Path, width: int) -> int:
    """Stops counting at the limit."""
    most = min(limits.MAX_ROWS, limits.MAX_CELLS // width)
    feeds = returns = 0
    with path.open("rb") as file:
        while max(feeds, returns) <= most + 1 and (block := file.read(1 << 20)):
            feeds += block.count(b"\n")
            returns += 0 if feeds else block.count(b"\r")
    return max(feeds, returns) - 1


def _parse(file: TextIO, layout: _Layout, max_rows: int | None) -> pd.DataFrame:
    # Blank lines are kept, so that messages name the right row, unless they would pass for frames.
    is_numbered = any(names.is_frame(name) or names.is_time(name) for name in layout.header.names)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file,
                sep=layout.delimiter,
                decimal=layout.decimal,
                names=range(layout.width),
                nrows=max_rows,
                skipinitialspace=True,
                skip_blank_lines=layout.width > 1 and not is_numbered,
            )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise TableError(_too_many_values(int(line[1]) + layout.header.row + 1)) from error
        raise TableError("is not a well-formed table: a quotation mark may be unclosed") from error
    except OverflowError as error:
        raise TableError("holds a number that is impossibly long") from error


def _read_workbook(path: Path, max_rows: int | None) -> pd.DataFrame:
    with _opening_workbook(path) as (sheets, size):
        headers = {sheet: _find_header(_rows(sheet, _SAMPLE_ROWS)) for sheet in sheets}
        sheet = _only_series(headers)
        header = headers[sheet]
        limits.check_size(sheet.total_height + 1, sheet.total_width + 1, size)
        rows = _rows(sheet, max_rows and header.row + 1 + max_rows)[header.row + 1 :]
    return _labelled(pd.DataFrame(rows, columns=range(sheet.total_width + 1)), header)


def _rows(sheet: Any, count: int | None) -> list[list[Any]]:
    return sheet.to_python(skip_empty_area=False, nrows=count, empty_as_none=True)


def _only_series(headers: dict[Any, _Header]) -> Any:
    series = [sheet for sheet in headers if any(map(names.eye_column, headers[sheet].names))]
    if len(series) > 1:
        titles = ", ".join(repr(sheet.name) for sheet in series)
        raise TableError(f"has eye columns on several sheets ({titles}). Save each as its own file")
    if not any(header.names for header in headers.values()):
        raise TableError(_NO_HEADER)
    return series[0] if series else max(headers, key=lambda sheet: headers[sheet].score)


@contextmanager
def _opening_workbook(path: Path) -> Iterator[tuple[list[Any], int]]:
    """Its sheets, and its size in bytes when unpacked."""
    from python_calamine import CalamineWorkbook

    with path.open("rb") as file:
        try:
            size = path.stat().st_size
            if zipfile.is_zipfile(file):
                size = max(size, sum(it.file_size for it in zipfile.ZipFile(file).infolist()))
            if size > limits.MAX_WORKBOOK_BYTES:
                limit = f"{limits.MAX_WORKBOOK_BYTES / 1e9:g} GB"
                raise TableError(f"is too large: over {limit} unpacked. Save it as CSV")
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                sheet_named = partial(book.get_sheet_by_name, load_merged_cells=False)
                yield list(map(sheet_named, book.sheet_names)), size
        except (TableError, MemoryError):
            raise
        except Exception as error:  # from the archive, the parser, or a cell's date
            raise TableError(
                f"is damaged, has a password, or has stray cells far from the table ({error})."
                " Save the table from Excel as CSV"
            ) from error
