"""Rows from several runs are never blended, and none is lost."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import idbench
from idbench.results import merge

SOURCE = "import os, idbench\n@idbench.estimator\ndef mine(cloud): return {}"


def version(trial, body, out, **options):
    plugin = trial.write("code/mine.py", SOURCE.format(body))
    return trial.run(plugins=plugin, **{"estimators": ["mine", "twonn"], "out": out and trial.folder / out} | options)


def answers(results):
    own = results.frame[results.frame["estimator"].str.startswith("mine")]
    return {label: set(rows["estimate"]) for label, rows in own.groupby("estimator")}


def test_two_versions_are_kept_apart_in_a_merge_and_when_included(trial):
    first, second = version(trial, 1, "a"), version(trial, 2, "b", datasets="sphere:d=3,4", seeds=[1, 7])
    one, two = (f"mine@{results.frame['version'][0][:6]}" for results in (first, second))
    second.frame.to_csv(trial.folder / "b.csv", index=False)
    runs = [trial.folder / "a", trial.folder / "b.csv"]
    with pytest.warns(UserWarning, match=f"mine has 2 versions.*{one}, {two}"):
        merged = merge(runs, trial.folder / "merged", report=False)
    assert answers(merged) == {one: {1}, two: {2}}
    assert (merged.frame["estimator"] == "twonn").sum() == 7
    assert list(merged.frame["imported"]) == [False] * 8 + [True] * 7
    assert idbench.load(trial.folder / "merged").frame.equals(merged.frame)
    assert len(merge([trial.folder / "merged", *runs]).frame) == 15
    assert answers(version(trial, 3, None, include=runs)) == {"mine": {3}, one: {1}, two: {2}}
    assert answers(version(trial, 2, None, include=runs)) == {"mine": {2}, one: {1}}


def test_versions_that_only_their_answers_tell_apart_are_kept_apart_too(trial, monkeypatch):
    for value in "12":
        monkeypatch.setenv("TRIAL_VALUE", value)
        version(trial, "float(os.environ['TRIAL_VALUE'])", value)
    assert sorted(map(list, answers(merge([trial.folder / "1", trial.folder / "2"])).values())) == [[1], [2]]


def test_a_data_file_is_known_by_its_content_and_its_preparation_is_in_the_rows(trial):
    def run(name, seed, **options):
        points = pd.DataFrame(np.random.default_rng(seed).random((300, 2)), columns=["x", "y"]).assign(kind="cat")
        points.to_csv(trial.folder / name, index=False)
        return trial.run(datasets=trial.folder / name, **{"estimators": "twonn"} | options)

    first = run("here.csv", 0, out=trial.folder / "a")
    assert "kind" in first.frame["preparation"][0]
    run("there.csv", 0, out=trial.folder / "b", seeds=[5])
    run("here.csv", 1, out=trial.folder / "c", seeds=[6])
    merged = merge([trial.folder / name for name in "abc"]).frame
    assert [list(rows["seed"]) for _, rows in merged.groupby("dataset", sort=False)] == [[0, 1, 5], [6]]
    assert run("third.csv", 0, estimators="mle", include=trial.folder / "a").frame["imported"].sum() == 2


def test_the_only_copy_of_included_rows_is_not_overwritten(trial):
    trial.run(estimators="twonn", report=True)
    (trial.out / "runs.sqlite").unlink()
    rows = (trial.out / "results.csv").read_bytes()
    with pytest.warns(UserWarning, match="kept as results.kept-1.csv"):
        results = trial.run(estimators="mle", seeds=1, include=trial.out / "results.csv", report=True)
    assert results.frame["imported"].sum() == 2
    assert (trial.out / "results.kept-1.csv").read_bytes() == rows


def test_a_run_says_what_its_report_leaves_out_and_can_show_it_all(trial):
    old = f"mine@{version(trial, 1, 'out').frame['version'][0][:6]}"
    version(trial, 2, "out")
    with pytest.warns(UserWarning, match=r"also holds results for (mine, twonn|twonn, mine), .*--all-stored"):
        assert set(trial.run(estimators="mle").frame["estimator"]) == {"mle"}
    for results in (idbench.load(trial.out, all_stored=True), trial.run(estimators="mle", all_stored=True)):
        assert len(results.frame) == 16
        assert {label: values for label, values in answers(results).items() if values == {1}} == {old: {1}}
        assert not results.frame["imported"].any()
    assert len(idbench.load(trial.out).frame) == len(idbench.load(trial.out, all_stored=True).frame) == 16


def test_a_record_and_rows_of_the_first_release_are_merged_and_included_whole(trial):
    (trial.folder / "old").mkdir()
    with closing(sqlite3.connect(trial.folder / "old/runs.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text())
    old = idbench.load(trial.folder / "old")
    old.frame.loc[:, :"imported"].to_csv(trial.folder / "old.csv", index=False)
    merged = merge([trial.folder / "old", trial.folder / "old.csv"])
    assert merged.frame.equals(old.frame)
    assert (merged.tracebacks, merged.record.estimators) == (old.tracebacks, old.record.estimators)
    assert merged.record.curves.keys() == old.record.curves.keys()
    for place in ("old", "old.csv"):
        frame = trial.run(estimators="ambient", datasets="circle", n=20, include=trial.folder / place).frame
        assert list(frame["estimator"][frame["imported"]]) == ["twonn", "mle:k=50"]


def test_one_file_runs_a_plugin_beside_the_published_rows_from_any_folder(trial):
    text = """
        plugins = ["mine.py"]
        include = ["published"]
        out = "made"
        datasets = ["m1-sphere", "m5a-helix"]
        seeds = [1]
        fixed = "mine"

        [names]
        mine = "Ours"
    """
    trial.write("paper/mine.py", SOURCE.format(2))
    suite = trial.write("paper/paper.toml", text)
    results = idbench.run(suite, fixed="mle", report=False)
    assert results.folder == suite.with_name("made")
    assert results.provenance["cells"]["computed"] == 2
    assert results.frame["estimator"].nunique() > 50
    assert results.record.estimators["mle"].settings["k"] == "20"
    assert idbench.load(results.folder).record.presentation == {"fixed": ["mine", "mle"], "names": {"mine": "Ours"}}


def test_the_command_merges_folders_and_a_huge_answer_costs_no_report(trial):
    version(trial, "1e308", "a", seeds=1)
    shutil.copytree(trial.folder / "a", trial.folder / "b")
    version(trial, "1e308", "b", seeds=[4])
    status, output, errors = trial.finish(trial.start("-m", "idbench", "merge", "a", "b", "--out", "both"))
    assert status == 0, errors
    assert "report.html" in output
    assert sorted(set(pd.read_csv(trial.folder / "both/results.csv")["seed"])) == [0, 4]
