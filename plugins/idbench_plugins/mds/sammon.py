"""Sammon's mapping."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.stress import Layout, Stress
from idbench_plugins.parameters import checked_sample


@idbench.estimator(
    family="mds",
    title="Sammon",
    citations=[
        idbench.Citation(
            "Sammon, J. W.",
            "A nonlinear mapping for data structure analysis",
            "IEEE Transactions on Computers",
            1969,
            kind="article",
            volume="C-18",
            pages="401-409",
            doi="10.1109/T-C.1969.222678",
        ),
    ],
)
def sammon(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 150, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of Sammon's stress, which weights the error of a distance by its shortness.

    The stress is Σ((δ − e)²/δ) / Σδ, for input distances δ and output distances e. It is minimized for a sample of
    `points` in 1, 2, … up to `largest` dimensions, from classical scaling. Our knee is the dimension at which its root
    falls by the greatest factor.

    Long distances still count, so it unrolls nothing: a helix, a Swiss roll and a sphere all give 3.
    """
    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    return knee(layout.least_errors(sammon_stress(layout.pairs), rng), "root of the stress", sample.notes)


def sammon_stress(given: Floats) -> Stress:
    """Sammon's stress against these input distances."""
    weights = 1 / (given * given.sum())

    def stress(distances: Floats) -> tuple[float, Floats]:
        errors = distances - given
        weighted = weights * errors
        return float(weighted @ errors), 2 * weighted

    return stress
