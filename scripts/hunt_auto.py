"""Search for confident misses of `auto`: random sets, put through random changes that keep their dimension."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats

Rng = np.random.Generator
MISS = 0.25  # an answer this far off is a confident miss if its interval does not hold the truth either
SETS = (
    "hypercube:d={}", "gaussian:d={}", "sphere:d={}", "bent-cube:d={}", "random-embedding:d={}", "flat-torus:d={}",
    "random-network:d={}", "robot-arm:joints={}", "polymer:torsions={}", "uneven-density:d={}", "unequal-axes:d={}",
    "veronese:d={}", "blobs:d={}", "thermal-block:d={}", "spikes:d={}:rate=3", "sensor-array:d={}",
)  # fmt: skip
NOISY = SETS[-4:]  # their noise would be changed too, so only its kind is kept: no map, upsampling or replicates


def _spacing(points: Floats) -> float:
    return float(np.median(idbench.PointCloud(points).neighbors(1).distances))


def meshing(rng: Rng, n: int, d: int) -> Floats:
    levels = np.round(5 * (n / 5**d) ** rng.dirichlet(np.ones(d))).astype(int)
    return np.stack(np.meshgrid(*(np.linspace(0, 1, count) for count in levels)), -1).reshape(-1, d)


def shifted_copy(rng: Rng, points: Floats) -> Floats:
    shift = rng.normal(size=points.shape[1]) * points.std(0).mean() * rng.choice([4, 10, 50])
    return points + shift / np.sqrt(np.mean(shift**2)) * np.abs(shift).max() * (rng.random((len(points), 1)) < 0.5)


def smooth_map(rng: Rng, points: Floats) -> Floats:
    centered = (points - points.mean(0)) / np.sqrt(points.var(0).sum())
    mixed = centered @ rng.normal(size=(points.shape[1], min(2 * points.shape[1] + 2, 60)))
    return np.hstack([centered, scipy.special.erf(mixed * rng.uniform(0.3, 1)) / np.sqrt(mixed.shape[1])])


def upsampling(rng: Rng, points: Floats) -> Floats:
    columns = points.shape[1]
    places = np.linspace(0, columns - 1, min(int(rng.integers(2, 5)) * columns, max(columns, 600)))
    return points @ np.array([np.interp(places, np.arange(columns), unit) for unit in np.eye(columns)])


def noise_columns(rng: Rng, points: Floats) -> Floats:
    count = int(rng.integers(5, 60))
    deviation = rng.uniform(0.05, 0.5) * _spacing(points) / np.sqrt(count)
    return np.hstack([points, deviation * rng.normal(size=(len(points), count))])


def rounding(rng: Rng, points: Floats) -> Floats:
    step = rng.uniform(0.1, 1) * _spacing(points) / np.sqrt(points.shape[1])
    return np.round(points / step) * step


def replicates(rng: Rng, points: Floats) -> Floats:
    copies = int(rng.integers(2, 6))
    some = points[rng.permutation(len(points))[: len(points) // 2]]
    deviation = rng.uniform(0.02, 0.2) * _spacing(some) / np.sqrt(points.shape[1])
    return np.repeat(some, copies, axis=0) + deviation * rng.normal(size=(len(some) * copies, points.shape[1]))


CHANGES = (smooth_map, shifted_copy, upsampling, replicates, noise_columns, rounding)


@dataclass(frozen=True)
class Trial:
    seed: int
    recipe: str
    truth: float
    estimate: idbench.Estimate

    @property
    def error(self) -> float:
        return abs(self.estimate.dimension / self.truth - 1)

    @property
    def is_covered(self) -> bool:
        low, high = self.estimate.interval or (np.nan, np.nan)
        return low <= self.truth <= high

    @property
    def is_confident_miss(self) -> bool:
        return self.error > MISS and not self.is_covered


def compose(seed: int, n: int) -> tuple[str, Floats, int]:
    """A recipe in words, its points and their dimension."""
    rng, changes = np.random.default_rng([17, seed]), CHANGES
    if rng.random() < 0.2:
        d = int(rng.integers(2, 5))
        recipe, points, changes = f"meshing:d={d}", meshing(rng, n, d), [c for c in CHANGES if c is not replicates]
    else:
        d, spec = int(rng.choice([2, 2, 3, 3, 4, 5, 6, 8, 12])), str(rng.choice(SETS))
        recipe = spec.format(d := min(d, 9) if spec in NOISY else d)
        points, changes = idbench.sample(recipe, n, seed).points, (shifted_copy, rounding) if spec in NOISY else CHANGES
    for change in (change for change in changes if rng.random() < 0.33):
        recipe, points = f"{recipe} + {change.__name__}", change(rng, points)
    return recipe, points, d


def hunt(seeds: Iterable[int], n: int) -> Iterator[Trial]:
    for seed in seeds:
        recipe, points, d = compose(seed, n)
        yield Trial(seed, recipe, d, idbench.estimate(idbench.PointCloud(points)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--n", type=int, default=2000)
    arguments, trials = parser.parse_args(), []
    for trial in hunt(range(arguments.first, arguments.first + arguments.count), arguments.n):
        trials.append(trial)
        if trial.is_confident_miss:
            print(
                trial.seed, trial.recipe, f"gives {trial.estimate.dimension:.3g}", trial.estimate.interval, flush=True
            )
    error, covered = np.mean([(trial.error, trial.is_covered) for trial in trials], axis=0)
    misses = sum(trial.is_confident_miss for trial in trials)
    print(f"{misses} confident misses in {len(trials)}. Mean error {error:.1%}; the interval held {covered:.1%}.")
