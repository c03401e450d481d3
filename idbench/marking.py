"""The decorator `@idbench.dataset`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, overload

from idbench import specs
from idbench.citations import Citation
from idbench.truths import Claim

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def dataset(function: Function, /) -> Function: ...
@overload
def dataset(
    *,
    truth: Claim | None = ...,
    name: str | None = ...,
    family: str = ...,
    ranges: Mapping[str, tuple[float, float]] | None = ...,
    citations: Sequence[Citation] = ...,
) -> Callable[[Function], Function]: ...
def dataset(
    function: Function | None = None,
    /,
    *,
    truth: Claim | None = None,
    name: str | None = None,
    family: str = "custom",
    ranges: Mapping[str, tuple[float, float]] | None = None,
    citations: Sequence[Citation] = (),
) -> Function | Callable[[Function], Function]:
    """Mark a function as a data set. Its name, signature and docstring give the name, parameters and help.

    It is given `n` and `rng` if it has those parameters, and without `n` it is a fixed set that idbench subsamples.
    It returns the points, a pair of the points and their dimension, or a Sample. `truth` is a number, a Truth, the
    name of the parameter that is the dimension, or a function of some parameters. `ranges` gives a parameter's
    least and greatest value.
    """

    def mark(function: Function) -> Function:
        vars(function)["idbench_dataset"] = {
            "name": name or specs.name_of(function),
            "citations": tuple(citations),
            "family": family,
            "claim": truth,
            "ranges": dict(ranges or {}),
        }
        return function

    return mark if function is None else mark(function)
