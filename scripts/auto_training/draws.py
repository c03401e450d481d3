"""One random training case from a seed: a shape, its size, and what a measurement might have done to it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from auto_training import shapes
from auto_training.shapes import Rng, between
from idbench.arrays import Floats

# The share of each family in three runs of seeds. The later runs dwell on what the first leaves rare: high dimension
# with curvature and correlated coordinates, then laminated sets and very many columns.
RUNS = (0, 7500, 14_000)
SHARES = {
    "solid":      (0.12, 0.08, 0.11),
    "shell":      (0.09, 0.06, 0.09),
    "sines":      (0.14, 0.10, 0.07),
    "network":    (0.11, 0.06, 0.05),
    "polynomial": (0.08, 0.05, 0.05),
    "coupled":    (0.09, 0.06, 0.06),
    "coil":       (0.08, 0.06, 0.09),
    "bumps":      (0.06, 0.06, 0.03),
    "product":    (0.08, 0.06, 0.09),
    "union":      (0.03, 0.02, 0.02),
    "fractal":    (0.10, 0.11, 0.05),
    "matrices":   (0.02, 0.00, 0.00),
    "correlated": (0.00, 0.17, 0.05),
    "gentle":     (0.00, 0.11, 0.06),
    "laminated":  (0.00, 0.00, 0.09),
    "detectors":  (0.00, 0.00, 0.09),
}  # fmt: skip
HIGH_SHARES = {"gentle": 0.55, "sines": 0.35, "solid": 0.25, "polynomial": 0.2, "coupled": 0.2, "product": 0.15}
VALIDATION_ONLY = ("matrices",)
SIZES = {(10, 50): 0.06, (50, 250): 0.27, (250, 1000): 0.33, (1000, 3000): 0.315, (3000, 10_000): 0.025}


@dataclass(frozen=True)
class Case:
    points: Floats
    dimension: float
    family: str
    noise: float  # the length of the noise between two points, over the distance to the tenth neighbor


def draw(seed: int) -> Case:
    rng = np.random.default_rng([2003, seed])
    run = int(np.searchsorted(RUNS, seed, "right")) - 1
    family = str(rng.choice(list(SHARES), p=[shares[run] for shares in SHARES.values()]))
    n = int(between(rng, *list(SIZES)[rng.choice(len(SIZES), p=list(SIZES.values()))]))
    dimension: float
    if family == "laminated":
        points, dimension = shapes.laminated(rng, int(between(rng, 500, 10_000)))
        family = "fractal"
    elif family == "fractal":
        points, dimension = shapes.fractal(
            rng, n := max(n, 200) if rng.random() < 0.5 else int(between(rng, 800, 6000))
        )
    else:
        dimension = d = _dimension(rng, family, n)
        if run and n > 100 and rng.random() < HIGH_SHARES.get(family, 0):
            dimension = d = int(between(rng, 22, 110))
        if family == "detectors":
            points = shapes.detectors(rng, min(max(n, int(between(rng, 60, 1000))), 3000), d)
        elif family == "matrices":
            points, dimension = shapes.matrices(rng, n, d)
        elif d <= 3 and n < 2000 and rng.random() < 0.05:
            points = _spread_out(getattr(shapes, family)(rng, 3 * n, d), n)
        else:
            points = getattr(shapes, family)(rng, n, d)
    points = _deformed(rng, shapes.standardized(points), family)
    points, noise = _measured(rng, points, family)
    return Case(points, dimension, family, noise)


def _dimension(rng: Rng, family: str, n: int) -> int:
    if family == "coil":
        return int(rng.choice([1, 2, 3, 4], p=[0.42, 0.42, 0.11, 0.05]))
    if family in ("solid", "shell", "sines", "network") and n > 60 and rng.random() < 0.16:
        return int(between(rng, 20, 300 if family == "solid" and rng.random() < 0.3 else 100))
    return int(between(rng, 1.3, 14 if family in ("bumps", "detectors", "union") and rng.random() < 0.7 else 33))


def _spread_out(points: Floats, n: int) -> Floats:
    """The n points that are picked by always taking the farthest, as for landmarks."""
    chosen, gaps, norms = [0], np.full(len(points), np.inf), (points**2).sum(1)
    for _ in range(n - 1):
        gaps = np.minimum(gaps, norms - 2 * points @ points[chosen[-1]] + norms[chosen[-1]])
        chosen.append(int(gaps.argmax()))
    return points[chosen]


def _deformed(rng: Rng, points: Floats, family: str) -> Floats:
    size = points.shape[1]
    if size < 60 and rng.random() < (0.3 if family in ("fractal", "shell", "coil", "product") else 0.05):
        width = size + int(between(rng, 1, 2 * size + 6)) - 1
        bend = between(rng, 0.1, 0.8) * np.sqrt(size / width) * shapes.waves(rng, points, width, between(rng, 0.4, 1.2))
        points, size = points @ shapes.frame(rng, size, width) + bend, width
    if rng.random() < (0.4 if family == "solid" else 0.2):
        shortest = 1 / between(rng, 1.2, 3 if family in ("fractal", "coil") else rng.choice([5, 30, 100]))
        exponents = np.linspace(0, 1, size) if rng.random() < 0.6 else rng.random(size)
        points = (points if rng.random() < 0.5 else points @ shapes.frame(rng, size, size)) * shortest**exponents
    elif size < 100 and rng.random() < 0.1 and family != "fractal":
        points = points @ rng.normal(size=(size, size + int(between(rng, 1, 3 * size + 2))))
    return points


def _measured(rng: Rng, points: Floats, family: str) -> tuple[Floats, float]:
    n, size = points.shape
    if size < 100 and rng.random() < 0.45:
        points = points @ shapes.frame(rng, size, size + int(between(rng, 1, 3 * size + 40)))
    size, extent = points.shape[1], np.sqrt(points.var(0).sum())
    spacing = np.median(np.sort(cdist(points[rng.integers(n, size=40)], points))[:, min(10, n - 1)])
    kind, noise = rng.random(), 0.0
    if kind < (0.1 if family == "fractal" else 0.5):
        noise = between(rng, 0.04, 0.5) if rng.random() < 0.85 else between(rng, 0.002, 0.04)
        if family not in ("fractal", "coil") and rng.random() < 0.17:  # noise that is set by the extent, not by n
            noise = between(rng, 0.01, 0.25) * extent / spacing
        deviation, color = noise * spacing / np.sqrt(2 * size), rng.random()
        if color < 0.06:
            points = np.round(points / (deviation * np.sqrt(12))) * deviation * np.sqrt(12)
        else:
            draws = rng.normal(size=points.shape) if color < 0.9 else rng.uniform(-1.73, 1.73, points.shape)
            scales = np.exp(rng.normal(size=size) * (0.6 if 0.06 < color < 0.16 else 0))
            points = points + deviation * draws * scales / np.sqrt(np.mean(scales**2))
        if rng.random() < 0.1:
            points = np.column_stack([points, np.zeros(n)])
    elif kind > 0.98 and family == "solid":
        points = np.round(points / (step := between(rng, 0.1, 0.8) * spacing / np.sqrt(size))) * step
    if rng.random() < 0.04:
        count = int(between(rng, 0.003, 0.08) * n) + 1
        points = np.vstack([points, rng.uniform(points.min(0), points.max(0), (count, points.shape[1]))])
    if rng.random() < 0.02:
        copies = points[: int(between(rng, 0.02, 0.5) * n) + 1]
        jitter = between(rng, 0.003, 0.1) * spacing / np.sqrt(size) * rng.normal(size=copies.shape)
        points = np.vstack([points, copies + jitter])
    return points, noise
