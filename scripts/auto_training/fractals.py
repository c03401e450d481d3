"""Random sets whose dimension is not whole. Each returns its points and its information dimension."""

import numpy as np

from auto_training.chance import Rng, between, standardized, waves
from idbench.arrays import Floats


def laminated(rng: Rng, n: int) -> tuple[Floats, float]:
    """A curved manifold times a thin Cantor set, which is how a dissipative system's attractor looks up close."""
    d, excess = int(rng.choice([1, 1, 1, 2, 2, 3])), between(rng, 0.1, 0.8)
    weights = rng.dirichlet(np.full(rng.choice([2, 2, 3]), 8))
    ratios = np.minimum(weights ** (1 / excess) * np.exp(0.3 * rng.normal(size=len(weights))), 0.9 * weights)
    starts, across = (np.cumsum(ratios) - ratios) + np.linspace(0, 1 - ratios.sum(), len(ratios)), np.zeros(n)
    for chosen in rng.choice(len(weights), (24, n), p=weights):
        across = across * ratios[chosen] + starts[chosen]
    along = standardized(rng.beta(*rng.uniform(0.6, 2, 2), (n, d)))
    # The sheets draw together and apart along their length.
    height = between(rng, 0.15, 3) * across[:, None] * np.exp(rng.uniform(0, 1.5) * waves(rng, along, 1, 1))
    folds = between(rng, 0.2, 3) * waves(rng, along, 1, between(rng, 0.5, 2))
    return np.hstack([along, height + folds]), d + float(weights @ np.log(weights) / (weights @ np.log(ratios)))


def fractal(rng: Rng, n: int) -> tuple[Floats, float]:
    """A random self-similar measure on the cells of a grid, perhaps times a segment, and its information dimension."""
    size = int(rng.choice([1, 2, 2, 2, 3, 3, 4]))
    side = int(rng.integers(3 if size == 1 else 2, 6 if size < 3 else 4))
    count = int(np.clip(round(side ** rng.uniform(max(0.45, size - 1.6), size)), 2, side**size - 1))
    cells = np.column_stack(np.unravel_index(rng.choice(side**size, count, replace=False), (side,) * size))
    # Shrinking the copies a little keeps them apart, and keeps any draw from being a textbook set.
    ratios = rng.uniform(rng.choice([0.7, 0.9, 0.98]), 1, count) / side
    weights = ratios ** (np.log(count) / np.log(side)) * np.exp(rng.choice([0, 0, 0.4]) * rng.normal(size=count))
    weights /= weights.sum()
    turns = np.array([np.eye(size)[rng.permutation(size)] * rng.choice([-1, 1], size) for _ in range(count)])
    is_turned, points = rng.random() < 0.5, rng.uniform(-0.5, 0.5, (n, size))
    for chosen in rng.choice(count, (24, n), p=weights):
        points = np.einsum("nij,nj->ni", turns[chosen], points) if is_turned else points
        points = points * ratios[chosen, None] + (cells[chosen] + 0.5) / side - 0.5
    dimension = float(weights @ np.log(weights) / (weights @ np.log(ratios)))
    if size < 3 and rng.random() < (0.5 if size == 1 else 0.15):
        stretched = points * between(rng, 0.2, 1)
        return np.column_stack([stretched, rng.random(n)]), dimension + 1
    return points, dimension
