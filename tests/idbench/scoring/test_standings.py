import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idbench.scoring import METRICS, Grid, leaderboard, scores
from idbench.scoring.ranks import mean_ranks, versus
from idbench.scoring.record import Description
from idbench.scoring.standings import interval, median

TRUTHS = {"low": 2, "high": 10, "real": (8, 11), "open": None}
A = {"low": [1.8, 2.4], "high": [8, 9], "real": [6, 9], "open": [3, 5]}
ANSWERS = {"a": A, "twin": A, "b": {"low": [2, 2], "high": [None, 10], "real": [12.1, 11], "open": [None, None]}}


@pytest.fixture
def grid(record_of):
    return Grid(record_of(ANSWERS, TRUTHS))


def test_every_score_equals_its_value_by_pencil(grid):
    expected = {
        "error": (0.1 + 0.2 + 0.2 + 0.1) / 4,
        "rounded": (0 + 0 + 0.2 + 0.1) / 4,
        "log-ratio": np.abs(np.log2([0.9, 1.2, 0.8, 0.9])).mean(),
        "mpe": (0.05 + 0.15) / 2,
        "bias": (0.1 - 1.5) / 2,
        "relative-bias": (0.05 - 0.15) / 2,
        "rmse": math.sqrt((0.04 + 0.16 + 4 + 1) / 4),
        "spread": (0.6 + 1 + 3 + 2) / math.sqrt(2) / 4,
        "exact": 0.5,
        "coverage": 0.5,
        "pointwise": math.nan,
        "concordance": math.nan,
        "parts": math.nan,
        "failures": 0,
        "time": 2,
    }
    assert scores(grid).loc["a"].to_dict() == pytest.approx(expected, nan_ok=True)
    assert scores(grid).loc["b", ["error", "failures"]].tolist() == pytest.approx([0, 3 / 8])


def test_scores_split_at_the_limit(grid):
    assert scores(grid, "within").loc["a", "relative-bias"] == pytest.approx(0.05)
    assert scores(grid, "beyond").loc["a", "relative-bias"] == pytest.approx(-0.15)


def test_a_truth_on_the_limit_is_within_it(record_of):
    assert Grid(record_of({"a": {"x": [4]}}, {"x": 4})).select("within").all()


def test_the_error_on_a_range_is_the_distance_to_it_and_an_unknown_truth_has_none(grid):
    errors = METRICS["error"].by_case(grid)
    assert errors[:, 2] == pytest.approx([0.125, 0.125, 0.05])
    assert np.isnan(errors[:, 3]).all()


def test_ties_share_a_place_and_a_failure_is_charged(grid):
    board = leaderboard(grid)
    assert board["place"].to_dict() == {"a": 1, "twin": 1, "b": 3}
    assert board["score"].tolist() == pytest.approx([0.15, 0.15, 0.25])
    assert mean_ranks(grid) == pytest.approx([2, 2, 2])
    assert versus(grid, 0)[["wins", "ties", "losses"]].to_numpy().tolist() == [[0, 2, 0], [1, 0, 1]]


def test_the_literature_ranks_only_where_nothing_is_exact(record_of):
    board = leaderboard(Grid(record_of({name: {"real": own["real"]} for name, own in ANSWERS.items()}, TRUTHS)))
    assert board["score"].to_dict() == pytest.approx({"b": 0.05, "a": 0.125, "twin": 0.125})


@given(st.lists(st.tuples(st.floats(0, 500), st.booleans()), min_size=1, max_size=6))
def test_failing_never_beats_giving_the_same_answers_in_full(record_of, cells):
    honest = {f"set{i}": [estimate] for i, (estimate, _) in enumerate(cells)}
    quitter = {f"set{i}": [None if fails else estimate] for i, (estimate, fails) in enumerate(cells)}
    grid = Grid(record_of({"quitter": quitter, "honest": honest}, dict.fromkeys(honest, 5)))
    assert leaderboard(grid)["place"]["honest"] == 1
    assert mean_ranks(grid)[1] <= mean_ranks(grid)[0]


