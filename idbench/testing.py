"""The conformance checks that any estimator should pass, and a way to run them from pytest."""

import inspect
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from idbench.arrays import Floats
from idbench.errors import EstimationError, InputError, require_known
from idbench.geometry.cloud import PointCloud
from idbench.interface.estimators import Method
from idbench.registry import installed

POINTS = 500  # enough for every method, and quick
BITS = 40  # so many that no two rows are equal
TOLERANCE = 0.02  # an invariance is exact on paper, but iterative methods amplify rounding
EASY_TOLERANCE = 0.25


class ConformanceError(AssertionError):
    """An estimator failed a check. The message says how, and what to do about it."""


@dataclass(frozen=True)
class CheckResult:
    """How one estimator did on one check. `excused` means that it declares an exception, given in `message`."""

    check: str
    status: Literal["passed", "failed", "excused"]
    message: str = ""


def _rotation(size: int, seed: int) -> Floats:
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((size, size)))[0]


@cache
def _cube(d: int = 3, ambient: int = 5) -> Floats:
    return np.random.default_rng(d).random((POINTS, d)) @ _rotation(ambient, 0)[:d]


def _sample(method: Method) -> Floats:
    """The cube or, for a method that takes only discrete data, random bits."""
    if method.plugin.family != "discrete":
        return _cube()
    return np.random.default_rng(0).integers(2, size=(POINTS, BITS)).astype(float)


def _answer(method: Method, points: Floats) -> float:
    return method.apply(PointCloud(points)).dimension


def _expect_same(method: Method, changed: Iterable[Floats], change: str, advice: str, tolerance: float) -> None:
    before = _answer(method, _sample(method))
    for points in changed:
        after = _answer(method, points)
        if abs(after - before) > tolerance * before:
            raise ConformanceError(f"The answer went from {before:.6g} to {after:.6g} when {change}. {advice}")


def _finite(method: Method) -> None:
    """It answers with a finite number on an ordinary sample."""
    _answer(method, _sample(method))


def _repeatable(method: Method) -> None:
    """The same points and seed give the same answer."""
    advice = "Add a parameter `rng` and draw every random number from it."
    _expect_same(method, [_sample(method)], "it was run again with the same seed", advice, 1e-9)


def _untouched(method: Method) -> None:
    """It leaves the cloud as it found it."""
    cloud = PointCloud(_sample(method))
    neighbors = cloud.neighbors(5).distances.copy()
    method.apply(cloud)
    if not (np.array_equal(cloud.points, _sample(method)) and np.array_equal(cloud.neighbors(5).distances, neighbors)):
        raise ConformanceError("It changed the cloud, which other estimators share. Work on a copy.")


def _shift(method: Method) -> None:
    """Moving the points does not change the answer."""
    advice = "Center the points, or work from their distances."
    _expect_same(method, [_sample(method) + 1e6], "1e6 was added to every value", advice, TOLERANCE)


def _scale(method: Method) -> None:
    """The unit of length does not change the answer."""
    advice = "Make every threshold and epsilon relative to a length in the data."
    _expect_same(
        method, [_sample(method) * 1e-12, _sample(method) * 1e12], "the points were rescaled", advice, TOLERANCE
    )


def _rotated(method: Method) -> None:
    """Rotating the points does not change the answer."""
    advice = "Work from distances, angles or principal axes, not from the columns."
    points = _sample(method)
    _expect_same(method, [points @ _rotation(points.shape[1], 1)], "the points were rotated", advice, TOLERANCE)


def _repeated_rows(method: Method) -> None:
    """Rows given twice do not change the answer."""
    advice = "Use cloud.points and cloud.n, which count each distinct point once."
    _expect_same(method, [np.vstack([_sample(method), _sample(method)])], "every row was given twice", advice, 1e-9)


def _easy_sets(method: Method) -> None:
    """It comes near the truth on a flat segment, square and cube."""
    for d in (1, 2, 3):
        answer = _answer(method, _cube(d))
        if abs(answer - d) > EASY_TOLERANCE * d:
            raise ConformanceError(f"It gives {answer:.3g} on a flat {d}-cube. Check the formula.")


def _few_points(method: Method) -> None:
    """On three points it answers, or raises EstimationError."""
    try:
        _answer(method, _sample(method)[:3])
    except (EstimationError, InputError):
        return
    except Exception as error:
        raise ConformanceError(f"Three points raise {error!r}. Start with cloud.require(fewest).") from error


CHECKS: dict[str, Callable[[Method], None]] = {
    "finite": _finite,
    "repeatable": _repeatable,
    "untouched": _untouched,
    "shift": _shift,
    "scale": _scale,
    "rotation": _rotated,
    "repeated-rows": _repeated_rows,
    "easy-sets": _easy_sets,
    "few-points": _few_points,
}


def run_check(estimator: Any, check: str) -> CheckResult:
    """Run one check on an estimator, given as a spec or a function."""
    method = installed().method(estimator)
    require_known("conformance check", CHECKS, check, *method.plugin.exceptions)
    if check in method.plugin.exceptions:
        return CheckResult(check, "excused", method.plugin.exceptions[check])
    try:
        CHECKS[check](method)
    except (ConformanceError, EstimationError, InputError) as error:
        return CheckResult(check, "failed", str(error))
    except Exception as error:
        advice = " The cloud's arrays are shared, so work on a copy." if "read-only" in str(error) else ""
        return CheckResult(
            check, "failed", f"It raised {type(error).__name__}{_place(error, method)}: {error}.{advice}"
        )
    return CheckResult(check, "passed")


def _place(error: Exception, method: Method) -> str:
    """The last line of the estimator's own file that the error passed through."""
    code = getattr(inspect.unwrap(method.plugin.function), "__code__", None)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if code and frame.filename == code.co_filename
    ]
    return f" at line {frames[-1].lineno} of {Path(frames[-1].filename).name}" if frames else ""


def check_estimator(estimator: Any) -> None:
    """Run every check, and raise ConformanceError with all that failed."""
    failed = [outcome for check in CHECKS if (outcome := run_check(estimator, check)).status == "failed"]
    if failed:
        raise ConformanceError("\n".join(f"{outcome.check}: {outcome.message}" for outcome in failed))
