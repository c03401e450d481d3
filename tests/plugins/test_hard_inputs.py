"""Ordinary inputs that break other tools. Every estimator gives its answer on the clean equivalent, or a reason."""

import re
from functools import cache

import numpy as np
import pytest
import threadpoolctl

import idbench
from idbench.registry import installed

pytestmark = pytest.mark.filterwarnings("error")
FAMILY = {name: plugin.family for name, plugin in installed().estimators.items()}
every_estimator = pytest.mark.parametrize("name", FAMILY)
# A solid cube is neither a signal in noise nor discrete, so those two families have data of their own.
every_geometric = pytest.mark.parametrize("name", [name for name in FAMILY if FAMILY[name] not in ("rank", "discrete")])
every_other = pytest.mark.parametrize("name", [name for name in FAMILY if FAMILY[name] in ("rank", "discrete")])
ROUNDING = 0.02  # an invariance is exact on paper, but iterative methods amplify rounding
BLIND = {"ambient"}  # never looks at the points
# One far outlier sets the variance, a mean or the size of a grid, and that is these methods' own weakness.
THROWN_BY_OUTLIERS = {
    *("pca", "participation-ratio", "nonlinear-pca", "fisher-s", "kernel-tangent", "isomap", "bennett", "chen-andrews"),
    *("box-counting", "hein-audibert", "mada", "mom", "extreme-value", "verveer-duin"),
}
ALWAYS_LOW = {"packing", "magnitude"}
CAP_NOTE = "capped|or more|may be (much )?higher|Raise `|no dimension above|extrapolated"


def seeded(seed=0):
    return np.random.default_rng(seed)


CUBE = seeded().random((1000, 5))
BYTES = (256 * CUBE).astype(np.uint8)
NEARLY_REPEATED = np.vstack([CUBE.astype(np.float32), np.nextafter(CUBE[:50].astype(np.float32), np.float32(2))])
ROTATION = np.linalg.qr(seeded(2).standard_normal((5, 5)))[0]
CLEAN = {
    "rank": (CUBE - 0.5) @ seeded(3).standard_normal((5, 40)) + 0.05 * seeded(4).standard_normal((1000, 40)),
    "discrete": seeded().integers(2, size=(1000, 40)).astype(float),
}
CHANGES = {
    "cube": lambda x: x,
    "twice": lambda x: np.vstack([x, x]),
    "shifted": lambda x: x + 1e8,
    "tiny": lambda x: x * 1e-170,
    "small": lambda x: x * 1e-12,
    "huge": lambda x: x * 1e170,
    "sorted": lambda x: x[np.argsort(x[:, 0])],
}
INPUTS = {
    "near-duplicates": lambda: NEARLY_REPEATED,
    "outlier": lambda: np.vstack([CUBE, CUBE[0] + [1e6, 0, 0, 0, 0]]),
    "absurd": lambda: np.vstack([CUBE[:300], CUBE[0] + [0, 1e20, 0, 0, 0]]),
    "hundred": lambda: CUBE[:100],
    "fifty": lambda: CUBE[:50],
    "units": lambda: CUBE * [0.01, 1, 30, 1e3, 1e5],
    "grid": lambda: np.indices((40, 40)).reshape(2, -1).T,
    "blurred-grid": lambda: (np.indices((40, 40)).reshape(2, -1).T / 39 @ ROTATION[:2]).round(4),
    "rounded": lambda: CUBE.round(1),
    "column": lambda: CUBE[:, :1],
    "narrow": lambda: CUBE[:200],
    "wide": lambda: CUBE[:200] @ np.linalg.qr(seeded(1).standard_normal((5000, 5)))[0].T,
    "gaussian": lambda: seeded().standard_normal((500, 60)),
    "three": lambda: CUBE[:3],
}


@cache
def cloud(case, family=None):
    return idbench.PointCloud(CHANGES[case](CLEAN.get(family, CUBE)) if case in CHANGES else INPUTS[case]())


