"""The account of time spent on geometry, so that estimators which share a search are timed fairly."""

import time
from dataclasses import dataclass, field

clock = time.perf_counter  # a harness puts one here that stands still during imports and compilation


@dataclass
class Meter:
    """`spent` is the time that requests really took, and `cold` what they would have taken with nothing cached."""

    spent: float = 0.0
    _costs: dict[object, float] = field(default_factory=dict)

    @property
    def cold(self) -> float:
        return sum(self._costs.values())

    def charge(self, request: object, seconds: float) -> None:
        """Note a request's cost on a cold cloud. Asking for the same thing again would be free there too."""
        self._costs[request] = max(seconds, self._costs.get(request, 0.0))
