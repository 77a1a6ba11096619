"""The one model behind the window. Its parts read it, send it commands and listen to its hooks."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from platformdirs import user_documents_path

from palpebra.gui.state import loading, opener
from palpebra.gui.state.history import Edits, History
from palpebra.gui.state.hooks import Listeners, Notice
from palpebra.gui.state.jobs import Jobs, Lane, Post
from palpebra.gui.state.loading import Work, can_be_measured_again
from palpebra.gui.state.preview import Preview
from palpebra.gui.state.remembered import Store, recall, remember
from palpebra.gui.state.result import Calculation, Result
from palpebra.gui.state.review import Review
from palpebra.gui.state.saving import Saver
from palpebra.gui.state.setup import Setup
from palpebra.gui.state.stage import Stage
from palpebra.model.analysis import Analysis, Statistic
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.edits import Edit
from palpebra.model.errors import FileError, PluginError
from palpebra.model.folders import user_folder
from palpebra.model.recording import Recording, Source
from palpebra.model.sides import SIDES


class Session:
    def __init__(self, post: Post, store: Store) -> None:
        self.store = store
        self.jobs = Jobs(post, self.fail)
        self._listeners = Listeners(self._listener_failed)
        self.stage = Stage.START
        self._reset()

    def _reset(self) -> None:
        """Everything that belongs to one patient starts here, so that none of it carries over."""
        self.opening: opener.Opening | None = None
        self.setup: Setup | None = None
        self.recording: Recording | None = None
        self.settings = recall(self.store, DetectionSettings)
        self.history = History()
        self.review = Review(self)
        self.saver: Saver | None = None
        self._earlier_results: Path | None = None
        self.exported: tuple[Statistic, ...] = ()
        """The figures of its last export."""
        self.calculation: Calculation | None = None
        """Follows every change at once, where `result` follows a moment later."""
        self.result: Result | None = None
        self.obstacle = ""
        """Why the recording has no analysis."""

    @property
    def analysis(self) -> Analysis | None:
        return self.result.analysis if self.result else None

    @property
    def edits(self) -> Edits:
        return self.history.edits

    @property
    def path(self) -> Path | None:
        """The video or table that is open."""
        if self.recording:
            return self.recording.source.path
        return self.setup.preview.path if self.setup else None

    @property
    def folder(self) -> Path:
        """Where the user is likely to keep files that go with it."""
        last = self.store.get("folder")
        for folder in (self.path and self.path.parent, last and Path(last)):
            if folder and folder.is_dir() and not folder.is_relative_to(user_folder("")):
                return folder
        return user_documents_path()

    @property
    def results_folder(self) -> Path:
        """Where its earlier results are, so that an export leaves no outdated ones behind."""
        file = self.saver.file if self.saver else None
        return file.parent if file else self._earlier_results or self.folder / "palpebra results"

    @property
    def export_is_outdated(self) -> bool:
        if not (self.exported and self.analysis):
            return False
        now = {it.name: it.value for it in self.analysis.statistics}
        return now != {it.name: it.value for it in self.exported}

    # Hooks

    def listen(self, listener: object, plugin: str = "") -> None:
        """Has the listener's methods called that are marked as hooks: see `WindowHooks`."""
        self._listeners.add(listener, plugin)

    def announce(self, hook: str, only: object = None, **arguments: Any) -> None:
        self._listeners.call(hook, only, **arguments)

    def tell(self, text: str, **details: Any) -> None:
        """Shows a `Notice`."""
        self.announce("notice_posted", notice=Notice(text, **details))

    def fail(self, error: BaseException) -> None:
        """Shows a `PalpebraError` as it is. Any other is logged too."""
        self.announce("failed", error=error)

    def _listener_failed(self, error: Exception) -> None:
        self.tell(str(error), warning=True) if isinstance(error, PluginError) else self.fail(error)

    # Opening and closing

    def enter(self, stage: Stage) -> None:
        self.stage = stage
        self.announce("stage_changed")

    def open(self, path: Path, note: str = "") -> None:
        """Opens a video, folder of frames, photograph, table or saved analysis."""
        self.leave(lambda: opener.open_path(self, path.absolute(), note))

    def open_example(self) -> None:
        self.leave(lambda: opener.open_example(self))

    def start_over(self) -> None:
        """Back to the set-up of the open video, or to the table as its file has it."""
        opener.start_over(self)

    def set_up(self, first: Preview, earlier: Work | None = None) -> None:
        """Shows what is to be measured."""
        self._clear()
        self.setup = Setup(self, first, earlier)
        self.announce("setup_changed")
        self.enter(Stage.SETUP)
        if first.failures:
            self.tell(" ".join(first.failures), warning=True)

    def begin(self, work: Work, *, save: bool = False) -> None:
        """Starts the review."""
        self._clear()
        self.recording, self.history = work.recording, History(work.edits)
        self.settings = work.settings or self.settings
        self.saver = Saver(self, work.recording.source, work.path)
        self._earlier_results, self.exported = work.results, work.exported
        self.review.view = self.review.whole
        self.announce("recording_changed", recording=self.recording)
        self.announce("settings_changed")
        self.enter(Stage.REVIEW)
        self._recalculate(save=save)
        if work.restored:
            offer = "Measure again…" if can_be_measured_again(work.recording) else "Start afresh"
            text = "Your earlier work on this recording is back."
            self.tell(text, offer=offer, accept=self.start_over)

    def leave(self, then: Callable[[], object]) -> None:
        """Calls `then`, but first asks if that would lose work which could not be saved."""
        if self.saver and self.saver.problem:
            text = "Your work could not be saved, and would be lost. Try File ▸ Save as first."
            self.tell(text, warning=True, offer="Leave it anyway", accept=then)
        else:
            then()

    def close(self) -> None:
        """Leaves the recording. Its work is saved."""
        self._clear()
        self.enter(Stage.START)

    def _clear(self) -> None:
        if self.setup:
            self.setup.close()
        if self.saver:
            self.saver.hurry()
        self.jobs.forget()
        self._reset()
        self.announce("recording_changed", recording=None)
        self.announce("analysis_changed", analysis=None)

    # Changing the work

    def edit(self, *edits: Edit) -> None:
        """Adds corrections, as one step of undo."""
        self.replace_edits((*self.edits, *edits))

    def replace_edits(self, edits: Edits) -> None:
        if edits != self.edits:
            self.history.push(edits)
            self._recalculate()

    def undo(self) -> None:
        self.history.undo()
        self._recalculate()

    def redo(self) -> None:
        self.history.redo()
        self._recalculate()

    def change_settings(self, **changes: Any) -> None:
        """Raises `SettingError` for a value that is not allowed."""
        self.settings = replace(self.settings, **changes)
        remember(self.store, DetectionSettings, changes)
        self.announce("settings_changed")
        self._recalculate()

    def reset_settings(self) -> None:
        self.change_settings(**asdict(DetectionSettings()))

    def change_recording(self, changed: Recording) -> None:
        """Takes the same rows with another rate, other eye columns or another video."""
        from palpebra.workflow.adjustments import carry_edits

        before, self.recording = self.recording, changed
        assert before
        self.history.rewrite(lambda edits: carry_edits(edits, before, changed))
        self.settings = _carry_thresholds(self.settings, before, changed)
        if changed.fps != before.fps:
            self.review.select([])
            self.review.mark(None)
            self.review.view = self.review.whole
        self.announce("recording_changed", recording=changed)
        self.announce("settings_changed")
        self._recalculate()

    def set_frame_rate(self, fps: float) -> None:
        from palpebra.workflow.adjustments import with_frame_rate

        if self.recording:
            self.change_recording(with_frame_rate(self.recording, fps))

    def ask_frame_rate(self) -> None:
        if self.recording:
            path, fps = self.path, self.recording.fps
            self.announce("frame_rate_needed", path=path, doubted=fps, answer=self.set_frame_rate)

    def attach_video(self, path: Path) -> None:
        """Gives a table its video, or finds a moved video again."""

        def attach(found: tuple[Source, str]) -> None:
            assert self.recording
            video, doubt = found
            source = self.recording.source if self.recording.source.kind == "table" else video
            self.change_recording(replace(self.recording, source=source, video=video))
            if doubt:
                self.tell(doubt, warning=True)

        if recording := self.recording:
            self.jobs.run(
                Lane.VIDEO, lambda: loading.with_video(recording, path.absolute()), attach
            )

    def save_as(self, path: Path) -> None:
        if self.saver and self.calculation:
            self.saver.save(self.calculation, path.absolute())

    def _recalculate(self, *, save: bool = True) -> None:
        if not (self.recording and self.saver):
            return
        if self.recording.source.kind == "poses":
            self._show(None, "Photographs have no blinks. Their results are under Examination.")
            return
        if len(self.recording) == 1:
            self._show(None, "A photograph has no blinks. Its values are under Measurements.")
            return
        self.calculation = Calculation(self.recording, self.settings, self.edits, self.result)
        work = self.calculation.result
        self.jobs.run(Lane.ANALYSIS, work, self._show, self._analysis_failed, replaces="analysis")
        if save:
            self.saver.save(self.calculation)
        self.announce("status_changed")

    def _show(self, result: Result | None, obstacle: str = "") -> None:
        was_in_doubt = self.result and self.result.rate_in_doubt
        self.result, self.obstacle = result, obstacle
        if result and result.given is self.recording is not result.analysis.recording:
            self.recording = result.analysis.recording
            self.announce("traces_changed")
        self.review.follow_result()
        self.announce("analysis_changed", analysis=self.analysis)
        self.announce("selection_changed")
        self.announce("status_changed")
        if result and result.rate_in_doubt and not was_in_doubt:
            self.ask_frame_rate()

    def _analysis_failed(self, error: Exception) -> None:
        if isinstance(error, FileError):
            self._show(None, f"{error.cause[:1].upper()}{error.cause[1:]}.")
            if can_be_measured_again(self.recording):
                self.tell(self.obstacle, offer="Measure again…", accept=self.start_over)
        else:
            self._show(None, "The analysis failed. Undo the last change, or reset the settings.")
            self.fail(error)


def _carry_thresholds(
    settings: DetectionSettings, old: Recording, new: Recording
) -> DetectionSettings:
    """A typed threshold is a depth in one column: it follows that column, and fits no other."""
    typed = {name: getattr(settings, f"threshold_{side}") for side, name in old.eye_columns.items()}
    left, right = (typed.get(new.eye_columns.get(side, "")) for side in SIDES)
    return replace(settings, threshold_left=left, threshold_right=right)
