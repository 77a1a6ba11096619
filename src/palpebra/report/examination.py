"""The examination as a table, a sheet, a picture and a section of the report."""

from collections.abc import Iterator
from pathlib import Path

from palpebra.analysis.examination import examination_in, examination_of
from palpebra.expressions.examination import COLUMNS, Examination, Row
from palpebra.expressions.geometry import has_geometry
from palpebra.expressions.measures import QUANTITIES
from palpebra.expressions.photographs import SYNKINESIS_SUFFIX
from palpebra.model.analysis import Analysis
from palpebra.model.edits import POSE_NAMES, POSES, Pose
from palpebra.model.exporter import Exporter, ExportOptions
from palpebra.model.sides import SIDE_COLOURS, SIDES
from palpebra.report import facts
from palpebra.report.headlines import shown
from palpebra.report.layout.canvas import MUTED
from palpebra.report.layout.document import Document, PrintedColumn, PrintedTable
from palpebra.report.layout.xlsx import Heading, Sheet, write_sheets
from palpebra.report.plots.synkinesis_plot import draw_synkinesis
from palpebra.storage import provenance
from palpebra.storage.csv_out import rows_of, write_rows

Headlines = dict[str, tuple[Pose, str]]

MOVEMENT: Headlines = {
    "Brow lift": ("brows", "brow_movement"),
    "Gap, gentle closure": ("gentle_closure", "closure_gap"),
    "Gap, tight closure": ("tight_closure", "closure_gap"),
    "Corner in smile": ("smile", "commissure_movement"),
    "Upper lip in snarl": ("snarl", "upper_lip_movement"),
    "Corner in pucker": ("pucker", "commissure_movement"),
}
SYNKINESIS: Headlines = {
    "Eye narrowing, smile": ("smile", "eye_narrowing"),
    "Eye narrowing, pucker": ("pucker", "eye_narrowing"),
    "Corner, gentle closure": ("gentle_closure", "commissure_movement"),
    "Corner, tight closure": ("tight_closure", "commissure_movement"),
    "Corner in blinks": ("rest", "blink_commissure_movement"),
}
ORIGINS = {"proposed": "proposed", "marked": "confirmed", "photograph": "photograph"}

_NO_VERDICT = "These are measurements, not a diagnosis or a grade."
_PLOT_INCHES = (1.3, 1.9)


def headline_rows(examination: Examination, lines: Headlines) -> Iterator[tuple[str, Row]]:
    """Of those that were measured."""
    for title, (pose, measure) in lines.items():
        yield from ((title, row) for row in examination.rows(pose) if row.measure == measure)


def _write_csv(analysis: Analysis, path: Path, options: ExportOptions) -> None:
    examination = examination_of(analysis)
    notes = provenance.columns(analysis.recording, (*analysis.warnings, *examination.warnings))
    rows = ([*row, *notes.values()] for row in rows_of(examination.table))
    write_rows([[*COLUMNS, *notes], *rows], path, options.european_csv)


def sheet(analysis: Analysis) -> Sheet | None:
    if not (examination := examination_in(analysis)):
        return None
    rows: list[list[object] | Heading] = [
        Heading(
            ["Pose", "Measure", "Left", "Right", "Left − right", "Left / right", "Unit", "Meaning"]
        )
    ]
    for pose, name, *figures in rows_of(examination.table):
        quantity = QUANTITIES[str(name)]
        rows.append([POSE_NAMES[pose], quantity.label, *figures, quantity.explanation])  # type: ignore[index]
    rows += [[], Heading(["Pose", "Span", "From (s)", "To (s)"])]
    for pose, (start_s, end_s, origin) in examination.holds.items():
        span = [] if origin == "photograph" else [round(start_s, 3), round(end_s, 3)]
        rows.append([POSE_NAMES[pose], ORIGINS[origin], *span])
    recording = analysis.recording
    rows += [[], [f"{facts.name_of(recording)}. {facts.sides(recording)} {_NO_VERDICT}"]]
    rows += [[f"Warning: {it}"] for it in (*analysis.warnings, *examination.warnings)]
    return Sheet("Examination", [*rows, [provenance.made_with(recording)]])


def _write_workbook(analysis: Analysis, path: Path, options: ExportOptions) -> None:
    write_sheets(filter(None, [sheet(analysis)]), path)


def _write_plot(analysis: Analysis, path: Path, options: ExportOptions) -> None:
    recording, examination = analysis.recording, examination_of(analysis)
    document = Document(provenance.made_with(recording), (10, 4.5), margin=0.3)
    document.title(facts.name_of(recording), size=12)
    about = "Each eye against the mouth's corner on its side, counted from rest."
    document.paragraph(f"{about} {facts.sides(recording)} {_unconfirmed(examination)}", MUTED)
    document.warnings((*analysis.warnings, *examination.warnings))
    document.plot(0.08)
    draw_synkinesis(document.page, examination, document.plot(document.room))
    document.save_png(path)


def section(document: Document, analysis: Analysis) -> None:
    """The last of the report: its plot takes the room that is left, if that is enough."""
    if not (examination := examination_in(analysis)):
        return
    document.heading("Facial examination", needs=1.5)
    parts = {"Movement": MOVEMENT, "Synkinesis": SYNKINESIS}
    document.tables(*(_table(title, examination, lines) for title, lines in parts.items()))
    notes = [*examination.warnings, _unconfirmed(examination), _NO_VERDICT]
    document.paragraph(" ".join(filter(None, notes)), MUTED, small=True)
    if document.room >= _PLOT_INCHES[0]:
        region = document.plot(min(document.room, _PLOT_INCHES[1]))
        draw_synkinesis(document.page, examination, region)


def _table(title: str, examination: Examination, lines: Headlines) -> PrintedTable:
    sides = (PrintedColumn(side.title(), 0.52, colour=SIDE_COLOURS[side]) for side in SIDES)
    rows = [
        [name, shown(row.left, 1), shown(row.right, 1), row.unit, shown(row.ratio, 2)]
        for name, row in headline_rows(examination, lines)
    ]
    columns = (
        PrintedColumn(title, 1.5, "left"),
        *sides,
        PrintedColumn("", 0.33, "left"),
        PrintedColumn("L/R", 0.48),
    )
    return PrintedTable(columns, rows)


def _unconfirmed(examination: Examination) -> str:
    holds = examination.holds
    poses = [POSE_NAMES[it].lower() for it in holds if holds[it].origin == "proposed"]
    listed = "all poses" if len(poses) == len(POSES) else ", ".join(poses)
    return f"Proposed, but not confirmed by a person: {listed}." if poses else ""


def _applies(analysis: Analysis) -> bool:
    return has_geometry(analysis.recording)


TABLE = Exporter(
    "expressions", "Table of the examination", "_expressions.csv", _write_csv, applies=_applies
)
PLOT = Exporter(
    "synkinesis",
    "Plot of the examination's synkinesis",
    SYNKINESIS_SUFFIX,
    _write_plot,
    applies=_applies,
)
EXPORTERS = (
    TABLE,
    Exporter("examination", "Its workbook", "_expressions.xlsx", _write_workbook),
    PLOT,
)
"""Of the command `expressions`."""
