"""A video on its way to being measured: the user's choices, and then the measuring itself."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.loading import Work
from palpebra.gui.state.preview import Preview, Previewer
from palpebra.gui.state.remembered import recall, remember
from palpebra.gui.state.stage import Stage
from palpebra.model.errors import Cancelled
from palpebra.model.progress import Control, OnProgress
from palpebra.model.settings import Box, ExtractionSettings

if TYPE_CHECKING:
    from palpebra.gui.state.session import Session

ESSENTIAL_FEATURE = "ear"
"""The blinks are found in it."""


class Setup:
    def __init__(self, session: "Session", first: Preview, earlier: Work | None = None) -> None:
        """`earlier` is the work on this video when it is measured again."""
        self._session, self.preview, self.earlier = session, first, earlier
        self.keep_edits = True
        self.paused = False
        self._control = Control()
        self._previewer = Previewer(first.path, first.fps)
        settings = earlier and earlier.recording.extraction
        settings = settings or recall(session.store, ExtractionSettings)
        features = [name for name in settings.features if name in first.features]
        self.settings = replace(settings, features=(ESSENTIAL_FEATURE, *features))
        self._keep_folder_rate()

    @property
    def box(self) -> Box | None:
        """The face that will be followed."""
        return self.settings.box or next(iter(self.preview.faces), None)

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self._keep_folder_rate()
        remember(self._session.store, ExtractionSettings, changes)
        if "box" in changes and self.earlier:
            self.keep_edits = self._is_earlier_face(self.earlier)
        if changes.keys() & {"start_s", "end_s"}:
            self.show_frame(self.preview.index)
        self._session.announce("setup_changed")

    def tick(self, feature: str, wanted: bool) -> None:
        chosen = {*self.settings.features, feature} - (set() if wanted else {feature})
        features = tuple(name for name in self.preview.features if name in chosen)
        of_units = {} if "aus" in features else {"neutral_s": None, "au_network": None}
        self.change(features=features, **of_units)

    def show_frame(self, index: int) -> None:
        def show(shown: Preview) -> None:
            self.preview = shown
            self._session.announce("setup_changed")

        look = partial(self._previewer.preview, index, (self.settings.start_s, self.settings.end_s))
        # The frame count is an estimate, so the last frames may not exist.
        self._session.jobs.run(Lane.VIDEO, look, show, lambda _: None, replaces="preview")

    def start_here(self) -> None:
        self.change(start_s=math.floor(self.preview.playback_s * 1000) / 1000 or None)

    def end_here(self) -> None:
        self.change(end_s=math.floor(self.preview.playback_s * 1000 + 1) / 1000)

    def start(self) -> None:
        session = self._session
        self.paused, self._control = False, Control()
        control = self._control
        progress = session.jobs.relay(
            lambda it: session.announce("measuring_progressed", progress=it)
        )
        session.enter(Stage.MEASURING)
        session.jobs.run(
            Lane.MEASURING, lambda: self._measure(progress, control), self._done, self._failed
        )

    def back_to_review(self) -> None:
        assert self.earlier
        self._session.begin(self.earlier, save=True)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._control.pause() if paused else self._control.resume()

    def cancel(self) -> None:
        self._control.cancel()

    def close(self) -> None:
        self.cancel()
        self._session.jobs.run(Lane.VIDEO, self._previewer.close, lasting=True)

    def _is_earlier_face(self, earlier: Work) -> bool:
        box = earlier.recording.extraction and earlier.recording.extraction.box
        faces = [box] if box else self.preview.faces[:1]
        return any(_overlap(face, self.box) for face in faces if self.box)

    def _keep_folder_rate(self) -> None:
        """A folder of frames has no rate but the one that the user stated."""
        if self.preview.kind == "sequence" and self.settings.fps is None:
            self.settings = replace(self.settings, fps=self.preview.fps)

    def _measure(self, progress: OnProgress, control: Control) -> Work:
        from palpebra.workflow.adjustments import carry_edits
        from palpebra.workflow.measuring.extraction import extract

        recording = extract(self.preview.path, self.settings, progress=progress, control=control)
        if not (earlier := self.earlier):
            return Work(recording)
        edits = earlier.edits if self.keep_edits else ()
        settings = earlier.settings
        if settings and not (self.keep_edits and recording.mirrored == earlier.recording.mirrored):
            settings = replace(settings, threshold_left=None, threshold_right=None)
        edits = carry_edits(edits, earlier.recording, recording)
        return Work(recording, settings, edits, results=earlier.results, exported=earlier.exported)

    def _done(self, work: Work) -> None:
        self._session.begin(work, save=True)
        self._session.announce("measuring_ended", message="The recording is ready for review.")

    def _failed(self, error: Exception) -> None:
        self._session.enter(Stage.SETUP)
        if not isinstance(error, Cancelled):
            self._session.announce("measuring_ended", message="The measuring has stopped.")
            self._session.fail(error)


def download_notice(settings: ExtractionSettings) -> str | None:
    """What measuring with these settings would download, if anything."""
    if settings.model != "landmarker" and "blendshapes" not in settings.features:
        return None
    from palpebra.face import bundle

    return bundle.download_notice()


def _overlap(a: Box, b: Box) -> bool:
    return -a.width < a.x - b.x < b.width and -a.height < a.y - b.y < b.height
