"""The manual's window: its contents, a search, and the page."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QUrl
from PyQt6.QtGui import QAction, QDesktopServices, QKeySequence, QShortcut
from PyQt6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from palpebra.gui.dialogs.messages import ask
from palpebra.gui.help import manual
from palpebra.gui.help.browser import ManualBrowser, read_manual
from palpebra.gui.look.theme import icon
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import Remark, column, holder, row, tool_button
from palpebra.gui.widgets.tables import search_field
from palpebra.plugins.hookspecs import hookimpl

_URL = Qt.ItemDataRole.UserRole
_GUIDE = "guide.md"


def show(parent: QWidget, session: Session) -> None:
    window = parent.findChild(HelpWindow) or HelpWindow(parent, session)
    window.show()
    window.raise_()
    window.activateWindow()


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.browser, self.contents = ManualBrowser(), QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(16)
        self.contents.setStyleSheet("QTreeView::item { padding: 3px 0; }")
        self.search, self.note = search_field("Search the manual"), Remark("hint")
        self._texts: list[tuple[QTreeWidgetItem, str]] = []
        back = self._step("arrow-left", "Back", QKeySequence.StandardKey.Back)
        forward = self._step("arrow-right", "Forward", QKeySequence.StandardKey.Forward)
        back.triggered.connect(self.browser.backward)
        forward.triggered.connect(self.browser.forward)
        self.browser.backwardAvailable.connect(back.setEnabled)
        self.browser.forwardAvailable.connect(forward.setEnabled)
        self.browser.sourceChanged.connect(self._mark)
        self.browser.left_the_manual.connect(self._leave)
        self.contents.currentItemChanged.connect(self._open)
        self.contents.itemClicked.connect(self._open)
        self.search.textChanged.connect(self._filter)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        tools = row(tool_button(back), tool_button(forward), self.search, spacing=2)
        side = holder(column(tools, self.note, (self.contents, 1), margin=8), "card")
        side.setFixedWidth(max(290, 38 * self.fontMetrics().horizontalAdvance("0")))
        self.setLayout(row(side, (holder(column(self.browser, margin=3), "card"), 1), margin=8))
        self.setWindowTitle("palpebra manual")
        self.resize(min(1160, parent.width() - 40), min(820, parent.height() - 30))
        self.show()  # which gives the browser its width
        read = partial(read_manual, self.browser.width(), self.devicePixelRatio())
        session.jobs.run(Lane.MANUAL, read, self._list_contents, lasting=True)
        self.browser.setFocus()
        session.listen(self)

    @hookimpl
    def theme_changed(self) -> None:
        self.browser.redraw()

    @hookimpl
    def window_closing(self) -> None:
        self.hide()

    def _step(self, icon_name: str, title: str, key: QKeySequence.StandardKey) -> QAction:
        action = QAction(icon(icon_name), title, self)
        action.setShortcut(key)
        action.setEnabled(False)
        return action

    def _list_contents(self, pages: list[manual.Page]) -> None:
        first = None
        for page in pages:
            top = QTreeWidgetItem(self.contents, [page.path.stem])
            top.setData(0, _URL, _url(page.path))
            item = top
            for section in page.sections:
                if section.level == 1:
                    top.setText(0, section.title)
                elif section.level == 2:
                    item = QTreeWidgetItem(top, [section.title])
                    item.setData(0, _URL, _url(page.path, section.anchor))
                self._texts.append((item, section.text.casefold()))
            first = top if first is None or page.path.name == _GUIDE else first
        self.note.say("" if first else "The manual is missing from this installation.")
        self.contents.setCurrentItem(first)

    def _open(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.note.say("")
            self.browser.follow(item.data(0, _URL))
            if words := self.search.text().split():
                self.browser.setTextCursor(self.browser.cursorForPosition(self.rect().topLeft()))
                self.browser.find(words[0])

    def _mark(self, shown: QUrl) -> None:
        page = shown.adjusted(QUrl.UrlFormattingOption.RemoveFragment)
        for wanted in (page, shown):
            for item in (item for item, _ in self._texts if item.data(0, _URL) == wanted):
                item.setExpanded(True)
                self.contents.blockSignals(True)
                self.contents.setCurrentItem(item)
                self.contents.blockSignals(False)

    def _filter(self, sought: str) -> None:
        words = sought.casefold().split()
        found = [item for item, text in self._texts if all(word in text for word in words)]
        shown = {id(each) for item in found for each in (item, item.parent())}
        self.contents.blockSignals(True)
        for item, _ in self._texts:
            item.setHidden(id(item) not in shown)
            item.setExpanded(bool(words))
        self.contents.blockSignals(False)
        self.note.say("" if found else "Nothing was found.")
        if not words:
            self._mark(self.browser.source())

    def _leave(self, target: QUrl) -> None:
        if target.scheme() in ("http", "https"):
            answers = {"Open the browser": partial(QDesktopServices.openUrl, target)}
            ask(self, "This link leads to the internet.", target.toDisplayString(), answers)
        else:
            name = Path(target.path()).name
            self.note.say(f"{name} is no page of the manual. It comes with palpebra's source.")


def _url(path: Path, anchor: str | None = None) -> QUrl:
    url = QUrl.fromLocalFile(str(path))
    url.setFragment(anchor)
    return url
