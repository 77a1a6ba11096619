"""The choices that hold for every recording of a batch."""

from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PyQt6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from palpebra.gui.batch.items import TASKS, Choices
from palpebra.gui.dialogs import files
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.remembered import recall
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
    tooltip,
)
from palpebra.gui.widgets.features import FeatureGrid
from palpebra.gui.widgets.fields import ChoiceField, NumberField, SettingsForm
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import SettingError
from palpebra.model.exporter import Exporter
from palpebra.model.measure import Measure
from palpebra.model.settings import ExtractionSettings, Spec
from palpebra.plugins import registry
from palpebra.storage.formats import PROJECT_SUFFIX

_SIDES = {"kept": "No, or as set before", "all": "Yes, all", "none": "No, none"}
_MIRRORED = {"kept": None, "all": True, "none": False}
_SIDES_HELP = (
    "Some selfie cameras swap left and right. The first choice leaves a recording mirrored that was"
    " measured so before."
)
_RATE_HELP = "For tables without a column of times. Every other recording keeps its own rate."
_WORKERS = Spec(
    "Cores",
    "How many of the computer's cores measure. Fewer leave room for other work, and never change"
    " a result.",
    int,
    limits=(1, 1024),
)
_CLUSTER_HELP = (
    "The address of a Dask scheduler whose workers see the same folders. Recordings with work that"
    " is saved outside the results, and those that fail there, are done on this computer."
)


class BatchForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, specs = session, ExtractionSettings.specs()
        self._extraction = recall(session.store, ExtractionSettings)
        self.folder = QLineEdit()
        self.task, self.detection = ChoiceField(TASKS), ChoiceField()
        self.mirrored = ChoiceField(_SIDES)
        self.mirrored.setToolTip(tooltip(_SIDES_HELP))
        self.table_rate = NumberField(replace(specs["fps"], label="Rate of tables"))
        self.table_rate.setToolTip(tooltip(_RATE_HELP))
        self.table_rate.setPlaceholderText("ask")
        self.workers = NumberField(_WORKERS)
        self.workers.setToolTip(tooltip(_WORKERS.help))
        self.workers.setPlaceholderText("all")
        self.scheduler = QLineEdit()
        self.scheduler.setToolTip(tooltip(_CLUSTER_HELP))
        self.scheduler.setPlaceholderText("none")
        self.method = SettingsForm(specs, ["model", "stabilize"], self._change)
        self.method.show_values(self._extraction, {})
        self.european = check_box("CSV for European Excel", "Semicolons, and decimal commas.")
        self.european.setChecked(session.store.get("european_csv"))
        self.face = check_box("Show the face in reports", "A patient can be recognised from them.")
        self.force = check_box("Redo what is finished", "Measure again. Corrections are kept.")
        self.features = FeatureGrid()
        self.exporters: dict[str, QCheckBox] = {}
        self._exporter_list = column(spacing=6)
        self._lay_out()
        self.task.edited.connect(self._follow_task)
        self.show_detection()
        session.jobs.run(
            Lane.FILES,
            lambda: (registry.measures().items, registry.exporters().items),
            lambda offers: self._offer(*offers),
            lasting=True,
        )

    def choices(self) -> Choices:
        """Raises `SettingError` for a field that cannot be used."""
        out = Path(self.folder.text().strip()).expanduser()
        if not out.is_absolute():
            raise SettingError("Choose a folder for the results, or type its whole path")
        preset = self.detection.value()
        workers = self.workers.value()
        return Choices(
            out.resolve(),
            replace(self._extraction, features=_ticked(self.features.boxes)),
            DetectionSettings(preset=preset) if preset else self._windows_settings(),
            self.task.value() == "analyze",
            _MIRRORED[self.mirrored.value()],
            self.table_rate.value(),
            _ticked(self.exporters),
            self.european.isChecked(),
            self.face.isChecked(),
            self.force.isChecked(),
            int(workers) if workers else None,
            self.scheduler.text().strip(),
        )

    def propose_folder(self, beside: Path) -> None:
        if not self.folder.text():
            self.folder.setText(str(beside.parent / "palpebra results"))

    def start_afresh(self) -> None:
        """What was true of the last recordings says nothing about the next."""
        self.mirrored.show_value("kept")
        for field in (self.folder, self.table_rate):
            field.clear()
        for box in (self.face, self.force):
            box.setChecked(False)

    def show_detection(self) -> None:
        own, usual = asdict(self._windows_settings()), asdict(DetectionSettings())
        changes = sum(own[name] != usual[name] for name in own)
        chosen, note = self.detection.value(), f" ({count(changes, 'change')})" * bool(changes)
        titles = {"": f"As in the window{note}", "default": "Default", "jefapato": "JeFaPaTo"}
        self.detection.offer(titles)
        self.detection.show_value(chosen)

    def _windows_settings(self) -> DetectionSettings:
        return recall(self._session.store, DetectionSettings)

    def _lay_out(self) -> None:
        fields = QFormLayout()
        fields.setSpacing(6)
        fields.addRow("Make", self.task)
        fields.addRow("Detection", self.detection)
        fields.addRow("Mirrored", self.mirrored)
        fields.addRow("Rate of tables", row(self.table_rate, label("frames/s", "hint"), None))
        fields.addRow(_WORKERS.label, self.workers)
        if find_spec("distributed"):
            fields.addRow("Cluster", self.scheduler)
        self._files = folded("Files for each recording", holder(self._exporter_list))
        content = column(
            label("Results go into", "heading"),
            row((self.folder, 1), button("Choose…", self._browse)),
            fields,
            label("Measure in videos", "heading"),
            self.features,
            self.method,
            label("Options", "heading"),
            self.european,
            self.face,
            self.force,
            self._files,
            None,
            margin=4,
        )
        self.setLayout(content)

    def _offer(self, measures: list[Measure], exporters: list[Exporter]) -> None:
        descriptions = {measure.name: measure.description for measure in measures}
        self.features.offer(descriptions, self._extraction.features)
        for exporter in sorted(exporters, key=lambda it: not it.by_default):
            box = self.exporters[exporter.name] = check_box(exporter.suffix, exporter.description)
            box.setChecked(exporter.by_default)
            box.setEnabled(exporter.suffix != PROJECT_SUFFIX)
            self._exporter_list.addWidget(box)

    def _follow_task(self) -> None:
        for widget in (self.detection, self.table_rate, self.face, self._files):
            widget.setEnabled(self.task.value() == "analyze")

    def _change(self, name: str, value: Any) -> None:
        self._extraction = replace(self._extraction, **{name: value})

    def _browse(self) -> None:
        if folder := files.choose_folder(self, "Results go into", self._session.folder):
            self.folder.setText(str(folder))


def _ticked(boxes: dict[str, QCheckBox]) -> tuple[str, ...]:
    return tuple(name for name, box in boxes.items() if box.isChecked())
