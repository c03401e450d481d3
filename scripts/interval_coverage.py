"""How often each 95 % interval holds the true dimension of a sphere, on which these methods have little bias."""

import argparse

import numpy as np

import idbench

METHODS = ("twonn", "twonn:method=ml", "mle", "gride", "mind-ml", "binomial", "binomial:adaptive=true")
DIMENSIONS = (1, 2, 3)  # beyond these, the curvature of a sphere of a few thousand points is a bias


def coverage(d: int, n: int, samples: int) -> np.ndarray:
    """For each method, the share of the samples of a d-sphere whose interval holds d."""
    hits = np.zeros(len(METHODS))
    for seed in range(samples):
        cloud = idbench.PointCloud(idbench.sample("sphere", n=n, seed=seed, d=d).points)
        for place, method in reversed(list(enumerate(METHODS))):  # the last asks for the most neighbors
            low, high = idbench.estimate(cloud, method).interval
            hits[place] += low <= d <= high
    return hits / samples


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=2000, help="points in a sample")
    parser.add_argument("--samples", type=int, default=400, help="samples of each sphere")
    arguments = parser.parse_args()
    shares = np.array([coverage(d, arguments.n, arguments.samples) for d in DIMENSIONS])
    print("| Estimator | " + " | ".join(f"d = {d}" for d in DIMENSIONS) + " |\n|---|" + "--:|" * len(DIMENSIONS))
    for method, row in zip(METHODS, shares.T, strict=True):
        print(f"| `{method}` | " + " | ".join(f"{100 * share:.1f} %" for share in row) + " |")
