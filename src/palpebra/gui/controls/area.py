"""Area C: which columns are the eyes', the frame rate, and what counts as a blink."""

import re
from dataclasses import asdict, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from PyQt6.QtWidgets import QGridLayout, QWidget

from palpebra.analysis.columns import SIGNAL_UNIT
from palpebra.gui.state import opener
from palpebra.gui.state.loading import can_be_measured_again
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import count
from palpebra.gui.widgets.basics import (
    button,
    check_box,
    column,
    folded,
    holder,
    label,
    row,
    scrolling,
    tooltip,
)
from palpebra.gui.widgets.fields import ChoiceField, SettingsForm
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import SettingError
from palpebra.model.recording import Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import OTHER, SIDES, Side, sided
from palpebra.plugins.hookspecs import hookimpl

_FIRST = ("preset", "min_closure_pct", "auto_threshold", "threshold_left", "threshold_right")


class Controls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        specs = DetectionSettings.specs()
        in_frames = [name.replace("_ms", "_frames") for name in specs if name.endswith("_ms")]
        others = [name for name in specs if name not in (*_FIRST, *in_frames)]
        self.forms = [SettingsForm(specs, it, self._change) for it in (_FIRST, others, in_frames)]
        self.rate = SettingsForm(ExtractionSettings.specs(), ["fps"], self._change_rate)
        self.eyes = {side: ChoiceField() for side in SIDES}
        self.mirrored = check_box(
            "Mirrored picture", "Swaps the eyes. A video is measured again, a table is not."
        )
        self.mirrored.clicked.connect(self._mirror)
        self.changed = label(role="hint")
        self.reset = button("Reset", session.reset_settings)
        self.reset.setToolTip(tooltip("Back to the default settings. Your corrections stay."))
        self.reset.setStyleSheet("padding: 2px 10px")
        content = column(
            self.rate,
            self.mirrored,
            row(label("Detection", "heading"), None, self.changed, self.reset),
            self.forms[0],
            label("Columns", "heading"),
            self._eye_grid(),
            folded("Detection limits and smoothing", self.forms[1]),
            folded("Detection limits in frames", self.forms[2]),
            None,
            spacing=6,
            margin=8,
        )
        self.setLayout(column(scrolling(holder(content))))
        self.setMinimumWidth(content.minimumSize().width() + 12)
        session.listen(self)

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        if recording is None:
            for form in (*self.forms, self.rate):
                form.discard_typing()
            return
        names = [name for name in recording.features if _could_be_an_eye(recording, name)]
        for side, field in self.eyes.items():
            field.offer({"": "not recorded"} | {name: name for name in names})
            field.show_value(recording.eye_columns.get(side, ""))
        self.mirrored.setChecked(recording.mirrored)
        self.rate.show_values(SimpleNamespace(fps=round(recording.fps, 3)), {})

    @hookimpl
    def settings_changed(self) -> None:
        session = self._session
        if not session.recording:
            return
        in_force = asdict(session.settings.resolved(session.recording.fps))
        for side, signal in (
            session.analysis.detection.signals if session.analysis else {}
        ).items():
            in_force[f"threshold_{side}"] = signal.threshold
        for form in self.forms:
            form.show_values(session.settings, in_force)
        self.forms[0].fields["min_closure_pct"].setEnabled(session.settings.adaptive)
        defaults = asdict(DetectionSettings())
        changed = sum(value != defaults[name] for name, value in asdict(session.settings).items())
        self.changed.setText(count(changed, "change") if changed else "")
        self.reset.setEnabled(bool(changed))

    @hookimpl
    def analysis_changed(self) -> None:
        if analysis := self._session.analysis:
            self.settings_changed()
            for form in self.forms:
                form.rename_unit(SIGNAL_UNIT, analysis.detection.unit)

    def _eye_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        for line, (side, field) in enumerate(self.eyes.items()):
            field.setMinimumContentsLength(14)
            field.setToolTip(tooltip(f"The column in which the {side} eye's blinks are sought."))
            field.edited.connect(partial(self._change_column, side))
            grid.addWidget(label(f"{side.capitalize()} eye"), line, 0)
            grid.addWidget(field, line, 1)
        return grid

    def _change(self, name: str, value: Any) -> None:
        """An emptied field goes back to its default, and a preset sets all of them."""
        if value is not None and name.startswith("threshold_"):
            self._check_depth("left" if name.endswith("left") else "right", value)
        defaults = asdict(DetectionSettings())
        others = defaults if name == "preset" else {}
        self._session.change_settings(**others | {name: defaults[name] if value is None else value})

    def _check_depth(self, side: Side, depth: float) -> None:
        """Such as a percentage typed for an EAR, which would make every blink partial."""
        recording = self._session.recording
        if recording and side in recording.eye_columns:
            values = recording.columns[recording.eye_columns[side]]
            lowest, widest = np.fmin.reduce(values), np.fmax.reduce(values)
            if depth > (deepest := widest - min(lowest, 0)):
                raise SettingError(f"no blink of this eye can be deeper than {deepest:.3g}")

    def _change_rate(self, name: str, fps: float | None) -> None:
        if fps is None:
            raise SettingError("enter the rate at which it was filmed")
        self._session.set_frame_rate(fps)

    def _change_column(self, side: Side) -> None:
        """The other eye follows to the same measure, or trades places if it held this column."""
        from palpebra.storage.tables import with_eye_columns

        recording = self._session.recording
        assert recording
        other = OTHER[side]
        name, before = self.eyes[side].value(), recording.eye_columns
        chosen = {side: name, other: before.get(other, "")}
        if name == chosen[other]:
            chosen[other] = before.get(side, "")
        elif chosen[other] and name == sided(name[:-2], side):
            twin = sided(name[:-2], other)
            chosen[other] = twin if _could_be_an_eye(recording, twin) else chosen[other]
        if any(chosen.values()):
            recording = with_eye_columns(recording, chosen["left"], chosen["right"])
        self._session.change_recording(recording)

    def _mirror(self, mirrored: bool) -> None:
        recording = self._session.recording
        assert recording
        if can_be_measured_again(recording):
            self.mirrored.setChecked(recording.mirrored)  # until it has been measured that way
            opener.set_up_mirrored(self._session, mirrored)
            return
        before = recording.eye_columns
        crossed = {
            side: before[it] for side, it in zip(SIDES, SIDES[::-1], strict=True) if it in before
        }
        self._session.change_recording(replace(recording, eye_columns=crossed, mirrored=mirrored))


def _could_be_an_eye(recording: Recording, name: str) -> bool:
    if name in recording.eye_columns.values():
        return True
    values = recording.columns.get(name)
    if values is None or values.dtype.kind != "f" or re.fullmatch(r"time_s|lm\d+_[xyz]", name):
        return False
    return not np.isnan(values).all()
