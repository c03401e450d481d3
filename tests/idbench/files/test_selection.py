import numpy as np
import pandas as pd
import pytest

import idbench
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
