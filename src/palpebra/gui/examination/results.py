"""The examination's key figures, the selected pose's table, and the plot of synkinesis."""

from typing import TYPE_CHECKING, Any

from PyQt6.QtWidgets import QHeaderView, QTabWidget

from palpebra.gui.panels.figure import FigurePanel
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.tables import TableView, TextModel
from palpebra.model.edits import POSE_NAMES, Pose

if TYPE_CHECKING:
    from palpebra.expressions.examination import Examination, Row

_TITLES = ("Measure", "Left", "Right", "L − R", "Unit", "L / R", "")


class _Plot(FigurePanel):
    def __init__(self, session: Session) -> None:
        from palpebra.report.plots.synkinesis_plot import draw_synkinesis

        super().__init__(session, draw_synkinesis, least_height=130)
        self.examination: Examination | None = None

    @property
    def subject(self) -> Any:
        return self.examination


class Results(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.key_figures, self.of_pose = (TextModel(_TITLES, (1, 2, 3, 5)) for _ in range(2))
        for title, model in (("Key figures", self.key_figures), ("", self.of_pose)):
            view = TableView(model, (20, 7, 7, 7, 5, 7))
            view.header.setStretchLastSection(False)
            view.header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            view.hideColumn(len(_TITLES) - 1)  # the explanation, which is the row's tooltip
            view.empty_text = "Not measured"
            self.addTab(view, title)
        self.plot = _Plot(session)
        self.addTab(self.plot, "Synkinesis")

    def show_examination(self, examination: "Examination | None") -> None:
        from palpebra.report.examination import MOVEMENT, SYNKINESIS, headline_rows

        lines = headline_rows(examination, MOVEMENT | SYNKINESIS) if examination else ()
        self.key_figures.show_rows([_cells(row, title) for title, row in lines])
        self.plot.examination = examination
        self.plot.refresh(self.plot.subject)

    def show_pose(self, examination: "Examination | None", pose: Pose) -> None:
        self.setTabText(1, f"All of: {POSE_NAMES[pose].lower()}")
        self.of_pose.show_rows(list(map(_cells, examination.rows(pose) if examination else ())))


def _cells(row: "Row", title: str = "") -> list[str]:
    from palpebra.expressions.measures import QUANTITIES
    from palpebra.report.headlines import shown

    quantity = QUANTITIES[row.measure]
    figures = *(shown(it, 1) for it in (row.left, row.right, row.difference)), row.unit
    return [title or quantity.label, *figures, shown(row.ratio, 2), quantity.explanation]
