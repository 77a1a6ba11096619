"""Two visits of one patient, side by side."""

from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from palpebra.analysis.shapes import blink_shapes
from palpebra.model.analysis import Analysis, Statistic
from palpebra.model.sides import SIDE_COLOURS, SIDES
from palpebra.report import facts
from palpebra.report.headlines import BETWEEN_EYES, EACH_EYE, QUALITY, Headline, headlines, shown
from palpebra.report.layout.canvas import MUTED, Region, legend, palette, say
from palpebra.report.layout.document import Document, PrintedColumn, PrintedTable
from palpebra.report.pdf import explain_blanks
from palpebra.report.plots.figures import side_by_side
from palpebra.storage.csv_out import write_csv
from palpebra.storage.provenance import SOFTWARE, made_with

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_VISITS = ("Visit 1", "Visit 2")
_ALIKE = 1.25
"""Frame rates or lengths within this factor of each other need no warning."""
_NARROW_INCHES = 6.5


def figures(first: Analysis, second: Analysis) -> pd.DataFrame:
    """The headline figures of both. `change` is the second less the first."""
    rows = list(_rows(first, second))
    table = pd.DataFrame(rows, columns=["statistic", "label", "first", "second", "change", "unit"])
    return table.astype(dict.fromkeys(("first", "second", "change"), float))


def shown_rows(first: Analysis, second: Analysis) -> list[tuple[str, ...]]:
    """The same for reading: label, first, second, change and unit."""
    return [
        (label, shown(before), shown(after), shown(change, signed=True), unit)
        for _, label, before, after, change, unit in _rows(first, second)
    ]


def comparison_warnings(first: Analysis, second: Analysis) -> list[str]:
    """What makes the visits hard to compare, then each one's own warnings."""
    old, new = first.recording, second.recording
    rates, lengths = (old.fps, new.fps), (len(old) / old.fps, len(new) / new.fps)
    models = {one.extraction.model for one in (old, new) if one.extraction}
    doubts = {
        "Both visits are the same recording.": bool(old.source.fingerprint)
        and old.source.fingerprint == new.source.fingerprint,
        "The eyes were measured in different ways, so their sizes and speeds do not compare.": (
            first.detection.unit != second.detection.unit or len(models) > 1
        ),
        f"The frame rates differ ({old.fps:.4g} and {new.fps:.4g} frames/s), which can change"
        " times, velocities and the share of partial blinks.": max(rates) > _ALIKE * min(rates),
        "The blinks were detected with different settings.": first.settings != second.settings,
        "The recordings differ in length: compare rates and shares, not counts.": (
            max(lengths) > _ALIKE * min(lengths)
        ),
    }
    own = zip(_VISITS, (first, second), strict=True)
    return [
        *(text for text, applies in doubts.items() if applies),
        *(f"{visit}: {text}" for visit, analysis in own for text in analysis.warnings),
    ]


def write_table(first: Analysis, second: Analysis, path: Path, european: bool) -> None:
    notes: dict[str, object] = {}
    for visit, analysis in (("first", first), ("second", second)):
        notes[f"{visit}_source"] = facts.name_of(analysis.recording)
        notes[f"{visit}_mirrored"] = analysis.recording.mirrored
        notes[f"{visit}_made_with"] = made_with(analysis.recording, analysis.settings)
    notes["warnings"] = " ".join(comparison_warnings(first, second))
    write_csv(figures(first, second).assign(**notes), path, european)


def _rows(first: Analysis, second: Analysis) -> Iterator[tuple[Any, ...]]:
    for old, new in _line_pairs(first, second, EACH_EYE | BETWEEN_EYES | QUALITY):
        endings = [f", {side}" for side in SIDES] if len(old.statistics) > 1 else [""]
        for ending, before, after in zip(endings, old.statistics, new.statistics, strict=True):
            values = (before.value, after.value, _change(before, after))
            yield before.name, old.label + ending, *values, _unit(old, new)


