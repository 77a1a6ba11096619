"""The local shapes' link through time: their cues without the tremble, and across short gaps.

Each part is steadied from its own cues alone, so nothing passes between the sides.
"""

from dataclasses import replace

import cv2
import numpy as np

from palpebra.action_units.inference import Evidence
from palpebra.action_units.network import Network
from palpebra.blinks.signal.ranges import runs

_SCALES_S = (0.04, 0.15)
"""The pace of a blink and of an expression, as a Gaussian's SD."""
_MOVEMENT_ABOVE = 1.3
"""Detail is kept where its power is more than this multiple of the tremble's."""
_MEDIAN_BEND = 0.6745 * 6**0.5
"""The median size of the second differences of standard normal noise."""
_TREMBLE_REMOVED = 0.5
"""As a share of its variance."""


def steadied(network: Network, evidence: Evidence) -> Evidence:
    cues, tremble, step_s = {}, {}, evidence.step_s
    for part, measured in evidence.cues.items():
        jitter, had = np.array([_jitter(cue) for cue in measured.T], "f4"), evidence.tremble[part]
        steady = _without_jitter(measured, jitter, step_s)
        cues[part] = _across_gaps(steady, network.regions[part[0]].bridges_s / step_s)
        tremble[part] = np.sqrt(had**2 - _TREMBLE_REMOVED * np.minimum(jitter, had) ** 2)
    return replace(evidence, cues=cues, tremble=tremble)


def _jitter(cue: np.ndarray) -> float:
    """The SD of the error that is new in every slice."""
    bends = np.abs(np.diff(cue, 2))
    bends = bends[np.isfinite(bends)]
    return float(np.median(bends)) / _MEDIAN_BEND if len(bends) else 0


def _without_jitter(cues: np.ndarray, jitter: np.ndarray, step_s: float) -> np.ndarray:
    """Takes away the detail of each scale as far as jitter explains it. Clean cues keep theirs."""
    steady, finer, finer_sd = cues.copy(), cues, 0.0
    for sd in np.divide(_SCALES_S, step_s):
        coarser = _around(cues, sd)
        detail, expected = finer - coarser, jitter**2 * (_passed(finer_sd) - _passed(sd))
        power = _around(detail**2 / np.maximum(expected, 1e-9), sd)
        # A real movement shows in several of a part's cues at once.
        shared = np.nansum(power, axis=1) / np.isfinite(power).sum(axis=1).clip(1)
        steady -= detail / np.maximum((power + shared[:, None]) / 2 / _MOVEMENT_ABOVE, 1)
        finer, finer_sd = coarser, sd
    return steady


def _passed(sd: float) -> float:
    """The share of the jitter's variance that a Gaussian of so many slices lets through."""
    return 1 / max(1, 2 * np.sqrt(np.pi) * sd)


def _around(values: np.ndarray, sd: float) -> np.ndarray:
    """The mean of the known values around each known one."""
    known = np.isfinite(values)
    total, weight = (
        cv2.GaussianBlur(each.astype(np.float32), (1, 0), sigmaX=1, sigmaY=sd)
        for each in (np.where(known, values, 0), known)
    )
    return total / np.where(known, weight, np.nan)


def _across_gaps(cues: np.ndarray, longest: float) -> np.ndarray:
    """Straight lines through the gaps of at most that many slices that have cues at both ends."""
    for cue in cues.T:
        known = np.isfinite(cue)
        first, last = runs(~known)
        is_short = (last - first + 1 <= longest + 1e-6) & (first > 0) & (last < len(cue) - 1)
        if is_short.any():
            gaps = np.flatnonzero(~known)[np.repeat(is_short, last - first + 1)]
            cue[gaps] = np.interp(gaps, np.flatnonzero(known), cue[known])
    return cues
