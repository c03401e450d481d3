"""Reading a whole dimension off a curve: the significant part of a spectrum, or the knee of an error."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

import idbench
from idbench.arrays import Floats
from idbench.geometry.spectra import significant

LARGEST_DIMENSION = 20  # where a scan over dimensions ends by default; each one costs a fit
NEGLIGIBLE_ERROR = 0.01
WEAKEST_KNEE = 2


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


def scan_ended(largest: int) -> str:
    """The note on an answer that is only the end of a scan."""
    return f"The scan ended at dimension {largest}, and the answer may lie beyond it. Raise `largest` to go on."


def knee(errors: Iterable[float], label: str, span: int, notes: Sequence[str] = ()) -> idbench.Estimate:
    """The dimension at which an error, given lazily for 1, 2, 3, ..., falls by the greatest factor.

    The error at dimension 0 is 1. `span` is the dimension at which the scan would be complete.
    """
    scanned = _until(errors, NEGLIGIBLE_ERROR)
    padded = np.array([1, *scanned]) + NEGLIGIBLE_ERROR
    falls = padded[:-1] / padded[1:]
    dimension = int(np.argmax(falls)) + 1
    if falls.max() < WEAKEST_KNEE:
        if len(scanned) < span and scanned[-1] > NEGLIGIBLE_ERROR:
            raise idbench.EstimationError(
                f"The {label} has no knee up to dimension {len(scanned)}, where it is still {scanned[-1]:.2g}. "
                "Raise `largest` to go on."
            )
        notes = [*notes, f"The {label} has no clear knee: no added dimension halves it."]
    return idbench.Estimate(dimension, curve=by_dimension(scanned, label, dimension), notes=notes)


def first_below(
    values: Iterable[float], limit: float, label: str, span: int, notes: Sequence[str] = ()
) -> idbench.Estimate:
    """The first dimension at which a value, given lazily for 1, 2, 3, ..., is at most `limit`, or else `span`."""
    scanned = _until(values, limit)
    if scanned[-1] > limit and len(scanned) < span:
        raise idbench.EstimationError(
            f"The {label} is still {scanned[-1]:.2g} at dimension {len(scanned)}, above {limit:g}. "
            "Raise `largest` to go on."
        )
    return idbench.Estimate(len(scanned), curve=by_dimension(scanned, label, len(scanned)), notes=notes)


def _until(values: Iterable[float], limit: float) -> list[float]:
    scanned = []
    for value in values:
        scanned.append(float(value))
        if value <= limit:
            break
    return scanned
