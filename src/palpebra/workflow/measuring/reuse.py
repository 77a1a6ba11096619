"""Spares a video a second extraction when only its analysis or its frame rate has changed."""

from dataclasses import replace
from pathlib import Path

from palpebra.model.progress import Control, OnProgress
from palpebra.model.recording import Recording, Source
from palpebra.model.settings import DEFAULT_FEATURES, ExtractionSettings
from palpebra.plugins.containment import tells_of_failure
from palpebra.storage.project import Project
from palpebra.storage.provenance import SOFTWARE
from palpebra.workflow.adjustments import with_frame_rate
from palpebra.workflow.inputs import source_of
from palpebra.workflow.measuring import extraction

_FRAME_BY_FRAME = {*DEFAULT_FEATURES, "blendshapes", "landmarks", "aus"}
"""The feature groups that do not depend on the frame rate, or that the analysis renews for it."""


def resumed(
    path: Path,
    settings: ExtractionSettings,
    workers: int | None,
    progress: OnProgress | None,
    control: Control | None,
) -> Recording:
    """An extraction that keeps its checkpoint, and takes over one made before `fps` was stated."""
    fps, unstated = settings.fps, replace(settings, fps=None)
    if _suits_any_rate(settings) and extraction.has_checkpoint(source_of(path), unstated):
        settings = unstated
    recording = extraction.extract(
        path, settings, workers=workers, progress=progress, control=control, keep_checkpoint=True
    )
    return with_frame_rate(recording, fps) if fps and not settings.fps else recording


def reused(project: Project, source: Source, settings: ExtractionSettings) -> Recording | None:
    """What an extraction would give, if the project holds it."""
    recording, was = project.recording, project.recording.extraction
    is_same = project.software == SOFTWARE and recording.source.fingerprint == source.fingerprint
    if not is_same or was is None or replace(was, fps=settings.fps) != settings:
        return None
    if settings.au_network or tells_of_failure(recording.warnings):  # either may be mended by now
        return None
    if was.fps != settings.fps:
        if settings.fps is None:  # the file's own rate was overridden, and is not known here
            return None
        if settings.fps != recording.fps and not _suits_any_rate(settings):
            return None
        recording = with_frame_rate(recording, settings.fps)
    eye_columns = extraction.default_eye_columns(recording.columns)
    return replace(recording, source=source, video=source, eye_columns=eye_columns)


def _suits_any_rate(settings: ExtractionSettings) -> bool:
    return not settings.stabilize and _FRAME_BY_FRAME.issuperset(settings.features)
