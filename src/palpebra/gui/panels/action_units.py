"""The action units of both sides against time, and the neutral face that they are taken against."""

import re
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QShowEvent

from palpebra.action_units import measure
from palpebra.action_units.columns import MAX_INTENSITY, chance_column, intensity_column
from palpebra.action_units.network import read_network
from palpebra.gui.look.theme import AMBER, NEUTRAL, faded
from palpebra.gui.panels.base import AnalysisPanel
from palpebra.gui.plot.items import Spans
from palpebra.gui.plot.linked import LinkedPlot
from palpebra.gui.state.loading import can_be_measured_again
from palpebra.gui.state.result import side_in_names
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import clock
from palpebra.gui.widgets.basics import button, column, holder, label, row, tooltip
from palpebra.gui.widgets.tables import TableView, TextModel
from palpebra.model.analysis import Analysis
from palpebra.model.edits import Edit, MarkPose
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDE_COLOURS, SIDES
from palpebra.plugins.hookspecs import hookimpl

_NAMES_WIDTH, _SIDE_WIDTH = 136, 270
_MIDDLE = "#9a6bd6"
_LEAST_OPACITY = 0.35
"""Of a unit that is certain but faint."""
_UNSEEN_OPACITY = 0.2
_KEY = "Blue is left, red right and violet the middle; darker is stronger. Grey was not seen."
_NOT_MEASURED = "Action units were not measured. Measure the video again, and tick Action units."
_HOW_TO_MARK = "Shift-drag over the timeline where the face is at rest, or put the playhead there."


class Lane(NamedTuple):
    """Half of a unit's row: one side, or the same as the other half for a unit without sides."""

    chance: np.ndarray
    intensity: np.ndarray
    colour: str


def _lanes(recording: Recording) -> dict[str, list[Lane]]:
    columns, lanes = recording.columns, {}
    for code in sorted({name[:4] for name in columns if re.match(r"AU\d\d", name)}):
        sides = (None, None) if code in columns else SIDES
        named = [side and side_in_names(recording, side) for side in sides]
        names = [(chance_column(code, side), intensity_column(code, side)) for side in named]
        if all(name in columns for pair in names for name in pair):
            lanes[code] = [
                Lane(columns[chance], columns[intensity], SIDE_COLOURS[side] if side else _MIDDLE)
                for side, (chance, intensity) in zip(sides, names, strict=True)
            ]
    return lanes


