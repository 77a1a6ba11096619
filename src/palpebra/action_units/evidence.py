"""From a recording's stored cues to the evidence that the network reads."""

from collections.abc import Mapping

import numpy as np

from palpebra.action_units.covering import Covered, covered_parts
from palpebra.action_units.cues import MIDDLE_CUES, SIDED_CUES, column
from palpebra.action_units.inference import Evidence
from palpebra.action_units.network import Network, Region
from palpebra.action_units.neutral import departure, find_neutral, median_face
from palpebra.action_units.slices import Slices
from palpebra.model.recording import Recording
from palpebra.model.sides import Side

_SAME_POSE_DEG = 10
_TREMBLE_LAG_S = 0.1
_QUARTILE_OF_DIFFERENCES = 0.45
"""The lower quartile of the distance between two draws from a standard normal distribution."""
_MOST_TREMBLE = 2
"""As a multiple of a cue's usual noise. More than that is a face that never keeps still."""


def gather_evidence(
    network: Network, recording: Recording, slices: Slices, marked: np.ndarray
) -> Evidence:
    """`marked` is true in the frames that show the neutral face. Without any, it is sought."""
    is_marked = slices.gather(marked[:, None].astype(np.float32))[:, 0] > 0
    head = slices.gather(np.column_stack([recording.columns[n] for n in ("yaw", "pitch")]))
    usual = median_face(head[None, is_marked if is_marked.any() else slice(None)])[0, 0]
    head[:, 1] = np.abs(head[:, 1] - usual[1])
    covered = covered_parts(recording.columns)
    measured = {
        name: np.stack([slices.gather(_cues(recording, covered, region, s)) for s in region.sides])
        for name, region in network.regions.items()
    }
    states = network.pose.states.values()
    lowest, highest = min(it.yaw_from for it in states), max(it.yaw_to for it in states)
    for values in measured.values():
        values[:, (head[:, 0] < lowest) | (head[:, 0] > highest)] = np.nan
    neutral = _neutral(network, measured, is_marked, np.hypot(head[:, 0] - usual[0], head[:, 1]))
    cues, tremble = {}, {}
    for name, region in network.regions.items():
        moved = departure(region, measured.pop(name), neutral[name])
        for side, values in zip(region.sides, moved, strict=True):
            cues[name, side] = values
            tremble[name, side] = _tremble(region, values, slices.step_s)
    return Evidence(slices.step_s, head, cues, tremble)


def _cues(recording: Recording, covered: Covered, region: Region, side: Side | None) -> np.ndarray:
    """Frames × cues. Blendshapes only back up a part whose geometry was seen."""
    absent = np.full(len(recording), np.nan, np.float32)
    cues = np.column_stack([recording.columns.get(column(n, side), absent) for n in region.cues])
    for values, name in zip(cues.T, region.cues, strict=True):
        if (cue := (SIDED_CUES | MIDDLE_CUES).get(name)) and cue.band:
            values[covered[cue.band, side]] = np.nan
    geometric = [not name.startswith("BS_") for name in region.cues]
    cues[np.isnan(cues[:, geometric]).all(axis=1)] = np.nan
    return cues


def _neutral(
    network: Network, cues: Mapping[str, np.ndarray], is_marked: np.ndarray, turn_deg: np.ndarray
) -> dict[str, np.ndarray]:
    """From the marked slices. What they do not show is sought in the usual pose, then in any."""
    neutral = {name: np.full_like(values[:, :1], np.nan) for name, values in cues.items()}
    if is_marked.any():
        neutral = {name: median_face(values[:, is_marked]) for name, values in cues.items()}
    for among in (turn_deg <= _SAME_POSE_DEG, np.isfinite(turn_deg)):
        lacking = (np.isnan(neutral[name]) & np.isfinite(cues[name][:, among]) for name in cues)
        if any(each.any() for each in lacking):
            found = find_neutral(network, cues, among)
            neutral = {n: np.where(np.isnan(had), found[n], had) for n, had in neutral.items()}
    return neutral


def _tremble(region: Region, cues: np.ndarray, step_s: float) -> np.ndarray:
    """Each cue's noise in this recording, from how it changes in the quietest moments."""
    lag = max(1, round(_TREMBLE_LAG_S / step_s))
    changes = (each[np.isfinite(each)] for each in np.abs(cues[lag:] - cues[:-lag]).T)
    quiet = np.array([np.quantile(each, 0.25) if len(each) else 0 for each in changes])
    most = [_MOST_TREMBLE * sensor.noise for sensor in region.cues.values()]
    return np.minimum(quiet / _QUARTILE_OF_DIFFERENCES, most)
