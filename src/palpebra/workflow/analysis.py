"""The second job: from a recording to its blinks and statistics."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from palpebra.action_units.measure import with_action_units
from palpebra.analysis.analyze import analyze as analyze_blinks
from palpebra.analysis.frame_rate import check_frame_rate
from palpebra.model.analysis import Analysis, Detection
from palpebra.model.detection_settings import DetectionSettings
from palpebra.model.edits import Edit
from palpebra.model.errors import FileError
from palpebra.model.progress import Control, OnProgress
from palpebra.model.recording import Recording
from palpebra.model.settings import ExtractionSettings
from palpebra.plugins import registry
from palpebra.storage.project import load_project
from palpebra.workflow.adjustments import carry_edits
from palpebra.workflow.inputs import FILMED, kind_of
from palpebra.workflow.opening import Input, open_recording

_GLIMPSE_S = 0.5


def analyze_recording(
    recording: Recording,
    settings: DetectionSettings,
    edits: Iterable[Edit] = (),
    detection: Detection | None = None,
) -> Analysis:
    """Blinks, and the statistics of every plugin. With its `detection` given, an edit is quick."""
    if recording.source.kind == "poses":
        raise FileError(recording.source.path, "photographs hold no blinks")
    edits = tuple(edits)
    recording = with_action_units(recording, edits)
    try:
        analysis = analyze_blinks(recording, settings, edits, detection)
    except FileError as error:  # no eye was seen, and the warnings may say why
        raise FileError(error.path, ". ".join([error.cause, *recording.warnings[:1]])) from error
    offer = registry.statistics(analysis)
    warnings = tuple(dict.fromkeys((*analysis.warnings, *offer.failures)))
    return replace(analysis, statistics=tuple(offer.items), warnings=warnings)


def analyze(
    source: Input,
    settings: DetectionSettings | None = None,
    edits: Iterable[Edit] | None = None,
    *,
    extraction: ExtractionSettings | None = None,
    fps: float | None = None,
    left: str | None = None,
    right: str | None = None,
    workers: int | None = None,
    progress: OnProgress | None = None,
    control: Control | None = None,
) -> Analysis:
    """Analyses a video, a table, a `.palpebra` file, a data frame or a recording.

    A `.palpebra` file brings its own settings and corrections, unless others are given. Where a
    video looks like slow motion this raises `FrameRateNeeded`, and a second call with `fps` goes on
    from what was measured.
    """
    extraction = extraction or ExtractionSettings()
    if fps is not None:
        extraction = replace(extraction, fps=fps)
    saved = filmed = None
    if isinstance(source, Path | str):
        kind = kind_of(path := Path(source))
        if kind == "photograph":
            raise FileError(path, "a photograph holds no blinks; `extract` measures it")
        if kind == "project":
            saved = load_project(path)
            source, settings = saved.recording, settings or saved.settings
        elif kind in FILMED:
            source = filmed = measure_eyes(
                path, extraction, left, right, workers, progress, control
            )
    recording = open_recording(source, None if filmed else extraction, left=left, right=right)
    if edits is None:
        edits = carry_edits(saved.edits, saved.recording, recording) if saved else ()
    analysis = analyze_recording(recording, settings or DetectionSettings(), edits)
    check_frame_rate(analysis)
    if filmed:
        from palpebra.workflow.measuring.checkpoint import discard_checkpoints

        discard_checkpoints(filmed.source)
    return analysis


def measure_eyes(
    path: Path,
    settings: ExtractionSettings,
    left: str | None,
    right: str | None,
    workers: int | None,
    progress: OnProgress | None,
    control: Control | None,
) -> Recording:
    """A video's recording to seek blinks in. Its checkpoint stays, in case what follows fails."""
    from palpebra.workflow.measuring import reuse

    settings = with_eyes(settings)
    if left or right:  # a misspelt column shows in the first frames already
        glimpse = replace(settings, end_s=(settings.start_s or 0) + _GLIMPSE_S)
        open_recording(path, glimpse, left=left, right=right, workers=workers)
    return reuse.resumed(path, settings, workers, progress, control)


def with_eyes(extraction: ExtractionSettings) -> ExtractionSettings:
    """Blinks are sought in the eye aspect ratio, whichever other features are asked for."""
    if "ear" in extraction.features:
        return extraction
    return replace(extraction, features=("ear", *extraction.features))
