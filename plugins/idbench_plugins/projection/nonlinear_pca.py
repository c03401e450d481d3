"""The narrowest bottleneck that an autoencoder can pass the data through."""

import numpy as np

import idbench
from idbench_plugins.parameters import between, checked_sample
from idbench_plugins.projection.autoencoder import Autoencoder

WIDE = 12
NARROW = 3  # bottlenecks up to this width often stick in a local minimum
TRIES = 3  # for those, after a near miss
NEAR_MISS = 2  # times the threshold
LEFT_OUT = 0.1  # of the threshold: the variance of the last axes, which is counted as lost and not trained on


@idbench.estimator(
    family="projection",
    title="Nonlinear PCA",
    citations=[
        idbench.Citation(
            "Karhunen, J. and Joutsensalo, J.",
            "Representation and separation of signals using nonlinear PCA type learning",
            "Neural Networks",
            1994,
            kind="article",
            volume="7",
            pages="113-127",
        )
    ],
)
def nonlinear_pca(
    cloud: idbench.PointCloud, rng: np.random.Generator, threshold: float = 0.05, points: int = 400
) -> idbench.Estimate:
    """The narrowest bottleneck through which a five-layer autoencoder rebuilds the data.

    Our rules: with a bottleneck of m, both tanh layers have max(16, 2m) units; the network trains for 300 L-BFGS steps
    on a sample of `points`; it succeeds if at most `threshold` of the variance is lost. The width doubles until one
    succeeds, and is then bisected. A width at which PCA succeeds needs no training, since the network can be linear.
    A bottleneck of 3 or less gets up to three starts.

    Training stops in local minima (the Swiss roll gives 3), and cannot model a set that crosses itself. Above
    dimension 10 it seldom does better than PCA, and on few points it learns them by heart and runs low.
    """
    between(0, 1, threshold=threshold)
    sample = checked_sample(cloud, points, rng)
    principal = sample.principal()
    linear = np.append(np.cumsum(principal.variances[::-1])[::-1], 0) / principal.variances.sum()
    columns = int(np.argmax(linear <= LEFT_OUT * threshold))
    inputs = principal.project(sample.points, columns) / np.sqrt(principal.variances.sum())
    inputs = inputs.astype(np.float32)  # twice as fast, and training stops far above its rounding
    failed, passed = 0, int(np.argmax(linear <= threshold))
    residuals = {passed: linear[passed]}
    while passed - failed > 1:
        # A wide network is slow to train, and seldom beats PCA: one failure just below PCA's width settles it.
        width = passed - 1 if len(residuals) == 1 and passed > WIDE else min(max(1, 2 * failed), (failed + passed) // 2)
        residuals[width] = np.inf
        for _ in range(TRIES if width <= NARROW else 1):
            residual = linear[columns] + Autoencoder(columns, width).train(inputs, threshold - linear[columns], rng)
            residuals[width] = min(residuals[width], residual)
            if not threshold < residuals[width] < NEAR_MISS * threshold:
                break
        failed, passed = (failed, width) if residuals[width] <= threshold else (width, passed)
    widths, lost = np.array(sorted(residuals.items())).T
    curve = idbench.Curve(widths, lost, "bottleneck", "variance lost", chosen=passed)
    return idbench.Estimate(passed, curve=curve, notes=sample.notes)
