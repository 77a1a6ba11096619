"""Area B's first tab: a row for each pair of blinks, with each eye's state to edit."""

from functools import partial

from PyQt6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QMenu, QWidget

from palpebra.gui.state import corrections
from palpebra.gui.state.result import Result
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import STATE_MARKS, count
from palpebra.gui.table.columns import COLUMNS, FILTERS
from palpebra.gui.table.model import BlinkModel
from palpebra.gui.widgets.basics import ElidedLabel, column, row
from palpebra.gui.widgets.fields import ChoiceField
from palpebra.gui.widgets.tables import RIGHT, TableView
from palpebra.model.recording import Recording
from palpebra.model.sides import Side
from palpebra.plugins.hookspecs import hookimpl


class _View(TableView):
    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        """A click on the state of a selected row keeps the others selected, to edit them all."""
        assert event
        index = self.indexAt(event.pos())
        chosen = self.selectionModel()
        on_state = index.isValid() and COLUMNS[index.column()].name == "state"
        if on_state and not event.modifiers() and chosen and chosen.isSelected(index):
            self.customContextMenuRequested.emit(event.pos())
        else:
            super().mousePressEvent(event)


class BlinkTable(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._following = False
        self.model = BlinkModel()
        widths = [max(9, *map(len, each.title().split("\n"))) for each in COLUMNS]
        widths[1:3] = 17, 17
        self.view = _View(self.model, widths)
        self.view.header.setSectionsClickable(True)
        self.view.header.setSortIndicatorShown(True)
        self.view.header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self.view.header.sortIndicatorChanged.connect(self._rearrange)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._offer_states)
        selection = self.view.selectionModel()
        assert selection
        self._selection = selection
        selection.selectionChanged.connect(self._picked)
        self.filter = ChoiceField({name: name for name in FILTERS})
        self.filter.setMinimumContentsLength(13)
        self.filter.edited.connect(self._rearrange)
        self.tally = ElidedLabel("hint")
        self.tally.setAlignment(RIGHT)
        self.setLayout(column(row(self.filter, (self.tally, 1)), self.view, spacing=4, margin=6))
        self.setFocusProxy(self.view)

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        if recording is None:
            self.filter.setCurrentIndex(0)
            self.view.header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)

    @hookimpl
    def analysis_changed(self) -> None:
        result, header = self._session.result, self.view.header
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.model.show(result, self.filter.value(), header.sortIndicatorSection(), descending)
        self._session.review.order = self.model.blinks
        self.tally.setText(_tally(result) if result else "")
        if not result:
            self.view.empty_text = self._session.obstacle or "Looking for blinks…"
        elif result.blinks:
            self.view.empty_text = "No blink passes this filter."
        else:
            self.view.empty_text = "No blink was found. To add one, go to it and press A."

    @hookimpl
    def selection_changed(self) -> None:
        if self._following:
            return
        review, chosen = self._session.review, QItemSelection()
        places = {blink: place for place, blink in enumerate(self.model.blinks)}
        for place in (places[blink] for blink in review.selection if blink in places):
            chosen.select(self.model.index(place, 0), self.model.index(place, len(COLUMNS) - 1))
        self._following = True
        self._selection.select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if review.current in places:
            index = self.model.index(places[review.current], max(0, self.view.columnAt(0)))
            self._selection.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._following = False

    def _rearrange(self) -> None:
        self.analysis_changed()
        self.selection_changed()

    def _picked(self) -> None:
        if self._following:
            return
        selection = self._selection.selection()
        ranges = (selection[number] for number in range(len(selection)))
        places = {place for part in ranges for place in range(part.top(), part.bottom() + 1)}
        blinks = [self.model.blinks[place] for place in sorted(places)]
        self._following = True
        self._session.review.select(blinks, blinks[0] if len(blinks) == 1 else None)
        self._following = False

    def _offer_states(self, place: QPoint) -> None:
        index: QModelIndex = self.view.indexAt(place)
        viewport = self.view.viewport()
        if not (index.isValid() and viewport):
            return
        side: Side | None = COLUMNS[index.column()].side
        side = side if COLUMNS[index.column()].name == "state" else None
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for state, mark in STATE_MARKS.items():
            title = f"{mark}  {f'{side} eye' if side else 'each eye that blinked'}: {state}"
            menu.addAction(title, partial(corrections.set_state, self._session, state, side))  # type: ignore[arg-type]
        menu.popup(viewport.mapToGlobal(self.view.visualRect(index).bottomLeft()))


def _tally(result: Result) -> str:
    values = {statistic.name: statistic.value for statistic in result.analysis.statistics}
    parts = []
    for side in result.analysis.detection.signals:
        total, partial = values[f"Blink_Total_{side}"], values[f"Partial_Blink_Total_{side}"]
        if isinstance(total, int):
            parts.append(f"{side.capitalize()}: {count(total, 'blink')} ({partial} partial)")
        if isinstance(closures := values[f"Long_Closure_Total_{side}"], int) and closures:
            parts[-1] += f", {count(closures, 'closure')}"
    if doubtful := sum(blink.doubtful for blink in result.queue):
        parts.append(f"{doubtful} doubtful")
    return "    ·    ".join(parts)
