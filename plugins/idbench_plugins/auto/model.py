"""Weighing the evidence: from what was measured to a probability for each hypothesis and dimension."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import scipy

from idbench.arrays import Floats, Integers
from idbench_plugins.auto import features, network
from idbench_plugins.auto.evidence import Evidence
from idbench_plugins.auto.network import Weights
from idbench_plugins.auto.posterior import Posterior

WEIGHTS = Path(__file__).with_name("weights.npz")  # rebuilt by scripts/train_auto.py
LARGEST_FRACTAL = 5  # above this, no sample can tell a fraction from the whole numbers beside it
SHARES = (np.arange(101) + 0.5) / 101  # a continuous law is kept as these quantiles


@dataclass(frozen=True)
class Inputs:
    """A row of `contexts` and an entry of `levels` for each hypothesis, and the rest for each of their candidates."""

    contexts: Floats
    levels: Floats  # the neighbors' estimate of the log dimension
    rows: Floats
    owners: Integers
    dimensions: Integers

    @classmethod
    def of(cls, evidence: list[Evidence]) -> "Inputs":
        dimensions = [features.candidates(each) for each in evidence]
        return cls(
            np.array([features.context(each, evidence) for each in evidence]),
            np.array([each.growth[0] for each in evidence]),
            np.vstack([features.table(*pair) for pair in zip(evidence, dimensions, strict=True)]),
            np.repeat(np.arange(len(evidence)), [len(each) for each in dimensions]),
            np.concatenate(dimensions),
        )

    @property
    def shifts(self) -> Floats:
        return np.asarray(np.log(self.dimensions) - self.levels[self.owners])


@dataclass(frozen=True)
class Weighing:
    posterior: Posterior
    is_novel: bool  # unlike nearly all that the model was fitted on
    joint: Floats  # the probability of each hypothesis (a row) with each whole dimension of the posterior, rounded up

    def likeliest_hypothesis(self, dimension: float) -> int:
        return int(self.joint[:, np.abs(self.posterior.dimensions - np.ceil(dimension - 0.01)).argmin()].argmax())


@dataclass(frozen=True)
class Model:
    """A committee scores the candidates. Three small networks read the growth of neighborhoods alone."""

    scalings: Weights  # of contexts and rows, and the whitening of contexts
    by_distances: Weights
    by_neighbors: Weights
    if_fractal: Weights
    committee: list[Weights]

    def weigh(self, evidence: list[Evidence]) -> Weighing:
        inputs = Inputs.of(evidence)
        contexts = network.standardized(self.scalings["contexts"], inputs.contexts)
        rows = network.standardized(self.scalings["rows"], inputs.rows)
        scores = np.array(
            [network.scores(member, contexts, rows, inputs.owners, inputs.shifts)[0] for member in self.committee]
        )
        scores[:, inputs.dimensions > LARGEST_FRACTAL, 1] = -np.inf
        probabilities = scipy.special.softmax(scores, axis=(1, 2)).mean(0)
        dimensions, places = np.unique(inputs.dimensions, return_inverse=True)
        joint = np.zeros((len(evidence), len(dimensions), 2))
        joint[inputs.owners, places] = probabilities
        fractal = evidence[0]  # a fractal is no mesh and has no replicates, however much it looks so
        fractions = np.minimum(_quantiles(self.if_fractal, fractal.growth), min(fractal.span, LARGEST_FRACTAL))
        novelty = network.novelty(self.scalings["whitening"], contexts[joint.sum((1, 2)).argmax()])
        return Weighing(Posterior(dimensions, joint[..., 0].sum(0), fractions), bool(novelty > 1), joint.sum(2))

    def weigh_distances(self, growth: Floats) -> Posterior:
        """A continuous law, for distances that no coordinates have."""
        return Posterior(np.zeros(0, int), np.zeros(0), _quantiles(self.by_distances, growth))

    def weigh_neighbors(self, short_growth: Floats) -> Posterior:
        return Posterior(np.zeros(0, int), np.zeros(0), _quantiles(self.by_neighbors, short_growth))

    def save(self, path: Path) -> None:
        """Half precision is ample for weights."""
        parts = enumerate([self.scalings, self.by_distances, self.by_neighbors, self.if_fractal, *self.committee])
        arrays = {
            f"{place}.{name}": array.astype(np.float16 if place else np.float32)
            for place, part in parts
            for name, array in part.items()
        }
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def load(path: Path = WEIGHTS) -> Model:
    parts: dict[str, dict[str, Floats]] = {}
    with np.load(path) as file:
        for key, array in file.items():
            place, name = key.split(".")
            parts.setdefault(place, {})[name] = array.astype(float)
    scalings, by_distances, by_neighbors, if_fractal, *committee = parts.values()
    return Model(scalings, by_distances, by_neighbors, if_fractal, list(committee))


def _quantiles(weights: Weights, growth: Floats) -> Floats:
    law, _ = network.regression(weights, network.standardized(weights["scaling"], growth))
    return np.asarray(np.exp(growth[0] + law[0] + network.scale(law) * scipy.special.logit(SHARES)))
