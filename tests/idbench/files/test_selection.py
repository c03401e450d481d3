import numpy as np
import pandas as pd
import pytest

import idbench
from idbench.analysis.preparation import Preparation
from idbench.files import objects, select

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.random((200, 3)), columns=["x1", "x2", "y"])


def chosen(frame, **options):
    return select(objects.as_table(frame), **options)


@pytest.mark.parametrize(
    "values",
    [
        np.arange(200),
        np.arange(200)[::-1],
        RNG.permutation(200),
        np.sort(RNG.choice(600, 200, replace=False)),
        1.7e9 + 0.1 * np.arange(200),
        1.7e9 + np.arange(200) + RNG.normal(0, 0.02, 200),
        pd.bdate_range("2020-01-01", periods=200).strftime("%Y%m%d").astype(int),
        pd.date_range("2020-01-01", periods=200),
        pd.timedelta_range(0, periods=200, freq="s"),
        ["cat", "dog"] * 100,
        RNG.random(200) < 0.5,
        np.full(200, np.nan),
    ],
)
def test_what_measures_nothing_is_left_out_by_name(values):
    points = chosen(FRAME.assign(extra=values))
    assert points.columns == list(FRAME)
    assert "'extra' was left out" in points.notes[0]


@pytest.mark.parametrize(
    "values",
    [
        np.sort(RNG.random(200)),
        np.sort(RNG.integers(0, 10**6, 200)),
        RNG.integers(0, 256, 200),
        np.arange(200) // 20,
        np.arange(200) % 20,
        np.ones(200),
        RNG.random(200).astype(str),
        pd.array(RNG.integers(0, 9, 200), "Int64"),
    ],
)
def test_measurements_stay_even_if_sorted_or_whole(values):
    assert chosen(FRAME.assign(extra=values)).columns == [*FRAME, "extra"]


def test_numbered_classes_are_left_out_but_a_measured_target_is_not():
    assert chosen(FRAME.assign(label=np.arange(200) % 3, target=RNG.random(200))).columns == [*FRAME, "target"]


def test_ranks_are_data_where_every_column_holds_them():
    assert chosen(FRAME.rank()).columns == list(FRAME)


def test_a_series_loses_its_year_and_month():
    frame = FRAME.assign(a=1990 + np.arange(200) // 12, b=1 + np.arange(200) % 12)
    assert chosen(frame, calendar=True).columns == list(FRAME)


@pytest.mark.parametrize("wanted", [["x1", "x2"], ["x1,x2"], ["X*"], ["1-2"], ["#1", "2"]])
def test_ways_to_name_columns(wanted):
    assert chosen(FRAME, columns=wanted).columns == ["x1", "x2"]
    assert chosen(FRAME, drop=wanted).columns == ["y"]


def test_a_column_asked_for_is_used_or_refused_but_never_dropped():
    frame = FRAME.assign(row=np.arange(200), flag=RNG.random(200) < 0.5, name="a")
    np.testing.assert_array_equal(chosen(frame, columns=["row,flag"]).matrix, frame[["row", "flag"]].to_numpy(float))
    with pytest.raises(idbench.InputError, match="'name' holds no numbers"):
        chosen(frame, columns=["x1", "name"])
    with pytest.raises(idbench.InputError, match="Did you mean 'flag'"):
        chosen(frame, drop=["flags"])


def crossed(**levels):
    return pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)


DESIGNS = {
    "factorial": crossed(day=range(1, 31), dose=np.linspace(0, 2, 20)).eval("response = day * dose"),
    "field": crossed(t=np.linspace(0, 1, 25), x=np.linspace(0, 1, 30)).eval("u = sin(x - t)"),
    "latin hypercube": pd.DataFrame({name: RNG.permutation(200) for name in "abc"}).eval("y = a * b / (1 + c)"),
    "sorted hypercube": pd.DataFrame({"a": range(200), "b": RNG.permutation(200)}).eval("y = sqrt(a * b)"),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_the_factors_of_a_design_are_data(name):
    for frame in (DESIGNS[name], DESIGNS[name].reset_index(), DESIGNS[name].sample(frac=1, random_state=0)):
        points = chosen(frame)
        assert (points.columns, points.doubt) == (list(DESIGNS[name]), None)


def test_an_array_is_used_whole():
    assert chosen(np.c_[np.arange(200), np.linspace(0, 1, 200), FRAME]).matrix.shape == (200, 5)


@pytest.mark.parametrize(("values", "is_used"), [(np.linspace(0, 1, 200), True), (np.arange(200), False)])
def test_a_column_that_could_be_either_gets_both_answers(values, is_used):
    frame = FRAME.assign(extra=values)
    without, within = (idbench.estimate(part.to_numpy(), "mle").dimension for part in (FRAME, frame))
    result = idbench.estimate(frame, "mle")
    assert result.dimension == (within if is_used else without)
    assert f"{without:.2f} without it and {within:.2f} with it" in result.notes[0]


def test_a_name_settles_it():
    assert chosen(FRAME.assign(sample_id=np.arange(200))).doubt is None


def test_text_is_data_where_categories_are_compared():
    frame = pd.DataFrame(RNG.choice(list("ACGT"), (200, 12))).assign(name=[f"read {i}" for i in range(200)])
    letters = frame.to_numpy()[:, :12]
    for given in (frame, letters, letters.astype(str), list(map("".join, letters))):
        cloud = Preparation(metric="hamming").of(given).cloud
        assert cloud.distances(0, 1) == np.sum(letters[0] != letters[1])
