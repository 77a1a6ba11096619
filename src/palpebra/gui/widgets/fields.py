"""Input fields, derived from a setting's `Spec`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from palpebra.gui.widgets.basics import Remark, label, literal, restyle, tooltip
from palpebra.model.errors import SettingError
from palpebra.model.settings import Spec

CHOICE_TITLES = {"jefapato": "JeFaPaTo", "landmarker": "Face Landmarker"}


def parse_number(text: str, spec: Spec) -> float | int | None:
    """What was typed, with a decimal point or comma. None for an empty field."""
    if text.strip().lower() in ("", "auto"):
        return None
    low, high = spec.limits or (float("-inf"), float("inf"))
    try:
        number = spec.kind(text.replace(",", "."))
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        kind = "a whole number" if spec.kind is int else "a number"
        raise SettingError(f"{spec.label}: enter {kind} from {low:g} to {high:g}")
    return number


class NumberField(QLineEdit):
    """Empty means automatic, and the value in force then shows in grey."""

    edited = pyqtSignal()

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._spec = spec
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(84)
        self.editingFinished.connect(self._finish)

    def value(self) -> float | int | None:
        return parse_number(self.text(), self._spec)

    def show_value(self, value: Any, in_force: Any) -> None:
        if not self.isModified():
            self.setText("" if value is None else f"{value:.10g}")
        self.setPlaceholderText("auto" if in_force is None else f"{round(in_force, 3):g}")

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit()


class SwitchField(QCheckBox):
    edited = pyqtSignal()

    def __init__(self, spec: Spec) -> None:
        super().__init__(literal(spec.label))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self.edited)

    def value(self) -> bool:
        return self.isChecked()

    def show_value(self, value: Any, in_force: Any) -> None:
        self.setChecked(bool(in_force if value is None else value))


class ChoiceField(QComboBox):
    edited = pyqtSignal()

    def __init__(self, choices: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setMaxVisibleItems(16)
        self.offer(choices or {})
        self.activated.connect(self.edited)

    def offer(self, choices: Mapping[Any, str]) -> None:
        self.clear()
        for value, title in choices.items():
            self.addItem(title, value)

    def value(self) -> Any:
        return self.currentData()

    def show_value(self, value: Any, in_force: Any = None) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        """Scrolling past a setting must not change it."""
        if event:
            event.ignore()


Field = NumberField | SwitchField | ChoiceField


class SettingsForm(QWidget):
    """A row for each setting. `change(name, value)` refuses a value by raising `SettingError`."""

    def __init__(
        self, specs: Mapping[str, Spec], names: Iterable[str], change: Callable[[str, Any], object]
    ) -> None:
        super().__init__()
        self._specs, self._change = specs, change
        self.fields = {name: _field(specs[name]) for name in names}
        self.problem = Remark("error")
        self._refused: str | None = None
        self._units = {name: label(specs[name].unit, "hint") for name in self.fields}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        grid.setColumnStretch(0, 1)
        grid.setColumnMinimumWidth(2, 46)
        for line, name in enumerate(self.fields):
            self._add_row(grid, line, name)
        grid.addWidget(self.problem, len(self.fields), 0, 1, 3)

    @property
    def valid(self) -> bool:
        return self._refused is None

    def show_values(self, settings: object, in_force: Mapping[str, Any]) -> None:
        """Also takes back whatever was refused: the form shows only what applies."""
        self._refuse(None, "")
        for name, field in self.fields.items():
            field.show_value(getattr(settings, name), in_force.get(name))

    def rename_unit(self, declared: str, shown: str) -> None:
        for name, unit in self._units.items():
            if self._specs[name].unit == declared:
                unit.setText(shown)

    def discard_typing(self) -> None:
        for field in self.fields.values():
            if isinstance(field, NumberField):
                field.setModified(False)

    def commit(self) -> None:
        """Applies what is typed but not yet entered."""
        for field in self.fields.values():
            if isinstance(field, NumberField):
                field.editingFinished.emit()

    def _add_row(self, grid: QGridLayout, line: int, name: str) -> None:
        spec, field = self._specs[name], self.fields[name]
        field.setToolTip(tooltip(spec.help))
        field.setAccessibleName(spec.label)
        field.edited.connect(lambda: self._apply(name))
        if isinstance(field, SwitchField):
            grid.addWidget(field, line, 0, 1, 3)
            return
        title = label(spec.label, wrap=True)
        title.setToolTip(field.toolTip())
        grid.addWidget(title, line, 0)
        if isinstance(field, NumberField):
            grid.addWidget(field, line, 1)
            grid.addWidget(self._units[name], line, 2)
        else:
            grid.addWidget(field, line, 1, 1, 2)

    def _apply(self, name: str) -> None:
        try:
            self._change(name, self.fields[name].value())
        except SettingError as error:
            message = str(error)
            for key, spec in self._specs.items():
                if "_" in key:
                    message = message.replace(key, spec.label.lower())
            self._refuse(name, f"{message[0].upper()}{message[1:]}.")
        else:
            self._refuse(None, "")

    def _refuse(self, name: str | None, message: str) -> None:
        for each in {self._refused, name}:
            if each is not None:
                restyle(self.fields[each], "invalid", each == name)
        self._refused = name
        self.problem.say(message)


def _field(spec: Spec) -> Field:
    if spec.choices:
        return ChoiceField({it: CHOICE_TITLES.get(it, it.capitalize()) for it in spec.choices})
    return SwitchField(spec) if spec.kind is bool else NumberField(spec)
