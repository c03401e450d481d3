"""Real sets that are downloaded on first use, and read once in each process."""

import gzip
import io
import zipfile
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
import scipy

import idbench
from idbench import Sample, Truth
from idbench_datasets import delays
from idbench_datasets.real import fetching, originals, references

IDX_IMAGES, IDX_LABELS = 16, 8  # bytes of header in MNIST's files
MNIST_TRUTHS = {(1, "train"): references.MNIST_1, (2, "test"): references.MNIST_TEST_2}
COIL_POSES = 72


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


@idbench.dataset(truth=references.COIL_20, family="real", ranges={"object": (1, 20)}, citations=[references.NENE])
@lru_cache(maxsize=1)
def coil_20(object: int = 1) -> Sample:
    """One of COIL-20's objects on a turntable, in 72 pictures of 128 x 128 pixels that are 5 degrees apart."""
    from PIL import Image

    with zipfile.ZipFile(originals.COIL_20.path()) as archive:
        files = [io.BytesIO(archive.read(f"coil-20-proc/obj{object}__{pose}.png")) for pose in range(COIL_POSES)]
    return Sample(np.array([np.asarray(Image.open(file).convert("L")).ravel() for file in files]))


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
