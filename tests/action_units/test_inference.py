"""Inference against the sum over every possible history of a small network."""

import itertools

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from palpebra.action_units import inference
from palpebra.action_units.inference import Evidence, infer
from palpebra.action_units.network import Network, Pose, PoseState, Region, Sensor, Unit, Visibility

STEP_S = 0.1
GOOD, POOR = Visibility(trust=0.95, noise=1), Visibility(trust=0.6, noise=2)
POSE = Pose(
    changes_per_s=2,
    error_deg=4,
    evidence_per_s=5,
    states={
        "facing": PoseState(-15, 15, 0, 90, left=GOOD, right=GOOD, middle=GOOD),
        "turned": PoseState(15, 90, 0, 90, left=POOR, right=GOOD, middle=POOR),
    },
)
REGION = Region(
    sided=True,
    variation=0.4,
    pose_matters=1,
    evidence_per_s=7,
    link_weight=0.8,
    doubt=0.01,
    bridges_s=1,
    cues={"a": Sensor(0.7, 5, 0, 1), "b": Sensor(0.5, 4, 0, 1)},
    units={
        "AU01": Unit("", {"a": 1, "b": 0.2}, 2, 1, 1.5, 0.5, after={"AU02": 4}),
        "AU02": Unit("", {"b": 0.8}, 2.5, 0.7, 0.8, 0.3, during={"AU01": 6}),
        "AU04": Unit("", {"a": -0.9}, 2, 0.8, 1, 0.4, during={"AU01": 0}),
    },
)
NETWORK = Network(POSE, {"brow": REGION})
UNITS = list(REGION.units.values())
STATES = list(itertools.product([0, 1], repeat=3))


def unit_step(before, now, step_s=STEP_S, power=REGION.link_weight):
    """The product of the units' own tables, with their links counting to that power."""
    chance = 1.0
    for place, unit in enumerate(UNITS):
        odds, after = (
            np.prod([factor for code, factor in links.items() if on[[*REGION.units].index(code)]])
            for links, on in ((unit.during, now), (unit.after, before))
        )
        is_on = 0
        if odds:
            up, down = unit.onsets_per_s * odds**0.5 * after, 1 / (unit.lasts_s * odds**0.5)
            up, down = (30 * (rate / 30) ** power for rate in (up, down))
            switches = (down if before[place] else up) / (up + down)
            switches *= 1 - np.exp(-(up + down) * step_s)
            is_on = 1 - switches if before[place] else switches
        chance *= is_on if now[place] else 1 - is_on
    return chance


def pulls_not_pushes(unit, surprise, known, covariance):
    shared = unit.intensity_spread**2 * np.array([unit.effect.get(cue, 0) for cue in "ab"])[known]
    gain = np.linalg.solve(covariance[np.ix_(known, known)], shared)
    own_part = unit.intensity * (gain @ shared) / unit.intensity_spread**2
    return np.exp(min(gain @ surprise + own_part, 0) / 0.05)


def cue_density(cues, view, state):
    known = np.isfinite(cues)
    noise = np.diag(np.square([0.7, 0.5]))
    mean, covariance, extra_noise = np.zeros(2), view.noise**2 * noise, (view.noise**2 - 1) * noise
    for unit in itertools.compress(UNITS, state):
        effect = np.array([unit.effect.get(cue, 0) for cue in "ab"])
        mean += unit.intensity * effect
        covariance += unit.intensity_spread**2 * np.outer(effect, effect)
        covariance += np.diag(np.square(REGION.variation * effect))
    true = multivariate_normal.pdf(cues[known], mean[known], covariance[np.ix_(known, known)])
    for unit in itertools.compress(UNITS, state):
        true *= pulls_not_pushes(unit, (cues - mean)[known], known, covariance - extra_noise)
    stray = norm.pdf(cues, scale=[5, 4])[known].prod()
    return view.trust * true + (1 - view.trust) * stray


def table(**options):
    return np.array([[unit_step(before, now, **options) for now in STATES] for before in STATES])


SHARE_ON = np.linalg.matrix_power(table(step_s=1 / 30, power=1), 9999)[0] @ STATES


