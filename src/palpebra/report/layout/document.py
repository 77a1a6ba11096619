"""Pages that fill from the top with headings, paragraphs, tables and plots. Sizes are inches."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from palpebra.report.layout.canvas import INK, MUTED, RULE, Region, new_figure
from palpebra.report.layout.lettering import wrapped, write
from palpebra.storage.atomic import replacing, write_bytes
from palpebra.storage.provenance import SOFTWARE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

A4 = (8.27, 11.69)
WARNING_COLOUR = "#a4500a"

_TEXT_SIZE, _SMALL_SIZE = 8.5, 7.5
_ROW_HEIGHT = 0.2
_FOOTER_HEIGHT = 0.25
_MOST_WARNINGS = 4
_PNG_DPI = 150


class PrintedColumn(NamedTuple):
    title: str
    width: float
    align: str = "right"
    colour: str = INK


class PrintedTable(NamedTuple):
    columns: Sequence[PrintedColumn]
    rows: Sequence[Sequence[str]]


class Document:
    def __init__(self, footer: str, size: tuple[float, float] = A4, margin: float = 0.65) -> None:
        self._footer, self._size, self._margin = footer, size, margin
        self._pages: list[Figure] = []
        self.width = size[0] - 2 * margin
        """Of the text. A picture at the side narrows it."""
        self.new_page()

    @property
    def page(self) -> Figure:
        return self._pages[-1]

    @property
    def room(self) -> float:
        """The height that is left on this page."""
        return self._size[1] - self._margin - _FOOTER_HEIGHT - self._y

    def new_page(self) -> None:
        self._pages.append(new_figure(*self._size))
        self._y = self._margin

    def title(self, text: str, size: float = 15) -> None:
        self._lines(wrapped(text, self.width, size, 2, bold=True), size, weight="bold", color=INK)

    def heading(self, text: str, needs: float = 0.6) -> None:
        """Starts a new page unless `needs` inches can follow it on this one."""
        self._make_room(needs + 0.4)
        self._y += 0.14 if self._y > self._margin else 0
        self._lines([text], 10.5, weight="bold", color=INK)
        self._y += 0.03

    def paragraph(self, text: str, colour: str = INK, small: bool = False, lines: int = 3) -> None:
        size = _SMALL_SIZE if small else _TEXT_SIZE
        self._lines(wrapped(text, self.width, size, lines), size, color=colour)
        self._y += 0.03

    def warning(self, text: str) -> None:
        self.paragraph(f"Warning: {text}", WARNING_COLOUR, lines=2)

    def warnings(self, texts: Sequence[str]) -> None:
        """The first few of an analysis's warnings."""
        for text in texts[:_MOST_WARNINGS]:
            self.warning(text)
        if more := len(texts[_MOST_WARNINGS:]):
            self.paragraph(f"Further warnings, listed in the workbook: {more}.", WARNING_COLOUR)

    def tables(self, *tables: PrintedTable) -> None:
        """One table, or two side by side."""
        height = _ROW_HEIGHT * (1 + max(len(table.rows) for table in tables))
        self._make_room(height)
        for table, at_right in zip(tables, (False, True), strict=False):
            width = sum(column.width for column in table.columns)
            self._table(table, self._margin + (self.width - width if at_right else 0), width)
        self._y += height + 0.08

    def plot(self, height: float) -> Region:
        """Sets a region aside. Draw into it on `page`."""
        self._make_room(height)
        self._y += height
        return Region(self._margin, self._y - height, self._margin + self.width, self._y)

    def picture_at_side(self, rgb: np.ndarray, size: float) -> float:
        """Puts a picture at the right, beside what follows. Pass the result to `clear`."""
        (width, height), left = self._size, self._margin + self.width - size
        box = (left / width, 1 - (self._y + size) / height, size / width, size / height)
        axes = self.page.add_axes(box, anchor="NE")
        axes.imshow(rgb)
        axes.set_axis_off()
        self.width -= size + 0.2
        return self._y + size * min(1, rgb.shape[0] / rgb.shape[1])

    def clear(self, bottom: float) -> None:
        """Goes on below a picture, at full width."""
        self.width = self._size[0] - 2 * self._margin
        self._y = max(self._y, bottom)

    def save_png(self, path: Path | str) -> None:
        self._write_footers()
        with replacing(path) as scratch:
            self.page.savefig(scratch, format="png", dpi=_PNG_DPI, metadata={"Software": SOFTWARE})

    def save_pdf(self, path: Path | str) -> None:
        from matplotlib.backends.backend_pdf import PdfPages

        self._write_footers()
        content = io.BytesIO()  # on a full disk, PdfPages would hide the cause behind its own error
        with PdfPages(content, metadata={"Creator": SOFTWARE}) as pdf:
            for page in self._pages:
                pdf.savefig(page, dpi=2 * _PNG_DPI)
        write_bytes(path, content.getvalue())

    def _make_room(self, height: float) -> None:
        if height > self.room + 1e-6:
            self.new_page()

    def _lines(self, lines: Sequence[str], size: float, **style: Any) -> None:
        height = 1.4 * size / 72
        self._make_room(height * len(lines))
        for line in lines:
            write(self.page, self._margin, self._y + 0.75 * height, line, size, **style)
            self._y += height

    def _table(self, table: PrintedTable, left: float, width: float) -> None:
        from matplotlib.collections import LineCollection

        rows = [[column.title for column in table.columns], *table.rows]
        bottoms = self._y + _ROW_HEIGHT * np.arange(1, len(rows) + 1)
        for index, (row, bottom) in enumerate(zip(rows, bottoms, strict=True)):
            x = left
            for column, text in zip(table.columns, row, strict=True):
                style = {"color": INK} if index else {"color": column.colour, "weight": "bold"}
                at = x + column.width - 0.08 if column.align == "right" else x
                for line in wrapped(text, column.width, _TEXT_SIZE, 1):
                    write(self.page, at, bottom - 0.06, line, _TEXT_SIZE, ha=column.align, **style)
                x += column.width
        page_width, page_height = self._size
        ends = (left / page_width, (left + width) / page_width)
        rules = [[(x, 1 - bottom / page_height) for x in ends] for bottom in bottoms]
        colours = [MUTED, *[RULE] * len(table.rows)]
        self.page.add_artist(LineCollection(rules, colors=colours, linewidths=0.6))

    def _write_footers(self) -> None:
        y, numbered = self._size[1] - self._margin, len(self._pages) > 1
        width = self.width - (0.9 if numbered else 0)
        for number, page in enumerate(self._pages, 1):
            for row, line in enumerate(wrapped(self._footer, width, 6.5, 2)):
                write(page, self._margin, y + 0.11 * row, line, 6.5, color=MUTED)
            if numbered:
                text = f"Page {number} of {len(self._pages)}"
                write(page, self._margin + self.width, y, text, 6.5, color=MUTED, ha="right")
