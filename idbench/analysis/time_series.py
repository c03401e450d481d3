"""The dimension of the attractor behind a time series."""

import math
import numbers
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from idbench import limits, seeds
from idbench.analysis import advice, delays
from idbench.analysis import surrogates as surrogate_test
from idbench.analysis.delays import Reconstruction
from idbench.analysis.preparation import standardized
from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError, InputError
from idbench.estimators import Curve, Estimate
from idbench.files import Points, objects, select
from idbench.registry import installed

Verdict = Literal["finite", "periodic", "no finite dimension", "too short"]
MOST_VALUES = 50_000_000  # a day of one channel at 500 Hz
MOST_SURROGATES = 9999
FEWEST_VALUES = 250  # Smith's 42^D for a dimension of only 1.5
FEWEST_MEMORIES = 40  # correlation times; a shorter record wanders once, and any such path looks low-dimensional
WINDOW_MEMORIES = 3  # correlation times in the Theiler window
PLATEAU = 4  # successive embeddings
LEVEL, ROUGHLY_LEVEL, WIDEST_PLATEAU = 0.08, 0.18, 0.45  # two spreads relative to S, and one that is absolute
TEST_LAGS = 4  # noise fills this many dimensions, and the attractors that the test can find do not
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Attractor:
    """What a series shows of its dynamics. `dimension` is S, or None if the `verdict` is that there is none to give.

    `curve` is S against the embedding dimension, and `correlation_sum` the plot that S was read from. `p_value` is the
    chance that linear noise would look as low-dimensional.
    """

    dimension: float | None
    verdict: Verdict
    n: int
    delay: int
    theiler: int
    p_value: float | None = None
    curve: Curve | None = field(default=None, repr=False)
    correlation_sum: Curve | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list)

    @property
    def embedding(self) -> int | None:
        """2S + 1, rounded up: so many delays suffice to reconstruct the dynamics, by Takens' theorem."""
        return None if self.dimension is None else math.ceil(2 * self.dimension + 1)

    @property
    def order(self) -> int | None:
        """The number of past values in an autoregressive model, which is one less than the embedding."""
        return None if self.embedding is None else self.embedding - 1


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
    for name, value, least in [
        *[("m", m, 1), ("max_m", max_m, PLATEAU + 1), ("delay", delay, 1)],
        *[("theiler", theiler, 0), ("surrogates", surrogates, 0)],
    ]:
        if value is not None and (not isinstance(value, numbers.Integral) or value < least):
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    if surrogates > MOST_SURROGATES:
        raise InputError(f"The limit is {MOST_SURROGATES:,} surrogates, not {surrogates:,}.")
    method, rng = installed().method(estimator), seeds.generator("series", seed)
    points = values if isinstance(values, Points) else select(objects.as_table(values), calendar=True)
    record, n = _standard_series(points), len(points.matrix)
    memory = delays.correlation_time(record)
    delay = delay or delays.choose_delay(record, memory)
    way = Reconstruction(delay, min(WINDOW_MEMORIES * memory, n // 10) if theiler is None else theiler)
    blank = Attractor(None, "too short", n, way.delay, way.theiler, notes=list(points.notes))
    if m and len(record) < way.length_needed(m):
        way.cloud(record, m)  # says what length is needed
    if n >= delays.FEWEST_VECTORS and (period := delays.exact_period(record)):
        return _periodic(blank, record, period)

    record = delays.dithered(record, rng)
    copies = [m] if m else [k for k in range(1, min(max_m, n) + 1) if k == 1 or way.length_needed(k) <= len(record) / 2]
    found: dict[int, Estimate] = {}
    for k in copies:
        with suppress(*(() if k == copies[0] else (EstimationError,))):  # a later embedding is one point of a curve
            found[k] = method.apply(way.cloud(record, k), seed)
    test = _test(record, way, surrogates, rng)
    return _judged(replace(blank, p_value=test), found, record.shape[1], memory, fixed=m is not None)


def _standard_series(points: Points) -> Floats:
    """The columns that vary, in units of their spread, with NaN for the rows that were left out."""
    rows, width = points.matrix.shape
    if points.matrix.size > MOST_VALUES:
        raise InputError(f"A series is limited to {MOST_VALUES:,} values, not {points.matrix.size:,}. Use a part.")
    if rows < min(width, FEWEST_VALUES):
        raise InputError(f"There are {rows:,} rows of {width:,} columns. Time must run down the rows: transpose them.")
    if rows < delays.FEWEST_VECTORS + 5:
        raise InputError(f"The series is too short: it has {rows} values, and needs {FEWEST_VALUES} for a firm answer.")
    scaled = standardized(points.matrix)
    if not scaled.any():
        raise InputError("The series is constant, so it has no dynamics to measure.")
    record = np.full((len(points.kept), np.count_nonzero(scaled.any(axis=0))), np.nan)
    record[points.kept] = scaled[:, scaled.any(axis=0)]
    return record


def _periodic(blank: Attractor, record: Floats, period: int) -> Attractor:
    """A flow's closed orbit is a curve, however few samples fall on it. A map's cycle is only its points."""
    smooth = period > 1 and delays.correlation_time(record[len(record) // 2 :]) > 1
    note = (
        f"The series repeats every {period:,} steps, so it holds only {period:,} distinct states. They were taken as"
        f" {'samples of a closed curve, of dimension 1' if smooth else 'isolated points, of dimension 0'}."
    )
    return replace(blank, dimension=float(smooth), verdict="periodic", notes=[*blank.notes, note])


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


def _judged(blank: Attractor, found: dict[int, Estimate], width: int, memory: int, fixed: bool) -> Attractor:
    copies, values = np.array(list(found)), np.array([estimate.dimension for estimate in found.values()])
    embeddings, rejected = width * copies, blank.p_value is not None and blank.p_value <= SIGNIFICANCE
    level = slice(0, 1) if fixed else _plateau(values, LEVEL)
    # Colored noise can flatten out roughly, so a rough plateau counts only if the series is shown to be no such noise.
    rough = _plateau(values, ROUGHLY_LEVEL) if level is None and rejected else None
    plateau = level or rough
    dimension = _height(values[plateau], embeddings[plateau]) if plateau else None
    middle = (plateau.start + plateau.stop - 1) // 2 if plateau else len(values) - 1
    fitted = (float(embeddings[plateau][0]), float(embeddings[plateau][-1])) if plateau and not fixed else None
    curve = Curve(embeddings.astype(float), values, "embedding dimension", "dimension", fitted=fitted)
    usable = min(blank.n, delays.MOST_VECTORS)
    verdict: Verdict = "finite"
    if blank.n < FEWEST_VALUES or blank.n < FEWEST_MEMORIES * memory or (len(values) <= PLATEAU and not fixed):
        verdict, dimension = "too short", dimension if fixed else None
        reading = (
            f"The series is too short for a firm answer: it has {blank.n:,} values, and needs at least"
            f" {max(FEWEST_VALUES, FEWEST_MEMORIES * memory, 2 * (PLATEAU + 2) * blank.delay + 2 * blank.theiler):,}."
            + (f" It stays correlated for {memory:,} steps, as under a trend." if blank.n >= FEWEST_VALUES else "")
        )
    elif fixed:
        reading = f"S was measured in an embedding of {embeddings[0]} alone, so it is not known to level off."
    elif dimension is None or dimension > limits.dimension_limit(usable):
        verdict, dimension = "no finite dimension", None
        reading = (
            f"There is no finite dimension: S does not level off, and is {values[-1]:.1f} in an embedding of"
            f" {embeddings[-1]}. This is noise, or dynamics of more dimensions than {usable:,} values can show."
        )
    else:
        span = values[plateau]
        reading = (
            f"S levels off{' only roughly' if rough else ''}, between {span.min():.2f} and {span.max():.2f}, in"
            f" embeddings of {embeddings[plateau][0]} to {embeddings[plateau][-1]}."
        )
    notes = [*blank.notes, reading, *([] if dimension is None else advice.against_limit(dimension, usable))]
    if blank.n > usable:
        notes.append(f"Of the {blank.n:,} states, at most {usable:,} evenly spaced ones were used.")
    if blank.p_value is not None:
        notes.append(
            f"The surrogate test rejects linear noise (p = {blank.p_value:.2g})."
            if rejected
            else f"The surrogate test cannot tell the series from a linear process (p = {blank.p_value:.2g})."
        )
    sums = found[int(copies[middle])].curve
    return replace(blank, dimension=dimension, verdict=verdict, curve=curve, correlation_sum=sums, notes=notes)


def _height(values: Floats, embeddings: Integers) -> float:
    """The median of a plateau, over the embeddings of 2S + 1 or more if it has any. In fewer, folds may overlap."""
    unfolded = embeddings >= 2 * np.median(values) + 1
    return float(np.median(values[unfolded] if unfolded.any() else values))


def _plateau(values: Floats, tolerance: float) -> slice | None:
    """The longest run of values that differ by at most this share of their median, and of several the earliest."""
    for length in range(len(values), PLATEAU - 1, -1):
        for start in range(len(values) - length + 1):
            run = values[start : start + length]
            if np.ptp(run) <= min(tolerance * np.median(run), WIDEST_PLATEAU):
                return slice(start, start + length)
    return None
