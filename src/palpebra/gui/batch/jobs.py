"""The command line's jobs, as they run beside a window, or on a cluster for it.

They ask about one recording without stopping, keep what was done to it in the window, and leave
alone the one that is open there.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from palpebra.gui.batch.items import Choices, Question
from palpebra.gui.state import saving
from palpebra.gui.state.jobs import Jobs, Lane
from palpebra.model.analysis import Analysis
from palpebra.model.errors import EyeColumnsNeeded, FileError, FrameRateNeeded
from palpebra.model.progress import Control
from palpebra.model.recording import Source
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import SIDES
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import PROJECT_SUFFIX
from palpebra.storage.project import Project, load_header
from palpebra.storage.tables import column_names, read_table
from palpebra.video.source import open_video
from palpebra.workflow.inputs import kind_of, source_of
from palpebra.workflow.jobs.analyze_job import AnalyzeJob
from palpebra.workflow.jobs.extract_job import ExtractJob
from palpebra.workflow.jobs.job import Job, Outcome, Task
from palpebra.workflow.results.publishing import Exported

Answers = Mapping[Path, Mapping[str, Any]]

_OF_ONE_VIDEO = ("box", "fps", "start_s", "end_s")


@dataclass(frozen=True)
class Desk:
    """What a job needs of the window."""

    jobs: Jobs
    concluded: Mapping[Path, Outcome]
    """These are not looked at again, but belong in the cohort."""
    is_open: Callable[[Source], bool]
    ask: Callable[[Path, Question], None]
    cancelling: Control
    """Is never paused: a paused export would hold up the window's figures."""


def make_job(chosen: Choices, answers: Answers, desk: Desk | None) -> Job:
    """Without a desk it is plain data, which can travel to a cluster."""
    extraction = replace(chosen.extraction, mirrored=bool(chosen.mirrored))
    shared = chosen.out, extraction, chosen.workers, chosen.european_csv, chosen.force
    if not chosen.find_blinks:
        return _Extract(*shared, choices=chosen, answers=answers, desk=desk)
    return _Analyze(
        *shared,
        settings=chosen.settings,
        exporters=chosen.exporters,
        face_picture=chosen.face_picture,
        choices=chosen,
        answers=answers,
        desk=desk,
    )


def can_travel(path: Path, out: Path, is_open: Callable[[Source], bool]) -> bool:
    """A cluster sees neither the window nor the work that it saved outside the results."""
    try:
        source = source_of(path)
    except FileError:
        return False
    saved = saving.earlier_work(source.fingerprint)
    return not is_open(source) and (saved is None or saved.resolve().parent == out)


@dataclass(frozen=True, kw_only=True)
class _AtDesk(Job):
    choices: Choices
    answers: Answers
    desk: Desk | None

    def run(self, task: Task) -> Outcome:
        if not self.desk:
            return super().run(task)
        self.desk.jobs.wait_for(Lane.FILES, lambda: None)  # corrections on their way to a file
        return self.desk.concluded.get(task.path) or super().run(task)

    @contextmanager
    def _asking(self, path: Path) -> Iterator[None]:
        try:
            yield
        except FrameRateNeeded:
            if self.desk:
                self.desk.ask(path, Question(doubted_fps=_stated_rate(path)))
            raise
        except EyeColumnsNeeded:
            if self.desk:
                self.desk.ask(path, Question(columns=tuple(column_names(path))))
            raise


@dataclass(frozen=True, kw_only=True)
class _Extract(_AtDesk, ExtractJob):
    def perform(self, task: Task, request: str) -> Exported:
        extraction = replace(self.extraction, fps=self.answers[task.path].get("fps"))
        with self._asking(task.path):
            return ExtractJob.perform(replace(self, extraction=extraction), task, request)


