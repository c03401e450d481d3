"""Arrow's tables as ours, and Parquet files."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow

from idbench.errors import InputError
from idbench.files import sizes
from idbench.files.table import Cells, Table

NUMERIC = (pyarrow.types.is_float64, pyarrow.types.is_float32, pyarrow.types.is_integer)
LISTS = (pyarrow.types.is_list, pyarrow.types.is_large_list, pyarrow.types.is_fixed_size_list)


def read_parquet(stream: BinaryIO) -> Table:
    """The table in a Parquet file. A column of equally long lists, as embeddings are stored, is so many columns."""
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(stream)
    groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
    sizes.require_room([sum(group.column(i).num_values for group in groups for i in range(group.num_columns))])
    sizes.require_memory(2 * sum(group.total_byte_size for group in groups), "The unpacked file")
    table = file.read()
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    return as_table(table.drop_columns([name for name in index if str(name).startswith("__index_level_")]))


def as_table(table: pyarrow.Table, comma: bool = False) -> Table:
    """An Arrow table, with a decimal comma in its text if `comma`."""
    named = [
        part for name, column in zip(table.column_names, table.columns, strict=True) for part in _flat(name, column)
    ]
    return Table.of_columns([name for name, _ in named], (cells for _, cells in named), table.num_rows, comma)


def _flat(name: str, column: pyarrow.ChunkedArray) -> Iterator[tuple[str, Cells]]:
    if not any(is_kind(column.type) for is_kind in LISTS):
        yield name, _cells(column)
        return
    lists = column.combine_chunks()
    values, lengths = _cells(pyarrow.chunked_array([lists.flatten()])), set(lists.value_lengths().to_pylist()) - {None}
    if values.dtype.kind == "O" or not lengths:
        yield name, np.full(len(lists), "a list", object)
        return
    if len(lengths) > 1:
        raise InputError(
            f"The lists in column {name!r} have from {min(lengths)} to {max(lengths)} values, not one length."
        )
    matrix = np.full((len(lists), lengths.pop()), np.nan)
    matrix[lists.is_valid().to_pylist()] = values.reshape(-1, matrix.shape[1])
    yield from ((f"{name}{place}", cells) for place, cells in enumerate(matrix.T))


def _cells(column: pyarrow.ChunkedArray) -> Cells:
    # Arrow's own to_numpy imports pandas, as does to_pylist on times.
    if pyarrow.types.is_float16(column.type) or pyarrow.types.is_decimal(column.type):
        column = column.cast(pyarrow.float64())
    if any(is_kind(column.type) for is_kind in NUMERIC):
        return np.concatenate([np.empty(0), *map(_numbers, column.chunks)])
    if pyarrow.types.is_temporal(column.type) and not pyarrow.types.is_duration(column.type):
        column = column.cast(pyarrow.string())
    return np.fromiter(column.to_pylist(), object, len(column))


def _numbers(chunk: pyarrow.Array) -> Cells:
    if not chunk.null_count:
        return np.from_dlpack(chunk)
    values = np.full(len(chunk), np.nan)
    values[np.from_dlpack(chunk.is_valid().cast(pyarrow.uint8())) > 0] = np.from_dlpack(chunk.drop_null())
    return values
