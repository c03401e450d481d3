"""Several estimators on one user's data, class by class if it has classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from idbench.analysis import advice
from idbench.analysis.preparation import Preparation
from idbench.arrays import Floats, Integers
from idbench.errors import EstimationError, InputError
from idbench.files import Points
from idbench.geometry.cloud import PointCloud
from idbench.interface import specs
from idbench.interface.estimators import Estimate, Method
from idbench.interface.samples import Sample
from idbench.registry import Registry

MOST_CLASSES = 10_000  # more are identifiers or measurements, and no classes
GROUP_SECONDS = 60.0  # for each member of `all` or of a family; someone is waiting
UNLABELLED = "(none)"


@dataclass(frozen=True)
class Answer:
    """What one method made of the data: a `result`, or else the `failure` that it ended in."""

    method: Method
    result: Estimate | None
    failure: str = ""


@dataclass(frozen=True)
class Comparison:
    """The answers for one class, or for all the data. `cloud` is None if these `rows` are too few to make one."""

    label: str | None
    rows: Integers
    cloud: PointCloud | None
    answers: list[Answer]
    notes: list[str]

    @property
    def headline(self) -> Estimate | None:
        """The answer of `auto`, or else the middle one."""
        results = {answer.method.label: answer.result for answer in self.answers if answer.result}
        ranked = sorted(results.values(), key=float)
        return results.get("auto", ranked[len(ranked) // 2]) if results else None

    def advice_on(self, result: Estimate | None) -> list[str]:
        """Where an answer lies against the limit, and the bottleneck that it suggests."""
        if result is None or self.cloud is None:
            return []
        ambient = self.cloud.ambient if self.cloud.has_points else None
        return [*advice.against_limit(result.dimension, self.cloud.n), *advice.bottleneck(result, ambient)]


def methods_of(registry: Registry, asked: Sequence[str], seconds: float | None) -> tuple[list[Method], float | None]:
    """The distinct methods that specs stand for, and the time limit on each. Members of a group always get one."""
    if seconds is not None and not seconds > 0:
        raise InputError(f"The time limit must be a positive number of seconds, not {seconds}.")
    methods = {method.key: method for spec in asked for method in registry.methods(spec)}
    has_group = any(specs.parse(spec)[0] not in registry.estimators for spec in asked)
    return list(methods.values()), seconds or (GROUP_SECONDS if has_group else None)


def compare(
    points: Points, methods: Sequence[Method], preparation: Preparation, seed: int = 0, seconds: float | None = None
) -> Iterator[Comparison]:
    """Every method on each class. With `seconds`, each runs in a process of its own that is stopped after so long."""
    for label, rows, matrix in _classes(points, preparation):
        try:
            cloud, notes = preparation.cloud(matrix)
        except InputError as error:
            if label is None:
                raise
            yield Comparison(label, rows, None, [Answer(method, None, str(error)) for method in methods], [])
            continue
        if seconds is None:
            answers = [_answer(method, cloud, seed) for method in methods]
        else:
            answers = list(_answers_within(seconds, methods, cloud, seed))
        notes += advice.about_cloud(cloud, verbose=True)
        yield Comparison(label, rows, cloud, answers, notes)


def _classes(points: Points, preparation: Preparation) -> Iterator[tuple[str | None, Integers, Floats]]:
    if points.classes is None:
        yield None, np.arange(len(points.matrix)), points.matrix
        return
    members: dict[str, list[int]] = {}
    for row, label in enumerate(points.classes):
        members.setdefault(label or UNLABELLED, []).append(row)
    if len(members) > min(MOST_CLASSES, len(points.matrix) / 2):
        raise InputError(f"There are {len(members):,} classes among {len(points.matrix):,} rows, which is too many.")
    for label in sorted(members, key=lambda label: label.zfill(30) if label.isdecimal() else label):
        rows = np.array(members[label])
        square = preparation.distances and points.matrix.shape[0] == points.matrix.shape[1]
        yield label, rows, points.matrix[np.ix_(rows, rows)] if square else points.matrix[rows]


def _answer(method: Method, cloud: PointCloud, seed: int) -> Answer:
    try:
        return Answer(method, method.apply(cloud, seed))
    except EstimationError as error:
        return Answer(method, None, str(error))


def _answers_within(seconds: float, methods: Sequence[Method], cloud: PointCloud, seed: int) -> Iterator[Answer]:
    from idbench.harness.messages import Limits
    from idbench.harness.trials import try_methods

    # With its repeats put back, so that the rows keep their times and their pointwise values.
    rows = cloud.inverse
    matrix = cloud.points[rows] if cloud.has_points else cloud.distance_matrix()[np.ix_(rows, rows)]
    sample = Sample(matrix, is_distances=not cloud.has_points, theiler=cloud.theiler)
    for method, outcome in zip(methods, try_methods(methods, sample, seed, Limits(seconds)), strict=True):
        if result := outcome.result:
            result = replace(result, notes=[note for note in result.notes if note not in cloud.notes])
        yield Answer(method, result, "" if result else outcome.message)
