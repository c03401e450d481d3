"""The training loop of the neural gas."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.compiling import compiled

FAINTEST = 5  # ranks beyond this many reaches would move by under 1 % of the winner's step


@compiled(fastmath={"reassoc", "contract"})
def train(points: Floats, units: Floats, order: Integers, rates: Floats, reaches: Floats) -> None:
    """Show the points in this order. Each pulls a unit, a column of `units`, by rate · exp(−its rank / reach)."""
    columns, count = units.shape
    squares, best, ranked = np.empty(count), np.empty(count), np.empty(count, np.int64)
    for step in range(len(order)):
        point = points[order[step]]
        for unit in range(count):
            squares[unit] = 0.0
        for column in range(columns):
            value, row = point[column], units[column]
            for unit in range(count):
                squares[unit] += (row[unit] - value) ** 2
        moved = min(count, 1 + int(FAINTEST * reaches[step]))
        for rank in range(moved):
            best[rank] = np.inf
        for unit in range(count):
            if squares[unit] < best[moved - 1]:
                rank = moved - 1
                while rank > 0 and best[rank - 1] > squares[unit]:
                    best[rank], ranked[rank] = best[rank - 1], ranked[rank - 1]
                    rank -= 1
                best[rank], ranked[rank] = squares[unit], unit
        for rank in range(moved):
            pull = rates[step] * np.exp(-rank / reaches[step])
            for column in range(columns):
                units[column, ranked[rank]] += pull * (point[column] - units[column, ranked[rank]])
