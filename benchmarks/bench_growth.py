"""Every estimator and reader at a usual size and at ten times that, and the first call after installation"""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io

import idbench
import idbench.files
from benchmarks.timing import IDBENCH, Row, best_time, process
from idbench.registry import installed

USUAL = 3000
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "npy": lambda frame, path: np.save(path, frame),
    "mat": lambda frame, path: scipy.io.savemat(path, {"X": frame.to_numpy()}),
}


def points(n: int) -> np.ndarray:
    """A curved 7-dimensional set with uneven density, in 33 columns."""
    rng = np.random.default_rng(1)
    weights = rng.standard_normal((7, 33))
    return np.cos(rng.beta(2, 4, (n, 7)) @ weights + np.arange(33))


def answer(cloud: np.ndarray, name: str) -> None:
    with suppress(idbench.EstimationError):
        idbench.estimate(cloud, name)


def tenfold(work: str, usual: Callable[[], object], large: Callable[[], object]) -> Row:
    return Row(work, large, remark=lambda seconds: f"{seconds / best_time(usual):.1f} times as long as on a tenth")


def first_call(path: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([IDBENCH, "estimate", path], env=environment, check=True, capture_output=True)


def rows() -> Iterator[Row]:
    usual, large = points(USUAL), points(10 * USUAL)
    for name in installed().estimators:
        yield tenfold(f"{name}, {len(large):,} x 33", partial(answer, usual, name), partial(answer, large, name))
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in WRITERS.items():
            paths = [Path(folder, f"{len(cloud)}.{suffix}") for cloud in (usual, large)]
            for cloud, path in zip((usual, large), paths, strict=True):
                write(pd.DataFrame(cloud).add_prefix("x"), path)
            yield tenfold(f"reading {path.name}", *(partial(idbench.files.read_points, path) for path in paths))
        for n in (1000, len(large)):
            np.save(path := Path(folder, "points.npy"), large[:n])
            yield Row(f"idbench estimate, {n:,} x 33, whole process", process(IDBENCH, "estimate", path))
            yield Row(f"idbench estimate, {n:,} x 33, with nothing compiled yet", partial(first_call, path))
    yield Row("idbench --help", process(IDBENCH, "--help"))
    yield Row("idbench list estimators", process(IDBENCH, "list", "estimators"))
