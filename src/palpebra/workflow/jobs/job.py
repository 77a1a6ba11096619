"""What a batch does to each of its inputs, and what comes of it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from palpebra import __version__
from palpebra.face.bundle import BundleMissing
from palpebra.model.analysis import Analysis, Statistic
from palpebra.model.errors import Cancelled, FileError, PalpebraError
from palpebra.model.progress import Control, OnProgress
from palpebra.model.settings import ExtractionSettings
from palpebra.plugins import registry
from palpebra.storage.fingerprint import fingerprint
from palpebra.storage.formats import PROJECT_SUFFIX
from palpebra.storage.provenance import setup_of
from palpebra.storage.run_record import Order, RunRecord
from palpebra.workflow.inputs import kind_of
from palpebra.workflow.results.naming import Slot
from palpebra.workflow.results.publishing import Exported, project_among

if TYPE_CHECKING:
    from palpebra.storage.project import Project


@dataclass(frozen=True)
class Outcome:
    path: Path
    status: Literal["done", "skipped", "failed"]
    """An input is skipped when its results are there already, and up to date."""
    name: str = ""
    files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str = ""
    """Why it failed. This names the file."""
    run: RunRecord = field(default_factory=RunRecord)

    @property
    def statistics(self) -> tuple[Statistic, ...]:
        return self.run.statistics

    @property
    def project(self) -> Path | None:
        return project_among(self.files)

    @classmethod
    def of_failure(cls, path: Path, error: BaseException) -> "Outcome":
        if isinstance(error, FileError):
            is_about_input = error.path.absolute() == path.absolute()
            cause = error.cause if is_about_input else str(error)
        elif isinstance(error, PalpebraError):
            cause = str(error)
        elif isinstance(error, MemoryError):
            cause = "there is not enough memory for it"
        else:
            from palpebra.model.log import log_failure

            cause = log_failure(error)
        return cls(path, "failed", error=f"{path}: {cause}")


@dataclass(frozen=True)
class Task:
    """One input of a batch."""

    path: Path
    slot: Slot
    progress: OnProgress | None = None
    control: Control | None = None


@dataclass(frozen=True)
class Job(ABC):
    """A command and its settings, as plain data that can travel to another machine."""

    command: ClassVar[str]
    reads_tables: ClassVar[bool] = True

    out: Path
    extraction: ExtractionSettings = field(default_factory=ExtractionSettings)
    workers: int | None = None
    european_csv: bool = False
    force: bool = False
    """Do even what is finished, from the pictures up."""

    @abstractmethod
    def suffixes(self) -> Collection[str]:
        """Of the files that it may write for an input."""

    @abstractmethod
    def request(self, task: Task) -> object:
        """Whatever else decides the results, in a form whose `repr` is the same in every run."""

    @abstractmethod
    def perform(self, task: Task, request: str) -> Exported:
        """Does the work and publishes it, with `request` in its `RunRecord`."""

    def options(self, task: Task) -> object:
        """Those that bear on how an analysis is set up, in the form of `request`."""
        return self.extraction

    def keeps(self, task: Task, work: "Project | Analysis") -> bool:
        """What a person has changed since holds, for as long as the command's options stay."""
        order = (task.slot.last_run(self.command) or RunRecord()).order
        is_repeated = order is not None and order.options == self._options_digest(task)
        setup = setup_of(work.recording, work.settings)
        return is_repeated and not self.force and task.slot.is_set_by_hand(setup)

    def order(self, task: Task, analysis: Analysis) -> Order | None:
        """What to record with these results. A `.palpebra` file brings its own setup."""
        if kind_of(task.path) == "project":
            return None
        if self.keeps(task, analysis):
            return (task.slot.last_run(self.command) or RunRecord()).order
        return Order(self._options_digest(task), setup_of(analysis.recording, analysis.settings))

    def _options_digest(self, task: Task) -> str:
        return _digest(task.slot.source.fingerprint, self.options(task))

    def summarise(self, outcomes: Collection[Outcome]) -> tuple[Path, ...]:
        """Writes what the whole batch has to show."""
        return ()

    def run(self, task: Task) -> Outcome:
        """A failure is an outcome, unless it would meet every other input too."""
        try:
            return self._run(task)
        except (Cancelled, BundleMissing):
            raise
        except Exception as error:
            if task.control:
                task.control.check()  # Ctrl-C can surface as any error
            return Outcome.of_failure(task.path, error)

    def _run(self, task: Task) -> Outcome:
        slot = task.slot
        software = __version__, registry.versions()
        asked = software, slot.source.fingerprint, self.extraction, self.european_csv
        network = self.extraction.au_network and fingerprint(Path(self.extraction.au_network))
        request = _digest(*asked, network, self.request(task))
        run = slot.last_run(self.command)
        if run and run.request == request and not self.force and _is_intact(slot, run):
            files = tuple(map(slot.path, run.files))
            return Outcome(task.path, "skipped", slot.name, files, run.warnings, run=run)
        done = self.perform(task, request)
        return Outcome(task.path, "done", done.name, done.paths, done.warnings, run=done.run)


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _is_intact(slot: Slot, run: RunRecord) -> bool:
    """No result is missing, and nobody has corrected the analysis since."""
    return all(slot.path(suffix).is_file() for suffix in run.files) and (
        not run.project or fingerprint(slot.path(PROJECT_SUFFIX)) == run.project
    )
