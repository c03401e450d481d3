"""Parametric mapping."""

import numpy as np

import idbench
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.continuity import discontinuity
from idbench_plugins.mds.stress import Layout
from idbench_plugins.parameters import checked_sample


@idbench.estimator(
    family="mds",
    title="Parametric mapping",
    citations=[
        idbench.Citation(
            "Kruskal, J. B. and Carroll, J. D.",
            "Geometrical models and badness-of-fit functions",
            "Multivariate Analysis II",
            1969,
            kind="incollection",
            pages="639-671",
            publisher="Academic Press",
        ),
    ],
)
def parametric_mapping(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 150, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of an index of continuity that gives distant pairs more weight than `shepard-carroll` does.

    Kruskal and Carroll give a family of indices, and our choice is κ = Σ(δ/e²) · Σδ⁻¹ / (Σe⁻¹)², for input distances δ
    and output distances e. It is minimized for a sample of `points` in 1, 2, … up to `largest` dimensions, from
    classical scaling. Our knee is the dimension at which √(1 − 1/κ) falls by the greatest factor.

    It is unstable on noisy curves, and does not unroll a Swiss roll.
    """
    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    return knee(layout.least_errors(discontinuity(layout.pairs, power=1), rng), "discontinuity", sample.notes)
