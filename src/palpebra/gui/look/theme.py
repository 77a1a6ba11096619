"""The light and the dark look."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QIcon, QPalette
from PyQt6.QtWidgets import QApplication

FOLDER = Path(__file__).parent
NEUTRAL = "#7b8794"
"""A grey that reads on both backgrounds."""
AMBER = "#d9922e"
_TRACE_COLOURS = ("#1a9c8f", "#d9922e", "#9a6bd6", "#6ba33a", "#d1609f", "#7b8794")


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    stripe: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    selection: str
    caution: str
    danger: str


LIGHT = Colours(
    window="#f1f3f5",
    card="#ffffff",
    stripe="#f8f9fa",
    hover="#e9edf0",
    line="#d6dce1",
    text="#1d252c",
    muted="#63707c",
    accent="#12707d",
    accent_hover="#0e5d68",
    selection="#d7ecef",
    caution="#fcefd4",
    danger="#bb2d22",
)
DARK = Colours(
    window="#15191d",
    card="#1f252b",
    stripe="#232a31",
    hover="#2c353d",
    line="#37414a",
    text="#e4e9ed",
    muted="#96a3ae",
    accent="#1a8594",
    accent_hover="#2098a9",
    selection="#1c444b",
    caution="#473a1d",
    danger="#ff8f85",
)


def colours() -> Colours:
    """The colours in force. The `theme_changed` hook tells when they change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    application, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(application, QApplication) and hints
    dark = name == "dark" or (name == "system" and hints.colorScheme() == Qt.ColorScheme.Dark)
    chosen = DARK if dark else LIGHT
    template = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(chosen), folder=FOLDER.as_posix())
    if sheet != application.styleSheet():
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(chosen))
        application.setStyleSheet(sheet)


def icon(name: str, colour: str = NEUTRAL) -> QIcon:
    """One of the Material Design icons."""
    return _icon_font().icon(f"mdi6.{name}", color=colour, color_disabled=faded(NEUTRAL, 0.35))


def application_icon() -> QIcon:
    return QIcon(str(FOLDER / "icon.svg"))


def trace_colour(number: int) -> str:
    """For the columns that are plotted beside the blinks, in their order."""
    return _TRACE_COLOURS[number % len(_TRACE_COLOURS)]


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Left to itself, QtAwesome loads a dozen fonts, and on Windows installs them for the user."""
    folder = Path(qtawesome.__file__).parent / "fonts"
    font, names = (next(folder.glob(f"materialdesignicons6-*.{it}")) for it in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name, str(folder)))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for colour, roles in (
        (chosen.text, texts),
        (chosen.card, (role.Base, role.ToolTipBase)),
        (chosen.stripe, (role.AlternateBase,)),
        (chosen.selection, (role.Highlight,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(NEUTRAL))
    return palette
