"""Fits the network's parameters to recordings whose units people have coded.

The structure stays as it is. Parameters are those of highest posterior probability under the
network's own equations, with a weak pull towards their values before, so that a unit which is
rarely coded changes little. Units that nobody coded are summed over, and keep their parameters.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from palpebra.action_units.dynamics import chance_on, long_run, unit_states, unit_transitions
from palpebra.action_units.inference import Evidence, Part, log_pose_likelihood
from palpebra.action_units.network import Network, Region, Unit, Visibility
from palpebra.action_units.shapes import LocalShape
from palpebra.model.progress import Control

_MOST_FRAMES = 3000
_ROUNDING = 0.3
"""The SD of a true intensity around the whole number that it is coded as."""
_MOST_LOG_CHANGE = 5
_LEAST_FRAMES_ON = 10


@dataclass(frozen=True, eq=False)
class Coded:
    evidence: Evidence
    codes: Mapping[Part, np.ndarray]
    """Slices × the region's units: 0 for off, else the intensity; NaN where not coded."""


def fit(network: Network, data: Sequence[Coded], control: Control) -> tuple[Network, list[str]]:
    """The fitted network, and the units that were coded as on often enough to be fitted."""
    highest = max(np.nan_to_num(codes).max() for each in data for codes in each.codes.values())
    regions, fitted = dict(network.regions), []
    for name, region in network.regions.items():
        control.check()
        possible = [_without_excluded(region, name, each) for each in data]
        parts = [(each, (name, side)) for each in possible for side in region.sides]
        frames_on = sum((each.codes[part] > 0).sum(axis=0) for each, part in parts)
        units = [str(code) for code in np.array([*region.units])[frames_on >= _LEAST_FRAMES_ON]]
        if units:
            region = _fit_dynamics(region, units, parts)
            regions[name] = _fit_shapes(network, region, units, parts, graded=highest > 1)
            fitted += units
    return replace(network, regions=regions), sorted(fitted)


def _without_excluded(region: Region, name: str, coded: Coded) -> Coded:
    """A frame with units that the network keeps apart counts as not coded in that region."""
    codes = {(name, side): coded.codes[name, side].copy() for side in region.sides}
    for values in codes.values():
        values[~_fitting_states(region, values).any(axis=1)] = np.nan
    return replace(coded, codes=codes)


def _fitting_states(region: Region, codes: np.ndarray) -> np.ndarray:
    """Frames × states: which agree with the codes."""
    return np.all((unit_states(region) == (codes[:, None] > 0)) | np.isnan(codes[:, None]), axis=-1)


def _fit_dynamics(region: Region, units: list[str], parts: list[tuple[Coded, Part]]) -> Region:
    """Rates and links, from what followed what."""
    steps = [
        np.column_stack([on[:-1], on[1:], np.full(len(on) - 1, each.evidence.step_s)])
        for each, part in parts
        for on in [np.nan_to_num(np.sign(each.codes[part]), nan=-1)]
    ]
    distinct, counts = np.unique(np.concatenate(steps), axis=0, return_counts=True)
    before, now = (
        dict(zip(region.units, it.T, strict=True)) for it in np.hsplit(distinct[:, :-1], 2)
    )
    fitted = dict(region.units)
    for code in units:
        weights = counts * (before[code] >= 0) * (now[code] >= 0)
        was_on, is_on = ({name: it > 0 for name, it in when.items()} for when in (before, now))
        fitted[code] = _fit_rates(code, fitted[code], was_on, is_on, distinct[:, -1], weights)
    return replace(region, units=fitted)


def _fit_rates(
    code: str,
    unit: Unit,
    before: Mapping[str, np.ndarray],
    now: Mapping[str, np.ndarray],
    step_s: np.ndarray,
    counts: np.ndarray,
) -> Unit:
    def changed(change: np.ndarray) -> Unit:
        factors = iter(np.exp(change).tolist())
        return replace(
            unit,
            onsets_per_s=unit.onsets_per_s * next(factors),
            lasts_s=unit.lasts_s * next(factors),
            during={parent: odds * next(factors) for parent, odds in unit.during.items()},
            after={parent: odds * next(factors) for parent, odds in unit.after.items()},
        )

    def log_likelihood(change: np.ndarray) -> float:
        chance = chance_on(code, changed(change), before, now, step_s)
        return counts @ np.log(np.where(now[code], chance, 1 - chance).clip(1e-12))

    return changed(_best_change(log_likelihood, 2 + len(unit.during) + len(unit.after)))