def test_a_baseline_does_not_set_the_charge_but_outranks_a_failure(record_of):
    answers = {"ambient": {"x": [500]}, "poor": {"x": [15]}, "quitter": {"x": [None]}}
    grid = Grid(record_of(answers, {"x": 5}, estimators={"ambient": Description(family="baseline")}))
    assert leaderboard(grid)["score"]["quitter"] == pytest.approx(2)
    assert mean_ranks(grid).tolist() == [2, 1, 3]


def test_skipping_a_hard_set_is_no_failure_and_wins_no_place(record_of):
    grid = Grid(record_of({"slow": {"low": [2]}, "full": {"low": [2.2], "high": [5]}}, TRUTHS))
    board = leaderboard(grid)
    assert list(board.index) == ["full", "slow"]
    assert math.isnan(board["place"]["slow"])
    assert not grid.failed.any()


def test_skipping_a_hard_seed_does_not_win(record_of):
    board = leaderboard(Grid(record_of({"slow": {"high": [9]}, "full": {"high": [9.5, 2]}}, TRUTHS)))
    assert board["place"].to_dict() == {"full": 1, "slow": 2}


def test_pointwise_error_is_averaged_where_it_exists(record_of):
    record = record_of(ANSWERS, TRUTHS)
    frame = record.frame.assign(
        pointwise_error=(0.1 + 0.2 * record.frame["seed"]).where(record.frame["dataset"] == "real")
    )
    assert scores(Grid(replace(record, frame=frame))).loc["a", "pointwise"] == pytest.approx(0.2)


def test_the_interval_is_that_of_a_mean_over_data_sets_however_many_seeds(record_of):
    errors = np.random.default_rng(0).uniform(0, 0.5, 60)
    half = 1.96 * errors.std() / math.sqrt(60)
    for seeds in (1, 10):
        answers = {f"set{i}": [1 + error] * seeds for i, error in enumerate(errors)}
        ends = interval(Grid(record_of({"a": answers}, dict.fromkeys(answers, 1))), METRICS["error"])
        assert ends[0] == pytest.approx([errors.mean() - half, errors.mean() + half], abs=0.1 * half)


def test_one_wild_answer_moves_the_mean_but_not_the_median(record_of):
    grid = Grid(record_of({"a": {"x": [1.1], "y": [1.2], "z": [1e308, 1e308]}}, dict.fromkeys("xyz", 1)))
    assert median(grid, METRICS["error"]) == pytest.approx([0.2])
    assert 1e90 < leaderboard(grid)["score"]["a"] < math.inf


def test_unions_are_ranked_and_tested_by_the_pointwise_error(record_of):
    sets = [f"union{i}" for i in range(8)]
    answers = {name: {one: [estimate] for one in sets} for name, estimate in [("flat", 5), ("poor", 5), ("good", 9)]}
    record = record_of(answers, dict.fromkeys(sets, (2, 8)))
    errors = record.frame["estimator"].map({"poor": 0.4, "good": 0.05}) + record.frame.index / 1e4
    grid = Grid(replace(record, frame=record.frame.assign(truth_kind="exact", pointwise_error=errors)))
    assert leaderboard(grid)["place"].to_dict() == pytest.approx({"good": 1, "poor": 2, "flat": math.nan}, nan_ok=True)
    assert versus(grid, grid.estimators.index("good"))["verdict"].to_dict() == {"poor": "better"}
    assert np.isnan(mean_ranks(grid)[0])


def test_pointwise_errors_on_plain_sets_do_not_take_over_the_ranking(record_of):
    record = record_of(ANSWERS, TRUTHS)
    assert Grid(replace(record, frame=record.frame.assign(pointwise_error=0.1))).basis == "error"
