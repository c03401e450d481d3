"""Hein and Audibert's estimator."""

import numpy as np

import idbench
from idbench.geometry.scaling import slope
from idbench_plugins.caps import cap_notes, largest_candidate
from idbench_plugins.cutoffs import by_dimension
from idbench_plugins.likelihood.ties import NEARLY_TIED

HEIN_AUDIBERT = idbench.Citation(
    "Hein, M. and Audibert, J.-Y.",
    "Intrinsic dimensionality estimation of submanifolds in R^d",
    "International Conference on Machine Learning",
    2005,
    kind="inproceedings",
    pages="289-296",
    doi="10.1145/1102351.1102388",
)
PARTS = np.arange(1, 6)  # the paper's five sample sizes are N divided by these
FEWEST = 50  # points; the smallest sample then has ten
INNER_RADII = 256  # steps below the first bandwidth, in the integral over the pair counts
OUTER_RADII = 256  # and above it


@idbench.estimator(family="graph", title="Hein–Audibert", citations=[HEIN_AUDIBERT])
def hein_audibert(cloud: idbench.PointCloud) -> idbench.Estimate:
    """The whole dimension at which a kernel sum over pairs stays level as the sample and the bandwidth change.

    For each candidate m, the bandwidth h starts at the mean nearest-neighbor distance and widens as it would for
    N/2, ..., N/5 points in m dimensions. U = h^(−m) times the mean of max(0, 1 − δ²/h²) over pairs is constant only
    for the right m, so the answer has the least slope of ln U on ln h. Our rules: all pairs are used in place of
    split samples, which has the same expectation, and the sum is integrated from pair counts, in linear memory.

    It looks at the smallest scale, so noise raises it; it runs low in high dimension, and a lattice defeats it.
    """
    cloud.require(FEWEST)
    start = cloud.neighbors(1).distances.mean()
    candidates, sizes = np.arange(1, largest_candidate(cloud) + 1), cloud.n // PARTS
    widths = (cloud.n * np.log(sizes) / (sizes * np.log(cloud.n))) ** (1 / candidates[:, None])
    # The steps are finest near the first bandwidth, where the counts of a high dimension rise steeply.
    inner = np.sqrt(np.linspace(0, 1 - NEARLY_TIED, INNER_RADII))
    outer = widths.max() ** np.linspace(0, 1, OUTER_RADII) ** 2
    radii = np.unique(np.concatenate([inner, outer, widths.ravel()]))
    counts = cloud.pair_counts(start * radii)
    if not counts[INNER_RADII - 1]:
        raise idbench.EstimationError(
            "Ties defeat this method: all nearest neighbors are equally far, as on a lattice."
        )
    # Σ max(0, 1 − δ²/h²) is the integral of the pair count over δ² up to h², divided by h².
    integrals = np.cumsum((counts[1:] + counts[:-1]) / 2 * np.diff(radii**2))
    sums = integrals[np.searchsorted(radii, widths) - 1] / widths**2
    slopes = np.abs(slope(np.log(widths), np.log(sums)) - candidates)
    dimension = int(candidates[slopes.argmin()])
    curve = by_dimension(slopes, "|slope of ln U on ln h|", dimension)
    return idbench.Estimate(dimension, curve=curve, notes=cap_notes(cloud, dimension))
