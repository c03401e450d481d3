"""Count the directions in which a Gaussian process that vanishes on the data has its gradient pinned."""

from functools import cache

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats

SCALES = ((1, 5), (2, 10), (6, 24), (16, 60))  # first and last neighbor of each rough estimate
QUERIES = 12
MOST_POINTS = 2000


def _squared_distances(points: Floats) -> Floats:
    norms = (points**2).sum(1)
    return np.asarray(np.maximum(norms[:, None] + norms - 2 * points @ points.T, 0))


def _spectra(points: Floats, squared: Floats, queries: Floats, bandwidth: float, nugget: float) -> Floats:
    n, rank = points.shape
    kernel = np.exp(-np.minimum(squared / (2 * bandwidth), 60))
    cross = np.hstack([kernel[q][:, None] * (points - points[q]) for q in queries]) / np.sqrt(bandwidth)
    factor = scipy.linalg.cholesky(kernel + nugget * np.eye(n), lower=True)
    explained = scipy.linalg.solve_triangular(factor, cross, lower=True).reshape(n, QUERIES, rank).transpose(1, 0, 2)
    return np.log10(np.maximum(np.linalg.eigvalsh(np.eye(rank) - explained.transpose(0, 2, 1) @ explained), 1e-16))


def _slopes(radii: Floats) -> Floats:
    log_radius = np.log(radii[radii[:, 0] > 1e-4 * radii[:, 4]]).mean(0)
    scales = [(a, min(b, radii.shape[1])) for a, b in SCALES if a + 3 < radii.shape[1]]
    slopes = [np.polyfit(scipy.special.digamma(np.arange(a, b + 1)), log_radius[a - 1 : b], 1)[0] for a, b in scales]
    return np.asarray(-np.log(np.maximum(slopes, 1e-3)))


@cache
def _reference(n: int, k: int) -> list[tuple[Floats, Floats]]:
    rng = np.random.default_rng(0)
    dimensions = [1, 2, 3, 5, 8, 12, 18, 26, 40, 60, 90, 140]

    def measure(points: Floats) -> Floats:
        return _slopes(np.sort(scipy.spatial.distance.cdist(points[:400], points))[:, 1 : k + 1])

    runs = [[measure(draw(size=(n, d))) for draw in (rng.uniform, rng.normal)] for d in dimensions]
    return [(measured, np.log(dimensions) - measured) for measured in np.mean(runs, axis=1).T]


def rough_dimensions(cloud: idbench.PointCloud) -> Floats:
    """Nearest-neighbor estimates at several scales, corrected by what they give on cubes and Gaussians."""
    k = min(60, cloud.n - 1 - 2 * cloud.theiler)
    cloud.require(cloud.n + 6 - k)
    curves = _reference(max(k + 1, int(float(f"{cloud.n:.2g}"))), k)
    slopes = _slopes(cloud.neighbors(k).distances)
    return np.exp([x + np.interp(x, *curve) for x, curve in zip(slopes, curves, strict=True)])


@idbench.estimator(family="local")
def kernel_tangent(cloud: idbench.PointCloud, *, rng: np.random.Generator) -> idbench.Estimate:
    """Count the directions in which a Gaussian process that vanishes on the data has its gradient pinned."""
    cloud.require(12)
    cloud = cloud.subsample(MOST_POINTS, rng)
    principal = cloud.principal()
    points = principal.project(cloud.points, 100) / np.sqrt(principal.variances[:100].sum())
    n, rank = points.shape
    squared = _squared_distances(points)
    rough = rough_dimensions(cloud)
    fine, least = rough[:2].min(), rough[: 4 if n >= 400 else 3].min()
    reach = np.partition(squared, 10, axis=1)[:, 10]
    queries = np.argsort(reach)[np.linspace(0, n // 2, QUERIES).astype(int)]
    best_score, best = 1.2, min(fine, rank)
    for bandwidth, nugget in ((2 * np.median(reach), 1e-2), (15, 1e-10)):
        spectra = _spectra(points, squared, queries, bandwidth, nugget)
        steps = np.diff(np.median(spectra, axis=0))
        for d, gap in enumerate(np.quantile(np.diff(spectra), 0.25, axis=0), start=1):
            beside = np.r_[steps[max(0, d - 4) : d - 1], steps[d : d + 3]]
            contrast = gap / ((np.median(beside) if rank > 2 else 0) + 0.01 + 0.5 / rank)
            too_low = max(np.log(least / d), 0) / (0.1 + 0.3 * np.log(d))
            too_high = max(np.log(d / fine), 0) / (0.3 + 0.12 * np.log(d))
            score = min(contrast, 10) * np.exp(-(too_low**2) - too_high**2)
            if score > best_score:
                best_score, best = score, d
    return idbench.Estimate(float(best), notes=cloud.notes)
