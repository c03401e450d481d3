"""Reading users' data, as they saved it."""

from collections.abc import Sequence
from pathlib import Path

from idbench.files.formats import read_table
from idbench.files.selection import Points, looks_like_distances, select, transposed
from idbench.files.table import Table

__all__ = ["Points", "Table", "looks_like_distances", "read_points", "read_table", "select"]


def read_points(
    path: str | Path,
    key: str | None = None,
    *,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    by: str | None = None,
    transpose: bool = False,
    distances: bool = False,
) -> Points:
    """The measurements in a file, one point to a row. `key` names an array or a sheet, and `-` is standard input."""
    table = read_table(path, key, by)
    return select(transposed(table) if transpose else table, columns=columns, drop=drop, by=by, distances=distances)
