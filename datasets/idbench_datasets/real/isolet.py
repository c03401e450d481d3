"""ISOLET, from UCI's archive or, failing that, from OpenML."""

import hashlib
import http.client
import io
import os
import socket
import warnings
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

import idbench
from idbench.arrays import Floats
from idbench.interface.datasets import UnavailableError
from idbench_datasets.real import fetching, originals, references

MEMBERS = ("isolet1+2+3+4.data.Z", "isolet5.data.Z")  # of UCI's archive; their last column is the letter
OPENML_ID, TABLE_FILE = 300, "isolet.npy"
FINGERPRINT = "f1b5d0af5618332b86401429a5baa3d2fb4ab9d725ee88b5799e12921899aa56"


@idbench.dataset(truth=references.ISOLET, family="real", citations=[references.COLE])
@cache
def isolet() -> idbench.Sample:
    """7,797 spoken letters, each as 617 acoustic features."""
    for path in fetching.copies(TABLE_FILE):
        return idbench.Sample(_from_table(path))
    try:
        return idbench.Sample(_from_archive(originals.ISOLET.path()))
    except UnavailableError as error:
        if fetching.is_offline() or os.environ.get("IDBENCH_MIRROR"):
            raise
        try:
            return idbench.Sample(_from_openml())
        except (OSError, ValueError, EOFError, http.client.HTTPException) as failure:
            raise UnavailableError(f"{error} OpenML's copy failed too, with {type(failure).__name__}.") from failure


def fingerprint(features: Floats) -> str:
    """A hash of the values, to the four decimals that were published, whatever the order of the rows."""
    return hashlib.sha256(b"".join(sorted(map(bytes, np.rint(features * 10_000).astype("<i2", "C"))))).hexdigest()


def _checked(features: Floats) -> Floats:
    if features.ndim != 2 or not (np.abs(features) <= 1).all() or fingerprint(features) != FINGERPRINT:
        raise ValueError("These are not ISOLET's values.")
    return features


def _from_archive(path: Path) -> Floats:
    from unlzw3 import unlzw

    with zipfile.ZipFile(path) as archive:
        parts = [np.loadtxt(io.BytesIO(unlzw(archive.read(member))), delimiter=",", ndmin=2) for member in MEMBERS]
    return np.ascontiguousarray(np.vstack(parts)[:, :-1])


def _from_table(path: Path) -> Floats:
    try:
        return _checked(np.load(path).astype(float))
    except (ValueError, EOFError) as error:
        raise UnavailableError(
            f"{path} does not hold ISOLET's 7,797 x 617 values. Remove it, and run again."
        ) from error


def _from_openml() -> Floats:
    from rich.console import Console
    from sklearn.datasets import fetch_openml

    timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(fetching.PATIENCE)  # the OpenML client sets none, and would wait for ever
    try:
        with Console(stderr=True).status("Downloading ISOLET from OpenML"), warnings.catch_warnings(action="ignore"):
            table = fetch_openml(data_id=OPENML_ID, as_frame=False, cache=False, n_retries=1, delay=0.1)
    finally:
        socket.setdefaulttimeout(timeout)
    features, folder = _checked(table.data), fetching.cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{os.getpid()}-{TABLE_FILE}"  # another process must never find half a file
    np.save(partial, features)
    partial.replace(folder / TABLE_FILE)
    return features