def cloud_for(name, case):
    return cloud(case, FAMILY[name] if FAMILY[name] in CLEAN else None)


@cache
def outcome(name, case, seed=0):
    """The estimate, or the refusal. Anything else that is raised fails the test."""
    try:
        with threadpoolctl.threadpool_limits(1):
            return idbench.estimate(cloud_for(name, case), name, seed=seed)
    except (idbench.EstimationError, idbench.UnsupportedError) as error:
        return error


def is_excused(name, check):
    return check in installed().estimators[name].exceptions


def answer(name, case, seed=0):
    result = outcome(name, case, seed)
    assert isinstance(result, idbench.Estimate), result
    return result


def answered(name, case, cause):
    """Whether there is an answer. If there is none, the error must name a cause, and not just a bad number."""
    result = outcome(name, case)
    if isinstance(result, idbench.Estimate):
        assert result.dimension > 0
        return True
    assert not str(result).startswith(f"{name} "), "the method gave a bad number, and the framework caught it"
    assert re.search(cause, str(result), re.IGNORECASE), result
    return False


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        (np.vstack([CUBE, CUBE[:1]]), CUBE),
        (BYTES, BYTES.astype(float)),
        ((60_000 * CUBE - 30_000).astype(np.int16), np.trunc(60_000 * CUBE - 30_000)),
    ],
)
def test_estimators_are_handed_the_very_points_of_the_clean_equivalent(given, clean):
    points = idbench.PointCloud(given).points
    assert points.dtype == np.float64
    np.testing.assert_array_equal(points, clean)


@every_estimator
def test_repeated_rows_and_a_second_thread_change_nothing(name):
    with threadpoolctl.threadpool_limits(2):
        result = idbench.estimate(cloud_for(name, "twice"), name)
    if not is_excused(name, "repeated-rows"):
        assert result.dimension == pytest.approx(answer(name, "cube").dimension, rel=1e-9)
    assert any("1,000 repeated rows" in note for note in result.notes)
    assert result.pointwise is None or len(result.pointwise) == 2000
    np.testing.assert_array_equal(CUBE, seeded().random((1000, 5)))


@every_estimator
@pytest.mark.parametrize("case", ["shifted", "tiny", "small", "huge"])
def test_offset_and_unit_change_nothing(name, case):
    if case == "shifted" and is_excused(name, "shift"):
        pytest.skip(installed().estimators[name].exceptions["shift"])
    assert answer(name, "cube").dimension > 0
    assert answer(name, case).dimension == pytest.approx(answer(name, "cube").dimension, rel=ROUNDING)


@every_estimator
def test_the_order_of_rows_matters_no_more_than_the_seed(name):
    clean, reordered = answer(name, "cube").dimension, answer(name, "sorted").dimension
    if reordered != pytest.approx(clean, rel=ROUNDING):
        others = [answer(name, "cube", seed).dimension for seed in range(8)]
        assert abs(reordered - np.mean(others)) <= 4 * np.std(others)


@every_geometric
def test_near_duplicates_are_noted(name):
    if answered(name, "near-duplicates", "duplicate|close"):
        assert any("near-duplicate" in note for note in answer(name, "near-duplicates").notes)


@every_geometric
def test_a_far_outlier_changes_little_but_for_the_methods_known_to_suffer(name):
    if answered(name, "outlier", "outl"):
        is_near = answer(name, "outlier").dimension == pytest.approx(answer(name, "cube").dimension, rel=0.25)
        assert is_near == (name not in THROWN_BY_OUTLIERS), answer(name, "outlier").dimension


@every_geometric
def test_one_absurd_cell_gives_an_answer_or_is_named(name):
    answered(name, "absurd", "outl")


