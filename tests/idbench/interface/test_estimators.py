import numpy as np
import pytest

import idbench

POINTS = np.random.default_rng(0).random((10, 2))


def answer(value, points=POINTS):
    return idbench.Estimator.of(lambda cloud: value).configure({}).apply(idbench.PointCloud(points))


def test_a_function_gives_the_name_parameters_and_help():
    @idbench.estimator(family="local", title="MyMethod")
    def my_method(cloud, rng, k=20):
        """Two
        lines.

        More.
        """

    estimator = idbench.Estimator.of(my_method)
    assert (estimator.name, estimator.family, estimator.summary) == ("my-method", "local", "Two lines.")
    assert (list(estimator.parameters), estimator.title) == (["k"], "MyMethod")
    plain, spelled, other = (estimator.configure(settings) for settings in ({}, {"k": "20"}, {"k": 5}))
    assert (plain.label, spelled.label) == ("my-method", "my-method:k=20")
    assert plain.key == spelled.key != other.key
    assert (plain.is_default, spelled.is_default, other.is_default) == (True, True, False)


def test_the_generator_depends_on_the_settings_and_the_seed():
    estimator, cloud = idbench.Estimator.of(lambda cloud, rng, k=1: rng.random()), idbench.PointCloud(POINTS)
    cases = [({}, 0), ({"k": 1}, 0), ({"k": 2}, 0), ({}, 1)]
    draws = [estimator.configure(settings).apply(cloud, seed).dimension for settings, seed in cases]
    assert draws[0] == draws[1]
    assert len(set(draws)) == 3


@pytest.mark.parametrize("value", [2, np.int8(2), np.float32(2), np.array(2.0), idbench.Estimate(2)])
def test_any_kind_of_number_becomes_a_float(value):
    assert repr(answer(value).dimension) == "2.0"


@pytest.mark.parametrize(
    "value",
    [
        *[np.nan, np.inf, -1, "2", None, True, 2j, np.array([2.0, 3.0])],
        *[idbench.Estimate(2, interval) for interval in [(3, 1), (1, np.nan), (1, 2, 3), 0.5, ("a", "b")]],
        *[idbench.Estimate(2, pointwise=values) for values in [np.ones(3), np.full(10, np.nan), ["a"] * 10]],
        *[idbench.Estimate(2, parts=[idbench.Part(2, rows)]) for rows in [[], [10], [-1], [0.5], [True] * 10, [[1]]]],
        *[idbench.Estimate(2, parts=[idbench.Part(dimension, [0])]) for dimension in [np.nan, -1, "2", None]],
        *[idbench.Estimate(2, parts=parts) for parts in [None, [(2, [0])], [idbench.Part(2, [0, 1])] * 2]],
    ],
)
def test_what_is_no_answer_is_an_estimation_error(value):
    with pytest.raises(idbench.EstimationError, match="lambda"):
        answer(value)


def test_pointwise_values_follow_the_input_rows():
    result = answer(idbench.Estimate(2, pointwise=np.arange(3.0), notes="One note."), POINTS[[0, 1, 0, 2]])
    assert list(result.pointwise) == [0, 1, 0, 2]
    assert result.notes == ["One note."]


def test_parts_hold_the_input_rows_and_the_largest_is_first():
    given = idbench.Estimate(2, parts=(idbench.Part(1, [2, 1]), idbench.Part(np.int64(2), [0])))
    parts = answer(given, POINTS[[0, 1, 0, 2, 0]]).parts
    assert [(repr(part.dimension), list(part.rows)) for part in parts] == [("2.0", [0, 2, 4]), ("1.0", [1, 3])]
    assert answer(2).parts == []
