"""Message boxes. None of them waits: each calls back, so that background work goes on."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QGridLayout, QLabel, QMessageBox, QWidget

from palpebra import __version__
from palpebra.gui.look.theme import application_icon
from palpebra.gui.state.wording import without_options
from palpebra.gui.widgets.basics import label, literal
from palpebra.model.errors import FileError, PalpebraError
from palpebra.model.log import log_failure

D = TypeVar("D", bound=QDialog)
_KEYS_PER_COLUMN = 22


def present(dialog: D) -> D:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    if (parent := dialog.parentWidget()) and (window := parent.window()):
        dialog.move(window.geometry().center() - dialog.rect().center())
    return dialog


def describe(error: BaseException) -> tuple[str, str]:
    """A headline and the rest. An unexpected error is logged."""
    if isinstance(error, FileError):
        return f"There is a problem with {error.path.name or error.path}", without_options(
            str(error)
        )
    if isinstance(error, PalpebraError):
        return "That could not be done", str(error)
    return "Something went wrong", f"Your work is intact. This was an {log_failure(error)}"


def show_error(parent: QWidget, error: BaseException) -> None:
    headline, text = describe(error)
    if not any(
        box.isVisible() and box.text() == headline for box in parent.findChildren(QMessageBox)
    ):
        present(_box(parent, QMessageBox.Icon.Warning, headline, text))


def ask(
    parent: QWidget, question: str, about: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """Offers each answer as a button, beside Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, question, about)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    buttons = {
        box.addButton(literal(title), QMessageBox.ButtonRole.AcceptRole): answer
        for title, answer in answers.items()
    }
    box.finished.connect(lambda: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[arg-type]
    present(box)


def show_about(parent: QWidget) -> None:
    text = (
        "Measures blinks and facial movement from video. Recordings never leave this computer.\n\n"
        "It is a research tool, not a medical device, and has not been validated on patients.\n\n"
        "The source is under the MIT licence. Together with PyQt6 and FFmpeg, the program falls"
        " under the GNU General Public License, version 3."
    )
    box = _box(parent, QMessageBox.Icon.NoIcon, f"palpebra {__version__}", text)
    box.setIconPixmap(application_icon().pixmap(64))
    present(box)


def show_keys(parent: QWidget, keys: Iterable[tuple[str, str]]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keys")
    grid = QGridLayout(dialog)
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(22)
    for number, (key, meaning) in enumerate(keys):
        across, down = divmod(number, _KEYS_PER_COLUMN)
        grid.addWidget(label(key, "heading"), down, 2 * across, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(meaning), down, 2 * across + 1)
    present(dialog)


def _box(parent: QWidget, icon: QMessageBox.Icon, headline: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, "palpebra", headline, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(text)
    for part in box.findChildren(QLabel):  # older Qt leaves the second text to guesswork
        part.setTextFormat(Qt.TextFormat.PlainText)
    return box
