"""Weighing the evidence: from what was measured to a probability for each dimension."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import scipy

from idbench.arrays import Floats, Integers
from idbench_plugins.auto import features
from idbench_plugins.auto.evidence import Evidence
from idbench_plugins.auto.network import Network

WEIGHTS = Path(__file__).with_name("weights.npz")  # rebuilt by scripts/train_auto.py
LARGEST_FRACTAL = 5  # above this, no sample can tell a fraction from the whole numbers beside it
SHARES = (np.arange(101) + 0.5) / 101  # a continuous reading is kept as these quantiles
TAIL = 0.025
# The training mix is not the prior that is wanted. It holds too many fractals, and it thins out abruptly where most
# of its families stop, which would pull curved sets of higher dimension down to there. These log odds undo both.
FRACTAL_ODDS = -1.5
THINNED_ABOVE, THINNED_ODDS = 32, 1.3


@dataclass(frozen=True)
class Posterior:
    """The probability of each whole dimension, and of equally likely values that are not whole."""

    dimensions: Integers
    probabilities: Floats
    fractions: Floats

    @property
    def fractional(self) -> float:
        """The probability that the dimension is not whole."""
        return max(1 - float(self.probabilities.sum()), 0)

    @property
    def best(self) -> float:
        """The value with the least expected relative error. It is whole if that is likelier than not."""
        if self.fractional > 0.5:
            return float(np.median(self.fractions))
        values, masses = self._atoms()
        weights = masses / values
        middle = np.searchsorted(np.cumsum(weights), weights.sum() / 2)
        median, middles = values[middle], (np.cumsum(weights) - weights / 2) / weights.sum()
        if max(masses[middle], weights[middle] / weights.sum()) > 0.5:
            return float(median)
        return float(np.clip(np.interp(0.5, middles, values), median - 0.5, median + 0.5))

    @property
    def interval(self) -> tuple[float, float]:
        values, masses = self._atoms()
        low, high = values[np.searchsorted(np.cumsum(masses), [TAIL, 1 - TAIL])]
        return min(float(low), self.best), max(float(high), self.best)

    def _atoms(self) -> tuple[Floats, Floats]:
        values = np.r_[self.dimensions, self.fractions]
        masses = np.r_[self.probabilities, np.full(len(self.fractions), self.fractional / len(self.fractions))]
        order = np.argsort(values)
        return values[order], masses[order]


@dataclass(frozen=True)
class Model:
    """Three networks read a log dimension and its uncertainty, and a committee scores the candidates."""

    by_distances: Network  # from the growth of neighborhoods alone
    by_context: Network  # from all but the spectra
    if_fractal: Network  # from the growth of neighborhoods, if the set is self-similar
    committee: list[Network]  # for each candidate d, a score for "exactly d" and one for "between d - 1 and d"

    def table(self, evidence: Evidence) -> tuple[Integers, Floats]:
        """The candidates, and the committee's inputs for each."""
        readings = np.array([self.by_distances(evidence.growth), self.by_context(features.context(evidence))])
        readings[:, 0] += evidence.growth[0]
        dimensions = features.candidates(evidence, readings[:, 0].max())
        return dimensions, features.table(evidence, dimensions, readings)

    def weigh(self, evidence: Evidence) -> Posterior:
        dimensions, rows = self.table(evidence)
        scores = np.array([member(rows) for member in self.committee], float)
        fractions = np.minimum(_quantiles(self.if_fractal, evidence.growth), evidence.span)
        is_too_high = np.maximum(dimensions, np.median(fractions)) > LARGEST_FRACTAL
        scores[..., 1] += np.where(is_too_high, -np.inf, FRACTAL_ODDS)
        scores[..., 0] += THINNED_ODDS * ((dimensions > THINNED_ABOVE) & (dimensions < evidence.rank - 1))
        probabilities = scipy.special.softmax(scores, axis=(1, 2)).mean(0)
        return Posterior(dimensions, probabilities[:, 0], fractions)

    def weigh_distances(self, growth: Floats) -> Posterior:
        """The continuous reading, for distances that no coordinates have."""
        return Posterior(np.zeros(0, int), np.zeros(0), _quantiles(self.by_distances, growth))

    def save(self, path: Path) -> None:
        networks = [self.by_distances, self.by_context, self.if_fractal, *self.committee]
        arrays = {key: array for place, net in enumerate(networks) for key, array in net.arrays(f"n{place}").items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load(path: Path = WEIGHTS) -> Model:
    with np.load(path) as file:
        arrays = dict(file)
    by_distances, by_context, if_fractal, *committee = (Network.stored(arrays, key) for key in arrays if "." not in key)
    return Model(by_distances, by_context, if_fractal, committee)


def _quantiles(network: Network, growth: Floats) -> Floats:
    """A reading's error is logistic in the log dimension."""
    shift, log_scale = network(growth)
    return np.asarray(np.exp(growth[0] + shift + np.exp(log_scale) * scipy.special.logit(SHARES)))
