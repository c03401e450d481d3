"""One sample of a data set, by name, and as text."""

from typing import Any, BinaryIO

from idbench.arrays import Floats
from idbench.errors import InputError
from idbench.registry import Registry, installed
from idbench.samples import Sample, Source


def one_source(registry: Registry, spec: Any, /, **settings: Any) -> Source:
    """The one data set that a spec and further settings stand for."""
    sources = registry.sources(spec, **settings)
    if len(sources) != 1:
        raise InputError(f"{spec!r} stands for {len(sources)} data sets. Name one.")
    return sources[0]


def sample(spec: Any, n: int | None = None, seed: int = 0, **settings: Any) -> Sample:
    """Draw n points of a data set. Of real data, n and the seed choose a subsample, and no n gives the whole set."""
    return one_source(installed(), spec, **settings).draw(n, seed)


def write_csv(points: Floats, file: BinaryIO) -> None:
    """Write the points with no header, each value in the fewest digits that read back exactly."""
    import pyarrow
    import pyarrow.csv

    columns = [pyarrow.array(column) for column in points.T]
    table = pyarrow.table(columns, names=list(map(str, range(len(columns)))))
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
