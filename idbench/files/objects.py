"""Data that is already in Python. A library is never imported just to ask whether an object is its own."""

import sys
from typing import Any

import numpy as np

from idbench.errors import InputError
from idbench.files import sizes
from idbench.files.table import Cells, Table


def is_frame(data: Any) -> bool:
    """Whether the data has named columns: a DataFrame, an Arrow table, or an array of records."""
    if isinstance(data, np.ndarray):
        return bool(data.dtype.names)
    return _is(data, "pandas", "DataFrame") or (hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"))


def as_array(data: Any) -> Any:
    """A sparse matrix or a tensor as a numpy array. Anything else is returned as it is."""
    if _is(data, "torch", "Tensor"):
        sizes.require_room(data.shape)
        return data.detach().cpu().to_dense().double().numpy()  # numpy has no bfloat16
    if _is(data, "scipy.sparse", "sparray") or _is(data, "scipy.sparse", "spmatrix"):
        if data.ndim != 2 or data.shape[0] == data.shape[1]:  # a square one may be distances, and must stay square
            sizes.require_room(data.shape)
            return data.toarray()
        entries = data.tocoo()
        used, places = np.unique(entries.col, return_inverse=True)  # columns of zeros change no distance
        sizes.require_room(shape := (data.shape[0], max(1, len(used))))
        return type(entries)((entries.data, (entries.row, places)), shape).toarray()
    return data


def as_table(data: Any) -> Table:
    """A DataFrame, an array, a sparse matrix or a tensor as a table."""
    if _is(data, "pandas", "Series"):
        data = data.to_frame()
    if _is(data, "pandas", "DataFrame"):
        if all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in data.dtypes):
            sizes.require_room(data.shape)
            return Table(data.to_numpy(float), [str(name) for name in data.columns])
        return Table.of_columns((name, _cells(column)) for name, column in data.items())
    if is_frame(data) and not isinstance(data, np.ndarray):
        import pyarrow

        from idbench.files import arrow

        return arrow.as_table(pyarrow.table(data))
    data = as_array(data)
    try:
        array = np.ma.filled(data.astype(float), np.nan) if np.ma.is_masked(data) else np.asarray(data)
        array = array.astype(float) if array.dtype.kind == "O" else array
    except (TypeError, ValueError) as error:
        raise InputError(f"The data must be real numbers in rows of equal length: {error}.") from error
    return Table.of_array(array)


def _cells(column: Any) -> Cells:
    return np.asarray(column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "iuf" else column.to_numpy())


def _is(data: Any, module: str, name: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), name, ()))
