"""Opening a file: the questions on the way, and what becomes of the work that was open."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from palpebra.gui.state import loading, saving
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.loading import Work
from palpebra.gui.state.preview import Preview, first_preview
from palpebra.gui.state.remembered import note_recent
from palpebra.gui.state.stage import Stage
from palpebra.model.errors import EyeColumnsNeeded, FrameRateNeeded

if TYPE_CHECKING:
    from palpebra.gui.state.session import Session


@dataclass(frozen=True)
class Opening:
    """One attempt. Its result is dropped once the session holds another, or none."""

    stage_before: Stage


def cancel(session: "Session") -> None:
    if opening := session.opening:
        session.opening = None
        session.enter(opening.stage_before)


def open_path(session: "Session", path: Path, note: str = "", **answers: Any) -> None:
    """`answers` are the options of `loading.load`. The `note` is shown once the file is open."""
    again = partial(open_path, session, path, note)

    def opened(what: Work | Preview) -> None:
        if isinstance(what, Work):
            # Answers are worth saving, but not over the corrections that `afresh` set aside.
            is_answered = bool(answers.keys() & {"fps", "left"}) and "afresh" not in answers
            session.begin(what, save=is_answered)
        else:
            session.set_up(what)
        if not saving.is_draft(path):
            note_recent(session.store, path)
        if session.saver and session.saver.exists:
            session.saver.list_as_recent()
        if note:
            session.tell(note)

    failed = partial(ask_or_fail, session, path, answers, again)
    _load(session, lambda: loading.load(path, **answers), opened, failed)


def ask_or_fail(
    session: "Session",
    path: Path,
    answers: dict[str, Any],
    again: Callable[..., None],
    error: Exception,
) -> None:
    """Asks for what the file does not say, and tries `again` with all the answers so far."""
    again = partial(again, **answers)
    if isinstance(error, FrameRateNeeded) and "fps" not in answers:
        session.announce(
            "frame_rate_needed", path=path, doubted=None, answer=lambda it: again(fps=it)
        )
    elif isinstance(error, EyeColumnsNeeded) and "left" not in answers:
        _ask_for_columns(session, path, lambda left, right: again(left=left, right=right))
    else:
        session.fail(error)


def open_example(session: "Session") -> None:
    def draw() -> Preview:
        from palpebra.workflow.demo import draw_example

        return first_preview(draw_example())

    _load(session, draw, session.set_up, session.fail)


def start_over(session: "Session", then: Callable[[], object] = lambda: None) -> None:
    """`then` is called once the set-up is shown."""
    if not (recording := session.recording):
        return
    if loading.can_be_measured_again(recording):
        assert recording.video and recording.extraction
        look = partial(loading.preview_again, recording.video, recording.extraction.fps)
        earlier = Work(
            recording,
            session.settings,
            session.edits,
            session.saver.file if session.saver else None,
            results=session.results_folder,
            exported=session.exported,
        )

        def set_up(first: Preview) -> None:
            session.set_up(first, earlier)
            then()

        _load(session, look, set_up, session.fail)
    else:
        open_path(session, recording.source.path, afresh=True)


def set_up_mirrored(session: "Session", mirrored: bool) -> None:
    """Back to the set-up of the open video, with its sides changed."""

    def change() -> None:
        assert session.setup
        session.setup.change(mirrored=mirrored)

    start_over(session, change)


def measure_examination(session: "Session") -> None:
    """Measures the open video again as before, with the examination's geometry. Edits are kept."""
    from palpebra.expressions.geometry import with_geometry

    def start() -> None:
        assert session.setup
        session.setup.settings = with_geometry(session.setup.settings)
        session.setup.start()

    start_over(session, start)


def _load(
    session: "Session",
    work: Callable[[], Any],
    done: Callable[[Any], None],
    failed: Callable[[Any], None],
) -> None:
    """What is open stays open unless the new file can be read."""
    before = session.stage
    if before in (Stage.OPENING, Stage.MEASURING):
        session.tell("Let this finish, or cancel it, before you open another file.")
        return

    opening = session.opening = Opening(before)

    def go_on(result: object) -> None:
        if session.opening is opening:
            done(result)

    def go_back(error: Exception) -> None:
        if session.opening is opening:
            session.enter(before)
            failed(error)

    if session.saver:
        session.saver.hurry()
    session.enter(Stage.OPENING)
    session.jobs.run(Lane.FILES, work, go_on, go_back)


def _ask_for_columns(session: "Session", path: Path, answer: Callable[[str, str], None]) -> None:
    from palpebra.storage.tables import column_names

    def ask(names: list[str]) -> None:
        session.announce("eye_columns_needed", path=path, names=names, answer=answer)

    session.jobs.run(Lane.FILES, lambda: column_names(path), ask)
