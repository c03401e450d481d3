"""Everything that `auto` measures on a clean cloud. Nothing here decides."""

from dataclasses import dataclass

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats
from idbench_plugins.tangent_spectra import gradients
from idbench_plugins.tangent_spectra.span import denoised_span
from idbench_plugins.tangent_spectra.views import LARGE_PATCH, MOST_NEIGHBORS, Survey, gradient_views

RANKS = (1, 2, 4, 8, 16, 32)  # a dimension is read between each of these neighbors and the one twice as far down
ANGLE_QUERIES, PCA_QUERIES = 300, 64
WHITENED_POINTS, WHITENED_NUGGET = 1000, 1e-4  # this nugget leaves polynomials of degree two or three
FLATTEST = 1e-3  # the least growth of log radius with log rank; on a lattice there is none
VIEWS = ("wide", "narrow", "whitened", "large patches", "small patches", "tiny PCA", "local PCA", "global PCA")


@dataclass(frozen=True)
class Evidence:
    """Spectra, with one row of descending logarithms for each query, and numbers that describe the whole cloud."""

    spectra: dict[str, Floats]
    growth: Floats  # from the distances to neighbors alone
    shape: Floats  # from coordinates
    n: int
    rank: int  # principal axes above the floor of noise
    span: int  # all principal axes


