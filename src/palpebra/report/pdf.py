"""`STEM_report.pdf`: two pages for the patient's record."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path

from palpebra.model.analysis import Analysis
from palpebra.model.exporter import ExportOptions
from palpebra.model.sides import SIDE_COLOURS, SIDES
from palpebra.report import examination, facts
from palpebra.report.headlines import (
    BETWEEN_EYES,
    EACH_EYE,
    NOT_MEASURED,
    QUALITY,
    Headline,
    headlines,
    shown,
)
from palpebra.report.layout.canvas import MUTED
from palpebra.report.layout.document import Document, PrintedColumn, PrintedTable
from palpebra.report.plots.figures import draw_shapes, draw_summary
from palpebra.storage.provenance import SOFTWARE

_EYE_COLUMNS = tuple(PrintedColumn(side.title(), 0.6, colour=SIDE_COLOURS[side]) for side in SIDES)
_UNIT_COLUMN = PrintedColumn("", 0.5, "left")


def write_report(analysis: Analysis, path: Path, options: ExportOptions) -> None:
    document = Document(f"{SOFTWARE} · {date.today()} · {facts.name_of(analysis.recording)}")
    _head(document, analysis, options)
    for section in SECTIONS:
        section(document, analysis)
    document.save_pdf(path)


def _head(document: Document, analysis: Analysis, options: ExportOptions) -> None:
    recording, face = analysis.recording, options.face_picture
    bottom = 0.0 if face is None else document.picture_at_side(face, 1.3)
    document.paragraph("Blink report", MUTED)
    document.title(facts.name_of(recording))
    document.paragraph(f"{facts.extent(recording)}. {facts.sides(recording)}", MUTED)
    document.warnings(analysis.warnings)
    document.clear(bottom)


def _headline_figures(document: Document, analysis: Analysis) -> None:
    each, between = list(headlines(analysis, EACH_EYE)), list(headlines(analysis, BETWEEN_EYES))
    both_columns = (
        PrintedColumn("Between the eyes", 1.95, "left"),
        PrintedColumn("", 0.6),
        PrintedColumn("", 0.3, "left"),
    )
    document.heading("Results")
    document.tables(_eye_table("Each eye", each), PrintedTable(both_columns, _rows(between)))
    explain_blanks(document, [*each, *between])


def _visual_summary(document: Document, analysis: Analysis) -> None:
    document.heading("Over time", needs=3.5)
    draw_summary(document.page, analysis, document.plot(min(document.room, 6)))


def _shapes(document: Document, analysis: Analysis) -> None:
    document.heading("Blink shapes", needs=2.4)
    draw_shapes(document.page, analysis, document.plot(2.4))


def _quality(document: Document, analysis: Analysis) -> None:
    document.heading("Quality", needs=1.2)
    document.tables(_eye_table("", headlines(analysis, QUALITY)))
    for advice in analysis.advice:
        document.paragraph(advice, small=True, lines=2)


def _method(document: Document, analysis: Analysis) -> None:
    document.heading("Corrections and settings")
    document.paragraph(facts.corrections(analysis))
    rows = (row for row in facts.settings_in_force(analysis) if not _is_repeated(row))
    document.paragraph(" · ".join([SOFTWARE, *map(str, rows)]), MUTED, small=True, lines=10)


def _is_repeated(row: facts.SettingRow) -> bool:
    """A limit in frames stands beside itself in milliseconds."""
    return row.label.endswith(" in frames")


def _eye_table(title: str, lines: Iterable[Headline]) -> PrintedTable:
    return PrintedTable(
        (PrintedColumn(title, 2.05, "left"), *_EYE_COLUMNS, _UNIT_COLUMN), _rows(lines)
    )


def _rows(lines: Iterable[Headline]) -> list[list[str]]:
    return [
        [line.label, *(shown(one.value) for one in line.statistics), line.unit] for line in lines
    ]


def explain_blanks(document: Document, lines: Sequence[Headline]) -> None:
    reasons = dict.fromkeys(one.reason for line in lines for one in line.statistics if one.reason)
    if reasons:
        text = f"{NOT_MEASURED} means not measured. {' '.join(reasons)}"
        document.paragraph(text, MUTED, small=True)


SECTIONS: tuple[Callable[[Document, Analysis], None], ...] = (
    _headline_figures,
    _visual_summary,
    _shapes,
    _quality,
    _method,
    examination.section,
)
"""In order. A section that has nothing to say about an analysis draws nothing."""
