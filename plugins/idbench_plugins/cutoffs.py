"""Where a curve gives a whole dimension: the significant part of a spectrum, or the knee of an error."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

import idbench
from idbench.arrays import Floats
from idbench.geometry.spectra import significant

LARGEST_DIMENSION = 100  # where a scan over dimensions ends by default; each one costs a fit
NEGLIGIBLE_ERROR = 0.01
LINE_FIT = 0.15  # the largest error of a line that fits; Kruskal calls a stress of 0.1 fair and 0.2 poor
CLEAR_KNEE = 2  # the factor by which the error falls
LEVEL = 1.25  # times the least error, which counts as having flattened
NO_FIT = 0.5


def by_dimension(values: ArrayLike, label: str, chosen: float, x_label: str = "dimension") -> idbench.Curve:
    """The curve of one value for each of 1, 2, 3, ..."""
    y = np.asarray(values, float)
    return idbench.Curve(np.arange(1.0, len(y) + 1), y, x_label, label, chosen=float(chosen))


def spectrum(eigenvalues: Floats, chosen: float) -> idbench.Curve:
    """The curve of descending eigenvalues, relative to the first."""
    return by_dimension(eigenvalues / eigenvalues[0], "eigenvalue / largest", chosen, "component")


def count_significant(eigenvalues: Floats, threshold: float, notes: Sequence[str] = ()) -> idbench.Estimate:
    """The number of descending eigenvalues above `threshold` times the first, with their curve."""
    count = int(significant(eigenvalues, threshold))
    return idbench.Estimate(count, curve=spectrum(eigenvalues, count), notes=notes)


def knee(
    errors: Iterable[float],
    label: str,
    notes: Sequence[str] = (),
    remedy: str = "Raise `largest` if the scan ended there.",
) -> idbench.Estimate:
    """The dimension at which an error, given lazily for 1, 2, 3, ..., falls by the greatest factor.

    The error at dimension 0 is 1. Without a clear knee, the answer is the dimension at which the error flattens.
    """
    scanned = []
    for error in errors:
        scanned.append(float(error))
        if error <= NEGLIGIBLE_ERROR:
            break
    padded = np.array([1, *scanned]) + NEGLIGIBLE_ERROR
    falls = padded[:-1] / padded[1:]
    if scanned[0] > LINE_FIT:
        falls[0] = 1  # A line halves the stress of any set, so that fall alone is no knee.
    dimension = int(np.argmax(falls)) + 1
    if falls.max() < CLEAR_KNEE:
        least = min(scanned)
        if least > NO_FIT:
            raise idbench.EstimationError(
                f"The {label} has no knee up to dimension {len(scanned)}, and is never below {least:.2g}. {remedy}"
            )
        dimension = int(np.argmax(np.array(scanned) <= max(NEGLIGIBLE_ERROR, LEVEL * least))) + 1
        note = f"The {label} has no knee. This is where it flattens, in a scan up to dimension {len(scanned)}."
        notes = [*notes, note if least <= NEGLIGIBLE_ERROR else f"{note} It does not vanish there. {remedy}"]
    return idbench.Estimate(dimension, curve=by_dimension(scanned, label, dimension), notes=notes)
