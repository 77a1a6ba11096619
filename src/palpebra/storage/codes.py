"""`STEM_codes.csv`: the action units that a person coded in a recording's frames."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from palpebra.action_units.columns import MAX_INTENSITY
from palpebra.model.errors import FileError
from palpebra.storage.atomic import reading
from palpebra.storage.limits import TableError
from palpebra.storage.parsing import names, values
from palpebra.storage.parsing.files import read_cells

_CODE = re.compile(r"au0?(\d\d?)(?:(l)(?:eft|inks)?|(r)(?:ight|echts)?)?")

Codes = Mapping[str, np.ndarray]
"""`frame`, and columns spelt as in the results."""


def read_codes(path: Path) -> Codes:
    try:
        with reading(path):
            return _codes(read_cells(path))
    except TableError as error:
        raise FileError(path, str(error)) from error


def _codes(cells: pd.DataFrame) -> Codes:
    spelt = pd.Index([_spelt(str(name)) for name in cells.columns])
    cells = cells.set_axis(spelt, axis=1).loc[:, spelt != ""].dropna(how="all")
    if "frame" not in cells or cells.shape[1] < 2:
        raise TableError("needs the column frame, and columns such as AU12 or AU12_l")
    if cells.columns.has_duplicates:
        raise TableError(f"has several columns for {cells.columns[cells.columns.duplicated()][0]}")
    codes = {"frame": values.frame_numbers(cells["frame"])}
    for name, column in cells.drop(columns="frame").items():
        codes[name] = grades = values.numbers(column)
        is_outside = (grades < 0) | (grades > MAX_INTENSITY)
        values.require(column, ~is_outside, "must lie between 0 and 5, or be empty where not coded")
    return codes


def _spelt(name: str) -> str:
    """As in the results, or empty for a column that holds no codes."""
    if found := _CODE.fullmatch(names.squeezed(name)):
        side = found[2] or found[3]
        return f"AU{found[1]:0>2}" + (f"_{side}" if side else "")
    return "frame" if names.is_frame(name) else ""
