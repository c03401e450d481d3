from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import idbench
from benchmarks.synthetic_record import synthetic_record
from idbench import report
from idbench.report.findings import findings
from idbench.scoring import Grid


def two(datasets, **columns):
    """`good` is always 5 % too high, and `poor` 50 % too low."""
    record = synthetic_record(["poor", "good"], datasets, 20)
    estimate = record.frame["truth"] * np.where(record.frame["estimator"] == "good", 1.05, 0.5)
    return replace(record, frame=record.frame.assign(**{"estimate": estimate, **columns}))


def test_the_findings_name_the_winner():
    grid = Grid(two(12))
    assert findings(grid)[0].startswith("good has the lowest mean error: 5.0 %")
    assert findings(grid)[1].startswith("good is significantly better than every other")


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


def test_a_setting_that_was_fixed_beforehand_is_not_called_best_in_hindsight():
    record = two(12, estimator=lambda frame: frame["estimator"].map({"poor": "mle:k=9", "good": "mle:k=5"}))
    declared = replace(record, presentation={"fixed": "mle:k=5"})
    assert "mle:k=5 was fixed beforehand" in " ".join(findings(Grid(declared)))
    figure = [text.get_text() for text in report.figure(declared, "tuning-mle-k").legends[0].get_texts()]
    for text in (" ".join(findings(Grid(declared))), report.table(record, kind="tuning", fixed="mle:k=5"), str(figure)):
        assert "hindsight" not in text


def test_a_lead_that_only_rounding_gives_is_called_so():
    record = synthetic_record(["plain", "wrapped"], 12, 1)
    estimate = record.frame["truth"] + np.random.default_rng(0).uniform(-0.3, 0.3, len(record.frame))
    estimate = estimate.where(record.frame["estimator"] == "plain", estimate.round())
    record = replace(record, frame=record.frame.assign(estimate=estimate))
    text = " ".join(report.ranking(record).split())
    assert "wrapped is significantly better" in text
    assert "against plain does not survive rounding both sides" in text
    assert "wrapped°" in text
    assert "plain°" not in text
    assert report.table(record, format="csv", against="wrapped").splitlines()[1].endswith("better,undecided")
    assert report.table(record, "rounded", "csv", against="wrapped").splitlines()[1].startswith("plain,0,12,0,0,")


def test_a_lead_that_survives_rounding_gets_no_such_sentence():
    assert "rounding" not in " ".join(findings(Grid(two(21))))


def test_what_was_done_to_a_users_file_is_said(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((200, 2)), columns=["x", "y"])
    table.assign(species=["cat", "dog"] * 100).to_csv(tmp_path / "pets.csv", index=False)
    results = idbench.run(estimators="twonn", datasets=str(tmp_path / "pets.csv"), seeds=1, jobs=1, progress=False)
    assert "species" in results.ranking()
    assert "species" in " ".join(findings(Grid(results.record)))


def test_each_group_has_its_winner_and_each_estimator_its_costliest_property():
    record = synthetic_record(["shy", "bent"], 12, 1, noise=(0, 0.1))
    frame = record.frame
    hurt = np.where(
        frame["estimator"] == "shy", frame["dataset"].str.contains("noise"), ~frame["dataset"].str.contains("hyper")
    )
    text = " ".join(findings(Grid(replace(record, frame=frame.assign(estimate=frame["truth"] * (1.01 + hurt))))))
    assert "Best in each group: curved, shy (51.0 %); flat, bent (1.0 %)." in text
    assert "costs most is noise for shy; curvature for bent." in text
