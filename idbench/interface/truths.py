"""What is known of a data set's dimension."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from idbench.errors import InputError


@dataclass(frozen=True)
class Truth:
    """The dimension that a sample is known to have: `value`, within `low` to `high`. NaN where it is unknown."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    kind: Literal["exact", "literature", "unknown"] = "unknown"
    source: str = ""

    @classmethod
    def exact(cls, value: float, source: str = "by construction") -> "Truth":
        return cls(float(value), float(value), float(value), "exact", source)

    @classmethod
    def literature(cls, low: float, high: float, source: str, value: float | None = None) -> "Truth":
        """A published range. Its value is the middle, unless one is given."""
        return cls((low + high) / 2 if value is None else float(value), float(low), float(high), "literature", source)

    def __str__(self) -> str:
        if self.kind == "unknown":
            return "unknown"
        return f"{self.value:.4g}" if self.low == self.high else f"{self.low:.4g} to {self.high:.4g}"


DeclaredTruth = Truth | float | str | Callable[..., Truth | float]  # a text is the name of a parameter


def as_truth(declared: Any, owner: str) -> Truth:
    """A Truth as it is, a number as exact, and None as unknown."""
    if declared is None or isinstance(declared, Truth):
        return declared or Truth()
    if not isinstance(declared, numbers.Real) or not 0 < float(declared) < math.inf:
        raise InputError(f"The dimension of {owner} must be a positive number or a Truth, not {declared!r:.80}.")
    return Truth.exact(float(declared))
