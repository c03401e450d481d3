"""Distances that are equal but for rounding, as on a lattice."""

import numpy as np

from idbench.arrays import Floats

TIE = 1e-7  # lengths this close, relatively, are equal but for the rounding of floats
PROBES, NEIGHBORS = 200, 12
CANDIDATES = 0.05 / 2.0 ** np.arange(18, -1, -1)  # up to a twentieth; the shells of a lattice lie further apart
CLEARANCE = 3  # times the tolerance
MANY, STRAYS = 0.3, 0.002  # shares of the gaps between successive neighbors


def tolerance(distances: Floats) -> float:
    """How far rounding has split the ties among these rows of ascending distances.

    On a lattice whose coordinates were rounded, many gaps are tiny, the others are wide, and none lies between.
    Among random points, gaps of every size occur.
    """
    gaps = np.sort(np.diff(np.log(distances), axis=1), axis=None)
    within, near = (np.searchsorted(gaps, factor * CANDIDATES, "right") / len(gaps) for factor in (1, CLEARANCE))
    split = within - np.searchsorted(gaps, TIE, "right") / len(gaps)
    fits = (within >= MANY) & (split > MANY / 3) & (near - within <= STRAYS) & (near < 1 - 10 * STRAYS)
    return float(CANDIDATES[fits.argmax()] * CLEARANCE) if fits.any() else TIE
