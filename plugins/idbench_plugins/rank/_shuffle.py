"""Shuffling each row of a matrix."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.compiling import compiled


@compiled()
def shuffled(rows: Floats, draws: Integers) -> Floats:
    """A copy with each row in random order, by Fisher and Yates' steps. `draws` has 32 random bits for each entry."""
    result = np.empty_like(rows)
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            other = (np.uint64(draws[row, place]) * np.uint64(place + 1)) >> np.uint64(32)
            result[row, place] = result[row, other]
            result[row, other] = rows[row, place]
    return result
