"""The dimension of small patches of a set, each read from the spectrum of its vectors."""

from collections.abc import Iterable

import numpy as np

from idbench.arrays import Floats


def patch_spectra(patches: Iterable[Floats]) -> Floats:
    """A row for each patch: the descending eigenvalues of its second moments, over the largest, padded with zeros."""
    found = [np.linalg.eigvalsh(v @ v.T if len(v) < v.shape[1] else v.T @ v)[::-1] for v in patches]
    spectra = np.zeros((len(found), max(map(len, found))))
    for row, values in zip(spectra, found, strict=True):
        row[: len(values)] = values.clip(0) / values[0]
    return spectra
