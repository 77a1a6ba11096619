"""The empty window, which says what to do, and the page that shows while a file opens."""

import time
from collections.abc import Mapping
from pathlib import Path

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QMenu, QWidget

from palpebra.gui.dialogs.messages import ask
from palpebra.gui.look.theme import AMBER, application_icon, icon
from palpebra.gui.state import opener, saving
from palpebra.gui.state.remembered import forget_recent
from palpebra.gui.state.session import Session
from palpebra.gui.state.stage import Stage
from palpebra.gui.widgets.basics import button, column, holder, label, row, scrolling, tooltip
from palpebra.gui.widgets.progress import busy_bar
from palpebra.plugins.hookspecs import hookimpl

_PATH = Qt.ItemDataRole.UserRole
_LINES = 7
_WHAT_OPENS = (
    "palpebra measures both eyes, finds the blinks and writes the workbook. It also opens tables,"
    " photographs, folders of frames and saved work. Nothing leaves this computer."
)


def _centred(widget: QLabel) -> QLabel:
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


class StartPage(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        logo = _centred(label())
        logo.setPixmap(application_icon().pixmap(76))
        self.open = button("Open a file…", actions["open"].trigger, "folder-open", primary=True)
        self.example = button("Try the example", session.open_example, "play-circle-outline")
        many = button("Many recordings…", actions["batch"].trigger, "format-list-checks")
        invitation = column(
            logo,
            _centred(label("Drop a video of a face here", "title")),
            _centred(label(_WHAT_OPENS, "hint", wrap=True)),
            row(None, self.open, many, self.example, None),
            spacing=16,
            margin=36,
        )
        self.recent = QListWidget()
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemClicked.connect(self._open)
        self.recent.itemActivated.connect(self._open)
        self.recent.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.recent.customContextMenuRequested.connect(self._offer_removal)
        self._earlier = holder(column(label("Recent", "heading"), self.recent, margin=12), "card")
        middle = holder(column(None, holder(invitation, "drop"), self._earlier, None, spacing=14))
        middle.setFixedWidth(640)
        self.setLayout(column(scrolling(holder(row(None, middle, None)))))
        self.status_changed()
        session.listen(self)

    @hookimpl
    def stage_changed(self) -> None:
        self.status_changed()

    @hookimpl
    def status_changed(self) -> None:
        if self._session.stage is not Stage.START:
            return
        self.recent.clear()
        for draft in saving.drafts():
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(draft.stat().st_mtime))
            item = self._add(draft, f"{draft.stem}   –   not yet exported, {when}")
            item.setIcon(icon("pencil-outline", AMBER))
        for path in map(Path, self._session.store.get("recent")):
            self._add(path, f"{path.name}   –   in {path.parent.name}").setIcon(icon("history"))
        lines = min(self.recent.count(), _LINES)
        self.recent.setFixedHeight(lines * self.recent.sizeHintForRow(0) + 4)
        self._earlier.setVisible(self.recent.count() > 0)

    def _add(self, path: Path, text: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.recent)
        item.setData(_PATH, path)
        item.setToolTip(tooltip(f"{path}\nRight-click to remove it."))
        return item

    def _open(self, item: QListWidgetItem) -> None:
        if self._session.stage is Stage.START:  # some styles report a click as both signals
            self._session.open(item.data(_PATH))

    def _offer_removal(self, place: QPoint) -> None:
        if not (item := self.recent.itemAt(place)):
            return
        path, menu = item.data(_PATH), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if saving.is_draft(path):
            about = "Its measurements and corrections will be lost. The recording itself stays."
            answers = {"Delete": lambda: self._remove(path)}
            question = f"Delete the draft of {path.stem}?"
            menu.addAction("Delete this draft…", lambda: ask(self, question, about, answers))
        else:
            menu.addAction("Remove from this list", lambda: self._remove(path))
        menu.popup(self.recent.mapToGlobal(place))

    def _remove(self, path: Path) -> None:
        if saving.is_draft(path):
            path.unlink(missing_ok=True)
        forget_recent(self._session.store, path)
        self.status_changed()


class OpeningPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        bar = busy_bar()
        bar.setFixedWidth(260)
        parts = _centred(label("Opening…", "title")), row(None, bar, None)
        cancel = row(None, button("Cancel", lambda: opener.cancel(session)), None)
        self.setLayout(column(None, *parts, cancel, None, spacing=18))