@every_geometric
@pytest.mark.parametrize("case", ["hundred", "fifty"])
def test_the_defaults_fit_a_small_sample(name, case):
    assert 2 <= answer(name, case).dimension <= 7.5 or name in ALWAYS_LOW


@every_geometric
def test_unequal_scales_are_noted(name):
    if answered(name, "units", "scale"):
        assert any("scale" in note for note in answer(name, "units").notes)


@every_geometric
@pytest.mark.parametrize(("case", "d"), [("grid", 2), ("rounded", 5)])
def test_ties_give_a_sane_answer_or_are_named(name, case, d):
    if answered(name, case, r"\bties?\b|tied"):
        usual = d if case == "grid" else answer(name, "cube").dimension
        assert usual / 2 <= answer(name, case).dimension <= 2 * usual


@every_geometric
def test_a_grid_that_was_rotated_and_rounded_gets_the_errors_of_the_exact_grid(name):
    if answered(name, "blurred-grid", r"\bties?\b|tied"):
        assert answered(name, "grid", "no error")
        assert 1 <= answer(name, "blurred-grid").dimension <= (5 if name in {*BLIND, "linear-span"} else 4)


@every_geometric
def test_a_single_column_is_a_line(name):
    expected = {"kernel-pca": 2, "magnitude": 0.6}.get(name, 1)  # both declare it
    assert answer(name, "column").dimension == pytest.approx(expected, abs=0.25)


@every_geometric
def test_empty_dimensions_change_nothing(name):
    assert answered(name, "wide", "points") == answered(name, "narrow", "points")
    if answered(name, "wide", "points") and name not in BLIND and not is_excused(name, "rotation"):
        wide, narrow = answer(name, "wide").dimension, answer(name, "narrow")
        noted_cap = any("capped" in note for note in narrow.notes)
        assert wide == pytest.approx(narrow.dimension, abs=0.5 if noted_cap else 0.1)


@every_geometric
def test_a_high_dimension_meets_no_silent_cap(name):
    if answered(name, "gaussian", "dimension|points"):
        dimension = answer(name, "gaussian").dimension
        if dimension % 1 == 0 and 5 <= dimension <= 30:
            # A cap gives one number whatever the dimension. Only the method's own notes can own up to it.
            method = installed().method(name)
            others = [method.apply(idbench.PointCloud(seeded().standard_normal((500, d)))) for d in (35, 90)]
            is_level = all(other.dimension == dimension for other in others)
            assert not is_level or re.search(CAP_NOTE, " ".join(others[-1].notes))


@every_geometric
def test_three_points_are_too_few_unless_the_method_is_linear(name):
    if answered(name, "three", r"at least [\d,]+ distinct points|[\d,]+ pairs of distinct points"):
        assert answer(name, "three").dimension <= (5 if name in BLIND else 2)


@every_estimator
def test_input_without_points_or_with_gaps_is_refused(name):
    for empty in (np.ones((50, 5)), np.empty((0, 5))):
        with pytest.raises(idbench.InputError, match="3 distinct points are needed"):
            idbench.estimate(empty, name)
    for value in (np.nan, np.inf):
        holed = CUBE.copy()
        holed[[7, 20], [3, 0]] = value
        with pytest.raises(idbench.InputError, match="Row 7, column 3"):
            idbench.estimate(holed, name)


@every_other
@pytest.mark.parametrize("case", INPUTS)
def test_data_that_a_method_is_not_made_for_gets_a_possible_answer_or_a_reason(name, case):
    result = outcome(name, case)
    if isinstance(result, idbench.Estimate):
        assert result.dimension <= 1.25 * cloud(case).ambient
        assert result.dimension > 0 or any("noise" in note for note in result.notes)
    else:
        assert re.search("distinct points|discrete data|binary data|tied", str(result)), result


def test_a_point_is_not_its_own_pair():
    line = idbench.PointCloud([0, 1, 3])
    assert line.pair_counts([1.5])[0] / line.pairs == 1 / 3
