"""Real sets that are downloaded on first use, and read once in each process."""

import gzip
import http.client
import io
import os
import socket
import warnings
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
import scipy

import idbench
from idbench import Sample, Truth
from idbench.interface.datasets import UnavailableError
from idbench_datasets import delays
from idbench_datasets.real import fetching, originals, references

IDX_IMAGES, IDX_LABELS = 16, 8  # bytes of header in MNIST's files
MNIST_TRUTHS = {(1, "train"): references.MNIST_1, (2, "test"): references.MNIST_TEST_2}
ISOLET_ID, ISOLET_SHAPE, ISOLET_FILE = 300, (7797, 617), "isolet.npy"


@idbench.dataset(truth=references.FACES, family="real", citations=[references.TENENBAUM])
@cache
def isomap_faces() -> Sample:
    """698 renderings of a head under two angles of pose and one of light, as 64 x 64 pixels."""
    from unlzw3 import unlzw

    return Sample(scipy.io.loadmat(io.BytesIO(unlzw(originals.FACES.path().read_bytes())))["images"].T)


@idbench.dataset(
    truth=lambda digit, part: MNIST_TRUTHS.get((digit, part), Truth()),
    family="real",
    ranges={"digit": (0, 9)},
    citations=[references.LECUN],
)
@lru_cache(maxsize=1)
def mnist(digit: int | None = None, part: Literal["train", "test"] = "train") -> Sample:
    """MNIST's handwritten digits as 28 x 28 pixels: all of a part, or those of one digit."""
    images = _idx(originals.MNIST_IMAGES[part], IDX_IMAGES).reshape(-1, 28 * 28)
    return Sample(images if digit is None else images[_idx(originals.MNIST_LABELS[part], IDX_LABELS) == digit])


@idbench.dataset(truth=references.ISOLET, family="real", citations=[references.COLE])
@cache
def isolet() -> Sample:
    """7,797 spoken letters, each as 617 acoustic features."""
    if not fetching.copies(ISOLET_FILE):
        _fetch_isolet()
    path = fetching.copies(ISOLET_FILE)[0]
    try:
        return Sample(np.load(path).reshape(ISOLET_SHAPE))
    except (ValueError, EOFError) as error:
        raise UnavailableError(f"{path} is not ISOLET's table of 7,797 x 617. Delete it, and run again.") from error


@idbench.dataset(truth=references.HANDS, family="real")
@cache
def hands() -> Sample:
    """The distances between the 481 frames of CMU's video of a hand that turns a bowl."""
    return Sample(scipy.spatial.distance.squareform(_r_object(originals.HANDS, "handD")), is_distances=True)


@idbench.dataset(truth=references.CYCLO_OCTANE, family="real", citations=[references.MARTIN])
@cache
def cyclo_octane() -> Sample:
    """6,040 computed shapes of the cyclo-octane ring, each as the positions of its 8 carbon atoms."""
    return Sample(scipy.io.loadmat(originals.CYCLO_OCTANE.path())["pointsCycloOctane"])


@idbench.dataset(family="real")
@cache
def frey_faces() -> Sample:
    """1,965 frames of a video of Brendan Frey's face, as 28 x 20 pixels."""
    return Sample(np.ascontiguousarray(scipy.io.loadmat(originals.FREY.path())["ff"].T))


@idbench.dataset(
    truth=lambda m: delays.projected(references.SANTA_FE_A, m),
    family="real",
    ranges=delays.RANGES,
    citations=[references.WEIGEND],
)
@lru_cache(maxsize=1)
def santa_fe_a(m: int = 10, lag: int = 1) -> Sample:
    """The 10,093 intensities of a chaotic laser in Santa Fe set A and its continuation, in delay vectors."""
    series = np.concatenate([np.array(part.path().read_bytes().split(), float) for part in originals.SANTA_FE_A])
    return delays.delay_embedding(series, m, lag, memory=8)  # about one pulse


@idbench.dataset(truth=references.SANTA_FE_D, family="real", citations=[references.WEIGEND])
@cache
def santa_fe_d() -> Sample:
    """The second half of the computer-generated Santa Fe set D, cut into 1,000 windows of 50 values."""
    return Sample(_r_object(originals.SANTA_FE_D, "SantaFe.D")[50_000:].reshape(1000, 50), theiler=1)


@idbench.dataset(truth=references.DSVC1, family="real", citations=[references.AGUIRRE])
@cache
def dsvc1() -> Sample:
    """A voltage measured on Chua's circuit, cut into 250 windows of 20 values."""
    return Sample(np.loadtxt(originals.DSVC1.path(), usecols=1).reshape(250, 20), theiler=1)


def _idx(file: fetching.Download, header: int) -> Any:
    return np.frombuffer(gzip.decompress(file.path().read_bytes()), np.uint8, offset=header)


def _r_object(file: fetching.Download, name: str) -> Any:
    import rdata

    constructors = {**rdata.conversion.DEFAULT_CLASS_MAP, "dist": lambda values, _: values}
    return np.asarray(rdata.read_rda(file.path(), constructor_dict=constructors)[name], float)


def _fetch_isolet() -> None:
    advice = (
        f"Get it from https://www.openml.org/d/{ISOLET_ID} and save its 617 features as {ISOLET_FILE}"
        " in the folder that IDBENCH_DATA names."
    )
    if fetching.is_offline() or os.environ.get("IDBENCH_MIRROR"):
        raise UnavailableError(f"ISOLET is not at hand, and IDBENCH_OFFLINE or IDBENCH_MIRROR is set. {advice}")
    from rich.console import Console
    from sklearn.datasets import fetch_openml

    timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(fetching.PATIENCE)  # the OpenML client sets none, and would wait for ever
    try:
        with Console(stderr=True).status("Downloading ISOLET from OpenML"), warnings.catch_warnings(action="ignore"):
            features = fetch_openml(data_id=ISOLET_ID, as_frame=False, cache=False, n_retries=1, delay=0.1).data
        folder = fetching.cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{os.getpid()}-{ISOLET_FILE}"  # another process must never find half a file
        np.save(partial, features)
        partial.replace(folder / ISOLET_FILE)
    except (OSError, ValueError, EOFError, http.client.HTTPException) as error:
        raise UnavailableError(
            f"ISOLET is not at hand: the download failed with {type(error).__name__}. {advice}"
        ) from error
    finally:
        socket.setdefaulttimeout(timeout)
