"""The methods of Camastra's survey and of the 2001 paper, each on a raw array"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from skdim.id import DANCo
from sklearn import manifold

import idbench
from benchmarks.timing import Row

SMALL, LARGE = (2500, 20), (25_000, 200)
DIMENSION = 10
DANCO_RUNS = 3  # all methods together are to take less time than these
METHODS = (
    *("fukunaga-olsen", "trunk", "pettis", "verveer-duin", "bruske-sommer", "frisone"),
    *("pca", "kernel-pca", "nonlinear-pca", "projection-pursuit", "whitney"),
    *("mdscal", "bennett", "chen-andrews", "sammon", "chang-lee", "shepard-carroll", "kruskal-condensation"),
    *("parametric-mapping", "isomap", "lle", "cca"),
    *("box-counting", "cluster-cover", "packing", "grassberger-procaccia", "renyi", "takens", "smith"),
    *("broomhead-jones", "camastra-vinciarelli"),
)
# The points that our method samples by default, and scikit-learn's class for one dimension at the same settings.
SCANS: dict[str, tuple[int, Callable[..., object]]] = {
    "mdscal": (150, partial(manifold.MDS, metric_mds=False, init="classical_mds", n_init=1, max_iter=100)),
    "isomap": (1000, partial(manifold.Isomap, n_neighbors=10)),
    "lle": (1500, partial(manifold.LocallyLinearEmbedding, n_neighbors=15, random_state=0)),
}


@cache
def points(n: int, columns: int) -> np.ndarray:
    """A curved 10-dimensional set that spans all the columns."""
    rng = np.random.default_rng(0)
    return np.tanh(rng.standard_normal((n, DIMENSION)) @ rng.standard_normal((DIMENSION, columns)) / 3)


def run(name: str, shape: tuple[int, int]) -> object:
    """A method that scans in vain has done its work all the same."""
    try:
        return idbench.estimate(points(*shape), name)
    except idbench.EstimationError as error:
        return error


def scan_row(name: str) -> Row:
    n, model = SCANS[name]
    sample = points(*SMALL)[:n]
    scanned = len(idbench.estimate(sample, name).curve.x)
    peer = {"scikit-learn": lambda: [model(n_components=m).fit(sample) for m in range(1, scanned + 1)]}
    return Row(f"{name} on {n:,} points, dimensions 1 to {scanned}", partial(idbench.estimate, sample, name), peer, 2)


def rows() -> Iterator[Row]:
    for shape in (SMALL, LARGE):
        for name in METHODS:
            yield Row(f"{name}, {shape[0]:,} x {shape[1]}", partial(run, name, shape))
    yield Row(
        f"all {len(METHODS)} together, {SMALL[0]:,} x {SMALL[1]}",
        lambda: [run(name, SMALL) for name in METHODS],
        {"one run of scikit-dimension's DANCo": lambda: DANCo().fit(points(*SMALL))},
        target=1 / DANCO_RUNS,
    )
    yield from map(scan_row, SCANS)
