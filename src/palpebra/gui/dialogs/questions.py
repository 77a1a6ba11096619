"""Answers the session's calls for the user's attention."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtWidgets import QApplication, QDialog, QFormLayout, QSystemTrayIcon, QWidget

from palpebra.gui.dialogs.messages import present, show_error
from palpebra.gui.look.theme import application_icon
from palpebra.gui.state.session import Session
from palpebra.gui.widgets.basics import Part, Remark, button, column, label, row
from palpebra.gui.widgets.fields import ChoiceField, NumberField
from palpebra.model.errors import SettingError
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import SIDES
from palpebra.plugins.hookspecs import hookimpl

_USUAL_RATES = (30, 60, 120, 240)


class FormDialog(QDialog):
    """A question, its explanation, fields, and a line for what is wrong with them."""

    def __init__(self, parent: QWidget, title: str, about: str, confirm: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self._about = label(about, wrap=True)
        self.problem = Remark("error")
        self.confirm = button(confirm, self.submit, primary=True)
        self.cancel = button("Cancel", self.reject)

    def lay_out(self, *parts: Part) -> None:
        buttons = row(None, self.cancel, self.confirm)
        layout = column(self._about, *parts, self.problem, None, buttons, spacing=12, margin=18)
        self.setLayout(layout)
        self.confirm.setDefault(True)

    def submit(self) -> None:
        raise NotImplementedError

    def complain(self, problem: str) -> None:
        self.problem.say(problem)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class FrameRateDialog(FormDialog):
    def __init__(
        self, parent: QWidget, path: Path, doubted: float | None, answer: Callable[[float], object]
    ) -> None:
        about = f"{path.name} does not state its frame rate. Every time and rate depends on it."
        if doubted:
            about = (
                f"At {doubted:.4g} frames/s the lids in {path.name} close far more slowly than"
                " usual, so it may be slow motion. Every time and rate depends on the answer;"
                " nothing has to be measured again."
            )
        super().__init__(parent, "At which rate was this filmed?", about, "Use this rate")
        self._answer = answer
        self.rate = NumberField(ExtractionSettings.specs()["fps"])
        usual = [button(str(it), lambda it=it: self.rate.setText(str(it))) for it in _USUAL_RATES]  # type: ignore[misc]
        parts: list[Part] = [row(self.rate, label("frames/s"), None, *usual)]
        if doubted:
            title = f"{doubted:.4g} frames/s is right: the lids really are slow"
            self.keep = button(title, lambda: self._finish(doubted))
            parts.append(self.keep)
        self.lay_out(*parts)
        self.rate.setFocus()

    def submit(self) -> None:
        try:
            fps = self.rate.value()
        except SettingError as error:
            self.complain(f"{error}.")
        else:
            self._finish(fps) if fps else self.complain("Enter the frame rate.")

    def _finish(self, fps: float) -> None:
        self.accept()
        self._answer(fps)


class EyeColumnsDialog(FormDialog):
    def __init__(
        self, parent: QWidget, path: Path, names: list[str], answer: Callable[[str, str], object]
    ) -> None:
        about = (
            f"Choose the columns of {path.name} that say how far each eye is open. Sides are the"
            " subject's own."
        )
        super().__init__(parent, "Which columns hold the eyes?", about, "Open")
        self._answer = answer
        choices = {"": "not recorded"} | {name: name for name in names}
        self.eyes = {side: ChoiceField(choices) for side in SIDES}
        form = QFormLayout()
        for side, field in self.eyes.items():
            form.addRow(f"{side.capitalize()} eye", field)
        self.lay_out(form)

    def submit(self) -> None:
        left, right = (field.value() for field in self.eyes.values())
        if left == right:
            self.complain("Each eye needs a column of its own." if left else "Choose a column.")
        else:
            self.accept()
            self._answer(left, right)


class Questions:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window = window
        self._tray: QSystemTrayIcon | None = None
        session.listen(self)

    @hookimpl
    def failed(self, error: BaseException) -> None:
        show_error(QApplication.activeModalWidget() or self._window, error)

    @hookimpl
    def frame_rate_needed(
        self, path: Path, doubted: float | None, answer: Callable[[float], object]
    ) -> None:
        present(FrameRateDialog(self._window, path, doubted, answer))

    @hookimpl
    def eye_columns_needed(
        self, path: Path, names: list[str], answer: Callable[[str, str], object]
    ) -> None:
        present(EyeColumnsDialog(self._window, path, names, answer))

    @hookimpl
    def measuring_ended(self, message: str) -> None:
        """The message names no file, since others may see a desktop notification."""
        QApplication.alert(self._window)
        if QSystemTrayIcon.isSystemTrayAvailable() and not self._window.isActiveWindow():
            self._tray = self._tray or QSystemTrayIcon(application_icon(), self._window)
            self._tray.show()
            self._tray.showMessage("palpebra", message)
