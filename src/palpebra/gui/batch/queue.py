"""The list of recordings, and the batch that works through it. It outlasts any open recording."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from palpebra.gui.batch.items import Choices, Item, Question, recordings_among
from palpebra.gui.dialogs.messages import describe
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.model.errors import Cancelled
from palpebra.model.progress import Control, Progress
from palpebra.model.recording import Source

if TYPE_CHECKING:
    from palpebra.gui.batch.jobs import Answers
    from palpebra.workflow.jobs.batch import Batch
    from palpebra.workflow.jobs.job import Outcome

State = Literal["idle", "running", "paused", "stopping"]


class Queue:
    def __init__(
        self,
        session: Session,
        changed: Callable[[], object],
        advanced: Callable[[], object],
        ended: Callable[[], object],
    ) -> None:
        """`advanced` tells of one recording's progress, and may come hundreds of times a second."""
        self._session = session
        self._changed, self._advanced, self._ended = changed, advanced, ended
        self.items: dict[Path, Item] = {}
        self.state: State = "idle"
        self.cohort: tuple[Path, ...] = ()
        self.problem = ""
        """What concerns more than one recording."""
        self._control, self._cancelling = Control(), Control()

    def add(self, paths: Iterable[Path]) -> None:
        """A running batch goes on to these as well."""

        def added(result: tuple[list[Path], list[Path]]) -> None:
            found, empty = result
            self.items = self.items | {it: Item(it) for it in found if it not in self.items}
            names = ", ".join(folder.name for folder in empty)
            self.problem = names and f"No video or table, other than results, lies in {names}."
            self._changed()

        work = partial(recordings_among, list(paths))
        self._session.jobs.run(Lane.FILES, work, added, lasting=True)

    def remove(self, items: Iterable[Item]) -> None:
        """Only while it is idle. Their results stay."""
        for item in items:
            del self.items[item.path]
        self.cohort, self.problem = (), ""
        self._changed()

    def answer(self, item: Item, **answers: Any) -> None:
        item.answers = item.answers | answers
        item.outcome = item.question = None
        self._changed()

    def is_open(self, source: Source) -> bool:
        """Whether the window has this recording open. Safe to ask from any thread."""
        recording, setup = self._session.recording, self._session.setup
        if recording:
            return recording.source.fingerprint == source.fingerprint
        return setup is not None and setup.preview.path.resolve() == source.path

    def holds_the_open_recording(self) -> bool:
        path, saver = self._session.path, self._session.saver
        listed = {*self.items, *(it.outcome.project for it in self.items.values() if it.outcome)}
        return any(it and it.resolve() in listed for it in (path, saver and saver.path))

    def start(self, choices: Choices) -> None:
        for item in self.items.values():
            item.outcome = item.question = None
        self._control, self._cancelling = Control(), Control()
        self.cohort, self.problem, self.state = (), "", "running"
        self._run(choices)

    def pause(self, paused: bool) -> None:
        self._control.pause() if paused else self._control.resume()
        self.state = "paused" if paused else "running"
        self._changed()

    def cancel(self) -> None:
        if self.state != "idle":
            self._control.cancel()
            self._cancelling.cancel()
            self.state = "stopping"
            self._changed()

    def _run(self, choices: Choices) -> None:
        jobs, items = self._session.jobs, self.items
        relay = partial(jobs.relay, lasting=True)
        answers = {path: item.answers for path, item in items.items()}
        concluded = {path: item.outcome for path, item in items.items() if item.outcome}

        def unless_concluded(report: Callable[..., object]) -> Callable[..., None]:
            return relay(lambda path, *more: path in concluded or report(items[path], *more))

        on_outcome = unless_concluded(self._conclude)

        def work() -> "Batch":
            from palpebra.gui.batch.jobs import Desk, make_job
            from palpebra.workflow.jobs.batch import run_batch

            done = dict(concluded)
            if choices.scheduler and not concluded:
                done = self._run_on_cluster(choices, answers, on_outcome)
            desk = Desk(jobs, done, self.is_open, unless_concluded(self._ask), self._cancelling)
            return run_batch(
                list(answers),
                make_job(choices, answers, desk),
                sequence=True,  # any other folder was unpacked when it was added
                on_start=unless_concluded(self._advance),
                on_progress=unless_concluded(self._advance),
                on_outcome=lambda outcome: on_outcome(outcome.path, outcome),
                control=self._control,
            )

        jobs.run(Lane.BATCH, work, partial(self._finish, choices), self._fail, lasting=True)
        self._changed()

    def _run_on_cluster(
        self, choices: Choices, answers: "Answers", report: Callable[[Path, "Outcome"], None]
    ) -> dict[Path, "Outcome"]:
        """Leaves out what fails there, since only here can a recording ask its question."""
        from palpebra.gui.batch.jobs import can_travel, make_job
        from palpebra.workflow.jobs.batch import run_batch

        done: dict[Path, Outcome] = {}

        def keep(outcome: "Outcome") -> None:
            if outcome.status != "failed":
                done[outcome.path] = outcome
                report(outcome.path, outcome)

        self._session.jobs.wait_for(Lane.FILES, lambda: None)  # corrections on their way to a file
        run_batch(
            [path for path in answers if can_travel(path, choices.out, self.is_open)],
            make_job(choices, answers, desk=None),
            sequence=True,
            on_outcome=keep,
            control=self._control,
            scheduler=choices.scheduler,
        )
        return done

    def _advance(self, item: Item, progress: Progress | None = None) -> None:
        item.progress = progress or Progress(0, None, 0)
        self._advanced()

    def _ask(self, item: Item, question: Question) -> None:
        item.question = question

    def _conclude(self, item: Item, outcome: "Outcome") -> None:
        item.outcome, item.progress = outcome, None
        self._advanced()

    def _finish(self, choices: Choices, batch: "Batch") -> None:
        if not all(item.outcome for item in self.items.values()):  # added or answered meanwhile
            self._run(choices)
            return
        self.cohort, self.state = batch.cohort, "idle"
        self._changed()
        self._ended()

    def _fail(self, error: Exception) -> None:
        for item in self.items.values():
            item.progress = None
        self.state = "idle"
        self.problem = "" if isinstance(error, Cancelled) else describe(error)[1]
        self._changed()
        if self.problem:
            self._ended()
