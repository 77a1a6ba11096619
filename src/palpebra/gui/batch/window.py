"""The batch's own window. Closing it only puts it away: the work goes on."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QEvent, Qt, QTimer
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PyQt6.QtWidgets import QDialog, QWidget

from palpebra.gui.batch.form import BatchForm
from palpebra.gui.batch.items import Choices, Item
from palpebra.gui.batch.queue import Queue
from palpebra.gui.batch.table import ItemModel, details, tally
from palpebra.gui.dialogs import files
from palpebra.gui.dialogs.export import reveal
from palpebra.gui.dialogs.messages import ask, present
from palpebra.gui.dialogs.questions import EyeColumnsDialog, FrameRateDialog
from palpebra.gui.look.theme import icon
from palpebra.gui.state.session import Session
from palpebra.gui.state.setup import download_notice
from palpebra.gui.widgets.basics import Remark, button, column, holder, label, row, scrolling
from palpebra.gui.widgets.progress import ProgressLine
from palpebra.gui.widgets.tables import TableView
from palpebra.model.errors import SettingError
from palpebra.plugins.hookspecs import hookimpl

_EMPTY = (
    "Drop videos, tables or folders of them here.\n\nEach gets its own results, and the cohort"
    " table has a row for each. What is finished already is skipped, and corrections are kept."
)
_REFRESH_MS = 150
_STATES = {"paused": "Paused: ", "stopping": "Stopping… "}


def show(parent: QWidget, session: Session, paths: Iterable[Path] = ()) -> None:
    """Brings the window up, with these files and folders added."""
    window = parent.findChild(BatchWindow) or BatchWindow(parent, session)
    window.bring_up()
    window.queue.add(paths)


def holds_up_closing(parent: QWidget, event: QCloseEvent) -> bool:
    """Asks before a running batch is given up."""
    window = parent.findChild(BatchWindow)
    if not window or window.queue.state in ("idle", "stopping"):
        return False

    def give_up() -> None:
        window.queue.cancel()
        parent.close()

    event.ignore()
    about = "Finished results stay. Started again, it goes on near where it stopped."
    ask(parent, "Stop the batch and quit?", about, {"Quit": give_up})
    return True


class BatchWindow(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._out = session, Path()
        self.queue = Queue(session, self._refresh, self._refresh_soon, self._announce_end)
        self._refreshing = QTimer(self)
        self._refreshing.setSingleShot(True)
        self._refreshing.timeout.connect(self._refresh)
        self.form, self.model = BatchForm(session), ItemModel()
        self.table = TableView(self.model, (24, 13))
        self.table.empty_text = _EMPTY
        self.table.activated.connect(self._act)
        if selection := self.table.selectionModel():
            selection.selectionChanged.connect(self._show_selection)
        self.line, self.summary = ProgressLine(), label(role="heading", wrap=True)
        self.details, self.problem = label(wrap=True), Remark("error")
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remove = button("Remove", lambda: self.queue.remove(self._selected()))
        self.clear = button("Clear", lambda: self.queue.remove(self.model.items))
        self.act = button("Review", self._act)
        self.results = button("Show the results", lambda: reveal(self._out), "folder-open-outline")
        self.start = button("Start", self._start, "play", primary=True)
        self.pause = button("Pause", lambda: self.queue.pause(self.queue.state != "paused"))
        self.cancel = button("Cancel", self.queue.cancel, "close")
        QShortcut(QKeySequence("Del"), self.table, self.remove.click)
        self._lay_out()
        self.setWindowTitle("Many recordings")
        self.setAcceptDrops(True)
        self.resize(min(1120, parent.width() - 40), min(640, parent.height() - 40))
        self._refresh()
        session.listen(self)

    def bring_up(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def event(self, event: QEvent | None) -> bool:
        """Painting then waits for the interpreter's lock once, and not in every cell."""
        return super().event(event)

    def reject(self) -> None:
        super().reject()
        if self.queue.state in ("running", "paused"):
            text = f"The batch is still {self.queue.state}."
            self._session.tell(text, offer="Show the list", accept=self.bring_up)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        assert event
        event.setAccepted(bool(files.dropped_paths(event)))

    def dropEvent(self, event: QDropEvent | None) -> None:
        assert event
        self.queue.add(files.dropped_paths(event))

    @hookimpl
    def settings_changed(self) -> None:
        self.form.show_detection()

    @hookimpl
    def window_closing(self) -> None:
        self.queue.cancel()
        self.hide()

    def _lay_out(self) -> None:
        adding = (
            button("Add files…", self._add_files, "file-plus-outline"),
            button("Add a folder…", self._add_folder, "folder-plus-outline"),
        )
        recordings = column(
            row(*adding, self.remove, self.clear, None, self.act),
            (self.table, 1),
            self.details,
            self.problem,
            self.line,
            row((self.summary, 1), self.results),
            margin=10,
        )
        running = row(self.start, self.pause, self.cancel)
        for widget in (self.start, self.pause, self.cancel):
            widget.setMinimumHeight(38)
        side = holder(column(scrolling(self.form), running, margin=10), "card")
        side.setFixedWidth(max(370, 50 * self.fontMetrics().horizontalAdvance("0")))
        self.setLayout(row((holder(recordings, "card"), 1), side, margin=8))

    def _refresh_soon(self) -> None:
        if not self._refreshing.isActive():
            self._refreshing.start(_REFRESH_MS)

    def _refresh(self) -> None:
        queue, items = self.queue, list(self.queue.items.values())
        idle = queue.state == "idle"
        if items and not self.model.items:
            self.form.propose_folder(items[0].path)
        elif self.model.items and not items:
            self.form.start_afresh()
        self.model.show_items(items)
        self.form.setEnabled(idle)
        self.start.setVisible(idle)
        self.start.setEnabled(bool(items))
        self.clear.setEnabled(idle and bool(items))
        for widget in (self.pause, self.cancel):
            widget.setVisible(not idle)
            widget.setEnabled(queue.state != "stopping")
        self.pause.setText("Go on" if queue.state == "paused" else "Pause")
        self.pause.setIcon(icon("play" if queue.state == "paused" else "pause"))
        progress = next((item.progress for item in items if item.progress), None)
        self.line.setVisible(bool(progress and progress.frames_done))
        if progress:
            self.line.show_progress(progress)
        self.summary.setText(_STATES.get(queue.state, "") + self._summary() if items else "")
        self.results.setVisible(any(item.outcome and not item.failed for item in items))
        self.problem.say(queue.problem)
        self._show_selection()

    def _summary(self) -> str:
        cohort = " and ".join(path.name for path in self.queue.cohort)
        return tally(self.model.items) + (cohort and f". All are in {cohort}") + "."

    def _selected(self) -> list[Item]:
        rows = {index.row() for index in self.table.selectedIndexes()}
        return [self.model.items[number] for number in sorted(rows)]

    def _subject(self) -> Item | None:
        """The selected recording, or else the first that has a question."""
        asking = (item for item in self.model.items if item.question and item.failed)
        return next(iter(self._selected() or asking), None)

    def _show_selection(self) -> None:
        item = self._subject()
        self.remove.setEnabled(self.queue.state == "idle" and bool(self._selected()))
        self.details.setVisible(bool(item and item.outcome))
        self.details.setText(f"{item.path.name}: {details(item)}" if item else "")
        self.act.setText("Answer…" if item and item.question else "Review")
        self.act.setEnabled(bool(item and item.outcome and (item.question or item.outcome.project)))

    def _act(self) -> None:
        if not (item := self._subject()) or not item.outcome:
            return
        if item.question:
            self._ask(item)
        elif item.outcome.project:
            self.hide()
            self._session.open(
                item.outcome.project, "File ▸ Many recordings leads back to the list."
            )

    def _ask(self, item: Item) -> None:
        assert item.question
        answer, columns = partial(self.queue.answer, item), list(item.question.columns)
        dialog = (
            EyeColumnsDialog(
                self, item.path, columns, lambda left, right: answer(left=left, right=right)
            )
            if columns
            else FrameRateDialog(
                self, item.path, item.question.doubted_fps, lambda fps: answer(fps=fps)
            )
        )
        present(dialog)

    def _add_files(self) -> None:
        self.queue.add(files.choose_files(self, self._session, "Add recordings", files.OPENABLE))

    def _add_folder(self) -> None:
        if folder := files.choose_folder(self, "Add a folder", self._session.folder):
            self.queue.add([folder])

    def _start(self) -> None:
        try:
            choices = self.form.choices()
        except SettingError as error:
            self.problem.say(f"{error}.")
            return
        go_on = partial(self._mind_the_open_recording, choices)
        if notice := download_notice(choices.extraction):
            ask(self, "Download a face model?", notice, {"Download and start": go_on})
        else:
            go_on()

    def _mind_the_open_recording(self, choices: Choices) -> None:
        session = self._session

        def start() -> None:
            self._out = choices.out
            self.queue.start(choices)
            session.tell("The batch has started. You can close its list and work on meanwhile.")

        def close_and_start() -> None:
            session.close()
            start()

        if choices.find_blinks and session.path and self.queue.holds_the_open_recording():
            about = "Its results can only be renewed once it is closed. Your corrections are kept."
            answers = {"Close it and start": close_and_start, "Leave it open": start}
            ask(self, f"{session.path.name} is open in the window.", about, answers)
        else:
            start()

    def _announce_end(self) -> None:
        session, problem = self._session, self.queue.problem
        headline = "The batch has stopped" if problem else "The batch is finished"
        session.announce("measuring_ended", message=f"{headline}.")
        text = f"{headline}: {problem or self._summary()}"
        session.tell(text, offer="Show the list", accept=self.bring_up)
