from dataclasses import replace

import numpy as np
import pytest

from benchmarks.synthetic_record import synthetic_record
from idbench import report
from idbench.report.findings import breakdowns, findings
from idbench.scoring import Grid


def two(datasets, **columns):
    """`good` is always 5 % too high, and `poor` 50 % too low."""
    record = synthetic_record(["poor", "good"], datasets, 20)
    estimate = record.frame["truth"] * np.where(record.frame["estimator"] == "good", 1.05, 0.5)
    return replace(record, frame=record.frame.assign(**{"estimate": estimate, **columns}))


def test_the_findings_name_the_winner_and_where_the_loser_breaks_down():
    grid = Grid(two(12))
    assert findings(grid)[0].startswith("good has the lowest mean error: 5.0 %")
    assert findings(grid)[1].startswith("good is significantly better than every other")
    assert "poor is over 25 % off in 12 of 12 cases" in breakdowns(grid)[1]
    assert "too low" in breakdowns(grid)[1]


def test_a_winner_picked_from_a_grid_is_called_so():
    record = two(12, estimator=lambda frame: frame["estimator"].map({"poor": "mle", "good": "mle:k=5"}))
    text = " ".join(findings(Grid(record)))
    assert "mle:k=5 is the best of a parameter grid in hindsight" in text
    assert "5.0 % on data sets left out of the tuning, against 50.0 % at its default" in text


def test_many_seeds_on_few_sets_prove_nothing():
    assert "no lead could be significant" in findings(Grid(two(3)))[1]


def test_a_run_in_which_everything_failed_has_no_winner():
    text = " ".join(report.ranking(two(3, status="timeout", estimate=np.nan, message="Too slow.")).split())
    assert "no overall winner" in text
    assert "120 of 120 cells failed" in text
    assert "Too slow." in text


def test_the_terminal_shows_a_papers_figure_beside_ours(full_record):
    assert "1.93" in report.ranking(full_record)


@pytest.mark.parametrize("estimators", [1, 55, ["x" * 100, "a\x1b[2Jb"]])
def test_the_ranking_fits_80_columns(estimators):
    lines = report.ranking(synthetic_record(estimators, 30, failing=0.1)).splitlines()
    assert max(map(len, lines)) <= 80
    assert all(line.isprintable() for line in lines)