def support(cues, view):
    """For each state: its density times its base rate, and the doubt that is left to it."""
    if not np.isfinite(cues).any():
        return np.ones(len(STATES))
    chances = np.array([cue_density(cues, view, state) for state in STATES])
    chances *= np.where(STATES, SHARE_ON, 1 - SHARE_ON).prod(axis=1)
    chances *= [not (au01 and au04) for au01, _, au04 in STATES]
    return (chances + REGION.doubt * chances.sum()) ** (STEP_S * REGION.evidence_per_s)


def enumerate_histories(yaws, cues):
    """The belief in each slice, as poses × states of each side, from the table of all histories."""
    moves, stays = table(), np.exp(-POSE.changes_per_s * STEP_S)
    step, start = stays * np.eye(2) + (1 - stays) / 2, np.full(2, 0.5)
    for _ in cues:
        step, start = np.kron(step, moves), np.kron(start, np.linalg.matrix_power(moves, 999)[0])
    histories = start
    for now, yaw in enumerate(yaws):
        seen = []
        for pose in POSE.states.values():
            outside = max(pose.yaw_from - yaw, yaw - pose.yaw_to, 0)
            fit = norm.pdf(outside, scale=POSE.error_deg) ** (STEP_S * POSE.evidence_per_s)
            sides = [support(cues[side][now], getattr(pose, side)) for side in cues]
            seen += [fit * np.prod(each) for each in itertools.product(*sides)]
        histories = (histories[..., None] * step if now else histories) * seen
    histories /= histories.sum()
    by_slice = [np.moveaxis(histories, now, 0).reshape(len(start), -1) for now in range(len(yaws))]
    return np.sum(by_slice, axis=-1).reshape(len(yaws), 2, *[len(STATES)] * len(cues))


def inferred(yaws, cues):
    head = np.column_stack([yaws, np.zeros(len(yaws))])
    parts = {("brow", side): values for side, values in cues.items()}
    return infer(NETWORK, Evidence(STEP_S, head, parts, dict.fromkeys(parts, np.zeros(2))))


@pytest.mark.parametrize("seed", range(3))
def test_a_region_through_time_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    yaws, cues = rng.normal(15, 4, 5), {"left": rng.normal(0.7, 1.5, (5, 2))}
    cues["left"][2], cues["left"][3, 0] = np.nan, np.nan
    exact, belief = enumerate_histories(yaws, cues), inferred(yaws, cues)["brow", "left"]
    assert belief.chance == pytest.approx(exact.sum(axis=1) @ STATES, abs=1e-5)
    assert belief.pose == pytest.approx(exact.sum(axis=2), abs=1e-5)


@pytest.mark.parametrize(("slices", "tolerance"), [(1, 1e-5), (3, 0.02)])
def test_regions_that_share_the_pose_match_brute_force(slices, tolerance):
    rng = np.random.default_rng(0)
    yaws = rng.normal(15, 4, slices)
    cues = {side: rng.normal(0.7, 1.5, (slices, 2)) for side in ("left", "right")}
    exact, beliefs = enumerate_histories(yaws, cues), inferred(yaws, cues)
    for side, others in (("left", (1, 3)), ("right", (1, 2))):
        chance = exact.sum(axis=others) @ STATES
        assert beliefs["brow", side].chance == pytest.approx(chance, abs=tolerance)


def test_cutting_a_long_recording_into_windows_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    evidence = rng.normal(15, 4, 2000), {"left": rng.normal(0.7, 1.5, (2000, 2))}
    monkeypatch.setattr(inference, "_SLICES_AT_ONCE", 1000)
    in_windows = inferred(*evidence)["brow", "left"]
    monkeypatch.setattr(inference, "WINDOW_S", 1000)
    assert in_windows.chance == pytest.approx(inferred(*evidence)["brow", "left"].chance, abs=1e-5)


def test_shapes_that_fit_no_unit_are_evidence_of_a_turned_head():
    fitting, odd = (inferred([15], {"left": np.array([[0, b]])})["brow", "left"] for b in (0, -3.0))
    assert fitting.pose[0, 1] < 0.5 < odd.pose[0, 1]
