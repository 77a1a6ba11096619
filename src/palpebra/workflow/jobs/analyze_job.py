"""`analyze` as a batch: each recording to all its results, and a cohort table of them all."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from palpebra.expressions.geometry import has_geometry, with_geometry
from palpebra.model.analysis import Analysis
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import FileError
from palpebra.model.exporter import ExportOptions
from palpebra.model.recording import Recording
from palpebra.plugins import registry
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import PROJECT_SUFFIX
from palpebra.storage.project import Project, load_header, load_project
from palpebra.storage.run_record import ANALYZE
from palpebra.workflow.adjustments import carry_edits
from palpebra.workflow.analysis import analyze, analyze_recording, measure_eyes, with_eyes
from palpebra.workflow.inputs import FILMED, kind_of
from palpebra.workflow.jobs.job import Job, Outcome, Task
from palpebra.workflow.results import export
from palpebra.workflow.results.cohort import Member, update_cohort
from palpebra.workflow.results.publishing import Exported


@dataclass(frozen=True)
class AnalyzeJob(Job):
    command = ANALYZE

    settings: DetectionSettings | None = None
    """None stands for the defaults, or for a `.palpebra` file's own."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Single settings, laid over those."""
    left: str | None = None
    right: str | None = None
    exporters: Collection[str] | None = None
    face_picture: bool = False

    def suffixes(self) -> Collection[str]:
        return [exporter.suffix for exporter in export.available_exporters()]

    def request(self, task: Task) -> object:
        return (
            (str(task.path.resolve()), fingerprint(task.path)),
            (self.options(task), self.face_picture),
            [exporter.name for exporter in export.chosen_exporters(self.exporters)],
        )

    def options(self, task: Task) -> object:
        return self.extraction, self._settings(task.path), self.left, self.right

    def perform(self, task: Task, request: str) -> Exported:
        task.slot.require_room([it.suffix for it in export.chosen_exporters(self.exporters)])
        exported = self.write(task, self._analyze(task), request)
        if kind_of(task.path) in FILMED:
            from palpebra.workflow.measuring.checkpoint import discard_checkpoints

            discard_checkpoints(task.slot.source)
        return exported

    def earlier_file(self, task: Task) -> Path:
        """The analysis whose corrections are kept, and whose measurements may be used again."""
        return task.slot.path(PROJECT_SUFFIX)

    def write(self, task: Task, analysis: Analysis, request: str) -> Exported:
        options = ExportOptions(self.european_csv, self._picture(analysis))
        order = self.order(task, analysis)
        return export.export_to(
            task.slot, analysis, self.exporters, options, request, order, task.control
        )

    def summarise(self, outcomes: Collection[Outcome]) -> tuple[Path, ...]:
        members = [
            Member(it.name, str(it.path.resolve()), it.error.removeprefix(f"{it.path}: "))
            for it in outcomes
        ]
        return update_cohort(self.out, members, self.european_csv)

    def _settings(self, path: Path) -> DetectionSettings:
        saved = load_header(path).settings if kind_of(path) == "project" else None
        return replace(self.settings or saved or DetectionSettings(), **self.changes)

    def _analyze(self, task: Task) -> Analysis:
        earlier = earlier_project(task, self.earlier_file(task))
        if earlier and self.keeps(task, earlier):
            recording = replace(earlier.recording, source=task.slot.source)
            return analyze_recording(recording, earlier.settings, earlier.edits)
        settings, left, right = self._settings(task.path), self.left, self.right
        if kind_of(task.path) in FILMED:
            analysis = analyze(self._measure(task, earlier), settings, left=left, right=right)
        else:
            analysis = analyze(
                task.path, settings, extraction=self.extraction, left=left, right=right
            )
        if not earlier or not earlier.edits:
            return analysis
        edits = carry_edits(earlier.edits, earlier.recording, analysis.recording)
        return analyze_recording(analysis.recording, analysis.settings, edits, analysis.detection)

    def _measure(self, task: Task, earlier: Project | None) -> Recording:
        from palpebra.workflow.measuring.reuse import reused

        settings = with_eyes(self.extraction)
        if earlier and has_geometry(earlier.recording):  # an examination is not to be lost
            settings = with_geometry(settings)
        is_reusable = not self.force and not _plugins_changed(task)
        if earlier and is_reusable and (kept := reused(earlier, task.slot.source, settings)):
            return kept
        how = self.workers, task.progress, task.control
        return measure_eyes(task.path, settings, self.left, self.right, *how)

    def _picture(self, analysis: Analysis) -> np.ndarray | None:
        if not self.face_picture or analysis.recording.video is None:
            return None
        from palpebra.workflow.viewing.portrait import face_picture

        return face_picture(analysis.recording)


def earlier_project(task: Task, path: Path | None = None) -> Project | None:
    """The input's last analysis in this folder. The export sets a damaged one aside."""
    if kind_of(task.path) != "project":
        with suppress(FileError):
            project = load_project(path or task.slot.path(PROJECT_SUFFIX))
            if project.recording.source.fingerprint == task.slot.source.fingerprint:
                return project
    return None


def _plugins_changed(task: Task) -> bool:
    run = task.slot.last_run(ANALYZE)
    return run is not None and run.plugins != registry.versions()
