"""A person's neutral face, against which all evidence is taken.

The most frequent face will not do: it may be a smile. A region's neutral is the shape from which
the units best explain its others (a smile is a likely departure from rest, its reverse is not),
which is itself like a face at rest, and which occurs while the other regions rest too. Both sides
take theirs from the same frames, so a droop at rest is neutral, and a weak smile is not.

Cues are sides × frames × cues here, and a neutral is sides × 1 × cues.
"""

from collections.abc import Mapping

import numpy as np

from palpebra.action_units.dynamics import long_run, unit_transitions
from palpebra.action_units.network import Network, Region, Visibility
from palpebra.action_units.shapes import LocalShape

_SAMPLES, _CANDIDATES, _REFINEMENTS = 400, 80, 2
_PLAIN_VIEW = Visibility(trust=0.99, noise=1)

# In log odds.
_RECORDING_WEIGHT = 1.5
"""A recording counts as this many independent looks at the face, against what faces are like."""
_OTHER_REGION_AT_REST = 2
_WILDEST_STRAY = -10


def departure(region: Region, cues: np.ndarray, neutral: np.ndarray) -> np.ndarray:
    """The cues as the network reads them."""
    least = np.array([sensor.relative_above for sensor in region.cues.values()], cues.dtype)
    return (cues - neutral) / np.where(least > 0, np.fmax(neutral, least), 1)


def median_face(cues: np.ndarray) -> np.ndarray:
    """NaN for a cue that was never measured."""
    return np.ma.median(np.ma.masked_invalid(cues), axis=1, keepdims=True).filled(np.nan)


def find_neutral(
    network: Network, cues: Mapping[str, np.ndarray], among: np.ndarray
) -> dict[str, np.ndarray]:
    """Each region's neutral, sought in the frames where `among` is true."""
    frames = _evenly(np.flatnonzero(among), _SAMPLES)
    searches = {name: _Search(network.regions[name], cues[name][:, frames]) for name in cues}
    resting = {name: each.at_rest(each.best()) for name, each in searches.items()}
    return {
        name: each.best(_OTHER_REGION_AT_REST * (sum(resting.values()) - resting[name]))
        for name, each in searches.items()
    }


class _Search:
    """Tries frames as one region's neutral."""

    def __init__(self, region: Region, cues: np.ndarray) -> None:
        self._region, self._cues = region, cues
        self._shape = LocalShape(region, [_PLAIN_VIEW], np.zeros(len(region.cues)))
        self._usual = long_run(unit_transitions(region, step_s=1 / 30))
        known = np.isfinite(cues).sum(axis=(0, 2))
        self._is_whole = known == known.max()
        self._candidates = _evenly(np.flatnonzero(self._is_whole), _CANDIDATES)
        self._scores = np.array([self._score(cues[:, [frame]]) for frame in self._candidates])

    def best(self, bonus: np.ndarray | None = None) -> np.ndarray:
        """The middle of the frames that look like the best candidate."""
        scores = self._scores if bonus is None else self._scores + bonus[self._candidates]
        neutral = self._cues[:, [self._candidates[scores.argmax()]]]
        for _ in range(_REFINEMENTS):
            at_rest = self.at_rest(neutral) * self._is_whole
            neutral = median_face(self._cues[:, at_rest >= at_rest.max() / 2])
        # A side that is never seen together with the other has only its own frames to go by.
        for side, cues in enumerate(self._cues):
            if np.isnan(neutral[side]).all() and np.isfinite(cues).any():
                neutral[side] = _Search(self._region, cues[None]).best(bonus)[0]
        return neutral

    def at_rest(self, neutral: np.ndarray) -> np.ndarray:
        """Each frame's chance of showing this neutral on all sides; a stray value does not."""
        joint = self._explain(departure(self._region, self._cues, neutral))
        stray = (1 - _PLAIN_VIEW.trust) * self._usual[0]
        return ((joint[..., 0] - stray).clip(0) / joint.sum(axis=-1)).prod(axis=0)

    def _score(self, neutral: np.ndarray) -> float:
        moved = departure(self._region, self._cues, neutral)
        fit = np.log(self._explain(moved).sum(axis=-1))
        fit += self._shape.log_stray(moved).clip(_WILDEST_STRAY)
        sensors = self._region.cues.values()
        oddness = (neutral - [s.rest for s in sensors]) / [s.rest_spread for s in sensors]
        return _RECORDING_WEIGHT * fit.mean(axis=1).sum() - 0.5 * np.nansum(np.square(oddness))

    def _explain(self, moved: np.ndarray) -> np.ndarray:
        """Sides × frames × states."""
        likelihood = self._shape.likelihood(moved.reshape(-1, moved.shape[-1]))
        return likelihood.reshape(*moved.shape[:2], -1) * self._usual


def _evenly(frames: np.ndarray, count: int) -> np.ndarray:
    return frames[np.linspace(0, len(frames) - 1, min(count, len(frames))).round().astype(int)]
