"""The index of continuity."""

import numpy as np

import idbench
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.continuity import discontinuity
from idbench_plugins.mds.stress import Layout
from idbench_plugins.parameters import checked_sample


@idbench.estimator(
    family="mds",
    title="Shepard–Carroll",
    citations=[
        idbench.Citation(
            "Shepard, R. N. and Carroll, J. D.",
            "Parametric representation of nonlinear data structures",
            "Multivariate Analysis",
            1966,
            kind="incollection",
            pages="561-592",
            publisher="Academic Press",
        ),
    ],
)
def shepard_carroll(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 150, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of the index of continuity, which is least when the data is a smooth function of the embedding.

    The index is κ = Σ(δ²/e⁴) · Σδ⁻² / (Σe⁻²)², for input distances δ and output distances e. It is minimized for a
    sample of `points` in 1, 2, … up to `largest` dimensions, from classical scaling. Our knee is the dimension at which
    √(1 − 1/κ) falls by the greatest factor.

    The closest pairs dominate the index, so it is unstable on curves and under noise. It does not unroll a Swiss roll.
    """
    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    return knee(layout.least_errors(discontinuity(layout.pairs, power=2), rng), "discontinuity", sample.notes)
