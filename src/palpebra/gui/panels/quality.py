"""How far the results can be trusted, and how to film better."""

from palpebra.gui.panels.base import AnalysisPanel
from palpebra.gui.panels.statistics import key_rows
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import Remark, column, holder, label, row, scrolling
from palpebra.gui.widgets.tables import TableView, TextModel
from palpebra.model.analysis import Analysis
from palpebra.report.headlines import QUALITY

_ALL_WELL = "Nothing about this recording limits its results."


class QualityPanel(AnalysisPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.figures = TextModel(("", "Left", "Right", "Unit"), (1, 2))
        self.warnings = Remark("error")
        self.advice = label(wrap=True)
        words = column(label("Advice", "heading"), self.warnings, self.advice, None, margin=4)
        table = TableView(self.figures, (26, 6, 6, 7))
        self.setLayout(row((table, 1), (scrolling(holder(words)), 1), spacing=14, margin=6))

    def refresh(self, analysis: Analysis | None) -> None:
        recording = self.session.recording
        warnings = analysis.warnings if analysis else recording.warnings if recording else ()
        self.warnings.say("\n\n".join(warnings))
        if not analysis:
            self.advice.setText(self.session.obstacle)
            self.figures.show_rows([])
            return
        self.advice.setText("\n\n".join(analysis.advice) or ("" if warnings else _ALL_WELL))
        rate = f"{analysis.recording.fps:.4g}"
        rows = [(*cells[:3], *cells[4:]) for cells in key_rows(analysis, QUALITY)]
        self.figures.show_rows([*rows, ("Frame rate", rate, rate, "frames/s", "")])
