"""The open recording beside another visit of the same patient."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtWidgets import QWidget

from palpebra.gui.dialogs import files
from palpebra.gui.dialogs.export import show_done
from palpebra.gui.panels.base import AnalysisPanel
from palpebra.gui.panels.figure import FigurePanel
from palpebra.gui.state import loading, opener
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.loading import Work
from palpebra.gui.state.result import Calculation, Result
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import (
    ElidedLabel,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    tooltip,
)
from palpebra.gui.widgets.fields import ChoiceField
from palpebra.gui.widgets.tables import TableView, TextModel
from palpebra.model.analysis import Analysis
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import FileError
from palpebra.model.recording import Recording
from palpebra.plugins.hookspecs import hookimpl
from palpebra.storage.formats import PROJECT_SUFFIX, TABLE_SUFFIXES

_ORDERS = {"earlier": "was earlier", "later": "was later"}
_EMPTY = (
    "Choose another visit of this patient, as a .palpebra file or a table, to see what has changed."
)
_WARNING_LINES = 3


@dataclass(frozen=True, eq=False)
class _Comparison:
    visits: tuple[Analysis, Analysis]
    other: Result
    rows: list[tuple[str, ...]]
    warnings: list[str]


class _MeanShapes(FigurePanel):
    visits: tuple[Analysis, Analysis] | None = None

    @property
    def subject(self) -> Any:
        return self.visits

    def show_visits(self, visits: tuple[Analysis, Analysis] | None) -> None:
        """Curves in different units do not belong on one axis."""
        has_one_unit = visits and visits[0].detection.unit == visits[1].detection.unit
        self.visits = visits if has_one_unit else None
        self.setVisible(self.visits is not None)
        self.refresh(self.visits[0] if self.visits else None)


class VisitsPanel(AnalysisPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._other: Work | None = None
        self._shown: _Comparison | None = None
        self.order, self.name = ChoiceField(_ORDERS), ElidedLabel("heading")
        self.order.edited.connect(lambda: self.refresh(session.analysis))
        self.report = button("Export the comparison…", partial(self._export, ".pdf"))
        self.as_table = button("As a table…", partial(self._export, ".csv"))
        self.warnings = label(wrap=True)
        self._caution = holder(column(scrolling(self.warnings), margin=4), "warning")
        self.figures = TextModel(("", "Visit 1", "Visit 2", "Change", "Unit"), (1, 2, 3))
        table = TableView(self.figures, (27, 5, 5, 6, 4))
        table.empty_text = _EMPTY
        self.shapes = _MeanShapes(session, _draw, least_height=130)
        choose = button("Choose the other visit…", self.choose, "compare-horizontal")
        tools = row(choose, self.name, self.order, None, self.report, self.as_table)
        both = row((table, 8), (self.shapes, 7))
        self.setLayout(column(tools, self._caution, (both, 1), spacing=4, margin=6))
        self._show(None)

    def choose(self) -> None:
        kind, suffixes = "Saved work and tables", (PROJECT_SUFFIX, *TABLE_SUFFIXES)
        if path := files.choose_file(self, self.session, "The other visit", kind, suffixes):
            self._load(path.absolute())

    def refresh(self, analysis: Analysis | None) -> None:
        if analysis is None or self._other is None:
            self._show(None)
            return
        earlier = self._shown.other if self._shown else None
        is_first = self.order.value() == "earlier"
        work = partial(_compare, analysis, self._other, earlier, is_first)
        self.session.jobs.run(Lane.VISITS, work, self._show, replaces=self)

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        if recording is None:
            self._other = None
            self.order.show_value("earlier")
            self._show(None)

    @hookimpl
    def theme_changed(self) -> None:
        self.shapes.show_visits(self.shapes.visits)

    def _load(self, path: Path, **answers: Any) -> None:
        def take(other: Work) -> None:
            self._other = other
            self.refresh(self.session.analysis)

        failed = partial(opener.ask_or_fail, self.session, path, answers, partial(self._load, path))
        work = partial(_read_visit, path, self.session.settings, answers)
        self.session.jobs.run(Lane.FILES, work, take, failed)

    def _show(self, comparison: _Comparison | None) -> None:
        self._shown = shown = comparison if self.session.analysis else None
        warnings = list(shown.warnings) if shown else []
        if shown and self._rate_is_in_doubt(shown):
            warnings.insert(0, "A visit may be slow motion. Open it and state its frame rate.")
        self.warnings.setText(" ".join(warnings))
        self._caution.setVisible(bool(warnings))
        self._fit_warnings()
        self.figures.show_rows(shown.rows if shown else [])
        path = shown.other.analysis.recording.source.path if shown else None
        self.name.setText(path.name if path else "")
        self.name.setToolTip(tooltip(str(path or "")))
        for widget in (self.order, self.report, self.as_table):
            widget.setVisible(shown is not None)
        for widget in (self.report, self.as_table):
            widget.setEnabled(shown is not None and not self._rate_is_in_doubt(shown))
        self.shapes.show_visits(shown.visits if shown else None)

    def _fit_warnings(self) -> None:
        """More than a few lines scroll, so that the figures keep their room."""
        needed = self.warnings.heightForWidth(self.width() - 40)
        room = _WARNING_LINES * self.fontMetrics().lineSpacing()
        self._caution.setFixedHeight(max(0, min(needed, room)) + 10)

    def _rate_is_in_doubt(self, shown: _Comparison) -> bool:
        return any(it and it.rate_in_doubt for it in (shown.other, self.session.result))

    def _export(self, suffix: str) -> None:
        session = self.session

        def write(path: Path) -> None:
            from palpebra.workflow.visits import write_comparison

            assert self._shown
            european, done = session.store.get("european_csv"), f"The comparison is in {path.name}."
            work = partial(write_comparison, *self._shown.visits, path, european)
            session.jobs.run(
                Lane.FIGURES, work, lambda _: show_done(session, done, path.parent), lasting=True
            )

        proposal = files.proposal(session, f"_comparison{suffix}")
        files.choose_new_file(self, "Export the comparison", proposal, write)


def begin(panel: QWidget) -> None:
    assert isinstance(panel, VisitsPanel)
    panel.choose()


def _draw(figure: Any, visits: tuple[Analysis, Analysis]) -> None:
    from palpebra.report.comparison import draw_mean_shapes

    draw_mean_shapes(figure, *visits)


def _read_visit(path: Path, settings: DetectionSettings, answers: dict[str, Any]) -> Work:
    """Raises for a visit that has no blinks to compare, before it takes another's place."""
    work = loading.load(path, **answers)
    if not isinstance(work, Work):
        raise FileError(path, "it has not been measured yet; open it by itself first")
    _analyse(work, settings, None)
    return work


def _analyse(visit: Work, settings: DetectionSettings, earlier: Result | None) -> Result:
    """A plain table follows the open recording's settings, but not its eyes' own thresholds."""
    settings = visit.settings or replace(settings, threshold_left=None, threshold_right=None)
    if earlier and earlier.given is visit.recording and earlier.analysis.settings == settings:
        return earlier
    return Calculation(visit.recording, settings, visit.edits, None).result()


def _compare(this: Analysis, other: Work, earlier: Result | None, is_first: bool) -> _Comparison:
    from palpebra.report.comparison import comparison_warnings, shown_rows

    result = _analyse(other, this.settings, earlier)
    visits = (result.analysis, this) if is_first else (this, result.analysis)
    return _Comparison(visits, result, shown_rows(*visits), comparison_warnings(*visits))
