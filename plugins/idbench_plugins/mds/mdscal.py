"""Nonmetric multidimensional scaling."""

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.stress import Layout, Stress
from idbench_plugins.parameters import checked_sample


@idbench.estimator(
    family="mds",
    title="MDSCAL",
    citations=[
        idbench.Citation(
            "Kruskal, J. B.",
            "Multidimensional scaling by optimizing goodness of fit to a nonmetric hypothesis",
            "Psychometrika",
            1964,
            kind="article",
            volume="29",
            pages="1-27",
            doi="10.1007/BF02289565",
        ),
        idbench.Citation(
            "Shepard, R. N.",
            "The analysis of proximities: multidimensional scaling with an unknown distance function",
            "Psychometrika",
            1962,
            kind="article",
            volume="27",
            pages="125-140",
        ),
    ],
)
def mdscal(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 150, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of Kruskal's stress, which is zero when an embedding keeps the order of the distances.

    The squared stress is Σ(e − ê)²/Σe², where ê is the isotonic regression of the output distances e on the order of
    the input distances. It is minimized for a sample of `points` in 1, 2, … up to `largest` dimensions, from classical
    scaling. Our knee is the dimension at which the stress falls by the greatest factor.

    It keeps long distances, so it unrolls nothing: a helix, a Swiss roll and a sphere all give 3.
    """
    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    return knee(layout.least_errors(kruskal_stress(layout.pairs), rng), "stress", sample.notes)


def kruskal_stress(given: Floats) -> Stress:
    """The square of stress-1. The regression is itself a minimum, so it counts as fixed in the derivative."""
    order = np.argsort(given)

    def stress(distances: Floats) -> tuple[float, Floats]:
        residuals = distances.copy()
        residuals[order] -= scipy.optimize.isotonic_regression(distances[order]).x
        total = distances @ distances
        value = residuals @ residuals / total
        return float(value), (residuals - value * distances) * (2 / total)

    return stress
