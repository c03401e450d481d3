"""Running a grid."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path

import numpy as np

import idbench
from benchmarks.timing import IDBENCH, Row, Seconds
from idbench.harness.suites import load_suite
from idbench.registry import installed

METHODS = ("mle", "twonn", "gride", "mind-ml", "mom", "mada", "tle", "fisher-s")
SEEDS = 5
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
EMPTY_METHODS = 50  # to a sample, about as many as there are built-ins

# It is given the samples ready made, and writes no report. Each class has the neighbors of idbench's default.
PLAIN_LOOP = """
import sys, warnings, numpy as np
from skdim.id import MADA, MLE, MOM, TLE, FisherS, MiND_ML, TwoNN
warnings.simplefilter("ignore")
for points in np.load(sys.argv[1]).values():
    for model in MLE(), TwoNN(), MiND_ML(k=10), MOM(), MADA(), TLE(), FisherS():
        print(model.fit(points).dimension_)
"""


def empty(cloud: object, variant: int = 0) -> float:
    return 1.0


def fresh(work: Callable[[Path], object]) -> Callable[[], object]:
    """A contestant that starts from an empty folder each time."""

    def contestant() -> object:
        with tempfile.TemporaryDirectory() as folder:
            return work(Path(folder))

    return contestant


def command(folder: Path) -> str:
    """Run the eight methods on the 24 manifolds. Gives what it said on standard error."""
    methods = [word for method in METHODS for word in ("-e", method)]
    arguments = [IDBENCH, "run", "campadelli", *methods, "--seeds", str(SEEDS), "--out", folder]
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stderr


def plain_loop(folder: Path) -> Seconds:
    sources = load_suite("campadelli", installed(), estimators="mle").datasets
    np.savez(folder / "samples", *(source.draw(2500, seed).points for source in sources for seed in range(SEEDS)))
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", PLAIN_LOOP, folder / "samples.npz"], check=True, capture_output=True)
    return Seconds(time.perf_counter() - began)


def empty_cells(cells: int, folder: Path) -> None:
    methods = [partial(empty, variant=variant) for variant in range(EMPTY_METHODS)]
    grid = {"datasets": "circle", "n": 10, "seeds": cells // EMPTY_METHODS}
    results = idbench.run(estimators=methods, **grid, jobs=2, out=folder, report=False, progress=False)
    assert (results.frame["status"] == "ok").sum() == cells


def empty_futures(tasks: int, folder: Path) -> None:
    connection = sqlite3.connect(folder / "rows.sqlite", isolation_level=None)
    # As durable as idbench's record, and no more: SQLite's default would wait for the disk at each commit.
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE rows (estimate)")
    with ProcessPoolExecutor(2) as pool:
        for future in as_completed([pool.submit(empty, None) for _ in range(tasks)]):
            connection.execute("INSERT INTO rows VALUES (?)", [future.result()])
    connection.close()


def on_one_thread_each(jobs: int) -> Seconds:
    """The time of a grid whose cells outweigh the start and the report, which a second job cannot share."""
    grid = f"'campadelli', estimators={METHODS}, jobs={jobs}"
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", f"import idbench; idbench.run({grid})"], check=True, env=os.environ | ONE_THREAD
    )
    return Seconds(time.perf_counter() - began)


def repeated(folder: Path) -> Seconds:
    command(folder)
    began = time.perf_counter()
    assert "Cells: 0 computed" in command(folder)
    return Seconds(time.perf_counter() - began)


def rows() -> Iterator[Row]:
    yield Row(
        f"8 methods, 24 manifolds, {SEEDS} seeds, with the report (whole process)",
        fresh(command),
        {"a loop over scikit-dimension (7 methods: it has no Gride)": fresh(plain_loop)},
        target=5,
    )
    yield Row("The same run again, which computes nothing (whole process)", fresh(repeated))
    for cells in (10_000, 100_000):
        yield Row(
            f"{cells:,} empty cells, each committed",
            fresh(partial(empty_cells, cells)),
            {"concurrent.futures and SQLite": fresh(partial(empty_futures, cells))},
            target=1 / 3,
            remark=lambda seconds, cells=cells: f"{1e6 * seconds / cells:.0f} µs a cell",
        )
    yield Row(
        "Two jobs: 8 methods, 24 manifolds, the suite's 20 seeds, no report (whole process)",
        partial(on_one_thread_each, 2),
        {"one job on one thread": partial(on_one_thread_each, 1)},
        target=1.7,
    )
