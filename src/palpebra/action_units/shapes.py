"""The middle layer: units pull a region out of shape, and the cues measure that shape.

A unit that is on pulls with some intensity, the pulls add up, and faces vary around their sum.
These nodes are Gaussian, so they are integrated out; then, as a muscle cannot push, a state is
discounted where it would need a negative intensity. How noisy the cues are, and how often
they are stray values that say nothing about the shape, depends on the pose.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from palpebra.action_units.dynamics import unit_states
from palpebra.action_units.network import Region, Visibility

_LOG_LIMIT = 40
"""Keeps ratios within single precision, far beyond where they could change a result."""
_PUSH_TOLERANCE = 0.05
"""A state is e times less likely for each such step of intensity that it needs below 0."""


class LocalShape:
    """One region on one side. Cues are frames × cues, from the neutral face, NaN where missing."""

    def __init__(self, region: Region, views: Sequence[Visibility], tremble: np.ndarray) -> None:
        units, sensors = region.units.values(), region.cues.values()
        effects = np.array([[unit.effect.get(cue, 0) for cue in region.cues] for unit in units])
        self.states, self._effects = unit_states(region), effects
        self.trust = np.array([view.trust for view in views])
        self._reach = np.array([sensor.reach for sensor in sensors])
        self._pull = self.states * [unit.intensity for unit in units]
        self._mean = self._pull @ effects
        pull_variance = self.states * np.square([unit.intensity_spread for unit in units])
        self._pull_with_cues = pull_variance[..., None] * effects
        noise = np.hypot([sensor.noise for sensor in sensors], tremble)
        by_pose = [view.noise**region.pose_matters for view in views]
        scatter = self.states @ np.square(region.variation * effects)
        scatter = scatter + np.square(np.outer(by_pose, noise))[:, None]
        self._covariance = effects.T @ self._pull_with_cues + scatter[..., None] * np.eye(
            len(noise)
        )

    def likelihood(self, cues: np.ndarray) -> np.ndarray:
        """Frames × poses × states, as a multiple of the density of stray values."""
        ratio = np.empty((len(cues), *self._covariance.shape[:2]), cues.dtype)
        for rows, known, terms in _by_known_cues(cues):
            products = (terms[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
            form = self._quadratic_form(known).astype(cues.dtype)
            log_ratio = (products @ form).reshape(-1, *ratio.shape[1:])
            log_ratio += self._log_all_pull(known, terms)[:, None]
            ratio[rows] = log_ratio
        np.exp(ratio.clip(-_LOG_LIMIT, _LOG_LIMIT, out=ratio), out=ratio)
        trust = self.trust[:, None].astype(cues.dtype)
        ratio *= trust
        ratio += 1 - trust
        return ratio

    def log_stray(self, cues: np.ndarray) -> np.ndarray:
        """The log density of stray values, up to a constant."""
        return -0.5 * np.nansum(np.square(cues / self._reach), axis=-1)

    def pulls(self, cues: np.ndarray, belief: np.ndarray) -> np.ndarray:
        """Each unit's expected intensity, for a belief of frames × poses × states."""
        expected = np.empty((len(cues), self.states.shape[1]), cues.dtype)
        for rows, known, terms in _by_known_cues(cues):
            lines = self._pull_lines(known).astype(cues.dtype)
            expected[rows] = np.einsum("fuc,fc->fu", np.tensordot(belief[rows], lines), terms)
        return expected

    def _pull_lines(self, known: np.ndarray) -> np.ndarray:
        """Poses × states × units: the weights of the known cues and 1 in the expected pull."""
        gain = self._pull_with_cues[..., known] @ self._precision(known)
        offset = self._pull[..., None] - gain @ self._mean[:, known, None]
        return np.concatenate([gain, offset], axis=-1)

    def _log_all_pull(self, known: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Frames × states: 0 unless the cues alone, as in the first pose, call for a push."""
        state, unit = np.nonzero(self._pull)
        lines = self._pull_lines(known)[0, state, unit]
        from_cues = (lines[:, :-1] * self._effects[unit][:, known]).sum(axis=1)
        lines[:, -1] -= (1 - from_cues) * self._pull[state, unit]
        pushes = np.minimum(terms @ lines.T.astype(terms.dtype), 0)
        return pushes @ np.eye(len(self.states), dtype=terms.dtype)[state] / _PUSH_TOLERANCE

    def _precision(self, known: np.ndarray) -> np.ndarray:
        return np.linalg.inv(self._covariance[..., known, :][..., known])

    def _quadratic_form(self, known: np.ndarray) -> np.ndarray:
        """The log ratio's weight for each product of two among the known cues and 1."""
        precision, reach, count = self._precision(known), self._reach[known], known.sum()
        identity = np.broadcast_to(np.eye(count), (len(self.states), count, count))
        centring = np.concatenate([identity, -self._mean[:, known, None]], axis=-1)
        form = -0.5 * centring.mT @ precision @ centring
        form[..., :count, :count] += 0.5 * np.diag(1 / reach**2)
        form[..., count, count] += 0.5 * np.linalg.slogdet(precision)[1] + np.log(reach).sum()
        return form.reshape(-1, (count + 1) ** 2).T


def _by_known_cues(cues: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Groups frames by which cues they have: their rows, those cues, and the values with a 1."""
    is_known = np.isfinite(cues)
    patterns = is_known @ (1 << np.arange(cues.shape[1]))
    for pattern in np.unique(patterns):
        rows = np.flatnonzero(patterns == pattern)
        known = is_known[rows[0]]
        yield rows, known, np.column_stack([cues[rows][:, known], np.ones(len(rows), cues.dtype)])
