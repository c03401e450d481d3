"""Neighbors and pair counts, from a raw array

Each peer runs on all cores. faiss answers in float32 and is not exact; it is given its float32 copy for free.
"""

import os
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import faiss
import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree, NearestNeighbors

import idbench
from benchmarks.timing import Row, best_time
from idbench.geometry.search import warm_up

DATA = Path(os.environ.get("IDBENCH_DATA", "."))  # may hold mnist_train.npz and isolet.npz, each with an array X


@cache
def product_rate() -> float:
    """This machine's float32 matrix-product rate, in operations per second."""
    square = np.ones((3000, 3000), np.float32)
    rate = 2 * 3000**3 / best_time(lambda: square @ square)
    time.sleep(0.2)
    return rate


def neighbors(name: str, points: np.ndarray, k: int, target: float, peers: str, dense: bool = False) -> Row:
    """`peers` leaves out only those that take many times as long as the others on such an input."""
    single, (n, columns) = points.astype(np.float32), points.shape
    known: dict[str, Callable[[], object]] = {
        "faiss": lambda: faiss.knn(single, single, k + 1),
        "scikit-learn": lambda: NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(points).kneighbors(),
        "cKDTree": lambda: cKDTree(points).query(points, k + 1, workers=-1),
    }
    return Row(
        f"neighbors({k}), {n:,} x {columns}, {name}",
        lambda: idbench.PointCloud(points).neighbors(k),
        {peer: known[peer] for peer in peers.split()},
        target,
        (lambda seconds: f"{n * n * columns / seconds / product_rate():.0%} of the product rate") if dense else None,
    )


def pair_counts(name: str, points: np.ndarray, radii: np.ndarray) -> Row:
    def with_scipy() -> object:
        tree = cKDTree(points)
        return tree.count_neighbors(tree, radii)

    return Row(
        f"pair_counts, {len(radii)} {name} radii, {len(points):,} x {points.shape[1]}",
        lambda: idbench.PointCloud(points).pair_counts(radii),
        {"cKDTree": with_scipy, "scikit-learn": lambda: KDTree(points).two_point_correlation(points, radii, True)},
        10,
    )


def peak_memory(name: str, points: np.ndarray) -> Row:
    def remark(_: float) -> str:
        tracemalloc.start()
        found = idbench.PointCloud(points).neighbors(20)
        peak = tracemalloc.get_traced_memory()[1] - found.distances.nbytes - found.indices.nbytes
        tracemalloc.stop()
        return f"peak memory {peak / points.nbytes:.2f}x the input, plus the result"

    work = f"neighbors(20), {len(points):,} x {points.shape[1]}, {name}"
    return Row(work, lambda: idbench.PointCloud(points).neighbors(20), remark=remark)


def rows() -> Iterator[Row]:
    warm_up()
    rng = np.random.default_rng(0)
    every, flat = "faiss scikit-learn cKDTree", "faiss scikit-learn"
    for n, columns, peers in [
        (20_000, 10, every),
        (100_000, 10, "faiss cKDTree"),
        (30_000, 64, flat),
        (100_000, 64, "faiss"),
        (20_000, 784, flat),
    ]:
        yield neighbors("uniform", rng.random((n, columns)), 20, 3, peers, dense=True)
    for columns in (2, 3, 6):
        yield neighbors("uniform", rng.random((200_000, columns)), 20, 2, "cKDTree" + " scikit-learn" * (columns < 6))
    sheet = np.sin(rng.random((200_000, 3)) @ rng.standard_normal((3, 100)))
    yield neighbors("3-d manifold", sheet, 20, 2, "cKDTree")
    for columns in (3, 10, 40):
        for k in (2, 20, 100):
            yield neighbors("uniform", rng.random((2500, columns)), k, 2, every)
    cube = rng.random((30_000, 8))
    yield pair_counts("small", cube, np.geomspace(0.1, 0.6, 32))
    yield pair_counts("wide", cube, np.geomspace(0.1, 2.5, 32))

    yield neighbors("letter", idbench.sample("letter", n=20_000).points, 20, 1, every)
    for name in ("mnist_train", "isolet"):
        if (DATA / f"{name}.npz").exists():
            yield neighbors(name, np.load(DATA / f"{name}.npz")["X"][:20_000].astype(float), 20, 1, flat)
    for columns, peers in ((4, "cKDTree"), (48, every)):
        centers = rng.standard_normal((30, columns))[rng.integers(30, size=20_000)]
        for width in (0.1, 1e-8):
            yield neighbors(
                f"clusters of width {width:g}", centers + width * rng.standard_normal(centers.shape), 20, 1, peers
            )
        peers = "cKDTree" if columns == 4 else flat
        yield neighbors("heavy tails", rng.standard_cauchy(centers.shape), 20, 1, peers)
        line = rng.standard_normal(centers.shape)
        yield neighbors("sorted", line[np.argsort(line[:, 0])], 20, 1, peers)

    yield peak_memory("memory", rng.random((100_000, 64)))
    for n in (100_000, 1_000_000):
        yield peak_memory("4-d manifold, memory", np.sin(rng.random((n, 4)) @ rng.standard_normal((4, 64))))
