"""What a measurement does to clean points."""

import numpy as np
import scipy
from scipy.spatial.distance import cdist

from auto_training.chance import Rng, between, frame
from idbench.arrays import Floats


def spacing(rng: Rng, points: Floats) -> float:
    """The usual distance to the tenth neighbor."""
    distances = cdist(points[rng.integers(len(points), size=24)], points)
    return float(np.median(np.sort(distances)[:, min(10, len(points) - 1)]))


def _white(rng: Rng, shape: tuple[int, ...]) -> Floats:
    kind = rng.random()
    if kind < 0.8:
        return rng.standard_normal(shape, "f")
    if kind < 0.87:
        return rng.uniform(-1.73, 1.73, shape)
    draws = rng.standard_normal(shape, "f") * np.exp(rng.uniform(0.3, 0.9) * rng.standard_normal(shape, "f"))
    return draws / draws.std()


def faint(rng: Rng, points: Floats, most: float = 0.55) -> Floats:
    """Noise or rounding that is shorter than the spacing of the points, or than their extent."""
    size = points.shape[1]
    length = spacing(rng, points) * (between(rng, 0.06, most) if rng.random() < 0.88 else between(rng, 0.002, 0.06))
    if most > 0.5 and rng.random() < 0.12:
        length = between(rng, 0.01, 0.25) * np.sqrt(points.var(0).sum())
    deviation, color = length / np.sqrt(2 * size), rng.random()
    if color < 0.07:
        return np.round(points / (deviation * np.sqrt(12))) * deviation * np.sqrt(12)
    scales = np.exp(rng.normal(size=size) * (0.6 if color < 0.17 else 0))
    noise = _white(rng, points.shape) * scales if color < 0.95 else correlated(rng, points.shape)
    return points + deviation * noise / noise.std()


def correlated(rng: Rng, shape: tuple[int, ...]) -> Floats:
    """Noise of variance 1 that nearby columns share, or whose spectrum falls as a power."""
    noise, kind = _white(rng, shape), rng.random()
    if kind < 0.35:
        noise = scipy.signal.lfilter([1], [1, -rng.uniform(0.3, 0.95)], noise)
    elif kind < 0.7:
        noise = (
            scipy.ndimage.gaussian_filter1d(noise, between(rng, 0.5, max(shape[1] / 30, 0.6)))
            + rng.choice([0, 0.1]) * noise
        )
    else:
        noise = noise * np.arange(2, shape[1] + 2) ** -rng.uniform(0.2, 0.7) @ frame(rng, shape[1], shape[1])
    return noise / noise.std()


def loud(rng: Rng, points: Floats, d: float) -> Floats:
    """Noise in each of many channels, which may be longer than the signal: unequal, correlated or in bursts."""
    n, size = points.shape
    kind, noise = rng.random(), _white(rng, points.shape)
    # What a direction of the signal must stand above is the noise along one axis.
    loudest = np.sqrt(points.var(0).sum() / d) * 0.25
    deviation = min(between(rng, 0.05, 1) * loudest, 1.5 * points.std(0).mean())
    if kind < 0.25:
        noise, deviation = correlated(rng, points.shape), deviation / 3
    if kind < 0.08 or 0.25 < kind < 0.85:
        shape = rng.choice([rng.random(size), rng.normal(size=size) / 4, rng.random(size) < between(rng, 0.03, 0.5)])
        scales = between(rng, 2, 100) ** shape
        noise = noise * scales / max(np.sqrt(np.mean(scales**-2.0)) ** -1, np.sqrt(np.mean(scales**2)) / 5)
    if rng.random() < 0.2:
        noise = noise * np.exp(rng.uniform(0.15, 0.7) * rng.normal(size=(n, 1)))
    if rng.random() < 0.12:
        noise = noise * (0.2 + np.abs(points - points.min()) / np.ptp(points) * 2)
    points = points + deviation * noise
    if rng.random() < 0.15:
        points = np.hstack([points, between(rng, 0.3, 2) * deviation * _white(rng, (n, int(between(rng, 3, 200))))])
    return points * (np.exp(between(rng, 0.2, 1.5) * rng.normal(size=points.shape[1])) if rng.random() < 0.15 else 1)


def counted(rng: Rng, rates: Floats) -> Floats:
    """Poisson counts, perhaps overdispersed."""
    if rng.random() < 0.35:
        shape = between(rng, 1.5, 20)
        rates = rates * rng.standard_gamma(shape, rates.shape, "f") / shape
    return rng.poisson(rates).astype(float)


def contaminated(rng: Rng, points: Floats) -> Floats:
    """Now and then: outliers, a few near-copies, a constant column, or faint columns of pure noise."""
    n, kind = len(points), rng.random()
    if kind < 0.035:
        count = int(between(rng, 0.003, 0.08) * n) + 1
        return np.vstack([points, rng.uniform(points.min(0), points.max(0), (count, points.shape[1]))])
    if kind < 0.05:
        copies = points[: int(between(rng, 0.02, 0.5) * n) + 1]
        jitter = between(rng, 0.003, 0.1) * spacing(rng, points) / np.sqrt(points.shape[1])
        return np.vstack([points, copies + jitter * rng.normal(size=copies.shape)])
    if kind < 0.08:
        return np.column_stack([points, np.zeros(n)])
    if kind < 0.11:
        count = int(between(rng, 4, 60))
        deviation = between(rng, 0.02, 0.6) * spacing(rng, points) / np.sqrt(2 * count)
        return np.hstack([points, deviation * rng.normal(size=(n, count))])
    return points
