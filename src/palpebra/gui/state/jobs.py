"""Background work whose results come back on the window's thread."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
Post = Callable[[Callable[[], object]], object]
"""Has the window's thread call a function. Safe to use from any thread."""


class Lane(Enum):
    """Each is one thread, so its jobs run, and report, in the order in which they came."""

    FILES = auto()
    """Saving and opening, so that a file is never read before its last save."""
    FIGURES = auto()
    """Whatever uses matplotlib, exports included: that is not safe on two threads at once."""
    ANALYSIS = auto()
    VIDEO = auto()
    MEASURING = auto()
    BATCH = auto()
    VISITS = auto()
    MANUAL = auto()


class Jobs:
    def __init__(self, post: Post, failed: Callable[[Exception], object]) -> None:
        self._post, self._failed = post, failed
        self._lanes: dict[Lane, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._newest: dict[object, object] = {}
        """The ticket of the last job for each `replaces`, until that job is over."""
        self._era = 0
        self.pending = 0

    def run(
        self,
        lane: Lane,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        *,
        replaces: object = None,
        lasting: bool = False,
    ) -> None:
        """Calls `done` with the result of `work`, or `failed` with its error.

        A job that has not begun is dropped when a newer one has the same `replaces`. Unless it is
        `lasting`, a job belongs to the open recording and never reports once that is closed.
        """
        era, ticket = self._era, object()
        key = ticket if replaces is None else replaces
        self._newest[key] = ticket

        def wanted() -> bool:
            return lasting or era == self._era

        def attempt() -> Callable[[], object] | None:
            if not wanted() or self._newest.get(key) is not ticket:
                return None
            try:
                result = work()
            except Exception as error:
                return partial(failed or self._failed, error)
            return partial(done, result) if done else None

        def deliver(outcome: Callable[[], object] | None) -> None:
            self.pending -= 1
            if self._newest.get(key) is ticket:
                del self._newest[key]
            if outcome and wanted():
                outcome()

        self.pending += 1
        self._lanes[lane].submit(lambda: self._post(partial(deliver, attempt())))

    def wait_for(self, lane: Lane, work: Callable[[], T]) -> T:
        """Blocks, so it is for other threads, and for when the window closes."""
        return self._lanes[lane].submit(work).result()

    def relay(
        self, receive: Callable[..., object], *, lasting: bool = False
    ) -> Callable[..., None]:
        """A function for a job to report its progress to, which passes it on to `receive`."""
        era = self._era

        def send(*values: Any) -> None:
            self._post(lambda: receive(*values) if lasting or era == self._era else None)

        return send

    def forget(self) -> None:
        """Whatever is still under way for the open recording will not report."""
        self._era += 1

    def finish(self) -> None:
        """Waits for every job."""
        while self._lanes:
            self._lanes.popitem()[1].shutdown()
