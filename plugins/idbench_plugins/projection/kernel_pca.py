"""Principal components in the feature space of a Gaussian kernel."""

import numpy as np

import idbench
from idbench_plugins.cutoffs import count_significant
from idbench_plugins.mds.classical import double_centered
from idbench_plugins.parameters import between, checked_sample


@idbench.estimator(
    family="projection",
    title="Kernel PCA",
    citations=[
        idbench.Citation(
            "Schölkopf, B. and Smola, A. and Müller, K.-R.",
            "Nonlinear component analysis as a kernel eigenvalue problem",
            "Neural Computation",
            1998,
            kind="article",
            volume="10",
            pages="1299-1319",
            doi="10.1162/089976698300017467",
        )
    ],
    exceptions={"easy-sets": "On a segment the kernel's quadratic feature passes the threshold, which gives 2."},
)
def kernel_pca(
    cloud: idbench.PointCloud, rng: np.random.Generator, threshold: float = 0.25, width: float = 1, points: int = 500
) -> idbench.Estimate:
    """The number of significant eigenvalues of a centered Gaussian kernel matrix.

    The kernel is exp(−δ²/2σ²) on a sample of `points`, and eigenvalues count if they are above `threshold` times the
    largest. Our rules: σ is `width` times the median distance, and the threshold is 0.25, because at 0.05 the quadratic
    features count too.

    The answer depends on the kernel, and is the dimension only while no quadratic feature passes the threshold: a
    segment gives 2. As the kernel widens, the method turns into `pca`.
    """
    between(0, 1, threshold=threshold)
    between(1e-3, 1e3, width=width)
    sample = checked_sample(cloud, points, rng)
    distances = sample.distance_matrix()
    distances /= width * np.median(distances[np.triu_indices(sample.n, 1)])
    eigenvalues = np.linalg.eigvalsh(double_centered(np.exp(-(distances**2) / 2)))
    return count_significant(eigenvalues[::-1].clip(0), threshold, sample.notes)
