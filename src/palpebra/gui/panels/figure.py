"""Shows one of the report's figures. It is drawn in the background, at the size of the tab."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QPixmap, QResizeEvent
from PyQt6.QtWidgets import QSizePolicy

from palpebra.gui.look.theme import colours
from palpebra.gui.panels.base import AnalysisPanel
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import column, label, scrolling
from palpebra.gui.widgets.picture_view import as_image
from palpebra.model.analysis import Analysis
from palpebra.plugins.hookspecs import hookimpl

_DOTS_PER_INCH = (88, 112)
"""The lettering is smaller in a low tab."""
_SETTLE_MS = 120

Draw = Callable[[Any, Any], object]


def render(draw: Draw, subject: object, size: tuple[int, int], scale: float, ground: str) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    dots = float(np.interp(size[1], (300, 450), _DOTS_PER_INCH))
    figure = Figure((size[0] / dots, size[1] / dots), dots * scale, facecolor=ground)
    canvas = FigureCanvasAgg(figure)
    draw(figure, subject)
    canvas.draw()
    return np.ascontiguousarray(np.asarray(canvas.buffer_rgba())[..., :3])


class FigurePanel(AnalysisPanel):
    def __init__(self, session: Session, draw: Draw, least_height: int) -> None:
        """`draw` takes a matplotlib figure and the `subject`."""
        super().__init__(session)
        self._draw = draw
        self.picture = label(role="hint")
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.picture.setMinimumSize(200, least_height)
        self.setLayout(column(scrolling(self.picture), margin=4))
        self._settled = QTimer(self)
        self._settled.setSingleShot(True)
        self._settled.timeout.connect(self._render)

    @property
    def subject(self) -> Any:
        """What is drawn, or None."""
        return self.session.analysis

    def refresh(self, analysis: Analysis | None) -> None:
        if analysis is None or self.picture.pixmap().isNull():
            self.picture.setText("Drawing…" if analysis else self.session.obstacle or " ")
        self._settled.start(_SETTLE_MS)

    @hookimpl
    def theme_changed(self) -> None:
        self.analysis_changed(self.session.analysis)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._settled.start(_SETTLE_MS)

    def _render(self) -> None:
        if subject := self.subject:
            size, scale = (self.picture.width(), self.picture.height()), self.devicePixelRatio()
            work = partial(render, self._draw, subject, size, scale, colours().card)
            self.session.jobs.run(Lane.FIGURES, work, partial(self._show, scale), replaces=self)

    def _show(self, scale: float, rgb: np.ndarray) -> None:
        if self.subject:
            pixmap = QPixmap.fromImage(as_image(rgb))
            pixmap.setDevicePixelRatio(scale)
            self.picture.setPixmap(pixmap)
