"""Before measuring: the face, its sides, the frame rate, the span and the features."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QSlider, QWidget

from palpebra.gui.dialogs.files import choose_file
from palpebra.gui.dialogs.messages import ask
from palpebra.gui.pages.face_picker import FacePicker
from palpebra.gui.state.preview import Preview
from palpebra.gui.state.session import Session
from palpebra.gui.state.setup import Setup, download_notice
from palpebra.gui.state.wording import clock, count
from palpebra.gui.widgets.basics import (
    button,
    check_box,
    column,
    holder,
    label,
    literal,
    row,
    scrolling,
    tooltip,
)
from palpebra.gui.widgets.features import FeatureGrid
from palpebra.gui.widgets.fields import SettingsForm
from palpebra.model.errors import SettingError
from palpebra.model.recording import Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.plugins.hookspecs import hookimpl


class SetupPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.picture = FacePicker(session)
        self.hint, self.facts = label(role="hint", wrap=True), label(role="hint", wrap=True)
        self.slider, self.position = QSlider(Qt.Orientation.Horizontal), label(role="hint")
        self.slider.valueChanged.connect(lambda index: self._setup.show_frame(index))
        self.start_here = button("Start here", partial(self._cut, Setup.start_here))
        self.end_here = button("End here", partial(self._cut, Setup.end_here))
        self._seek = holder(row((self.slider, 1), self.position, self.start_here, self.end_here))
        form = partial(SettingsForm, ExtractionSettings.specs(), change=self._change)
        self.sides, self.timing = form(["mirrored"]), form(["fps", "start_s", "end_s"])
        self.method = form(["model", "stabilize"])
        self.features = FeatureGrid(self._tick)
        self.network = button("", self._choose_network)
        self.network.setToolTip(tooltip(ExtractionSettings.specs()["au_network"].help))
        self.keep_edits = check_box("Keep my corrections", "Untick this for another person's face.")
        self.keep_edits.clicked.connect(lambda keep: setattr(self._setup, "keep_edits", keep))
        self.start = button("Start", self._start, "play", primary=True)
        self.start.setMinimumHeight(38)
        self.back = button("Back to the review", lambda: self._setup.back_to_review())
        left = column((self.picture, 1), self._seek, self.hint, margin=8)
        self.setLayout(row((holder(left, "card"), 1), self._side_panel()))
        self.setFocusProxy(self.start)
        session.listen(self)

    @property
    def _setup(self) -> Setup:
        assert self._session.setup
        return self._session.setup

    @property
    def _forms(self) -> tuple[SettingsForm, ...]:
        return self.sides, self.timing, self.method

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.start.hasFocus():
            self._start()

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        self.picture.show_cut(None)
        self.slider.blockSignals(True)
        self.slider.setValue(0)
        self.slider.blockSignals(False)
        for form in self._forms:
            form.discard_typing()

    @hookimpl
    def setup_changed(self) -> None:
        setup = self._setup
        preview, settings = setup.preview, setup.settings
        self.picture.show_cut(preview.picture)
        self.hint.setText(_hint(preview))
        self.facts.setText(_facts(preview))
        self.slider.setMaximum(preview.frame_count - 1)
        self.slider.setPageStep(max(1, preview.frame_count // 20))
        self.position.setText(clock(preview.playback_s, 2))
        for widget in (self._seek, self.timing):
            widget.setVisible(preview.kind != "photograph")
        in_force = {"fps": preview.fps, "start_s": 0, "end_s": preview.duration_s}
        for form in self._forms:
            form.show_values(settings, in_force)
        self.features.offer(preview.features, settings.features)
        network = Path(settings.au_network).name if settings.au_network else "the built-in network"
        self.network.setText(literal(f"Action units by {network}…"))
        self.network.setVisible("aus" in settings.features)
        self.back.setVisible(setup.earlier is not None)
        self.keep_edits.setVisible(bool(setup.earlier and setup.earlier.edits))
        self.keep_edits.setChecked(setup.keep_edits)

    def _side_panel(self) -> QWidget:
        mirror_hint = "Check the sides on the picture. Some selfie cameras swap them."
        choices = column(
            label("Sides", "heading"),
            label(mirror_hint, "hint", wrap=True),
            self.sides,
            label("Recording", "heading"),
            self.facts,
            self.timing,
            label("Measure", "heading"),
            self.features,
            self.network,
            self.method,
            self.keep_edits,
            None,
            spacing=10,
            margin=4,
        )
        panel = holder(column(scrolling(holder(choices)), self.back, self.start, margin=10), "card")
        panel.setFixedWidth(max(350, 48 * self.fontMetrics().horizontalAdvance("0")))
        return panel

    def _tick(self, name: str, wanted: bool) -> None:
        self._setup.tick(name, wanted)

    def _change(self, name: str, value: Any) -> None:
        self._setup.change(**{name: value})

    def _choose_network(self) -> None:
        """Choosing no file goes back to the built-in network."""
        path = choose_file(self, self._session, "A fitted network", "Networks", [".toml"])
        self._setup.change(au_network=str(path) if path else None)

    def _cut(self, at_this_frame: Callable[[Setup], None]) -> None:
        try:
            at_this_frame(self._setup)
        except SettingError:
            self._session.tell("The end must come after the start.")

    def _start(self) -> None:
        self.timing.commit()
        if not self.timing.valid:
            return
        if notice := download_notice(self._setup.settings):
            ask(self, "Download a face model?", notice, {"Download and start": self._setup.start})
        else:
            self._setup.start()


def _hint(preview: Preview) -> str:
    if not preview.faces:
        return "No face was found in this picture. Try another frame, or drag a box around it."
    if len(preview.faces) > 1:
        return (
            f"Of these {len(preview.faces)} faces the boxed one is measured. Click to pick another."
        )
    return "The boxed face is measured, wherever it moves. You can drag the box, or draw another."


def _facts(preview: Preview) -> str:
    facts = [f"{preview.size[0]} × {preview.size[1]} pixels"]
    if preview.kind != "photograph":
        facts.append(count(preview.frame_count, "frame"))
    if preview.fps > 1.5 * preview.playback_fps:
        facts.append(f"slow motion that plays at {preview.playback_fps:.4g} frames/s")
    return " · ".join(facts)
