"""The stored outcome of a run: all that scores, tables and reports are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from idbench.interface.citations import Citation
from idbench.interface.estimators import Curve

STATUSES = ("ok", "error", "timeout", "crashed", "unsupported")

# One row for each cell. A number that does not exist is NaN, and a text that does not exist is "".
COLUMNS = {
    "estimator": "str",  # the spec as asked for, such as mle:k=10
    "dataset": "str",  # likewise, such as m1-sphere:noise=0.1
    "n": "int64",
    "seed": "int64",
    "truth": "float64",
    "estimate": "float64",
    "low": "float64",  # the estimate's 95 % interval
    "high": "float64",
    "limit": "float64",  # 2·log10 n
    "seconds": "float64",  # the estimator's own work
    "geometry_seconds": "float64",  # what its requests would cost on a cold cloud
    "status": "str",
    "message": "str",  # why it failed, or the estimator's notes
    "ambient": "float64",  # NaN where the sample is a matrix of distances
    "truth_low": "float64",
    "truth_high": "float64",
    "truth_kind": "str",  # exact, literature or unknown
    "pointwise_error": "float64",  # mean relative error over the points, where both sides have pointwise values
    "sample": "str",  # a fingerprint of the points, by which rows from elsewhere are matched
    "imported": "bool",  # computed elsewhere, so its times are another machine's
}


@dataclass(frozen=True)
class Description:
    """What a report says about an estimator or a data set, stored so that the plugin need not be installed."""

    summary: str = ""
    family: str = ""
    citations: Sequence[Citation] = ()
    is_default: bool = True  # every parameter is at its default, whether or not the spec spells it out
    truth_source: str = ""


@dataclass(frozen=True)
class Record:
    """The cells of the grid that was last asked for, in its order, and how they came about.

    `provenance` has `suite` (its name), `command`, `started`, `versions`, `platform`, `threads`, `code` (hashes)
    and `resolved` (the suite as run). `published` holds the figures that a suite quotes from a paper: each has
    `estimator`, `dataset`, `n`, `value` and `source`. `curves` (if the suite asks for them) and `tracebacks` (of
    failed cells) are keyed by estimator, data set, n and seed.
    """

    frame: pd.DataFrame
    estimators: Mapping[str, Description] = field(default_factory=dict)
    datasets: Mapping[str, Description] = field(default_factory=dict)
    provenance: Mapping[str, Any] = field(default_factory=dict)
    published: Sequence[Mapping[str, Any]] = ()
    curves: Mapping[tuple[str, str, int, int], Curve] = field(default_factory=dict)
    tracebacks: Mapping[tuple[str, str, int, int], str] = field(default_factory=dict)
