"""Labels, buttons and layouts in one call each. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from palpebra.gui.look.theme import NEUTRAL, icon

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, perhaps with its share of the spare room. None is empty room."""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML. This one is, and shows `text` letter for letter."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For a button, menu or tab, where `&` would underline the next letter."""
    return text.replace("&", "&&")


def with_role(widget: W, role: str) -> W:
    """Picks one of the style sheet's looks."""
    widget.setProperty("role", role)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Changes a property on which the style sheet depends."""
    widget.setProperty(name, value)
    if style := widget.style():
        style.polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    widget = with_role(QLabel(), role)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


class Remark(QLabel):
    """Takes room only while it has something to say."""

    def __init__(self, role: str) -> None:
        super().__init__()
        with_role(self, role).setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(QLabel):
    """One line that gives way in the middle, however long a file's name is."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        with_role(self, role).setTextFormat(Qt.TextFormat.PlainText)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(
    text: str, clicked: Callable[[], object], icon_name: str = "", *, primary: bool = False
) -> QPushButton:
    widget = with_role(QPushButton(literal(text)), "primary" if primary else "")
    if icon_name:
        widget.setIcon(icon(icon_name, "white" if primary else NEUTRAL))
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the review
    widget.clicked.connect(lambda: clicked())
    return widget


def tool_button(action: QAction, *, text: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setIconSize(QSize(15, 15) if text else QSize(20, 20))
    if text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def check_box(text: str, help: str = "") -> QCheckBox:
    widget = QCheckBox(literal(text))
    widget.setToolTip(tooltip(help))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margin)


def holder(layout: QLayout, role: str = "") -> QFrame:
    """A widget around a layout. The role `card` gives it a background and a border."""
    frame = with_role(QFrame(), role)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def folded(title: str, content: QWidget) -> QFrame:
    """A heading that shows `content` when it is clicked."""
    heading = with_role(QToolButton(), "fold")
    heading.setText(literal(title))
    heading.setCheckable(True)
    heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def unfold(shown: bool) -> None:
        heading.setIcon(icon("chevron-down" if shown else "chevron-right"))
        content.setVisible(shown)

    heading.toggled.connect(unfold)
    unfold(False)
    return holder(column(heading, content, spacing=4))


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box
