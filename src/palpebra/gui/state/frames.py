"""The pictures behind a recording's rows, cut to the sizes at which they are shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from palpebra.model.errors import FileError
from palpebra.model.mesh import INNER_CORNER, OUTER_CORNER
from palpebra.model.picture import Picture
from palpebra.model.recording import Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import SIDES, Side

if TYPE_CHECKING:
    from palpebra.measures.lid_fit.outline import Outline
    from palpebra.video.source import Video
    from palpebra.workflow.viewing.steady_points import SteadyPoints

_WHOLE_PX, _FACE_PX, _EYE_PX = 960, 640, (384, 216)
_KEPT_SHOTS = 48


class VideoMissing(FileError):
    """The recording's video is no longer where it was."""


class Cut(NamedTuple):
    rgb: np.ndarray
    to_picture: np.ndarray
    """2 × 3, from these pixels to those of the whole picture."""


@dataclass(frozen=True, eq=False)
class Shot:
    row: int
    whole: Cut
    face: Cut | None
    eyes: dict[Side, Cut]
    points: np.ndarray | None
    lids: "Mapping[Side, Outline]"
    """The margins from which the millimetres were measured, if they were."""


class FrameReader:
    """Reads one recording's video. Use it from one background thread."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._video: Video | None = None
        self._steady: SteadyPoints | None = None
        self.shot = lru_cache(_KEPT_SHOTS)(self._shot)

    def close(self) -> None:
        self.shot.cache_clear()
        if self._video:
            self._video.close()

    def _shot(self, row: int, stabilised: bool) -> Shot:
        from palpebra.measures.lid_fit.outline import outlines

        picture, points = self._locate(row, stabilised)
        whole = cut_whole(picture, _WHOLE_PX)
        if points is None:
            return Shot(row, whole, None, {}, None, {})
        eyes = {side: _cut_eye(picture, points, side) for side in SIDES}
        has_lids = self._recording.extraction and "fissure_mm_l" in self._recording.columns
        lids = outlines(picture, points) if has_lids else {}
        return Shot(row, whole, _cut_face(picture, points), eyes, points, lids)

    def _locate(self, row: int, stabilised: bool) -> tuple[Picture, np.ndarray | None]:
        from palpebra.face.finder import find_faces
        from palpebra.workflow.viewing.row_landmarks import landmarks_at
        from palpebra.workflow.viewing.steady_points import SteadyPoints

        self._video = self._video or self._open()
        picture = self._video.frame_at(int(self._recording.frames[row])).picture
        if stabilised:
            self._steady = self._steady or SteadyPoints(self._recording, self._video)
            return picture, self._steady.at(row)
        if self._recording.source.kind != "table":
            return picture, landmarks_at(self._recording, row, picture)
        faces = find_faces(picture)  # a table does not say where its face is
        return picture, faces[0].points if faces else None

    def _open(self) -> "Video":
        from palpebra.storage.fingerprint import fingerprint
        from palpebra.video.source import open_video

        recording, source = self._recording, self._recording.video
        assert source
        if not source.path.exists():
            raise VideoMissing(source.path, "it has been moved or renamed")
        if fingerprint(source.path) != source.fingerprint:
            raise VideoMissing(source.path, "another recording has taken its name")
        if source.kind == "poses":
            from palpebra.expressions.photographs import PosePhotographs

            return PosePhotographs(source.path, recording.mirrored)
        settings = recording.extraction or ExtractionSettings()
        span = settings.start_s, settings.end_s
        return open_video(source.path, mirrored=recording.mirrored, fps=recording.fps, span=span)


def cut_whole(picture: Picture, longest_px: int) -> Cut:
    width, height = picture.size
    scale = max(1.0, max(width, height) / longest_px)
    size = max(1, round(width / scale)), max(1, round(height / scale))
    return _cut(picture, np.array([width - 1, height - 1]) / 2, np.array([scale, 0]), size)


def _cut_face(picture: Picture, points: np.ndarray) -> Cut:
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    step = np.array([1.15 * (high - low).max() / _FACE_PX, 0])
    return _cut(picture, (low + high) / 2, step, (_FACE_PX * 3 // 2, _FACE_PX))


def _cut_eye(picture: Picture, points: np.ndarray, side: Side) -> Cut:
    """Level with the line of both eyes, and framed by the corners, which a blink leaves still."""
    across = points[OUTER_CORNER["left"]] - points[OUTER_CORNER["right"]]
    direction = across[:2] / max(np.linalg.norm(across[:2]), 1e-6)
    step = direction * 0.55 * np.linalg.norm(across) / _EYE_PX[0]
    centre = (points[INNER_CORNER[side], :2] + points[OUTER_CORNER[side], :2]) / 2
    return _cut(picture, centre, step, _EYE_PX)


def _cut(picture: Picture, centre: np.ndarray, step: np.ndarray, size: tuple[int, int]) -> Cut:
    """`step` is the way through the picture from one pixel of the cut to its right neighbour."""
    turn = np.array([[step[0], -step[1]], [step[1], step[0]]], float)
    matrix = np.column_stack([turn, centre - turn @ ((np.array(size) - 1) / 2)])
    return Cut(np.ascontiguousarray(picture.cut(matrix, size)), matrix)
