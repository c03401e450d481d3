"""Removing the most interesting direction until little is left."""

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.geometry.spectra import principal_axes
from idbench_plugins.cutoffs import by_dimension
from idbench_plugins.parameters import between, checked_sample

RANDOM_CANDIDATES = 50
PRINCIPAL_CANDIDATES = 50  # later axes are too narrow to win
TRIMMED = 0.01  # at each end, for the spread
CUTOFF = 0.1  # of the largest standard deviation, for the local density


@idbench.estimator(
    family="projection",
    title="Projection pursuit",
    citations=[
        idbench.Citation(
            "Friedman, J. H. and Tukey, J. W.",
            "A projection pursuit algorithm for exploratory data analysis",
            "IEEE Transactions on Computers",
            1974,
            kind="article",
            volume="C-23",
            pages="881-890",
            doi="10.1109/T-C.1974.224051",
        )
    ],
)
def projection_pursuit(
    cloud: idbench.PointCloud, rng: np.random.Generator, threshold: float = 0.05, points: int = 300, root: bool = True
) -> idbench.Estimate:
    """How many directions, chosen for their spread and clustering, hold nearly all the variance.

    Friedman and Tukey score a direction by the trimmed spread of the projected points times their local density. With
    `root`, which is not in the paper, the density enters by its root, so that wide directions win. Our rules: the
    candidates are the principal axes and 50 random combinations of a sample of `points`; the best is projected out,
    until at most `threshold` of the variance is left.

    Like `pca` it measures the flat space that holds the data, so it is high on curved sets. It is low above 20.
    """
    between(0, 1, threshold=threshold)
    sample = checked_sample(cloud, points, rng)
    principal = sample.principal()
    rest = principal.project(sample.points) / np.sqrt(principal.variances[0])
    total, left = np.sum(rest**2), [1.0]
    while left[-1] > threshold and len(left) <= len(principal.variances):
        mixtures = rest.T @ rng.standard_normal((sample.n, RANDOM_CANDIDATES))
        candidates = np.hstack([principal_axes(rest).axes[:, :PRINCIPAL_CANDIDATES], mixtures])
        candidates /= np.linalg.norm(candidates, axis=0)
        best = candidates[:, np.argmax(interest(candidates.T @ rest.T, 0.5 if root else 1))]
        rest -= np.outer(rest @ best, best)
        left.append(np.sum(rest**2) / total)
    dimension = len(left) - 1
    return idbench.Estimate(dimension, curve=by_dimension(left[1:], "variance left", dimension), notes=sample.notes)


def interest(projections: Floats, power: float = 0.5) -> Floats:
    """For each row z, its trimmed standard deviation times that power of Σ max(0, CUTOFF − |zᵢ − zⱼ|) over pairs."""
    z = np.sort(projections)
    n, cut = z.shape[1], int(TRIMMED * z.shape[1])
    # In a sorted row, the points within the cut-off below each point are a run, whose sum is a difference of two sums.
    starts = np.array([np.searchsorted(row, row - CUTOFF) for row in z])
    sums = np.cumsum(z, axis=1) - z
    density = (np.arange(n) - starts) * (CUTOFF - z) + sums - np.take_along_axis(sums, starts, 1)
    return np.asarray(z[:, cut : n - cut].std(1) * density.sum(1).clip(0) ** power)
