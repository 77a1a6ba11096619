"""What the batch knows about each recording, and what the user chose for them all."""

import itertools
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.progress import Progress
from palpebra.model.settings import ExtractionSettings
from palpebra.storage.formats import TABLE_SUFFIXES
from palpebra.video.formats import PHOTO_SUFFIXES, VIDEO_SUFFIXES

if TYPE_CHECKING:
    from palpebra.workflow.jobs.job import Outcome

TASKS = {"analyze": "Blinks and reports", "extract": "Measurements only"}
"""What the window calls the two commands."""
_GLANCE = 200
"""A folder of frames is too long to be listed on the window's thread."""


@dataclass(frozen=True)
class Question:
    """What a recording needs to be told: its eye columns if there are any, else its frame rate."""

    doubted_fps: float | None = None
    columns: tuple[str, ...] = ()


@dataclass(eq=False)
class Item:
    path: Path
    outcome: "Outcome | None" = None
    progress: Progress | None = None
    """Only while it is worked on."""
    question: Question | None = None
    answers: dict[str, Any] = field(default_factory=dict)
    """The user's `fps`, `left` and `right` for this recording alone."""

    @property
    def failed(self) -> bool:
        return self.outcome is not None and self.outcome.status == "failed"


@dataclass(frozen=True)
class Choices:
    out: Path
    extraction: ExtractionSettings
    settings: DetectionSettings
    find_blinks: bool
    mirrored: bool | None
    """None leaves each recording as it was last measured."""
    table_fps: float | None
    """For the tables that have no times."""
    exporters: tuple[str, ...]
    european_csv: bool
    face_picture: bool
    force: bool
    workers: int | None
    scheduler: str
    """The address of a Dask cluster, if one is to help."""


def holds_recordings(path: Path) -> bool:
    """Whether this is a folder of videos and tables rather than one recording's frames."""
    with suppress(OSError):
        recordings, pictures = _census(path)
        return recordings > 0 and recordings >= pictures
    return False


def recordings_among(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The recordings that the paths stand for, and the folders in which there is none."""
    from palpebra.workflow.inputs import find_inputs

    found, empty = list[Path](), list[Path]()
    for path in map(Path.resolve, paths):
        inside = find_inputs([path])
        if path.is_dir() and inside == [path] and not _holds_pictures(path):
            empty.append(path)
        else:
            found += map(Path.resolve, inside)
    return found, empty


def _holds_pictures(folder: Path) -> bool:
    with suppress(OSError):
        return _census(folder)[1] > 0
    return False


def _census(folder: Path) -> tuple[int, int]:
    with os.scandir(folder) as entries:
        suffixes = [Path(entry.name).suffix.lower() for entry in itertools.islice(entries, _GLANCE)]
    recordings = sum(it in VIDEO_SUFFIXES or it in TABLE_SUFFIXES for it in suffixes)
    return recordings, sum(it in PHOTO_SUFFIXES for it in suffixes)
