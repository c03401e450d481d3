"""Inside a worker: timing each method on a sample, or running a conformance check."""

import math
import pickle
import random
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from idbench.errors import EstimationError, InputError, UnsupportedError
from idbench.geometry.cloud import PointCloud
from idbench.geometry.search import Search
from idbench.harness.cache import imports
from idbench.harness.cache.dependencies import OpenedFiles
from idbench.harness.cache.digests import path_digest, recent_digest
from idbench.harness.fingerprints import fingerprint
from idbench.harness.messages import Batch, Check, Outcome, Payload, RunSpec, SampleInfo
from idbench.interface.estimators import Curve, Estimate
from idbench.interface.samples import Sample
from idbench.interface.truths import Truth

LONGEST_MESSAGE = 2000  # characters
LONGEST_TRACEBACK = 20_000


def measure(
    run_spec: RunSpec, batch: Batch, clock: Callable[[], float], reads: OpenedFiles
) -> Iterator[SampleInfo | Outcome]:
    """The sample's description and then each method's outcome; or only an outcome, if there is no sample."""
    Search.by_size = True
    payload = run_spec.sources[batch.source]
    try:
        source = _unpacked(payload.pickled)
        _seed_globals(source.key, batch.n, batch.seed)
        sample = source.draw(batch.n, batch.seed)
        cloud = sample.cloud()
        sample_info = _sample_info(sample, cloud)
    except BaseException as error:
        yield _failure(error)
        return
    sample_drifted, sample_sources, checksum = _drifted(payload), payload.sources, _checksum(cloud)
    seed = (source.key, batch.n, batch.seed) if run_spec.seed is None else run_spec.seed
    yield sample_info
    for place in batch.methods:
        payload = run_spec.methods[place]
        try:
            outcome = _timed(_unpacked(payload.pickled), cloud, seed, sample, clock)
            inputs, kept = reads.of([*sample_sources, *payload.sources]), _kept(outcome.result, run_spec.keep)
            outcome = replace(outcome, result=kept, reads=inputs, warning=Search.fallback)
        except BaseException as error:  # sys.exit() in a plugin is that cell's failure, like any other
            outcome = _failure(error)
        if _checksum(cloud) != checksum:
            cloud = sample.cloud()
        yield replace(outcome, drifted=True) if sample_drifted or _drifted(payload) else outcome


def run_check(run_spec: RunSpec, check: Check) -> object:
    """A CheckResult, or the Outcome of a failure that the check itself does not catch."""
    from idbench import testing

    try:
        return testing.run_check(_unpacked(run_spec.methods[check.method].pickled), check.name)
    except BaseException as error:
        return _failure(error)


def _sample_info(sample: Sample, cloud: PointCloud) -> SampleInfo:
    told = sample.truth
    truth = Truth(float(told.value), float(told.low), float(told.high), told.kind)
    return SampleInfo(truth, cloud.ambient if cloud.has_points else math.nan, fingerprint(sample.points))


def _timed(method: Any, cloud: PointCloud, seed: object, sample: Sample, clock: Callable[[], float]) -> Outcome:
    _seed_globals(method.key, seed)
    cloud.meter.open_account()
    with warnings.catch_warnings(), np.errstate():  # so that one plugin's settings do not reach the next
        began = clock()
        result = method.apply(cloud, seed)
        seconds = clock() - began - cloud.meter.spent
    error = math.nan
    if result.pointwise is not None and sample.pointwise is not None:
        truth = np.asarray(sample.pointwise, float)
        error = float(np.mean(np.abs(result.pointwise - truth)[truth > 0] / truth[truth > 0]))
    notes = _printable(" ".join(map(str, result.notes)))[:LONGEST_MESSAGE]
    return Outcome("ok", notes, result, max(seconds, 0.0), cloud.meter.cold, error)


def _kept(result: Any, keep: str) -> Estimate:
    """The wanted parts of an estimate, in plain types: the run must not need a plugin's classes to read them."""
    curve = result.curve if keep != "nothing" else None
    if curve is not None:
        curve = Curve(
            np.array(curve.x, float),
            np.array(curve.y, float),
            _printable(curve.x_label),
            _printable(curve.y_label),
            bool(curve.log_x),
            bool(curve.log_y),
            fitted=None if curve.fitted is None else (float(curve.fitted[0]), float(curve.fitted[1])),
            chosen=None if curve.chosen is None else float(curve.chosen),
        )
    if keep != "estimate":
        return Estimate(result.dimension, result.interval, curve=curve)
    return Estimate(result.dimension, result.interval, result.pointwise, curve, [*map(_printable, result.notes)])


def _failure(error: BaseException) -> Outcome:
    # The traceback module copes with an exception whose own __str__ raises.
    report = traceback.TracebackException.from_exception(error)
    message = str(report)
    if not isinstance(error, EstimationError | InputError):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    return Outcome(
        "unsupported" if isinstance(error, UnsupportedError) else "error",
        _printable(message)[:LONGEST_MESSAGE],
        traceback=_printable("".join(report.format()))[-LONGEST_TRACEBACK:],
        refused=isinstance(error, InputError),
    )


def _printable(text: object) -> str:
    return str(text).encode(errors="backslashreplace").decode()


def _seed_globals(*purpose: object) -> None:
    """Make code that draws from the global generators independent of what ran before it."""
    seed = zlib.crc32(repr(purpose).encode())
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def _checksum(cloud: PointCloud) -> int:
    """Compiled code can write even to a read-only array, and the next method would be given the damage."""
    return zlib.crc32(cloud.points.data) if cloud.has_points else 0


_unpacked: Callable[[bytes], Any] = cache(pickle.loads)


def _drifted(payload: Payload) -> bool:
    return any(_installed_digest(name) != planned for name, planned in payload.installed.items()) or any(
        recent_digest(Path(file)) != planned for file, planned in payload.files.items()
    )


@cache
def _installed_digest(name: str) -> str:
    home = imports.home_of(name)
    return path_digest(home[1]) if home else ""
