"""`extract` as a batch: each video or photograph to its table of features."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from palpebra.model.errors import FileError
from palpebra.storage.csv_out import write_features
from palpebra.storage.formats import FEATURES_SUFFIX
from palpebra.storage.run_record import EXTRACT, RunRecord
from palpebra.workflow.inputs import kind_of
from palpebra.workflow.jobs.job import Job, Task
from palpebra.workflow.measuring.checkpoint import discard_checkpoints
from palpebra.workflow.measuring.extraction import extract
from palpebra.workflow.results.publishing import Exported, publish


@dataclass(frozen=True)
class ExtractJob(Job):
    command = EXTRACT
    reads_tables = False

    def suffixes(self) -> Collection[str]:
        return [FEATURES_SUFFIX]

    def request(self, task: Task) -> object:
        return kind_of(task.path)

    def perform(self, task: Task, request: str) -> Exported:
        if kind_of(task.path) in ("table", "project"):
            raise FileError(task.path, "it holds measurements, not pictures; `analyze` reads it")
        task.slot.require_room(self.suffixes())
        recording = extract(
            task.path,
            self.extraction,
            workers=self.workers,
            progress=task.progress,
            control=task.control,
            keep_checkpoint=True,
        )
        writers = {FEATURES_SUFFIX: partial(write_features, recording, european=self.european_csv)}
        run = replace(RunRecord.of(recording), request=request)
        exported = publish(task.slot, self.command, writers, run, control=task.control)
        discard_checkpoints(task.slot.source)
        return exported
