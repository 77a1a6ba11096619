"""The bars above every page: what is open, and the latest warning and notice."""

from collections.abc import Mapping

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QFrame, QWidget

from palpebra.gui.look.theme import icon
from palpebra.gui.state.hooks import Notice
from palpebra.gui.state.session import Session
from palpebra.gui.state.stage import Stage
from palpebra.gui.state.wording import duration
from palpebra.gui.widgets.basics import (
    ElidedLabel,
    button,
    label,
    literal,
    row,
    tool_button,
    tooltip,
    with_role,
)
from palpebra.model.analysis import Analysis
from palpebra.model.recording import Recording
from palpebra.plugins.hookspecs import hookimpl

_HINT_MS = 7000
_LONGEST_NOTICE = 420


class Header(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.name, self.facts = ElidedLabel("heading"), label(role="hint")
        self.saved = label(role="hint")
        self.outdated = label("The exported figures are out of date", "error")
        self.outdated.setToolTip(tooltip("They differ from those shown here. Export again."))
        self.export = button("Export…", actions["export"].trigger, "tray-arrow-down", primary=True)
        self._in_review = [tool_button(actions["undo"]), tool_button(actions["redo"]), self.export]
        first = (tool_button(actions[name]) for name in ("close", "open"))
        self.setLayout(
            row(*first, self.name, self.facts, None, self.outdated, self.saved, *self._in_review)
        )
        self.stage_changed()
        session.listen(self)

    @hookimpl
    def stage_changed(self) -> None:
        self.setVisible(self._session.stage not in (Stage.START, Stage.OPENING))
        for widget in self._in_review:
            widget.setVisible(self._session.stage is Stage.REVIEW)
        self.status_changed()

    @hookimpl
    def status_changed(self) -> None:
        path, recording = self._session.path, self._session.recording
        self.name.setText(path.name if path else "")
        self.name.setToolTip(tooltip(str(path or "")))
        self.facts.setText(_facts(recording) if recording else "")
        self.outdated.setVisible(self._session.export_is_outdated)
        text, about = self._saving()
        self.saved.setText(text)
        self.saved.setToolTip(tooltip(about))

    def _saving(self) -> tuple[str, str]:
        saver = self._session.saver
        if saver is None or not (saver.exists or saver.busy or saver.problem):
            return "", ""
        if saver.problem:
            return "Not saved!", saver.problem
        if saver.busy:
            return "Saving…", ""
        if saver.file:
            return "Saved", str(saver.file)
        return "Saved as a draft", "It is kept on this computer. Exporting gives it a file."


def _facts(recording: Recording) -> str:
    facts = ["mirrored"] if recording.mirrored else []
    if len(recording) > 1 and recording.source.kind != "poses":
        length_s = recording.time_s[-1] - recording.time_s[0]
        facts = [duration(length_s), f"{recording.fps:.4g} frames/s", *facts]
    return " · ".join(facts)


class NoticeBar(QFrame):
    """Shows the warnings, or the notices that offer something, until it is closed."""

    def __init__(self, session: Session, *, warnings: bool) -> None:
        super().__init__()
        self._for_warnings = warnings
        with_role(self, "warning" if warnings else "notice")
        self._notice = Notice("")
        self._warned: set[str] = set()
        self.text = label(wrap=True)
        self.offer = button("", self._accept)
        close = QAction(icon("close"), "Close this notice", self)
        close.triggered.connect(self.hide)
        layout = row((self.text, 1), self.offer, tool_button(close))
        layout.setContentsMargins(12, 3, 4, 3)
        self.setLayout(layout)
        self.hide()
        session.listen(self)

    @hookimpl
    def notice_posted(self, notice: Notice) -> None:
        if notice.is_hint or notice.warning != self._for_warnings:
            return
        self._notice = notice
        is_long = len(notice.text) > _LONGEST_NOTICE
        self.text.setText(notice.text[:_LONGEST_NOTICE] + "…" * is_long)
        self.text.setToolTip(tooltip(notice.text if is_long else ""))
        self.offer.setText(literal(notice.offer))
        self.offer.setVisible(bool(notice.offer))
        self.show()

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        if recording is None:
            self._warned.clear()
            self.hide()
        else:
            self._warn(recording.warnings)

    @hookimpl
    def analysis_changed(self, analysis: Analysis | None) -> None:
        self._warn(analysis.warnings if analysis else ())

    def _warn(self, warnings: tuple[str, ...]) -> None:
        """All of them again when one is new, since the notice replaces the last."""
        if not self._warned.issuperset(warnings):
            self._warned.update(warnings)
            self.notice_posted(Notice(" ".join(warnings), warning=True))

    def _accept(self) -> None:
        self.hide()
        if self._notice.accept:
            self._notice.accept()


class HintBar(QFrame):
    """Floats over the page for a moment. In the layout it would move rows from under a click."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        with_role(self, "floating").setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.text = label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self.text, margin=12))
        self._expiry = QTimer(self)
        self._expiry.setSingleShot(True)
        self._expiry.timeout.connect(self.hide)
        self.hide()
        session.listen(self)

    @hookimpl
    def notice_posted(self, notice: Notice) -> None:
        if not notice.is_hint:
            return
        self.text.setText(notice.text)
        room = self._page.size()
        width = min(self.fontMetrics().horizontalAdvance(notice.text) + 48, room.width() - 32)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 24, width, height)
        self.show()
        self.raise_()
        self._expiry.start(_HINT_MS)

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        if recording is None:
            self.hide()
