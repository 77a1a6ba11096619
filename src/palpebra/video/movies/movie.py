"""A video file: its frames in order, or one by its number."""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from av.codec.hwaccel import HWAccel

from palpebra.model.errors import FileError
from palpebra.video.base import TIME_TOLERANCE_S, Frame, Video
from palpebra.video.movies.browser import Browser
from palpebra.video.movies.decoding import Decoded, Decoder
from palpebra.video.movies.hardware import faster_hardware
from palpebra.video.movies.keyframes import Keyframes
from palpebra.video.movies.probe import probe
from palpebra.video.movies.track import REORDER_LIMIT, Mark, Track
from palpebra.video.pixels.decoded_picture import DecodedPicture

_SLACK_FRAMES = 2.5
"""A whole video may end this much sooner than its header says."""


class Movie(Video):
    kind = "video"

    def __init__(
        self, path: Path, fps: float | None, mirrored: bool, span: tuple[float | None, float | None]
    ) -> None:
        self.path = path
        self._facts = facts = probe(path, mirrored, span)
        self.size = facts.view.size
        self.playback_fps = facts.clock.playback_fps
        self.fps = fps or facts.capture_fps
        self.duration_s = facts.duration_s
        self.frame_count = facts.frame_count
        self._keyframes = Keyframes(self._open_track)
        self._browser = Browser(self._read, self.size)

    def frames(
        self,
        start_s: float | None = None,
        end_s: float | None = None,
        first_index: int | None = None,
    ) -> Iterator[Frame]:
        slowing = self.fps / self.playback_fps
        start = (start_s or 0) / slowing - TIME_TOLERANCE_S
        end = math.inf if end_s is None else end_s / slowing - TIME_TOLERANCE_S
        for frame in self._read_quickest(first_index or 0, start_s or 0):
            if frame.time_s >= end:
                return
            if frame.time_s >= start and frame.index >= (first_index or 0):
                yield frame

    def frame_at(self, index: int) -> Frame:
        frame = self._browser.frame_at(index)
        if frame is None:
            raise FileError(self.path, f"has no frame {index}")
        # Whoever asks for one frame is likely to jump to another.
        self._keyframes.start()
        return frame

    def close(self) -> None:
        self._keyframes.close()
        self._browser.close()

    def _open_track(self, hardware: HWAccel | None = None) -> Track:
        return Track(self.path, self._facts.quirks, hardware)

    def _read_quickest(self, index: int, start_s: float) -> Iterator[Frame]:
        """Software takes over where hardware fails, and judges whether the file is at fault."""
        if hardware := faster_hardware(self.path, self._facts):
            with suppress(FileError):
                for frame in self._read(index, start_s, hardware):
                    yield frame
                    index = max(index, frame.index + 1)
                return
        yield from (frame for frame in self._read(index, start_s) if frame.index >= index)

    def _read(
        self, index: int, start_s: float = 0, hardware: HWAccel | None = None
    ) -> Generator[Frame]:
        """Frames from a keyframe on that comes before this number, or before this time."""
        facts = self._facts
        rank, stamp = index + facts.first_rank, facts.clock.stamp(start_s) - 1
        mark = self._mark_before(index, start_s)
        while True:
            with self._open_track(hardware) as track:
                decoder = Decoder(track, mark, needed_from=rank - REORDER_LIMIT)
                run = iter(decoder)
                first = next(run, None)
                if mark is None or (first and (first.rank <= rank or first.stamp <= stamp)):
                    yield from self._shown(chain([first] if first else [], run), decoder)
                    self._check_ending(track, decoder)
                    return
            # The keyframe is damaged, or the frame is shown before it and needs the previous one.
            mark = self._keyframes.before_position(mark.position - 1)

    def _mark_before(self, index: int, start_s: float) -> Mark | None:
        marks = []
        if index > 0:
            marks.append(self._keyframes.before_position(index + self._facts.first_rank))
        if start_s > 0:
            marks.append(self._keyframes.before_stamp(self._facts.clock.stamp(start_s)))
        mark = max(filter(None, marks), default=None)
        if mark and self._facts.needs_run_up:
            return self._keyframes.before_position(mark.position - REORDER_LIMIT)
        return mark

    def _shown(self, run: Iterator[Decoded], decoder: Decoder) -> Iterator[Frame]:
        facts, time_s = self._facts, -math.inf
        speed = self.playback_fps / self.fps
        for rank, stamp, frame in run:
            if decoder.damaged_at is not None:
                self._warn_of_damage(decoder.damaged_at)
            # Times must rise, even where a faulty file stamps two frames alike.
            time_s = max(facts.clock.playback_s(stamp) * speed, time_s + 10 * TIME_TOLERANCE_S)
            yield Frame(rank - facts.first_rank, time_s, DecodedPicture(frame, facts.view))

    def _check_ending(self, track: Track, decoder: Decoder) -> None:
        clock = self._facts.clock
        read_s = clock.playback_s(decoder.end_stamp)
        losses = track.losses
        # Some containers state only the length of their longest track, which may be the sound.
        sound_s = (
            0 if track.format in ("mov", "avi") else losses.reached_s - clock.origin * clock.tick_s
        )
        missing_s = (self.duration_s or 0) - max(read_s, sound_s)
        if losses.broke_off or missing_s > _SLACK_FRAMES / self.playback_fps:
            self._warn("is cut off", f"Only its first {read_s:.1f} s could be read.")
        elif decoder.damaged_at is not None:
            self._warn_of_damage(decoder.damaged_at)

    def _warn_of_damage(self, stamp: int) -> None:
        at_s = max(self._facts.clock.playback_s(stamp), 0)
        self._warn("is damaged", f"From {at_s:.1f} s on, some frames are missing or distorted.")

    def _warn(self, fault: str, detail: str) -> None:
        opening = f"{self.path.name} {fault}."
        if not any(warning.startswith(opening) for warning in self.warnings):
            self.warnings += (f"{opening} {detail}",)
