"""Real sets that need no download. data/CREDITS.md has their terms."""

from functools import cache
from pathlib import Path

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench_datasets import delays
from idbench_datasets.real import references


@cache
def _load(name: str) -> Floats:
    with np.load(Path(__file__).with_name("data") / f"{name}.npz") as archive:
        values: Floats = archive["X"]
    values.flags.writeable = False
    return values


@idbench.dataset(truth=references.MNIST_1, family="real", citations=[references.LECUN])
def mnist_1() -> Floats:
    """The 6,742 handwritten ones of MNIST's training set, as 28 x 28 pixels."""
    return _load("mnist-1")


@idbench.dataset(family="real", citations=[references.ALPAYDIN])
def pendigits() -> Floats:
    """10,992 handwritten digits, each as 8 positions of the pen."""
    return _load("pendigits")


@idbench.dataset(family="real", citations=[references.SLATE])
def letter() -> Floats:
    """20,000 distorted capital letters, each as 16 whole-number features; 1,332 rows are repeats."""
    return _load("letter")


@idbench.dataset(family="real", citations=[references.KAYNAK])
@cache
def digits() -> Floats:
    """The 1,797 handwritten digits of 8 x 8 pixels that come with scikit-learn."""
    from sklearn.datasets import load_digits

    return np.asarray(load_digits().data)


@idbench.dataset(family="real", ranges=delays.RANGES)
def sunspots(m: int = 6, lag: int = 12) -> idbench.Sample:
    """Monthly sunspot numbers from 1749 to 2008, in delay vectors of m values `lag` months apart."""
    return delays.delay_embedding(_load("sunspots"), m, lag, memory=33)  # a quarter of the 11-year cycle
