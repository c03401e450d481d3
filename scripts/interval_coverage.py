"""How often each 95 % interval holds the dimension of a flat torus, where no edge or curvature biases a method."""

import argparse

import numpy as np
from scipy.spatial.distance import pdist, squareform

import idbench

METHODS = ("twonn", "twonn:method=ml", "mle", "gride", "mind-ml", "binomial", "binomial:adaptive=true")
DIMENSIONS = (1, 2, 3, 5)


def flat_torus(rng: np.random.Generator, n: int, d: int) -> idbench.PointCloud:
    """Uniform points of a cube whose opposite faces are joined."""
    offsets = (pdist(rng.random((n, 1))) for _ in range(d))
    squares = sum(np.minimum(offset, 1 - offset) ** 2 for offset in offsets)
    return idbench.PointCloud.from_distances(squareform(np.sqrt(squares)))


def coverage(d: int, n: int, samples: int) -> np.ndarray:
    """For each method, the share of the samples whose interval holds d."""
    hits, rng = np.zeros(len(METHODS)), np.random.default_rng(d)
    for _ in range(samples):
        cloud = flat_torus(rng, n, d)
        for place, method in reversed(list(enumerate(METHODS))):  # the last asks for the most neighbors
            low, high = idbench.estimate(cloud, method).interval
            hits[place] += low <= d <= high
    return hits / samples


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=1000, help="points in a sample")
    parser.add_argument("--samples", type=int, default=400, help="samples in each dimension")
    arguments = parser.parse_args()
    shares = np.array([coverage(d, arguments.n, arguments.samples) for d in DIMENSIONS])
    print("| Estimator | " + " | ".join(f"d = {d}" for d in DIMENSIONS) + " |\n|---|" + "--:|" * len(DIMENSIONS))
    for method, row in zip(METHODS, shares.T, strict=True):
        print(f"| `{method}` | " + " | ".join(f"{100 * share:.1f} %" for share in row) + " |")
