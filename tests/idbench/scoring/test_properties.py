import itertools

import numpy as np
import pytest

from idbench.scoring import Grid
from idbench.scoring.properties import costs
from idbench.scoring.record import Description


def fitted(record_of, held, octaves):
    sets = {f"set{i}": Description(properties=own) for i, own in enumerate(held)}
    answers = {
        name: {label: [4 * 2 ** sum(cost.get(one, 0) for one in about.properties)] for label, about in sets.items()}
        for name, cost in octaves.items()
    }
    return costs(Grid(record_of(answers, dict.fromkeys(sets, 4), datasets=sets)))


def test_a_property_is_not_blamed_for_the_one_that_it_mostly_comes_with(record_of):
    held = [["noise", "curvature"]] * 8 + [["noise"], ["curvature"], [], []]
    found = fitted(record_of, held, {"a": {"noise": 2}, "b": {"curvature": -0.5}, "perfect": {}})
    assert found.properties == ["noise", "curvature"]
    assert found.octaves == pytest.approx(np.array([[2, 0], [0, 0.5], [0, 0]]), abs=1e-9)
    assert [found.costliest(row) for row in range(3)] == [("noise", True), ("curvature", True), None]


def test_properties_that_always_come_together_get_no_cost(record_of):
    held = [[*pair, *third] for pair, third in itertools.product([[], ["a", "b"]], [[], ["c"]])] * 3
    found = fitted(record_of, held, {"one": {"a": 1, "c": 0.5}})
    assert dict(zip(found.properties, found.octaves[0], strict=True)) == pytest.approx(
        {"a": np.nan, "b": np.nan, "c": 0.5}, nan_ok=True
    )
