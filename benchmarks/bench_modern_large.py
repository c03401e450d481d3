"""Later estimators at 20,000 points, where scikit-dimension takes minutes and many gigabytes"""

from collections.abc import Iterator

from benchmarks.bench_modern import LARGE, SLOW_PEERS, shared_rows, summary
from benchmarks.timing import Row

__all__ = ["rows", "summary"]


def rows() -> Iterator[Row]:
    yield from shared_rows(LARGE, lambda name: name in SLOW_PEERS)
