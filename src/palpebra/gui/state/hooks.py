"""The hooks through which the parts of the window hear of changes. They never call each other.

A part marks methods of these names with `palpebra.hookimpl` and is passed to `Session.listen`; a
panel's widget is registered for it. A method may leave out any argument, and reads whatever else it
needs from the session. All hooks are called on the window's thread.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from palpebra.model.analysis import Analysis
from palpebra.model.progress import Progress
from palpebra.model.recording import Recording
from palpebra.plugins.containment import blaming
from palpebra.plugins.hookspecs import hookspec

if TYPE_CHECKING:
    from palpebra.gui.widgets.picture_view import Canvas


@dataclass(frozen=True)
class Notice:
    """A message that does not interrupt, perhaps with a button."""

    text: str
    warning: bool = False
    offer: str = ""
    accept: Callable[[], object] | None = None

    @property
    def is_hint(self) -> bool:
        """Whether it may go away by itself."""
        return not (self.warning or self.offer)


class WindowHooks:
    @hookspec
    def stage_changed(self) -> None:
        """`session.stage` is another."""

    @hookspec
    def recording_changed(self, recording: Recording | None) -> None:
        """Its rate, eye columns or video changed. None comes between any two patients."""

    @hookspec
    def analysis_changed(self, analysis: Analysis | None) -> None:
        """The blinks and statistics follow a correction or a setting. None if there are none."""

    @hookspec
    def settings_changed(self) -> None:
        """`session.settings` changed. The analysis will follow."""

    @hookspec
    def status_changed(self) -> None:
        """What can be undone, or whether the work is saved, changed."""

    @hookspec
    def selection_changed(self) -> None:
        """`session.review.selection` changed."""

    @hookspec
    def playhead_moved(self) -> None:
        """`session.review.row` is another row of the recording."""

    @hookspec
    def looping_changed(self) -> None:
        """`session.review.looping` changed."""

    @hookspec
    def view_changed(self) -> None:
        """`session.review.view`, the seconds that plots show, changed."""

    @hookspec
    def span_changed(self) -> None:
        """`session.review.span`, the seconds that the user marked, changed."""

    @hookspec
    def traces_changed(self) -> None:
        """`session.review.traces`, the columns plotted beside the blinks, changed."""

    @hookspec
    def draw_on_video(self, canvas: "Canvas") -> None:
        """A picture of the video area is being painted."""

    @hookspec
    def overlay_changed(self) -> None:
        """Announce this to have `draw_on_video` called again."""

    @hookspec
    def theme_changed(self) -> None:
        """`look.theme.colours()` are others."""

    @hookspec
    def setup_changed(self) -> None:
        """The picture or the settings in `session.setup` changed."""

    @hookspec
    def measuring_progressed(self, progress: Progress) -> None:
        """More frames were measured."""

    @hookspec
    def measuring_ended(self, message: str) -> None:
        """The user, who may have turned to other work, should know."""

    @hookspec
    def frame_rate_needed(
        self, path: Path, doubted: float | None, answer: Callable[[float], object]
    ) -> None:
        """Ask for the frame rate, which is unknown or, if `doubted` is given, implausible."""

    @hookspec
    def eye_columns_needed(
        self, path: Path, names: list[str], answer: Callable[[str, str], object]
    ) -> None:
        """Ask which of these columns hold the left and the right eye."""

    @hookspec
    def notice_posted(self, notice: Notice) -> None:
        """Show this until the next one."""

    @hookspec
    def window_closing(self) -> None:
        """Cancel any job of your own: the program waits for them all before it ends."""

    @hookspec
    def failed(self, error: BaseException) -> None:
        """Something that the user asked for could not be done."""


class Listeners:
    """Calls one listener at a time, so that one's failure does not leave the others out of date."""

    def __init__(self, report: Callable[[Exception], object]) -> None:
        self._report = report
        self._manager = pluggy.PluginManager("palpebra")
        self._manager.add_hookspecs(WindowHooks)
        self._plugins: dict[int, str] = {}

    def add(self, listener: object, plugin: str = "") -> None:
        """An installed `plugin`'s listener is named, and dropped, when it fails."""
        if not self._manager.is_registered(listener):
            self._manager.register(listener, str(id(listener)))
        self._plugins[id(listener)] = plugin

    def call(self, hook: str, only: object = None, **arguments: Any) -> None:
        for hookimpl in getattr(self._manager.hook, hook).get_hookimpls():
            if only is not None and hookimpl.plugin is not only:
                continue
            plugin = self._plugins[id(hookimpl.plugin)]
            try:
                with blaming(plugin) if plugin else nullcontext():
                    hookimpl.function(*(arguments[name] for name in hookimpl.argnames))
            except Exception as error:
                if plugin:
                    self._manager.unregister(name=hookimpl.plugin_name)
                if hook == "failed":
                    raise
                self._report(error)
