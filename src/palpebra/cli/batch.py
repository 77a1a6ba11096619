"""Runs a job on the inputs of a command, and reports on each as it finishes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from palpebra.cli import terminal
from palpebra.cli.progress import watching
from palpebra.model.progress import Progress
from palpebra.model.sides import SIDES

if TYPE_CHECKING:
    from palpebra.workflow.jobs.job import Job, Outcome


def run(
    job: "Job", paths: Sequence[Path], sequence: bool = False, scheduler: str | None = None
) -> list["Outcome"]:
    """Ends with status 1 if any input failed."""
    from palpebra.workflow.jobs.batch import run_batch

    with watching() as (meter, control):

        def report(outcome: "Outcome") -> None:
            meter.clear()
            show(outcome, meter.last)

        batch = run_batch(
            paths,
            job,
            sequence=sequence,
            on_start=lambda path: meter.start(path.name),
            on_progress=lambda _, progress: meter.show(progress),
            on_outcome=report,
            control=control,
            scheduler=scheduler,
        )
    if len(batch.outcomes) > 1:
        statuses = [outcome.status for outcome in batch.outcomes]
        counts = [f"{statuses.count(status)} {status}" for status in ("done", "skipped", "failed")]
        terminal.say(f"{len(statuses)} inputs: {', '.join(counts)}")
    for path in batch.cohort:
        terminal.say(f"  {path}")
    if batch.failed:
        raise typer.Exit(1)
    return batch.outcomes


def show(outcome: "Outcome", progress: Progress | None = None) -> None:
    if outcome.status == "failed":
        terminal.error(outcome.error)
        return
    for warning in outcome.warnings:
        terminal.warning(f"{outcome.path}: {warning}")
    if outcome.status == "skipped":
        terminal.say(f"{outcome.path}: skipped, its results are up to date (--force redoes them)")
        return
    terminal.say(f"{outcome.path}: {'; '.join(_headline(outcome, progress)) or 'done'}")
    for path in outcome.files:
        terminal.say(f"  {path}")


def _headline(outcome: "Outcome", progress: Progress | None) -> Iterator[str]:
    if progress and progress.frames_done > 1:
        yield f"{progress.frames_done:,} frames at {progress.frames_per_s:.0f} frames/s"
    values = {statistic.name: statistic.value for statistic in outcome.statistics}
    for side in SIDES if values else ():
        complete, partial, closures = (
            values.get(f"{kind}_Total_{side}")
            for kind in ("Complete_Blink", "Partial_Blink", "Long_Closure")
        )
        found = "not seen" if complete is None else f"{complete} complete, {partial} partial blinks"
        if closures:
            found += f", {closures} closure{'' if closures == 1 else 's'}"
        yield f"{side} eye {found}"
