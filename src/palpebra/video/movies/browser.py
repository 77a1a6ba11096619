"""Single frames by number, for a person who jumps about and steps both ways."""

import math
import threading
from collections.abc import Callable, Generator

from palpebra.video.base import Frame

_REMEMBERED_PIXELS = 48 * 1920 * 1080
_FIRST_STEPS_BACK = 6
"""Kept before a frame that is jumped to. Each takes fresh memory, which is slow to come by."""
_QUICKER_THAN_A_SEEK = 32


class Browser:
    def __init__(self, read_from: Callable[[int], Generator[Frame]], size: tuple[int, int]) -> None:
        """`read_from` gives the frames from a number, or from some way before it."""
        self._read_from = read_from
        self._room = min(max(_REMEMBERED_PIXELS // math.prod(size), 8), 256)
        self._lock = threading.Lock()
        self._reading: Generator[Frame] | None = None
        self._reached = -1
        self._nearby: dict[int, Frame] = {}

    def frame_at(self, index: int) -> Frame | None:
        with self._lock:
            if index >= 0 and index not in self._nearby:
                self._read_to(index)
            return self._nearby.get(index)

    def close(self) -> None:
        with self._lock:
            self._stop()
            self._nearby.clear()

    def _read_to(self, index: int) -> None:
        kept_from = 0
        if self._reading is None or not 0 < index - self._reached <= _QUICKER_THAN_A_SEEK:
            self._stop()
            if index + 1 in self._nearby:  # stepping back, which is likely to go on
                self._reading = self._read_from(max(index - self._room // 2, 0))
            else:
                self._nearby.clear()
                self._reading, kept_from = self._read_from(index), index - _FIRST_STEPS_BACK
        for frame in self._reading:
            self._reached = frame.index
            if frame.index >= kept_from:
                self._nearby[frame.index] = frame
            if len(self._nearby) > self._room:
                del self._nearby[max(self._nearby, key=lambda kept: abs(kept - index))]
            if frame.index >= index:
                return
        self._stop()

    def _stop(self) -> None:
        if self._reading is not None:
            self._reading.close()
        self._reading = None
