"""What every reader returns: all the columns of the data, before any is chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from idbench.arrays import Floats
from idbench.errors import InputError
from idbench.files import cells, sizes

Cells = NDArray[Any]


@dataclass(frozen=True)
class Table:
    """Rows and columns. `numbers` has every column, with NaN wherever a cell holds no number.

    `texts` has the cells of each column that is not all numbers, by its position. `labels` are further columns that
    can name classes but are no measurements. `shape` is that of the array, if the table came from one.
    """

    numbers: Floats
    names: Sequence[str]
    texts: dict[int, Cells] = field(default_factory=dict)
    labels: dict[str, Cells] = field(default_factory=dict)
    notes: Sequence[str] = ()
    shape: tuple[int, ...] = ()

    @classmethod
    def of_columns(cls, named: Iterable[tuple[object, Cells]], comma: bool | None = False) -> "Table":
        """A table from names and their cells. A column of vectors is so many columns.

        Numbers stored as text are read, with a decimal comma if `comma`; None means that it is not known.
        """
        names, columns = [], []
        for name, column in named:
            vectors = column if column.ndim > 1 else cells.as_vectors(column)
            parts = [column] if vectors is None else list(vectors.reshape(len(vectors), -1).T)
            names += [f"{cells.tidy(name)}{'' if vectors is None else place}" for place in range(len(parts))]
            columns += parts
        sizes.require_table(rows := len(columns[0]) if columns else 0, len(names))
        numbers, texts = np.empty((len(names), rows)), {}
        for place, column in enumerate(columns):
            if column.dtype.kind == "c":
                raise InputError(f"Column {names[place]!r} holds complex numbers. Give each part its own column.")
            if column.dtype.kind in "iuf":
                numbers[place] = column
            else:
                texts[place] = cells.as_text(column)
                numbers[place] = cells.as_numbers(texts[place], comma)
        return cls(numbers.T, names, texts)

    @classmethod
    def of_array(cls, array: Any) -> "Table":
        """A table with one flattened row for each item of an array. The fields of records are columns."""
        if array.dtype.names:
            return cls.of_columns((name, array.ravel()[name]) for name in array.dtype.names)
        if array.dtype.kind not in "biuf" or array.ndim == 0 or array.size == 0:
            raise InputError(f"An array of real numbers is needed, not one of {array.dtype} with shape {array.shape}.")
        sizes.require_room(array.shape)
        # MATLAB has no plain vectors, and one point alone has no dimension: a single row is a single column.
        numbers = np.asarray(array, float).reshape(array.size if array.shape == (1, array.size) else len(array), -1)
        return cls(numbers, [""] * numbers.shape[1], shape=array.shape)

    @property
    def bare(self) -> bool:
        """Whether the table is a plain array, in which NaN is a fault rather than an empty cell."""
        return bool(self.shape)

    def name(self, place: int) -> str:
        """A column's name, or its number counting from 1 if it has none."""
        return self.names[place] or f"#{place + 1}"
