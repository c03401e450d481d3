"""Ways to lay out a sample other than at random: meshes, levels, classes and replicates."""

import numpy as np
import scipy

from auto_training.chance import Rng, between, directions, frame, standardized
from idbench.arrays import Floats


def mesh(rng: Rng, n: int, d: int) -> Floats:
    """About n nodes in the unit cube, with unequal numbers of levels. Some axes may be sampled at random instead."""
    fewest = min(rng.choice([3, 4, 5, 5]), n ** (1 / d))
    shares = rng.dirichlet(np.full(d, rng.choice([0.7, 2, 6, 300])))
    levels = np.maximum(np.round(fewest * (n / fewest**d) ** shares), 2).astype(int)
    free = (levels == levels.max()) & (np.cumsum(levels == levels.max()) < d) & (rng.random() < 0.3)
    levels = np.where(free.any() & ~free, np.maximum(levels, 5), levels)
    places = np.indices(levels).reshape(d, -1).T
    kind = rng.random()
    if kind < 0.12:
        places = places[rng.random(len(places)) < rng.uniform(0.4, 0.95)]
    nodes = np.column_stack([_levels(rng, count)[place] for count, place in zip(levels, places.T, strict=True)])
    nodes[:, free] = rng.random((len(nodes), free.sum()))
    if 0.12 < kind < 0.25:
        nodes += between(rng, 0.01, 0.5) * rng.uniform(-1, 1, nodes.shape) / levels.max()
    elif 0.25 < kind < 0.32 and d > 1:
        nodes[:, 0] += places[:, 1] % 2 / 2 / levels[0]
    elif 0.32 < kind < 0.4 and d < 4:
        nodes = nodes[np.linalg.norm(nodes - 0.5, axis=1) < 0.55]
    return nodes


def _levels(rng: Rng, count: int) -> Floats:
    even, kind = (np.arange(count) + 0.5) / count, rng.random()
    if kind < 0.8:
        return even
    return even ** between(rng, 1.2, 2.5) if kind < 0.9 else even + rng.uniform(-0.4, 0.4, count) / count


def meshed_box(rng: Rng, n: int, d: int) -> Floats:
    return standardized(mesh(rng, n, d) * between(rng, 1, rng.choice([1.01, 4])) ** rng.random(d))


def meshed_rings(rng: Rng, n: int, d: int) -> Floats:
    """A mesh whose axes are swept, one after another, around a ring, about a pole or along a line."""
    nodes = mesh(rng, n, d)
    points = np.zeros((len(nodes), 1))
    for along in nodes.T:
        kind, reach = rng.random(), np.abs(points[:, -1]).max()
        if kind < 0.25:
            points = np.column_stack([along * between(rng, 1, 5) * max(reach, 0.5), points])
        elif kind < 0.45 or not reach:
            angle = along * np.pi * rng.choice([1, 2, 2])
            points = np.column_stack([points, np.cos(angle), np.sin(angle)]) * rng.uniform(0.7, 1.4)
        else:
            radius = points[:, -1] - points[:, -1].min() + reach * rng.choice([0.02, rng.uniform(0.3, 3)])
            points = np.column_stack([points[:, :-1], *(radius * f(2 * np.pi * along) for f in (np.cos, np.sin))])
    return standardized(points)


def levels(rng: Rng, n: int, d: int) -> Floats:
    """Random combinations of a few levels of each factor."""
    fewest = max(2, int(np.ceil(60 ** (1 / d))))
    counts = rng.integers(fewest, fewest + 8, rng.choice([1, d]))
    points = np.floor(rng.beta(*rng.choice([1, 1, 2.5], 2), (n, d)) * counts)
    return standardized(points / counts ** rng.integers(2))


def space_filling(rng: Rng, n: int, d: int) -> Floats:
    """Points that keep apart, as those of a computer experiment do."""
    if rng.random() < 0.5:
        return standardized(scipy.stats.qmc.Halton(d, rng=rng).random(n))
    return standardized(np.arange(n)[:, None] * np.sqrt(rng.choice([2, 3, 5, 7, 11, 13, 17, 19], d, replace=False)) % 1)


def classes(rng: Rng, pieces: list[Floats]) -> Floats:
    """The pieces moved apart, by less than their size or by far more, and perhaps turned."""
    is_turned, apart = rng.random() < 0.5, between(rng, 0.5, 30)
    width = max(piece.shape[1] for piece in pieces) + int(rng.choice([0, between(rng, 1, 40)]))
    common, sizes = frame(rng, width, width), rng.choice([0, 0.3, 0.7])
    along = directions(rng, 1, width) if apart > 5 and rng.random() < 0.3 else None
    placed = []
    for number, piece in enumerate(pieces):
        axes = frame(rng, piece.shape[1], width) if is_turned else common[: piece.shape[1]]
        offset = directions(rng, 1, width) if along is None else number * along
        placed.append(piece @ axes / np.sqrt(piece.shape[1]) * np.exp(sizes * rng.normal()) + apart * offset)
    return np.vstack(placed)


def repeats(rng: Rng, n: int) -> np.ndarray:
    """For each of about n rows, which original it repeats. The number of copies is fixed, or varies."""
    copies = min(int(between(rng, 2, 13 if rng.random() < 0.85 else 40)), max(n // 60, 2))
    originals = n // copies
    counts = np.full(originals, copies) if rng.random() < 0.7 else 1 + rng.poisson(copies - 1, originals)
    return np.repeat(np.arange(originals), counts)
