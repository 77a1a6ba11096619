"""Two visits of one patient, side by side."""

from pathlib import Path
from typing import TYPE_CHECKING

from palpebra.model.analysis import Analysis
from palpebra.model.errors import FileError, SettingError
from palpebra.report import comparison
from palpebra.storage.atomic import prepare_folder
from palpebra.workflow.analysis import analyze
from palpebra.workflow.inputs import kind_of

if TYPE_CHECKING:
    import pandas as pd

Visit = Analysis | Path | str
"""An analysis, or the `.palpebra` file that holds one."""


def open_visit(visit: Visit) -> Analysis:
    if isinstance(visit, Analysis):
        return visit
    if kind_of(Path(visit)) != "project":
        raise FileError(visit, "compare takes .palpebra files, which `analyze` writes")
    return analyze(visit)


def compare(first: Visit, second: Visit) -> "pd.DataFrame":
    """The headline figures of both. `change` is the second less the first."""
    return comparison.figures(open_visit(first), open_visit(second))


def write_comparison(first: Visit, second: Visit, path: Path | str, european: bool = False) -> None:
    """Writes a report or a table, by the suffix of `path`."""
    path = Path(path)
    if (suffix := path.suffix.lower()) not in (".pdf", ".csv"):
        raise SettingError(f"a comparison is written as .pdf or .csv, not as {path.name}")
    visits = open_visit(first), open_visit(second)
    prepare_folder(path.parent)
    if suffix == ".pdf":
        comparison.write_report(*visits, path)
    else:
        comparison.write_table(*visits, path, european)
