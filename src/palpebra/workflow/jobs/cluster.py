"""Shares a batch among the workers of a Dask cluster, which see the same paths as we do."""

import queue
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from palpebra import __version__
from palpebra.model.errors import PalpebraError
from palpebra.model.progress import Control
from palpebra.workflow.jobs.job import Job, Outcome, Task
from palpebra.workflow.results.publishing import clear_abandoned

_CONNECT_S = 10
_WAIT_FOR_WORKERS_S = 60
_POLL_S = 0.5


def run_on_cluster(
    job: Job, tasks: Sequence[Task], scheduler: str, control: Control
) -> Iterator[Outcome]:
    """Outcomes as they finish. Dask gives the input of a worker that dies to another."""
    # Dask already runs an input on each of a worker's threads.
    job = replace(job, out=job.out.absolute(), workers=job.workers or 1)
    finished: queue.Queue[Any] = queue.Queue()
    with _connect(scheduler) as client:
        _require_workers(client, scheduler)
        _require_palpebra(client)
        futures = {client.submit(job.run, _portable(task), pure=False): task for task in tasks}
        for future in futures:
            future.add_done_callback(finished.put)
        while futures:
            control.check()
            try:
                future = finished.get(timeout=_POLL_S)
            except queue.Empty:
                _require_workers(client, scheduler)
            else:
                task = futures.pop(future)
                # A dying worker can still hold its lock when the next one starts on its input.
                clear_abandoned(task.slot)
                yield _outcome(future, task)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise PalpebraError("A cluster needs Dask: install palpebra[cluster]") from error
    try:
        return Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PalpebraError(f"{scheduler}: no Dask scheduler answers there ({error})") from error


def _require_workers(client: Any, scheduler: str) -> None:
    """Dask itself would wait for ever."""
    try:
        client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_S)
    except Exception as error:  # a timeout, or one of several errors once the scheduler has gone
        raise PalpebraError(f"{scheduler}: the cluster has no worker ({error})") from error


def _require_palpebra(client: Any) -> None:
    """A worker that cannot import the job would shut down, instead of reporting that."""
    for worker, found in client.run(version, "palpebra", on_error="return").items():
        if found != __version__:
            raise PalpebraError(f"{worker}: this worker needs palpebra {__version__} ({found})")


def _portable(task: Task) -> Task:
    slot = replace(task.slot, folder=task.slot.folder.absolute())
    return Task(task.path.absolute(), slot)


def _outcome(future: Any, task: Task) -> Outcome:
    try:
        return replace(future.result(), path=task.path)
    except Exception as error:  # its workers kept dying, or the scheduler went
        cause = f"the cluster could not do it ({type(error).__name__}: {error})"
        return Outcome.of_failure(task.path, PalpebraError(cause))
