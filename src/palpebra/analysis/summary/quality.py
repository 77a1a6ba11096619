"""How far a recording can be trusted, and how to film a better one."""

from collections.abc import Iterator

import numpy as np

from palpebra.analysis.seen import duration_s, row_durations_s, seen_rows
from palpebra.blinks.motion.support import FPS_FOR_CLOSING, FPS_FOR_OPENING, supports
from palpebra.model.analysis import Analysis
from palpebra.model.mesh import IRIS_DIAMETER_MM
from palpebra.model.recording import Recording
from palpebra.model.sides import SIDES, Side

_ENOUGH_USABLE_PCT = 90
_ENOUGH_EYE_PX = 30
_FINE_MM_PER_PX = IRIS_DIAMETER_MM / 30
_TOLERABLE_NOISE_PCT = 4
_ENOUGH_S = 60


def usable_pct(recording: Recording, seen_s: float) -> float:
    return min(100.0, 100 * seen_s / duration_s(recording))


def eye_width_px(analysis: Analysis, side: Side) -> float | None:
    widths = analysis.recording.beside_eye("eye_width_px", side)
    return None if widths is None else _typical(widths)


def noise_pct(analysis: Analysis, side: Side) -> float | None:
    """The curve's tremble as a share of the way from open to shut."""
    signal = analysis.detection.signals.get(side)
    if signal is None or not signal.eye.noise_known:
        return None
    some = slice(None, None, signal.eye.curve.samples(1))
    return _typical(100 * signal.eye.noise[some] / signal.eye.span(some))


def _typical(values: np.ndarray) -> float | None:
    """The median, of a few thousand values at most."""
    values = values[~np.isnan(values)]
    return float(np.median(values[:: len(values) // 4000 + 1])) if len(values) else None


def advice(analysis: Analysis) -> Iterator[str]:
    """What limits this recording's results, in plain words."""
    yield from _on_frame_rate(analysis.recording.fps)
    yield from _on_visibility(analysis)
    yield from _on_picture(analysis)
    if not analysis.detection.shut_level_seen and len(analysis.blinks):
        yield (
            "Neither eye was seen to shut fully, so closure is measured against an assumed shut"
            " level. Check a few blinks in the video, and next time have the eyes closed once."
        )
    if (seconds := duration_s(analysis.recording)) < _ENOUGH_S - 0.5:
        yield (
            f"The recording lasts only {seconds:.3g} s, so its rates per minute are rough. Film"
            " for several minutes."
        )


def _on_frame_rate(fps: float) -> Iterator[str]:
    if not supports(fps, FPS_FOR_OPENING):
        yield (
            f"At {fps:.3g} frames/s a blink can fall between two frames or look partial, and the"
            " lids cannot be timed. Film at 120 frames/s or more, in bright light."
        )
    elif not supports(fps, FPS_FOR_CLOSING):
        yield (
            f"At {fps:.3g} frames/s blinks are counted well, but the lids close too fast to be"
            " timed. For closing times and velocities, film at 120 frames/s or more."
        )


def _on_visibility(analysis: Analysis) -> Iterator[str]:
    durations_s = row_durations_s(analysis.recording)
    for side in SIDES:
        usable = usable_pct(analysis.recording, (durations_s * seen_rows(analysis, side)).sum())
        if side not in analysis.detection.signals:
            yield f"The {side} eye was not recorded or never seen, so the sides are not compared."
        elif usable < _ENOUGH_USABLE_PCT:
            yield (
                f"The {side} eye was usable for {int(usable)}% of the recording. Keep the face in"
                " the picture and towards the camera, with hair and hands away from the eyes."
            )


def _on_picture(analysis: Analysis) -> Iterator[str]:
    widths = [width for side in SIDES if (width := eye_width_px(analysis, side))]
    if widths and min(widths) < _ENOUGH_EYE_PX:
        yield (
            f"An eye is only {int(min(widths))} pixels wide. Blinks can be counted, but their depth"
            " can seem to differ between two healthy eyes. Move the camera closer or raise its"
            f" resolution, until each eye is at least {_ENOUGH_EYE_PX} pixels wide."
        )
    elif widths and not all(signal.eye.fissure for signal in analysis.detection.signals.values()):
        yield (
            "The lids were not measured in the picture, so depth, times and velocities come from"
            " landmarks alone and are rough. Film closer, with the feature 'lids' ticked."
        )
    elif (
        _typical(analysis.recording.columns.get("mm_per_px", np.empty(0))) or 0
    ) > _FINE_MM_PER_PX:
        yield (
            "The iris is under 30 pixels wide, so lids that stay up to 1.5 mm apart can read as"
            " shut. To see such a gap, move the camera closer or raise its resolution."
        )
    noise = max(noise_pct(analysis, side) or 0 for side in SIDES)
    if noise > _TOLERABLE_NOISE_PCT:
        yield (
            f"The curve trembles by {noise:.0f}% of a full blink, which hides faint ones. Use"
            " bright light that does not flicker, a steady camera, and no reflecting glasses."
        )
