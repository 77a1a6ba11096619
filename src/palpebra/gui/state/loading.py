"""Reads whatever the user opens. These functions take their time: call them from a job."""

from dataclasses import dataclass, replace
from pathlib import Path

from palpebra.gui.state.history import Edits
from palpebra.gui.state.preview import Preview, first_preview
from palpebra.gui.state.saving import earlier_work
from palpebra.model.analysis import Statistic
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.errors import FileError
from palpebra.model.recording import Recording, Source
from palpebra.model.settings import ExtractionSettings


@dataclass(frozen=True, eq=False)
class Work:
    """A recording that is ready for review."""

    recording: Recording
    settings: DetectionSettings | None = None
    edits: Edits = ()
    path: Path | None = None
    """Where it was saved."""
    restored: bool = False
    """Whether it was found from its video or table."""
    results: Path | None = None
    """The folder with its results from before it was measured again."""
    exported: tuple[Statistic, ...] = ()
    """The figures in its results, if it has any."""


def load(
    path: Path,
    *,
    afresh: bool = False,
    fps: float | None = None,
    left: str | None = None,
    right: str | None = None,
    poses: bool = False,
    mirrored: bool = False,
) -> Work | Preview:
    """Unless `afresh`, a recording that was worked on before comes back with that work.

    `poses` insists on a folder of photographs of the poses, which may be `mirrored`.
    """
    from palpebra.expressions.photographs import holds_poses
    from palpebra.workflow.inputs import kind_of

    kind = kind_of(path)
    if kind == "project":
        return _saved(path)
    if poses or holds_poses(path):
        from palpebra.workflow.examination import measure_photographs

        return Work(measure_photographs(path, ExtractionSettings(mirrored=mirrored)))
    if not afresh and (work := _restored(path)):
        return work
    if kind != "table":
        return first_preview(path, fps)
    from palpebra.workflow.opening import open_recording

    return Work(open_recording(path, ExtractionSettings(fps=fps), left=left, right=right))


def can_be_measured_again(recording: Recording | None) -> bool:
    """Not a table, even one that knows its video, nor photographs of the poses."""
    if not (recording and recording.extraction and recording.video):
        return False
    return recording.source.kind not in ("table", "poses")


def preview_again(video: Source, fps: float | None) -> Preview:
    """Cameras use a name again, and another patient must not inherit these corrections."""
    from palpebra.storage.fingerprint import fingerprint

    if fingerprint(video.path) != video.fingerprint:
        cause = "another recording has taken its name. Use File ▸ Locate the video first"
        raise FileError(video.path, cause)
    return first_preview(video.path, fps)


def with_video(recording: Recording, path: Path) -> tuple[Source, str]:
    """The source for a table's video or a moved one, and any doubt that it is the right one."""
    from palpebra.storage.fingerprint import fingerprint
    from palpebra.video.source import open_video

    if measured := recording.extraction and recording.video:
        if fingerprint(path) != measured.fingerprint:
            raise FileError(path, f"this is not the video that was measured, {measured.path.name}")
        return replace(measured, path=path), ""
    with open_video(path, fps=recording.fps) as video:
        source, frame_count = Source(path, video.kind, fingerprint(path)), video.frame_count
    needed = int(recording.frames[-1]) + 1
    if not frame_count or abs(frame_count - needed) <= 2 + needed / 100:
        return source, ""
    doubt = f"The video has about {frame_count:,} frames, but the table goes up to {needed:,}."
    return source, f"{doubt} Check that they belong together."


def _saved(path: Path) -> Work:
    from palpebra.storage.project import load_project
    from palpebra.storage.run_record import origin_of

    project, origin = load_project(path), origin_of(path)
    exported = origin[1].statistics if origin else ()
    return Work(project.recording, project.settings, project.edits, path, exported=exported)


def _restored(path: Path) -> Work | None:
    from palpebra.storage.fingerprint import fingerprint

    content = fingerprint(path)
    if not (saved := earlier_work(content)):
        return None
    try:
        work = _saved(saved)
    except FileError:
        return None
    recording = work.recording
    if recording.source.fingerprint != content:
        return None
    source = replace(recording.source, path=path)
    video = recording.video if source.kind == "table" else source
    return replace(work, recording=replace(recording, source=source, video=video), restored=True)
