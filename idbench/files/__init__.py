"""Reading users' data, as they saved it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from idbench.files.formats import read_table
from idbench.files.selection import Points, interpret, select, transposed
from idbench.files.table import Table

__all__ = ["Points", "Table", "interpret", "read_points", "read_table", "select"]


def read_points(
    path: str | Path,
    key: str | None = None,
    *,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    by: str | None = None,
    transpose: bool = False,
    distances: bool | None = None,
) -> Points:
    """The measurements in a file, one point to a row. `key` names an array or a sheet, and `-` is standard input."""
    table = transposed(read_table(path, key, by)) if transpose else read_table(path, key, by)
    return replace(select(table, columns=columns, drop=drop, by=by, distances=bool(distances)), is_transposed=transpose)
