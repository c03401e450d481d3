"""The loops that move points one pair at a time. Both change `positions` in place."""

import numpy as np

from idbench.arrays import Floats, Integers
from idbench.compiling import compiled


@compiled(fastmath={"reassoc", "contract"}, inline="always")
def _distance(positions: Floats, a: int, b: int) -> float:
    square = 0.0
    for axis in range(positions.shape[1]):
        square += (positions[a, axis] - positions[b, axis]) ** 2
    return float(np.sqrt(square))


@compiled(fastmath={"reassoc", "contract"})
def relax_pairs(positions: Floats, given: Floats, pairings: Integers) -> None:
    """Chang and Lee's steps. Consecutive entries in a row of `pairings` are the pairs of one round."""
    for turn in range(len(pairings)):
        rate = 1 - turn / len(pairings)
        for place in range(0, len(positions) - 1, 2):
            a, b = pairings[turn, place], pairings[turn, place + 1]
            distance = _distance(positions, a, b)
            if distance > 0:
                share = rate * (distance - given[a, b]) / (2 * distance * (1 + given[a, b]))
                for axis in range(positions.shape[1]):
                    step = share * (positions[a, axis] - positions[b, axis])
                    positions[a, axis] -= step
                    positions[b, axis] += step


@compiled(fastmath={"reassoc", "contract"})
def pin_and_pull(positions: Floats, given: Floats, orders: Integers, rates: Floats, reaches: Floats) -> None:
    """Demartines and Hérault's steps. Each epoch pins the points in the order of its row of `orders`."""
    for epoch in range(len(orders)):
        for pinned in orders[epoch]:
            for other in range(len(positions)):
                distance = _distance(positions, pinned, other)
                if 0 < distance <= reaches[epoch]:
                    share = rates[epoch] * (given[pinned, other] / distance - 1)
                    for axis in range(positions.shape[1]):
                        positions[other, axis] += share * (positions[other, axis] - positions[pinned, axis])
