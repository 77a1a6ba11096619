"""The first job: from a video, a folder of frames or a photograph to a table of features."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from palpebra.model.errors import FileError, SettingError
from palpebra.model.measure import Measure
from palpebra.model.progress import Control, OnProgress
from palpebra.model.recording import Columns, Recording, Source
from palpebra.model.settings import ExtractionSettings
from palpebra.model.sides import SIDES, Side, sided
from palpebra.plugins import registry
from palpebra.plugins.containment import tells_of_failure
from palpebra.storage.fingerprint import fingerprint
from palpebra.tracking.extractor import Extractor
from palpebra.tracking.table import CROP_COLUMNS, with_gaps
from palpebra.video.source import Video, open_video
from palpebra.workflow.measuring.checkpoint import Checkpoint, Measured
from palpebra.workflow.measuring.pace import Pace

BLINK_SIGNAL = "EAR2D6"
STRANGER_WORTH_NAMING_S = 1.0


def extract(
    path: Path | str,
    settings: ExtractionSettings | None = None,
    *,
    workers: int | None = None,
    progress: OnProgress | None = None,
    control: Control | None = None,
    keep_checkpoint: bool = False,
) -> Recording:
    """Measures every frame. A run that was killed or cancelled goes on near where it stopped.

    With `keep_checkpoint` so does a finished one, until the caller has its results safe and calls
    `discard_checkpoints`.
    """
    path, settings = Path(path), settings or ExtractionSettings()
    measures, plugin_failures = chosen_measures(settings)
    span = settings.start_s, settings.end_s
    with open_video(path, mirrored=settings.mirrored, fps=settings.fps, span=span) as video:
        _check_box(path, settings, video.size)
        for measure in measures:
            if measure.prepare:
                measure.prepare()
        source = Source(path.absolute(), video.kind, fingerprint(path))
        checkpoint = Checkpoint(source, settings, measures)
        pace = Pace(video, settings, progress, control)
        measured = checkpoint.load(pace.total)
        if measured.rows:
            pace.report(_subject_only(measured.columns(), measured), measured_now=False)
        frames = video.frames(*span, first_index=measured.last_frame)
        extractor = Extractor(settings, video.size, video.fps, workers)
        with closing(extractor.blocks(pace.gate(frames), measures, measured.state)) as blocks:
            for block in blocks:
                measured.add(block, video.warnings)
                checkpoint.save_if_due(measured)
                pace.report(_subject_only(block.columns, measured))
        if not measured.rows:
            raise FileError(path, _no_frames_cause(video, settings))
        columns = _subject_only(measured.columns(), measured)
        warnings = (*measured.warnings, *video.warnings, *plugin_failures)
        recording = Recording(
            source,
            video.fps,
            columns,
            eye_columns=default_eye_columns(columns),
            extraction=settings,
            video=source,
            mirrored=settings.mirrored,
            warnings=(
                *dict.fromkeys(warnings),
                *_face_warnings(columns, measured, settings, video.fps),
            ),
        )
    recording = finished(recording, measures)
    if not keep_checkpoint or tells_of_failure(recording.warnings):
        checkpoint.discard()
    return recording


def has_checkpoint(source: Source, settings: ExtractionSettings) -> bool:
    measures, _ = chosen_measures(settings)
    return Checkpoint(source, settings, measures).exists()


def finished(recording: Recording, measures: Sequence[Measure]) -> Recording:
    """After each measure's last step, which sees all the rows."""
    for measure in measures:
        if measure.finish:
            recording = measure.finish(recording)
    return recording


def chosen_measures(settings: ExtractionSettings) -> tuple[list[Measure], list[str]]:
    """The feature groups that the settings ask for or need, and any plugins' failures."""
    offer = registry.measures(settings)
    available = {measure.name.lower(): measure for measure in offer.items}
    wanted = [name.lower() for name in settings.features]
    for name in wanted:  # grows with what each group needs
        if name not in available:
            problem = f"there is no feature group {name!r}; choose from {', '.join(available)}"
            raise SettingError(". ".join([problem, *offer.failures]))
        wanted += [need for need in available[name].needs if need not in wanted]
    return [measure for name, measure in available.items() if name in wanted], offer.failures


def default_eye_columns(columns: Columns) -> dict[Side, str]:
    return {side: name for side in SIDES if (name := sided(BLINK_SIGNAL, side)) in columns}


def _subject_only(columns: Columns, measured: Measured) -> Columns:
    return with_gaps(columns, measured.state.tracker.trail.shows_stranger(columns["frame"]))


def _check_box(path: Path, settings: ExtractionSettings, size: Sequence[int]) -> None:
    box, (width, height) = settings.box, size
    if box and not (-box.width < box.x < width and -box.height < box.y < height):
        raise FileError(path, f"the face box lies outside the picture of {width}×{height} pixels")


def _no_frames_cause(video: Video, settings: ExtractionSettings) -> str:
    if settings.start_s is None and settings.end_s is None:
        return "no frame of it can be decoded"
    length = f"; it plays for {video.duration_s:.1f} s" if video.duration_s else ""
    return f"there is no frame between the chosen start and end{length}"


def _face_warnings(
    columns: Columns, measured: Measured, settings: ExtractionSettings, fps: float
) -> list[str]:
    if np.isnan(columns[CROP_COLUMNS[0]]).all():
        return ["No face was found in the chosen box." if settings.box else "No face was found."]
    spans = measured.state.tracker.trail.strangers_frames
    stays_s = [(last - first + 1) / fps for first, last in spans]
    if max(stays_s, default=0) < STRANGER_WORTH_NAMING_S:
        return []
    return [
        f"For {sum(stays_s):.0f} s the face in view was not recognised as the subject's: a gap."
    ]