class Timeline(pg.ImageItem):
    """Draws what is in view, with each pixel's strongest frame, so that no blink is lost."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self._time_s = np.empty(0)
        self._lanes: list[Lane] = []
        self.setZValue(-20)

    def show_lanes(self, time_s: np.ndarray, lanes: list[Lane]) -> None:
        self._time_s, self._lanes = time_s, lanes
        self.resample()

    def resample(self) -> None:
        if not self._lanes:
            self.clear()
            return
        view = self.getViewBox()
        start_s, end_s = view.viewRange()[0]
        edges_s = np.linspace(start_s, end_s, max(600, int(view.width())) + 1)
        rows = np.searchsorted((self._time_s[1:] + self._time_s[:-1]) / 2, edges_s)
        shown, starts = slice(rows[0], rows[-1] + 1), rows[:-1] - rows[0]
        image = np.empty((len(self._lanes), len(starts), 4), np.uint8)
        for line, lane in zip(image, self._lanes, strict=True):
            chance, intensity = (np.fmax.reduceat(it[shown], starts) for it in lane[:2])
            opacity = _LEAST_OPACITY * chance + (1 - _LEAST_OPACITY) * intensity / MAX_INTENSITY
            unseen = np.isnan(opacity)
            line[:], line[unseen] = QColor(lane.colour).getRgb(), QColor(NEUTRAL).getRgb()
            line[:, 3] = 255 * np.where(unseen, _UNSEEN_OPACITY, opacity.clip(0, 1))
        rect = QRectF(start_s, 0, end_s - start_s, len(self._lanes) / len(SIDES))
        self.setImage(image, autoLevels=False, rect=rect)


class ActionUnitsPanel(AnalysisPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        regions = read_network().regions.values()
        self._names = {code: name for it in regions for code, name in it.reported.items()}
        self._lanes: dict[str, list[Lane]] = {}

        self.plot = LinkedPlot(session)
        self.timeline = self.plot.add(Timeline())
        self._neutral_span = self.plot.add(Spans(faded(AMBER, 0.25)))
        self._lay_out_plot()
        self.present = TextModel(("Intensity now", "Left", "Right"), (1, 2))
        self.neutral = label(role="hint", wrap=True)
        self._mark = button("Mark as neutral", self._mark_neutral)
        self._mark.setToolTip(tooltip(_HOW_TO_MARK))
        self._unmark = button("Automatic", self._find_neutral)
        self._unmark.setToolTip(tooltip("Forget the mark, and find the neutral in the recording."))
        table, buttons = TableView(self.present, (17, 4, 4)), row(self._mark, self._unmark)
        beside = holder(column((table, 1), self.neutral, buttons, spacing=4))
        beside.setFixedWidth(_SIDE_WIDTH)
        self._content = holder(row((self.plot, 1), beside))

        self.absent = label(_NOT_MEASURED, wrap=True)
        self._again = button("Measure again…", session.start_over)
        self._instead = holder(column(self.absent, row(self._again, None), None, margin=8))
        self.setLayout(column(self._content, self._instead, margin=4))

    def _lay_out_plot(self) -> None:
        view, axis, font = self.plot.getViewBox(), self.plot.getAxis("left"), self.font()
        view.invertY()
        view.sigXRangeChanged.connect(lambda: self.isVisible() and self.timeline.resample())
        font.setPixelSize(10)
        axis.setWidth(_NAMES_WIDTH)
        axis.setStyle(tickFont=font, tickLength=0, hideOverlappingLabels=False, maxTickLevel=1)
        axis.setGrid(60)
        self.plot.setToolTip(tooltip(_KEY))

    def refresh(self, analysis: Analysis | None) -> None:
        recording = analysis.recording if analysis else self.session.recording
        self._lanes = _lanes(recording) if recording else {}
        lanes = [lane for both in self._lanes.values() for lane in both]
        self.timeline.show_lanes(recording.time_s if recording else np.empty(0), lanes)
        ticks = [(place + 0.5, self._title(code)) for place, code in enumerate(self._lanes)]
        self.plot.getAxis("left").setTicks([ticks])
        self.plot.setYRange(0, max(1, len(ticks)), padding=0)
        self._content.setVisible(bool(lanes))
        self._instead.setVisible(not lanes)
        self._again.setVisible(can_be_measured_again(recording))
        self._show_neutral(
            recording, can_mark=bool(analysis and measure.has_cues(analysis.recording))
        )
        self.playhead_moved()

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self.timeline.resample()
        self.playhead_moved()

    @hookimpl
    def playhead_moved(self) -> None:
        """Lists the units that are on, on either side."""
        now, rows = self.session.review.row, []
        for code, lanes in self._lanes.items() if self.isVisible() else ():
            if any(lane.chance[now] > 0.5 for lane in lanes):
                sides = (it.intensity[now] for it in lanes)
                rows.append(
                    (self._title(code), *("" if np.isnan(it) else f"{it:.1f}" for it in sides))
                )
        self.present.show_rows(rows)

    def _title(self, code: str) -> str:
        return f"{self._names.get(code, '')}  {code[2:]}"

    def _show_neutral(self, recording: Recording | None, can_mark: bool) -> None:
        span = recording and measure.neutral_span(recording, self.session.edits)
        self._neutral_span.set_spans([span] if span else [])
        notes = (
            [it for it in recording.warnings if it.startswith(measure.WARNING_START)]
            if recording
            else []
        )
        where = f"{clock(span[0], 1)} to {clock(span[1], 1)}" if span else "found in the recording"
        self.neutral.setText("\n".join([f"Neutral face: {where}.", *notes]))
        self._mark.setEnabled(can_mark)
        self._unmark.setEnabled(can_mark and self._without_marks() != self.session.edits)

    def _mark_neutral(self) -> None:
        review = self.session.review
        self.session.edit(MarkPose("rest", *(review.span or (review.time_s, review.time_s))))
        review.mark(None)

    def _find_neutral(self) -> None:
        self.session.replace_edits(self._without_marks())

    def _without_marks(self) -> tuple[Edit, ...]:
        return tuple(edit for edit in self.session.edits if not measure.marks_neutral(edit))