def _line_pairs(
    first: Analysis, second: Analysis, labels: Mapping[str, str]
) -> Iterator[tuple[Headline, Headline]]:
    return zip(headlines(first, labels), headlines(second, labels), strict=True)


def _change(before: Statistic, after: Statistic) -> float | None:
    if isinstance(before.value, int | float) and isinstance(after.value, int | float):
        return after.value - before.value if before.unit == after.unit else None
    return None


def _unit(old: Headline, new: Headline) -> str:
    return ", ".join(dict.fromkeys((old.unit, new.unit)))


def write_report(first: Analysis, second: Analysis, path: Path) -> None:
    document = Document(f"{SOFTWARE} · {date.today()}")
    document.title("Comparison of two visits")
    visits = dict(zip(_VISITS, (first, second), strict=True))
    for visit, analysis in visits.items():
        recording = analysis.recording
        about = f"{facts.name_of(recording)}, {facts.extent(recording)}. {facts.sides(recording)}"
        document.paragraph(f"{visit}: {about}")
    for warning in comparison_warnings(first, second):
        document.warning(warning)

    document.heading("Results")
    document.tables(_table("Each eye", first, second, EACH_EYE))
    document.tables(_table("Between the eyes", first, second, BETWEEN_EYES))
    lines = [line for pair in _line_pairs(first, second, EACH_EYE | BETWEEN_EYES) for line in pair]
    explain_blanks(document, lines)
    if first.detection.unit == second.detection.unit:
        document.heading("Mean blink", needs=2)
        region = document.plot(2)
        draw_mean_shapes(document.page, first, second, region)

    document.heading("Quality and settings", needs=1.5)
    document.tables(_table("", first, second, QUALITY))
    for visit, analysis in visits.items():
        method = f"{facts.corrections(analysis)} {made_with(analysis.recording, analysis.settings)}"
        document.paragraph(f"{visit}. {method}", MUTED, small=True)
    document.save_pdf(path)


def _table(
    title: str, first: Analysis, second: Analysis, labels: Mapping[str, str]
) -> PrintedTable:
    rows = []
    for old, new in _line_pairs(first, second, labels):
        row = [old.label]
        for before, after in zip(old.statistics, new.statistics, strict=True):
            row += [
                shown(before.value),
                shown(after.value),
                shown(_change(before, after), signed=True),
            ]
        rows.append([*row, _unit(old, new)])
    columns = [PrintedColumn(name, 0.74) for name in (*_VISITS, "Change")]
    if len(old.statistics) > 1:
        columns = [
            PrintedColumn(name, 0.74, colour=SIDE_COLOURS[side])
            for side in SIDES
            for name in (f"{side.title()} 1", f"{side.title()} 2", "Change")
        ]
    return PrintedTable(
        [PrintedColumn(title, 2.0, "left"), *columns, PrintedColumn("", 0.53, "left")], rows
    )


def draw_mean_shapes(
    figure: "Figure", first: Analysis, second: Analysis, region: Region | None = None
) -> None:
    """Each eye's mean blink at both visits, which must have been measured in the same unit."""
    for side, axes in zip(SIDES, side_by_side(figure, first, region), strict=True):
        styles: tuple[dict[str, Any], ...] = (
            {"color": palette(figure).muted, "lw": 1.4, "ls": "--"},
            {"color": SIDE_COLOURS[side], "lw": 2},
        )
        entries = {}
        for visit, analysis, style in zip(_VISITS, (first, second), styles, strict=True):
            shapes = blink_shapes(analysis, side)
            if len(shapes.curves):
                axes.plot(shapes.time_ms, shapes.mean, **style)
                entries[f"{visit} ({len(shapes.curves)})"] = style
        legend(axes, entries, inside=figure.get_figwidth() < _NARROW_INCHES)
        if not entries:
            say(axes, "No blinks")
