"""Decoding, with each frame numbered by its packet, so that no number depends on the start."""

import heapq
import os
from collections.abc import Iterator
from typing import NamedTuple

import av

from palpebra.model.errors import FileError
from palpebra.video.movies.track import Mark, Stored, Track

_WORTH_THREADS_PIXELS = 500_000
"""Handing a smaller frame from thread to thread costs more than it saves."""
_THREADS = min((os.cpu_count() or 1) + 4, 16)
"""More than there are cores, as each often waits for the frames that its own refers to."""


class Decoded(NamedTuple):
    rank: int
    """How many of the file's packets are shown before it, whether they decode or not."""
    stamp: int
    frame: av.VideoFrame


class Decoder:
    """One run through a track, from a keyframe or from the beginning."""

    def __init__(
        self, track: Track, mark: Mark | None = None, needed_from: int = 0, threaded: bool = True
    ) -> None:
        """Frames stored before position `needed_from` may be left out."""
        self.damaged_at: int | None = None
        """The stamp of the first damage that was met."""
        self.end_stamp = 0
        """When the last frame that was read ends."""
        self.met_reordering = False
        """Whether a packet was to be shown before one that is stored earlier."""
        self._track = track
        self._mark = mark
        self._context = track.stream.codec_context
        is_large = self._context.width * self._context.height > _WORTH_THREADS_PIXELS
        self._context.thread_type = "SLICE"
        if threaded and is_large:
            self._context.thread_type, self._context.thread_count = "AUTO", _THREADS
        # In HEVC, higher temporal layers may refer to a "non-reference" frame.
        can_skip = self._context.name == "h264" and track.has_show_times
        self._needed_from = needed_from if can_skip else 0
        self._rank = mark.position if mark else 0
        self._awaited: list[int] = []
        self._stamp: int | None = None
        self._interval = 1

    def __iter__(self) -> Iterator[Decoded]:
        first_stamp = None
        for stored in self._track.packets(self._mark):
            if first_stamp is None:
                first_stamp = stored.stamp
            for decoded in map(self._numbered, self._decode(stored)):
                # Frames shown before their keyframe refer to frames before the seek.
                if self._mark is None or decoded.stamp >= (first_stamp or 0):
                    yield decoded
        yield from map(self._numbered, self._send(None))

    def _decode(self, stored: Stored) -> list[av.VideoFrame]:
        packet = stored.packet
        if stored.stamp is not None:
            self.met_reordering |= stored.stamp < max(self._awaited, default=stored.stamp)
            heapq.heappush(self._awaited, stored.stamp)
            self.end_stamp = max(self.end_stamp, stored.stamp + (packet.duration or 0))
        if self._track.losses.first_at is not None:
            self._note_damage(self._track.losses.first_at)
        self._context.skip_frame = "NONREF" if stored.position < self._needed_from else "DEFAULT"
        return self._send(packet)

    def _send(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            return self._context.decode(packet)
        except av.FFmpegError:
            # Before the first frame there is no stamp, and no damage: a stream may begin anywhere.
            self._note_damage(self._stamp)
            return []

    def _numbered(self, frame: av.VideoFrame) -> Decoded:
        # A frame's dts is that of the packet that pushed it out: its own turn, plus a fixed delay.
        stamp = frame.pts if self._track.has_show_times else frame.dts
        if stamp is None:
            stamp = (self._stamp or 0) + self._interval
        while self._awaited and self._awaited[0] < stamp:
            heapq.heappop(self._awaited)
            self._rank += 1
        if self._awaited and self._awaited[0] == stamp:
            heapq.heappop(self._awaited)
        if self._stamp is not None and stamp > self._stamp:
            self._interval = stamp - self._stamp
        self._stamp = stamp
        if frame.is_corrupt or frame.decode_error_flags:
            self._note_damage(stamp)
        self._rank += 1
        return Decoded(self._rank - 1, stamp, frame)

    def _note_damage(self, stamp: int | None) -> None:
        if self._context.is_hwaccel:
            raise FileError(self._track.path, "cannot be decoded in hardware")
        if self.damaged_at is None:
            self.damaged_at = stamp
