"""Layers, texts, angles and volumes, beside the tools of their fields."""

import subprocess
import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import idbench
from benchmarks.timing import Row, Seconds, dadapy_python

DADAPY = """
import sys, time, numpy, dadapy
clouds, period = numpy.load(sys.argv[1]), float(sys.argv[2]) or None
began = time.perf_counter()
for cloud in clouds:
    dadapy.Data(cloud, maxk=2, period=period).compute_id_2NN()
print(time.perf_counter() - began)
"""
SAMPLED_CLOUDS = 20  # scikit-dimension takes a second for each, and every cloud costs it the same


def dadapy(clouds: np.ndarray, period: float = 0) -> Seconds:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "clouds.npy"), clouds)
        done = subprocess.run([dadapy_python(), "-c", DADAPY, path, repr(period)], check=True, capture_output=True)
    return Seconds(done.stdout.split()[-1])


def scikit_dimension(clouds: np.ndarray) -> Seconds:
    import skdim

    seconds = timeit.timeit(lambda: [skdim.id.PH().fit(cloud) for cloud in clouds[:SAMPLED_CLOUDS]], number=1)
    return Seconds(seconds * len(clouds) / SAMPLED_CLOUDS)


def porespy(volume: np.ndarray) -> None:
    from porespy.metrics import boxcount

    boxcount(volume)


def scipy_neighbors(angles: np.ndarray) -> None:
    KDTree(angles, boxsize=1).query(angles, 3, workers=-1)


def our_neighbors(angles: np.ndarray) -> None:
    idbench.PointCloud(angles, period=1).neighbors(2)


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)

    def activations(count: int, n: int) -> np.ndarray:
        return np.sin(rng.random((count, n, 10), np.float32) @ rng.standard_normal((10, 768), np.float32))

    layers = activations(13, 5000)
    ours = partial(idbench.profile, layers, "twonn", progress=False)
    yield Row("twonn on 13 layers of 5,000 x 768", ours, {"DADApy": partial(dadapy, layers)}, 5)

    texts = activations(1000, 200)
    ours = partial(idbench.profile, texts, "persistent-homology", progress=False)
    peers = {f"scikit-dimension, from {SAMPLED_CLOUDS} clouds": partial(scikit_dimension, texts)}
    yield Row("persistent-homology on 1,000 clouds of 200 x 768", ours, peers, 10)

    for dimension in (4, 12):
        angles = 0.3 * rng.random((20_000, dimension)) @ rng.normal(size=(dimension, 30)) % 1
        peers = {"SciPy": partial(scipy_neighbors, angles), "DADApy": partial(dadapy, angles[None], 1.0)}
        yield Row(f"Periodic neighbors, 20,000 x 30 of dimension {dimension}", partial(our_neighbors, angles), peers, 3)

    x, y, z = np.ix_(*[np.arange(512, dtype=np.int16)] * 3)
    volume = x & y & z == 0
    yield Row("Box counting, 512³ voxels", partial(idbench.image, volume), {"porespy": partial(porespy, volume)}, 2)
