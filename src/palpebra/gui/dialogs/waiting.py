"""A long job that the user waits for, with its progress and a way to cancel it."""

from collections.abc import Callable
from typing import TypeVar

from PyQt6.QtWidgets import QDialog, QWidget

from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import button, column, row
from palpebra.gui.widgets.progress import ProgressLine
from palpebra.model.errors import Cancelled
from palpebra.model.progress import Control, OnProgress

T = TypeVar("T")


def run_and_wait(
    parent: QWidget,
    session: Session,
    title: str,
    work: Callable[[OnProgress, Control], T],
    done: Callable[[T], object],
) -> None:
    dialog, line, control = QDialog(parent), ProgressLine(), Control()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(480)
    dialog.setLayout(column(line, row(None, button("Cancel", control.cancel)), margin=18))
    dialog.rejected.connect(control.cancel)
    dialog.open()
    progress = session.jobs.relay(line.show_progress)

    def put_away() -> None:
        dialog.hide()
        dialog.deleteLater()

    def finished(result: T) -> None:
        put_away()
        done(result)

    def failed(error: Exception) -> None:
        put_away()
        if not isinstance(error, Cancelled):
            session.fail(error)

    session.jobs.run(Lane.MEASURING, lambda: work(progress, control), finished, failed)
