"""Random generators that depend on what they are for, and on nothing else."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def generator(*purpose: object) -> np.random.Generator:
    """The same generator for the same purpose, in any process and whatever ran before."""
    digest = hashlib.sha256("\0".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


@contextmanager
def global_state_from(rng: np.random.Generator) -> Iterator[None]:
    """A generator that calls np.random.rand and the like must give every estimator the same sample too."""
    before = np.random.get_state()  # noqa: NPY002
    np.random.seed(rng.integers(1 << 32))  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002
