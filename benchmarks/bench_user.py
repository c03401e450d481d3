"""From a user's file to the answer, beside the tools that they would otherwise use."""

import importlib.util
import runpy
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

import idbench
from benchmarks.timing import IDBENCH, Row, dadapy_python, process

SKDIM = """
import sys, pandas, skdim
print(skdim.id.TwoNN().fit(pandas.read_csv(sys.argv[1]).to_numpy()).dimension_)
"""
DADAPY = """
import sys, pandas, dadapy
print(dadapy.Data(pandas.read_csv(sys.argv[1]).to_numpy(), maxk=2).compute_id_2NN())
"""


def nolds_correlation_dimension() -> Callable[..., float]:
    """The function itself. Its package fails to import on Python 3.11, over example data that it does not need."""
    folder = Path(importlib.util.find_spec("nolds").origin).parent
    return runpy.run_path(str(folder / "measures.py"))["corr_dim"]


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    scripts = {"DADApy": (dadapy_python(), DADAPY), "scikit-dimension": (sys.executable, SKDIM)}
    with tempfile.TemporaryDirectory() as folder:
        for n, target in [(1000, 2), (100_000, 3)]:
            path = Path(folder, f"{n}.csv")
            pd.DataFrame(np.sin(rng.random((n, 10)) @ rng.normal(size=(10, 64)))).add_prefix("x").to_csv(
                path, index=False
            )
            peers = {
                f"pandas and {name}": process(python, "-c", code, path) for name, (python, code) in scripts.items()
            }
            if n > 1000:
                del peers["pandas and scikit-dimension"]  # it takes minutes there, several times as long as DADApy
            ours = process(IDBENCH, "estimate", path, "-e", "twonn")
            yield Row(f"idbench estimate -e twonn, CSV of {n:,} x 64, whole process", ours, peers, target)

        values, corr_dim = idbench.sample("lorenz", 10_000, m=1, step=0.1).points[:, 0], nolds_correlation_dimension()
        yield Row(
            "One correlation dimension, 10,000 values in an embedding of 5",
            lambda: idbench.series(values, m=5, delay=2, surrogates=0),
            {"nolds": lambda: corr_dim(values, 5, lag=2, fit="poly")},
            10,
        )
        np.savetxt(series := Path(folder, "lorenz.txt"), values)
        yield Row("idbench series, 10,000 values, whole process", process(IDBENCH, "series", series))

        across = np.arange(3000)
        Image.fromarray(across[:, None] & across > 0).save(picture := Path(folder, "triangle.png"))
        yield Row("idbench image, 3,000 x 3,000 pixels, whole process", process(IDBENCH, "image", picture))