def growth_statistics(survey: Survey) -> Floats:
    """Log dimensions from how the radius grows with the number of neighbors, how they vary, and log n.

    The first is the dimension over all scales, and the other dimensions are relative to it.
    """
    radii, far, reach = np.log(survey.near.distances), np.log(survey.far.distances), np.log(survey.reach)

    def growths(radii: Floats, low: int, high: int) -> Floats:
        high = min(high, radii.shape[1])
        low = min(low, high // 2)
        return np.asarray((radii[:, high - 1] - radii[:, low - 1]) / np.diff(scipy.special.digamma([low, high])))

    def log_dimension(growth: float | np.floating) -> float:
        return -float(np.log(max(growth, FLATTEST)))

    overall = np.mean([growths(radii, low, 8 * low) for low in (1, 2, 3, 4)], axis=0)
    typical = max(overall.mean(), FLATTEST)
    nearest, outer = growths(radii, 1, 2), growths(radii, 8, 32)
    by_density = np.array_split(overall[np.argsort(radii[:, :32][:, -1] + reach, kind="stable")], 4)
    closest = np.sort(radii[:, :8], axis=None)
    dimensions = [
        # The closest pairs of all see a smaller scale than a typical point's nearest neighbor does.
        *(log_dimension(closest[count] - closest[:count].mean()) for count in (len(radii) // 8 + 3, len(radii) // 2)),
        *(log_dimension(growths(radii, low, 2 * low).mean()) for low in RANKS),
        log_dimension(growths(far, MOST_NEIGHBORS, LARGE_PATCH).mean()),
        log_dimension(np.median(nearest) / np.log(2)),
        *(log_dimension(growth) for growth in np.quantile(outer, [0.1, 0.5, 0.9])),
        *(log_dimension(quarter.mean()) for quarter in by_density),
    ]
    spreads = [
        reach.std(),
        radii[:, 0].std(),
        overall.std(),
        outer.std(),
        *np.diff(np.quantile(reach, [0.05, 0.5, 0.95])),
    ]
    level = log_dimension(typical)
    return np.array(
        [level, *np.subtract(dimensions, level), *np.log(np.divide(spreads, typical) + 0.01), np.log(survey.cloud.n)]
    )


def gather(cloud: idbench.PointCloud, rng: np.random.Generator) -> Evidence:
    """Measure a cloud that has coordinates."""
    span = denoised_span(cloud)
    columns, cloud, survey = cloud.ambient, span.cloud, Survey(span.cloud, rng)
    growth, views = growth_statistics(survey), gradient_views(survey)
    queried, near, reach = cloud.points[survey.queries], survey.near, survey.reach
    few, queries = gradients.global_sample(queried, reach, WHITENED_POINTS)
    whitened = gradients.wide_process(few / np.sqrt(span.variances[: few.shape[1]] + 1e-5), WHITENED_NUGGET)
    offsets = cloud.points[near.indices[:ANGLE_QUERIES, : survey.small]] - queried[:ANGLE_QUERIES, None]
    spectra = {
        **views.spectra,
        "whitened": whitened.strengths(queries),
        "tiny PCA": _log_variances(offsets[: 2 * PCA_QUERIES, :6]),
        "local PCA": _log_variances(offsets[:PCA_QUERIES] - offsets[:PCA_QUERIES].mean(1, keepdims=True)),
        "global PCA": np.log(span.variances)[None],
    }
    spacing = float(np.median(reach))
    shape = [
        *(value - growth[0] for k in (4, 10, survey.small) for value in _angle_dimensions(offsets[:, :k])),
        *(
            part.mean() / 10
            for surprises in (views.wide_surprises, whitened.surprises())
            for part in _stages(surprises)
        ),
        _stages(views.narrow_surprises)[-1].mean(),
        *_outline(queried, span.variances[: cloud.ambient], reach),
        np.log(np.bincount(near.indices[:, :5].ravel(), minlength=cloud.n).var() * cloud.n / len(reach) + 0.1),
        np.log(spacing),
        np.log(np.sqrt(2 * cloud.ambient * span.noise) / spacing + 0.01),
        span.noise > 0,
        len(span.variances) < min(columns, cloud.n - 1),  # noise in every column would fill them all
        len(span.variances) >= cloud.n - 1,
    ]
    return Evidence(spectra, growth, np.array(shape), cloud.n, cloud.ambient, len(span.variances))


def _log_variances(offsets: Floats) -> Floats:
    variances = gradients.squared_singular_values(offsets)
    return np.asarray(np.log(np.maximum(variances / variances.sum(1, keepdims=True), 1e-8)))


def _angle_dimensions(offsets: Floats) -> list[float]:
    """Log dimensions from the squared cosines between neighbors, seen from the point and from their own center."""
    k = offsets.shape[1]
    products = offsets @ offsets.mT
    centered = products - products.mean(1, keepdims=True)
    centered -= centered.mean(2, keepdims=True)
    found, (first, second) = [], np.triu_indices(k, 1)
    for gram in (products, centered):
        lengths = np.sqrt(np.maximum(np.einsum("qii->qi", gram), 1e-12 * products.max((1, 2))[:, None]))
        cosines = gram.reshape(len(gram), -1).take(first * k + second, 1)
        cosines /= lengths.take(first, 1) * lengths.take(second, 1)
        found.append(-np.log(cosines.var(1).mean() + 1e-4))
        if gram is products:
            found += [-np.log(np.mean(cosines**2) + 1e-4), -np.log(cosines.mean(1).var() + 1e-5)]
    return found


def _stages(surprises: Floats) -> list[Floats]:
    n = len(surprises)
    return [surprises[n // 16 : n // 8 + 1], surprises[n // 4 : n // 2], surprises[3 * n // 4 :]]


def _outline(points: Floats, variances: Floats, reach: Floats) -> list[float]:
    """Whether the set is round or long, hollow or solid, and denser at its center or its rim."""
    squares, white = (points**2).sum(1), (points**2 / variances).mean(1)
    effective, rank = variances.sum() ** 2 / (variances**2).sum(), len(variances)
    low, middle, high = np.quantile(white, [0.02, 0.5, 0.98])
    outward = np.cov(np.log(squares + 1e-9), np.log(reach)) + 1e-9 * np.eye(2)
    return [
        np.log(effective),
        np.log(squares.var() * effective + 0.01),
        np.log(white.var() * rank + 0.01),
        np.log((middle - low) * np.sqrt(rank) + 0.01),
        np.log((high - middle) * np.sqrt(rank) + 0.01),
        outward[0, 1] / np.sqrt(outward[0, 0] * outward[1, 1]),
    ]