def _fit_shapes(
    network: Network,
    region: Region,
    units: list[str],
    parts: list[tuple[Coded, Part]],
    graded: bool,
) -> Region:
    """Effects, noise and intensities, from the cues. Without grades, intensities stay as set."""
    cues, codes, tremble = _plain_frames(network, parts)
    prior = _fitting_states(region, codes) * long_run(unit_transitions(region, step_s=1 / 30))
    # A coded intensity is known, so its pull is taken out of the cues beforehand.
    grades = codes[:, [list(region.units).index(code) for code in units]]
    usable = np.ones(len(codes), bool)
    if graded and (is_graded := np.isfinite(grades).all(axis=1)).any():
        known, usable = units, is_graded
    else:
        known, grades = [], grades[:, :0]
    rows = np.flatnonzero(usable)[:: usable.sum() // _MOST_FRAMES + 1]
    if not len(rows):
        return region
    view = next(iter(network.pose.states.values())).middle

    def changed(change: np.ndarray) -> Region:
        factors = iter(np.exp(change).tolist())
        sensors = {n: replace(it, noise=it.noise * next(factors)) for n, it in region.cues.items()}
        pulling = dict(region.units)
        for code in units:
            effect = {cue: size * next(factors) for cue, size in pulling[code].effect.items()}
            pulling[code] = replace(pulling[code], effect=effect)
        return replace(region, cues=sensors, units=pulling)

    def log_likelihood(change: np.ndarray) -> float:
        frames = cues[rows], grades[rows], prior[rows]
        return _log_density(changed(change), view, tremble, known, *frames)

    count = len(region.cues) + sum(len(region.units[code].effect) for code in units)
    return _with_intensities(changed(_best_change(log_likelihood, count)), known, grades)


def _plain_frames(network: Network, parts: list[tuple[Coded, Part]]) -> tuple[np.ndarray, ...]:
    """The cues and codes of the coded frames in the first pose, and their usual tremble."""
    cues, codes = [], []
    for each, part in parts:
        plain = log_pose_likelihood(network.pose, each.evidence.head)[:, 0] == 0
        plain &= np.isfinite(each.codes[part]).any(axis=1)
        cues.append(each.evidence.cues[part][plain])
        codes.append(each.codes[part][plain])
    tremble = np.median([each.evidence.tremble[part] for each, part in parts], axis=0)
    return np.concatenate(cues, dtype=float), np.concatenate(codes), tremble


def _log_density(
    region: Region,
    view: Visibility,
    tremble: np.ndarray,
    known: list[str],
    cues: np.ndarray,
    grades: np.ndarray,
    prior: np.ndarray,
) -> float:
    units = dict(region.units)
    for code, grade in zip(known, grades.T, strict=True):
        cues = cues - np.outer(grade, [units[code].effect.get(cue, 0) for cue in region.cues])
        units[code] = replace(units[code], intensity=0, intensity_spread=_ROUNDING)
    shape = LocalShape(replace(region, units=units), [view], tremble)
    ratio = (shape.likelihood(cues)[:, 0] * prior).sum(axis=1)
    return float((np.log(ratio) + shape.log_stray(cues)).sum())


def _with_intensities(region: Region, known: list[str], grades: np.ndarray) -> Region:
    units = dict(region.units)
    for code, grade in zip(known, grades.T, strict=True):
        if len(on := grade[grade > 0]) >= _LEAST_FRAMES_ON:
            spread = float(np.hypot(on.std(), _ROUNDING))
            units[code] = replace(units[code], intensity=float(on.mean()), intensity_spread=spread)
    return replace(region, units=units)


def _best_change(log_likelihood: Callable[[np.ndarray], float], count: int) -> np.ndarray:
    """The logarithms of the factors by which parameters change; a priori, standard normal."""
    return minimize(
        lambda change: 0.5 * change @ change - log_likelihood(change),
        np.zeros(count),
        bounds=[(-_MOST_LOG_CHANGE, _MOST_LOG_CHANGE)] * count,
        options={"ftol": 1e-6},
    ).x
