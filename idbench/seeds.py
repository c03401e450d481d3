"""Random generators that depend on what they are for, and on nothing else."""

import hashlib

import numpy as np


def generator(*purpose: object) -> np.random.Generator:
    """The same generator for the same purpose, in any process and whatever ran before."""
    digest = hashlib.sha256("\0".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