@dataclass(frozen=True, kw_only=True)
class _Analyze(_AtDesk, AnalyzeJob):
    def request(self, task: Task) -> object:
        """What was done in the window shows in the fingerprint of the file where it is saved."""
        chosen, elsewhere = self.choices, _work_elsewhere(task)
        table_fps = chosen.table_fps if kind_of(task.path) == "table" else None
        work = elsewhere and fingerprint(elsewhere)
        return super().request(task), chosen.mirrored, table_fps, work

    def perform(self, task: Task, request: str) -> Exported:
        self._leave_if_open(task)
        with self._asking(task.path):
            return AnalyzeJob.perform(self._fitted_to(task), task, request)

    def earlier_file(self, task: Task) -> Path:
        """The recording's latest work, which may be a draft or lie in another folder."""
        here, elsewhere = super().earlier_file(task), _work_elsewhere(task)
        if elsewhere and (not here.exists() or elsewhere.stat().st_mtime > here.stat().st_mtime):
            return elsewhere
        return here

    def write(self, task: Task, analysis: Analysis, request: str) -> Exported:
        if not self.desk:
            return super().write(task, analysis, request)
        self._leave_if_open(task)
        task = replace(task, control=self.desk.cancelling)
        return self.desk.jobs.wait_for(
            Lane.FIGURES, partial(super().write, task, analysis, request)
        )

    def keeps(self, task: Task, work: Project | Analysis) -> bool:
        """Sides that were chosen for the whole batch overrule those of one recording."""
        sides_agree = self.choices.mirrored in (None, work.recording.mirrored)
        return sides_agree and super().keeps(task, work)

    def _leave_if_open(self, task: Task) -> None:
        """The window would save its own state over the new results."""
        if self.desk and self.desk.is_open(task.slot.source):
            raise FileError(task.path, "it is open in the window; close it there and start again")

    def _fitted_to(self, task: Task) -> "_Analyze":
        """With what the user has said about this recording alone, now or earlier in the window."""
        kind, answers, saved = kind_of(task.path), self.answers[task.path], self._saved(task)
        mirrored = self.choices.mirrored
        if mirrored is None or kind == "project":
            mirrored = bool(saved and saved.recording.mirrored)
        job = replace(
            self,
            extraction=replace(self.extraction, mirrored=mirrored),
            changes=self._own_thresholds(saved, mirrored) if saved else {},
        )
        if kind == "project":
            return replace(job, extraction=ExtractionSettings(fps=answers.get("fps")))
        if kind == "table":
            return job._fitted_to_table(task.path, saved, answers)
        was = (saved and saved.recording.extraction) or ExtractionSettings()
        own = {name: answers.get(name, getattr(was, name)) for name in _OF_ONE_VIDEO}
        return replace(job, extraction=replace(job.extraction, **own))

    def _fitted_to_table(
        self, path: Path, saved: Project | None, answers: Mapping[str, Any]
    ) -> "_Analyze":
        left, right = answers.get("left"), answers.get("right")
        if saved and left is None:
            left, right = (saved.recording.eye_columns.get(side, "") for side in SIDES)
        read = partial(read_table, path, left=left, right=right)
        fps, was = answers.get("fps"), saved.recording.fps if saved else None
        try:
            table = read(fps=fps)
            keeps_rate = not fps and not math.isclose(was or table.fps, table.fps)
        except FrameRateNeeded:
            fps, keeps_rate = self.choices.table_fps, not self.choices.table_fps
            table = read(fps=fps or was)
        if was and keeps_rate:  # that of its rows, which may be only every nth frame
            fps = was * round(was / read(fps=was).fps)
        if saved and "left" not in answers and saved.recording.mirrored and not table.mirrored:
            left, right = right, left  # mirroring had crossed them
        return replace(self, extraction=replace(self.extraction, fps=fps), left=left, right=right)

    def _saved(self, task: Task) -> Project | None:
        """The recording's latest work, without its series."""
        is_project = kind_of(task.path) == "project"
        with suppress(FileError):
            saved = load_header(task.path if is_project else self.earlier_file(task))
            if saved.recording.source.fingerprint == task.slot.source.fingerprint:
                return saved
        return None

    def _own_thresholds(self, saved: Project, mirrored: bool) -> dict[str, float | None]:
        """They mean something else under another preset, or with the eyes swapped."""
        preset = self.choices.settings.preset
        if (saved.settings.preset, saved.recording.mirrored) != (preset, mirrored):
            return {}
        return {f"threshold_{it}": getattr(saved.settings, f"threshold_{it}") for it in SIDES}


def _work_elsewhere(task: Task) -> Path | None:
    """Where the window last saved this recording, unless that is among the batch's results."""
    saved = saving.earlier_work(task.slot.source.fingerprint)
    if saved is None or not saved.is_file() or kind_of(task.path) == "project":
        return None
    return None if saved.resolve() == task.slot.path(PROJECT_SUFFIX).resolve() else saved


def _stated_rate(path: Path) -> float | None:
    kind = kind_of(path)
    if kind == "video":
        with open_video(path) as video:
            return video.fps
    return load_header(path).recording.fps if kind == "project" else None
