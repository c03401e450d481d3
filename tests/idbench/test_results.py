import threading
from functools import partial

import numpy as np
import pytest

import idbench
from idbench.interface.datasets import UnavailableError
from idbench.scoring.record import COLUMNS

SMALL = {"datasets": "sphere:d=2", "n": 200, "seeds": 2, "jobs": 1}


def scaled(cloud, factor=1.0):
    return factor * cloud.ambient


def test_without_a_folder_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    estimators = ["twonn", "mle:k=5,10", partial(scaled, factor=2), {"mine": scaled}]
    results = idbench.run("quick", estimators=estimators, **SMALL)
    frame = results.frame
    assert not list(tmp_path.iterdir())
    assert list(frame) == list(COLUMNS)
    assert list(frame["estimator"][:5]) == ["twonn", "mle:k=5", "mle:k=10", "scaled:factor=2", "mine"]
    assert list(frame["estimate"][3:5]) == [6, 3]
    assert (
        frame["estimate"][6]
        == idbench.estimate(idbench.sample("sphere", n=200, seed=1, d=2).points, "mle:k=5").dimension
    )
    assert frame["limit"][0] == pytest.approx(2 * np.log10(200))
    assert (frame["geometry_seconds"] > 0).tolist() == [True, True, True, False, False] * 2  # cached or not
    assert "TwoNN" in results.table(metric="error", format="latex")
    assert "TwoNN" in results._repr_html_()
    with pytest.raises(idbench.InputError, match="only in memory"):
        results.report()


def test_a_folder_gets_the_record_with_its_provenance_and_the_report(tmp_path):
    results = idbench.run(estimators=["twonn", "mle:k=5"], out=tmp_path, timeout=50, **SMALL)
    loaded = idbench.load(tmp_path)
    assert loaded.frame.equals(results.frame)
    assert {"runs.sqlite", "results.csv", "report.html"} <= {path.name for path in tmp_path.iterdir()}
    provenance = loaded.provenance
    assert provenance["versions"]["numpy"] == np.__version__
    assert (provenance["suite"], provenance["jobs"], provenance["timeout"]) == ("quick", 1, 50)
    assert provenance["threads"] >= 1
    assert {"idbench", "idbench_plugins", "idbench_datasets"} == set(provenance["code"])
    assert provenance["resolved"]["blocks"][0]["estimators"][1].startswith("mle:k=5:")
    assert [entry.is_default for entry in loaded.record.estimators.values()] == [True, False]
    again = idbench.run(estimators="ambient", include=tmp_path / "results.csv", **SMALL).frame
    assert list(again["estimate"][again["imported"]]) == pytest.approx(list(loaded.frame["estimate"]))


def test_one_request_costs_every_estimator_the_same_whatever_ran_between():
    frame = idbench.run(estimators=["mle:k=5", "mle:k=50", "mom:k=5", "mom:k=50"], **SMALL | {"n": 600}).frame
    times = list(frame["geometry_seconds"])
    assert times[:2] == times[2:4]
    assert times[0] != times[1]


def test_a_real_set_is_subsampled_by_seed_and_runs_whole_once():
    frame = idbench.run(estimators="ambient", datasets="digits", n=[100, 5000, 6000], seeds=2, jobs=1).frame
    assert frame[["n", "seed"]].to_numpy().tolist() == [[100, 0], [100, 1], [1797, 0]]
    assert frame["sample"].nunique() == 3


def test_a_set_that_cannot_be_had_is_left_out_unless_it_is_the_only_one():
    def remote():
        raise UnavailableError("Get it from its authors.")

    with pytest.warns(UserWarning, match="remote is left out. Get it"):
        results = idbench.run(estimators="ambient", **SMALL | {"datasets": [remote, "circle"]})
    assert set(results.frame["dataset"]) == {"circle"}
    with pytest.raises(UnavailableError):
        idbench.run(estimators="ambient", **SMALL | {"datasets": remote})


def test_pointwise_values_are_scored_against_a_pointwise_truth():
    def halves(n, rng):
        return idbench.Sample(rng.random((n, 2)), pointwise=np.repeat([1.0, 2.0], n // 2))

    def twos(cloud):
        return idbench.Estimate(2, pointwise=np.full(cloud.n, 2.0))

    frame = idbench.run(estimators=[twos, "ambient"], **SMALL | {"datasets": halves}).frame
    assert frame["pointwise_error"][0] == 0.5
    assert np.isnan(frame["pointwise_error"][1])
    assert (frame["concordance"][0], frame["true_parts"][0]) == (0.5, 2)


def test_pointwise_values_and_a_preview_are_stored_for_the_first_seed(tmp_path):
    options = {"estimators": ["mle", "ambient"], "out": tmp_path, "report": False, **SMALL, "seeds": [6, 5]}
    assert not idbench.run(**options).record.pointwise
    assert idbench.run(**options, pointwise=True).provenance["cells"]["computed"] == 2
    record = idbench.load(tmp_path).record
    ((cell, values),) = record.pointwise.items()
    expected = idbench.estimate(idbench.sample("sphere", n=200, seed=6, d=2).points, "mle").pointwise
    assert cell == ("mle", "sphere:d=2", 200, 6)
    assert values.estimate == pytest.approx(expected, rel=1e-6)
    assert set(values.truth) == {2}
    assert record.previews["sphere:d=2"] == pytest.approx(values.xy, abs=1e-3)
    assert record.frame["pointwise_error"][0] == pytest.approx(np.abs(expected / 2 - 1).mean())


def test_a_grid_past_the_limit_is_refused_with_its_count(tmp_path):
    with pytest.raises(idbench.InputError, match="12,000,000 cells"):
        idbench.run(estimators="mle:k=5,6,7", datasets="circle", n=range(100, 140), seeds=100_000, out=tmp_path / "a")
    assert not list(tmp_path.iterdir())


def test_an_estimator_that_cannot_be_pickled_is_named():
    lock = threading.Lock()
    with pytest.raises(idbench.InputError, match="locked cannot be sent"):
        idbench.run(estimators={"locked": lambda cloud: lock.locked()}, **SMALL)
