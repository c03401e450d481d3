"""Sammon's stress, relaxed two points at a time."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_plugins.cutoffs import LARGEST_DIMENSION, knee
from idbench_plugins.mds.sammon import sammon_stress
from idbench_plugins.mds.stress import Layout, output_distances
from idbench_plugins.parameters import checked_sample

ROUNDS = 1500


@idbench.estimator(
    family="mds",
    title="Chang–Lee",
    citations=[
        idbench.Citation(
            "Chang, C. L. and Lee, R. C. T.",
            "A heuristic relaxation method for nonlinear mapping in cluster analysis",
            "IEEE Transactions on Systems, Man, and Cybernetics",
            1973,
            kind="article",
            volume="SMC-3",
        ),
    ],
)
def chang_lee(
    cloud: idbench.PointCloud, rng: np.random.Generator, points: int = 100, largest: int = LARGEST_DIMENSION
) -> idbench.Estimate:
    """The knee of Sammon's stress, when it is lowered by moving two points at a time.

    Each pair moves along its own line towards its input distance δ, by a share 1/(1 + δ) that favors close pairs. Our
    rules: a sample of `points` starts from classical scaling; 1,500 rounds each pair all points at random, with steps
    that shrink to nothing; of 1, 2, … up to `largest` dimensions, the knee is that at which the root of the stress
    falls by the greatest factor.

    The stress depends on the order of the pairs. Like `sammon`, it unrolls nothing.
    """
    from idbench_plugins.mds._relaxation import relax_pairs

    sample = checked_sample(cloud, points, rng)
    layout = Layout.of(sample.distance_matrix(), largest)
    stress = sammon_stress(layout.pairs)
    pairings = rng.permuted(np.tile(np.arange(sample.n), (ROUNDS, 1)), axis=1)

    def error(positions: Floats) -> float:
        relax_pairs(positions, layout.matrix, pairings)
        return float(stress(output_distances(positions))[0] ** 0.5)

    return knee(map(error, layout.starts(rng)), "root of the stress", sample.notes)
