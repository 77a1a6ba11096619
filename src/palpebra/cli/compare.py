from pathlib import Path
from typing import Annotated

import typer

from palpebra.cli import options, terminal
from palpebra.cli.progress import watching

Visit = Annotated[Path, typer.Argument(readable=False, help="A visit's .palpebra file.")]
Out = Annotated[
    Path | None,
    typer.Option("--out", "-o", metavar="FILE", help="Also write a .pdf report or a .csv table."),
]


def compare(
    first: Visit, second: Visit, out: Out = None, european_csv: options.EuropeanCsv = False
) -> None:
    """Compare two visits of one patient, side by side."""
    from palpebra.report.comparison import comparison_warnings, shown_rows
    from palpebra.workflow.visits import open_visit, write_comparison

    with watching():
        visits = open_visit(first), open_visit(second)
        if out:
            write_comparison(*visits, out, european_csv)
    for warning in comparison_warnings(*visits):
        terminal.warning(warning)
    terminal.table(("", "First", "Second", "Change", "Unit"), shown_rows(*visits))
    if out:
        terminal.say(f"  {out}")
