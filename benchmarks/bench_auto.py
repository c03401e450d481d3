"""`auto` beside scikit-dimension's DANCo, and on large inputs."""

import tracemalloc
from functools import partial

import numpy as np

import idbench
from benchmarks.timing import Row

DANCO_TARGET = 20
LARGE = ((10_000, 768), (100_000, 768), (100_000, 64), (1_000_000, 64))


def _points(n: int, columns: int) -> np.ndarray:
    """A curved set of dimension 10 that spans every column, so that no axis can be dropped."""
    rng = np.random.default_rng(0)
    phases = rng.uniform(-1, 1, (n, 10)) @ rng.normal(size=(10, columns)) / 2 + np.arange(columns)
    return np.sin(phases, out=phases)


def _answer_and_memory(points: np.ndarray, _seconds: float) -> str:
    tracemalloc.start()
    dimension = idbench.estimate(points).dimension
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"gives {dimension:.3g} for 10; peak {peak / 1e6:,.0f} MB beside an input of {points.nbytes / 1e6:,.0f} MB"


def rows():
    from skdim.id import DANCo

    points = _points(2500, 40)
    yield Row(
        "auto, 2,500 x 40", partial(idbench.estimate, points), {"DANCo": lambda: DANCo().fit(points)}, DANCO_TARGET
    )
    yield Row("kernel-tangent, 2,500 x 40", partial(idbench.estimate, points, "kernel-tangent"))
    for n, columns in LARGE:
        large = _points(n, columns)
        yield Row(
            f"auto, {n:,} x {columns}", partial(idbench.estimate, large), remark=partial(_answer_and_memory, large)
        )
