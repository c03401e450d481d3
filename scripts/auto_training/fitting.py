"""Fitting the networks of `auto` by gradient descent."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from idbench.arrays import Floats, Integers
from idbench_plugins.auto import features
from idbench_plugins.auto.evidence import VIEWS, Evidence
from idbench_plugins.auto.model import LARGEST_FRACTAL, Model
from idbench_plugins.auto.network import Network

BATCH = 64  # cases
RATE, DECAY = 3e-3, 0.15
MEMBERS, EPOCHS, HIDDEN = 4, 20, (96, 48)
VIEW_DROPOUT = 0.1  # a committee that must often do without a view leans on no single one
INPUT_NOISE = 0.1


@dataclass(frozen=True)
class Example:
    seed: int
    family: str
    dimension: float
    noise: float
    evidence: Evidence


# From the numbers of some cases to their standardized inputs, and a map from outputs to the loss's gradient.
Batcher = Callable[[np.random.Generator, Integers], tuple[Floats, Callable[[Floats], Floats]]]


def _untrained(rng: np.random.Generator, inputs: Floats, hidden: Sequence[int]) -> Network:
    sizes = itertools.pairwise([inputs.shape[1], *hidden, 2])
    layers = [np.float32(np.vstack([rng.normal(size=(a, b)) / np.sqrt(a), np.zeros(b)])) for a, b in sizes]
    layers[-1] *= 0.1
    return Network(_scaling(inputs), layers)


def _scaling(inputs: Floats) -> Floats:
    some = inputs[:: max(1, len(inputs) // 50_000)].astype(float)
    return np.float32([some.mean(0), some.std(0) + 0.02])


def _descend(rng: np.random.Generator, network: Network, cases: int, epochs: int, batch: Batcher) -> Network:
    """Adam with decoupled weight decay, at a rate that rises briefly and then falls to nothing."""
    batches = [part for _ in range(epochs) for part in np.array_split(rng.permutation(cases), -(-cases // BATCH))]
    means, squares = ([np.zeros_like(layer) for layer in network.layers] for _ in range(2))
    for step, chosen in enumerate(batches, start=1):
        rate = RATE * min(step / 100, 1) * (1 - step / len(batches))
        inputs, slope = batch(rng, chosen)
        *activations, outputs = network.activations(inputs)
        error = np.float32(slope(outputs) / len(chosen))
        for place, layer in reversed(list(enumerate(network.layers))):
            gradient = np.vstack([activations[place].T @ error, error.sum(0)])
            if place:
                error = (error @ layer[:-1].T) * (activations[place] > 0)
            means[place] += 0.1 * (gradient - means[place])
            squares[place] += 0.01 * (gradient**2 + 1e-16 - squares[place])
            layer[:-1] *= 1 - rate * DECAY
            layer -= rate * means[place] / np.sqrt(squares[place] / (1 - 0.99**step))
            means[place][np.abs(means[place]) < 1e-20] = 0  # a dead unit would decay into slow denormals
    return network


def fit_reading(rng: np.random.Generator, examples: list[Example], inputs: Floats, epochs: int, width: int) -> Network:
    """The location and log scale of a logistic law for log dimension, as a shift of the raw reading."""
    shifts = np.array([np.log(example.dimension) - example.evidence.growth[0] for example in examples])
    network = _untrained(rng, inputs, (width, width))
    network.layers[-1][-1, 1] = -2
    standardized = np.float32(network.standardized(inputs))

    def batch(rng: np.random.Generator, chosen: Integers) -> tuple[Floats, Callable[[Floats], Floats]]:
        def slope(outputs: Floats) -> Floats:
            scale = np.exp(outputs[:, 1])
            z = (shifts[chosen] - outputs[:, 0]) / scale
            # The pull on the location is tempered, so that easy cases do not drown out hard ones.
            return np.column_stack([-np.tanh(z / 2) * 3 / np.sqrt(scale), 1 - np.clip(z * np.tanh(z / 2), 0, 20)])

        return standardized[chosen] + INPUT_NOISE * rng.standard_normal((len(chosen), inputs.shape[1]), "f"), slope

    return _descend(rng, network, len(examples), epochs, batch)


def fit_committee(
    model: Model, examples: list[Example], seeds: Sequence[int], hidden_views: Sequence[str] = ()
) -> list[Network]:
    """For each seed, a network that gives true candidates the highest probability. `hidden_views` is for ablation."""
    tables = [(*model.table(example.evidence), example.dimension) for example in examples]
    tables = [table for table in tables if np.ceil(table[2]) in table[0]]
    dimensions, rows = (np.concatenate([table[part] for table in tables]) for part in (0, 1))
    sizes = np.array([len(table[0]) for table in tables])
    starts, truths = np.cumsum(sizes) - sizes, np.repeat([table[2] for table in tables], sizes)
    targets = np.column_stack([dimensions == truths, (dimensions == np.ceil(truths)) & (dimensions != truths)])
    barred = np.float32(np.column_stack([0 * dimensions, -50 * (dimensions > LARGEST_FRACTAL)]))
    scaling = _scaling(rows)
    viewed = len(VIEWS) * features.PER_VIEW
    scaling[1, :viewed][np.repeat(np.isin(VIEWS, hidden_views), features.PER_VIEW)] = np.inf
    rows = Network(scaling, []).standardized(rows)

    def batch(rng: np.random.Generator, chosen: Integers) -> tuple[Floats, Callable[[Floats], Floats]]:
        case = np.repeat(np.arange(len(chosen)), sizes[chosen])
        firsts = np.cumsum(sizes[chosen]) - sizes[chosen]
        picked = np.arange(len(case)) + (starts[chosen] - firsts)[case]
        inputs = rows[picked]
        shown = rng.random((len(chosen), len(VIEWS))) > VIEW_DROPOUT
        inputs[:, :viewed] *= np.repeat(shown, features.PER_VIEW, axis=1)[case]
        inputs += INPUT_NOISE * rng.standard_normal((len(chosen), inputs.shape[1]), "f")[case]

        def slope(outputs: Floats) -> Floats:
            scores = outputs + barred[picked]
            odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores.max(1), firsts)[case, None], -20))
            return odds / np.add.reduceat(odds.sum(1), firsts)[case, None] - targets[picked]

        return inputs, slope

    def member(rng: np.random.Generator) -> Network:
        return _descend(rng, replace(_untrained(rng, rows[:2], HIDDEN), scaling=scaling), len(sizes), EPOCHS, batch)

    return [member(np.random.default_rng(seed)) for seed in seeds]


def fit(examples: list[Example], seeds: Sequence[int] = range(MEMBERS)) -> Model:
    rng = np.random.default_rng(0)
    fractals = [example for example in examples if example.dimension % 1]
    model = Model(
        fit_reading(rng, examples, np.array([example.evidence.growth for example in examples]), 30, 48),
        fit_reading(rng, examples, np.array([features.context(example.evidence) for example in examples]), 30, 48),
        fit_reading(rng, fractals, np.array([example.evidence.growth for example in fractals]), 60, 16),
        [],
    )
    return replace(model, committee=fit_committee(model, examples, seeds))
