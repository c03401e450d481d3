"""The dimension of the attractor behind a time series."""

import math
import numbers
from dataclasses import replace
from typing import Any

import numpy as np

from idbench.analysis import delays
from idbench.analysis import surrogates as surrogate_test
from idbench.analysis.attractors import FEWEST_VALUES, PLATEAU, Attractor, judged, periodic
from idbench.analysis.delays import Reconstruction
from idbench.analysis.preparation import standardized
from idbench.arrays import Floats
from idbench.errors import EstimationError, InputError
from idbench.files import Points, objects, select
from idbench.interface import seeds
from idbench.registry import installed

MOST_VALUES = 50_000_000  # a day of one channel at 500 Hz
MOST_SURROGATES, MOST_COPIES = 9999, 1000
FEWEST_TO_MEASURE = 35  # values; they leave enough states outside the Theiler window
LEAST = {"m": 1, "max_m": PLATEAU + 1, "delay": 1, "theiler": 0, "surrogates": 0}
WINDOW_MEMORIES = 3  # correlation times in the Theiler window
TEST_LAGS = 4  # noise fills this many dimensions, and the attractors that the test can find do not


def series(
    values: Any,
    *,
    estimator: Any = "grassberger-procaccia",
    m: int | None = None,
    max_m: int = 10,
    delay: int | None = None,
    theiler: int | None = None,
    surrogates: int = 19,
    seed: int = 0,
) -> Attractor:
    """The attractor dimension of values in time order: one column or several, as an array or a DataFrame.

    S is estimated with 1 to `max_m` delayed copies of each column, and the answer is where it levels off. `m` asks
    for that number of copies alone. The `delay` and the `theiler` window, in steps, are by default chosen.
    """
    given = {"m": m, "max_m": max_m, "delay": delay, "theiler": theiler, "surrogates": surrogates}
    for name, value in given.items():
        least = LEAST[name]
        if value is not None and (not isinstance(value, numbers.Integral) or value < least):
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    if surrogates > MOST_SURROGATES:
        raise InputError(f"The limit is {MOST_SURROGATES:,} surrogates, not {surrogates:,}.")
    if max_m > MOST_COPIES:
        raise InputError(f"The limit for max_m is {MOST_COPIES:,}, not {max_m:,}.")
    method, rng = installed().method(estimator), seeds.generator("series", seed)
    points = values if isinstance(values, Points) else select(objects.as_table(values), calendar=True)
    record, n = _standard_series(points), len(points.matrix)
    memory = delays.correlation_time(record)
    delay = delay or delays.choose_delay(record, memory)
    way = Reconstruction(delay, min(WINDOW_MEMORIES * memory, n // 10) if theiler is None else theiler)
    blank = Attractor(None, "too short", n, way.delay, way.theiler, notes=list(points.notes))
    way.require(len(record), m or 1)
    if period := delays.exact_period(record):
        return periodic(blank, record, period)

    record = delays.dithered(record, rng)
    found = {(m or 1) * record.shape[1]: method.apply(way.cloud(record, m or 1), seed)}
    for copies in () if m else range(2, max_m + 1):
        if way.length_needed(copies) > len(record) / 2:
            break
        try:
            found[copies * record.shape[1]] = method.apply(way.cloud(record, copies), seed)
        except (InputError, EstimationError):  # gaps leave too few states of this length
            break
    test = _test(record, way, surrogates, rng)
    return judged(replace(blank, p_value=test), found, memory, fixed=m is not None)


def _standard_series(points: Points) -> Floats:
    """The columns that vary, in units of their spread, with NaN for the rows that were left out."""
    rows, width = points.matrix.shape
    if points.matrix.size > MOST_VALUES:
        raise InputError(f"A series is limited to {MOST_VALUES:,} values, not {points.matrix.size:,}. Use a part.")
    if rows < min(width, FEWEST_VALUES):
        raise InputError(f"There are {rows:,} rows of {width:,} columns. Time must run down the rows: transpose them.")
    if rows < FEWEST_TO_MEASURE:
        raise InputError(f"The series is too short: it has {rows} values, and needs {FEWEST_VALUES} for a firm answer.")
    scaled = standardized(points.matrix)
    if not scaled.any():
        raise InputError("The series is constant, so it has no dynamics to measure.")
    record = np.full((len(points.kept), np.count_nonzero(scaled.any(axis=0))), np.nan)
    record[points.kept] = scaled[:, scaled.any(axis=0)]
    return record


def _test(record: Floats, way: Reconstruction, count: int, rng: np.random.Generator) -> float | None:
    if not count:
        return None
    stride = max(1, way.delay // 4)  # values closer in time add nothing
    way = Reconstruction(round(way.delay / stride), math.ceil(way.theiler / stride))
    part, takens = surrogate_test.tested_part(record[::stride]), installed().method("takens")
    try:
        return surrogate_test.p_value(part, lambda x: takens.apply(way.cloud(x, TEST_LAGS)).dimension, count, rng)
    except (InputError, EstimationError):  # no stretch is long enough
        return None
