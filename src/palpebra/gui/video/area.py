"""Area D: the frame at the playhead as it was measured, with both eyes enlarged."""

from collections.abc import Mapping
from functools import partial

from PyQt6.QtGui import QAction, QDragEnterEvent, QDropEvent, QResizeEvent
from PyQt6.QtWidgets import QWidget

from palpebra.gui.dialogs.files import attach_video, dropped_paths, is_footage
from palpebra.gui.state.frames import FrameReader, Shot, VideoMissing
from palpebra.gui.state.jobs import Lane
from palpebra.gui.state.session import Session
from palpebra.gui.state.wording import clock
from palpebra.gui.video import overlay
from palpebra.gui.video.looper import Looper
from palpebra.gui.widgets.basics import ElidedLabel, button, column, row, tool_button
from palpebra.gui.widgets.picture_view import Canvas, PictureView
from palpebra.gui.widgets.tables import RIGHT
from palpebra.model.errors import FileError
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDES
from palpebra.plugins.hookspecs import hookimpl

_TOOLS = ("previous_frame", "loop", "next_frame", "landmarks", "stabilised", "close_up")
_NO_VIDEO = "To see each blink, drop this table's video here."


class VideoArea(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self._reader: FrameReader | None = None
        self._reading: object = None
        self._answered_row: int | None = None
        self.shot: Shot | None = None
        self.frame = PictureView(partial(self._draw, "frame"))
        self.eyes = {side: PictureView(partial(self._draw, side)) for side in SIDES}
        self.position = ElidedLabel("hint")
        self.position.setAlignment(RIGHT)
        self.locate = button(
            "Choose the video…", partial(attach_video, self, session), "movie-open"
        )
        self._looper = Looper(session, lambda: self._answered_row == session.review.row)
        tools = row(*(tool_button(actions[name]) for name in _TOOLS), (self.position, 1), spacing=0)
        eyes = row(self.eyes["right"], self.eyes["left"], spacing=4)
        self.setLayout(column((self.frame, 1), self.locate, eyes, tools, spacing=4, margin=6))
        self.frame.setMinimumHeight(110)
        self.setMinimumWidth(350)
        self.setAcceptDrops(True)
        actions["landmarks"].toggled.connect(self.overlay_changed)
        actions["stabilised"].toggled.connect(self.playhead_moved)
        actions["close_up"].toggled.connect(self.playhead_moved)
        session.listen(self)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        for eye in self.eyes.values():
            eye.setFixedHeight(min((self.width() - 16) * 9 // 32, self.height() // 3))

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        assert event
        paths, recording = dropped_paths(event), self._session.recording
        has_room = self.locate.isVisible() or bool(recording and not recording.extraction)
        is_video = len(paths) == 1 and is_footage(paths[0])
        event.setAccepted(has_room and is_video)

    def dropEvent(self, event: QDropEvent | None) -> None:
        assert event
        self._session.attach_video(dropped_paths(event)[0])

    @hookimpl
    def recording_changed(self, recording: Recording | None) -> None:
        reading = recording and (recording.video, recording.mirrored, recording.fps)
        if recording is None or reading != self._reading or self.locate.isVisibleTo(self):
            self._reading = reading
            self._read_from(recording)
        self.playhead_moved()

    @hookimpl
    def playhead_moved(self) -> None:
        recording, reader, review = self._session.recording, self._reader, self._session.review
        if not (recording and reader):
            self._show_position(review.row)
            return
        row = review.row

        def show(shot: Shot) -> None:
            if reader is self._reader:
                self._show(shot)

        def refuse(error: Exception) -> None:
            if reader is self._reader:
                self._refuse(row, error)

        read = partial(reader.shot, row, self._actions["stabilised"].isChecked())
        self._session.jobs.run(Lane.VIDEO, read, show, refuse, replaces="frame")

    @hookimpl
    def traces_changed(self) -> None:
        self.overlay_changed()

    @hookimpl
    def overlay_changed(self) -> None:
        for view in (self.frame, *self.eyes.values()):
            view.update()

    @hookimpl
    def draw_on_video(self, canvas: Canvas) -> None:
        recording = self._session.recording
        if not (recording and self.shot):
            return
        if self._actions["landmarks"].isChecked() or self._actions["stabilised"].isChecked():
            overlay.draw_landmarks(canvas)
        if canvas.part == "frame" and recording.mirrored:
            canvas.caption("Mirroring undone")
        if canvas.part == "frame" and self._actions["stabilised"].isChecked():
            canvas.caption("Stabilised")
        overlay.draw_traces(canvas, self.shot, recording, self._session.review.traces)
        overlay.draw_sides(canvas)

    def _read_from(self, recording: Recording | None) -> None:
        if self._reader:
            self._session.jobs.run(Lane.VIDEO, self._reader.close, lasting=True)
        self._reader = FrameReader(recording) if recording and recording.video else None
        self._blank("" if self._reader else _NO_VIDEO, offer="" if self._reader else "Choose")
        if recording is None:
            self._actions["stabilised"].setChecked(False)

    def _show(self, shot: Shot) -> None:
        self.shot, self._answered_row = shot, shot.row
        close_up = self._actions["close_up"].isChecked()
        self.frame.show_cut((close_up and shot.face) or shot.whole)
        for side, view in self.eyes.items():
            view.show_cut(shot.eyes.get(side), "No face")
        self._show_position(shot.row)

    def _refuse(self, row: int, error: Exception) -> None:
        self._answered_row = row
        self._show_position(row)
        if isinstance(error, VideoMissing):
            self._blank(f"{error.path.name} cannot be shown: {error.cause}.", offer="Locate")
        elif isinstance(error, FileError):
            self._blank(f"{error.path.name} {error.cause}.")
        else:
            self._blank("This frame cannot be shown.")
            self._session.review.loop(False)
            self._session.fail(error)

    def _blank(self, message: str, offer: str = "") -> None:
        self.shot = None
        self.frame.show_cut(None, message)
        self.locate.setText(f"{offer} the video…")
        self.locate.setVisible(bool(offer))
        for view in self.eyes.values():
            view.show_cut(None)
            view.setVisible(not offer)

    def _show_position(self, row: int) -> None:
        """The label always describes the picture, even while that lags behind the playhead."""
        it = self._session.recording
        self.position.setText(f"{clock(it.time_s[row], 3)} · frame {it.frames[row]}" if it else "")

    def _draw(self, part: str, canvas: Canvas) -> None:
        if self.shot:
            canvas.part, canvas.row, canvas.points = part, self.shot.row, self.shot.points
            canvas.lids = self.shot.lids
            self._session.announce("draw_on_video", canvas=canvas)
