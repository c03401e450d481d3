"""The conformance checks, run in a worker process, where a hang or a crash is only a failed check."""

from dataclasses import replace
from functools import partial

import numpy as np

from idbench import testing
from idbench.estimators import Estimate, Estimator, Method
from idbench.harness.messages import Limits
from idbench.harness.trials import try_methods
from idbench.samples import Sample


def check_apart(method: Method, seconds: float) -> list[testing.Outcome]:
    """The outcome of every check, each within the time limit; or only of the first, if even that hangs or crashes."""
    testing.require_known(method.estimator.exceptions)
    # Each check travels as a method that ignores its sample, and answers in its notes.
    carriers = [
        replace(method, estimator=Estimator(check, partial(_carried, method, check)), settings={})
        for check in testing.CHECKS
    ]
    attempt = partial(try_methods, sample=Sample(np.eye(3)), limits=Limits(seconds), jobs=1)
    outcomes = attempt(carriers[:1])
    if outcomes[0].result:
        outcomes += attempt(carriers[1:])
    return [
        testing.Outcome(check, *outcome.result.notes)  # type: ignore[arg-type]
        if outcome.result
        else testing.Outcome(check, "failed", outcome.message)
        for check, outcome in zip(testing.CHECKS, outcomes, strict=False)
    ]


def _carried(method: Method, check: str, cloud: object) -> Estimate:
    outcome = testing.run_check(method, check)
    return Estimate(0, notes=[outcome.status, outcome.message])
