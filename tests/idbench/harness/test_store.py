"""What is reused, and what is not."""

import numpy as np
import pytest

import idbench

ONE = {"datasets": "sphere:d=2", "seeds": 1}


def computed(results):
    return results.provenance["cells"]["computed"]


def test_only_new_cells_are_computed_and_only_those_asked_for_are_shown(trial):
    first = trial.run(estimators="steady")
    again = trial.run(estimators="steady")
    assert (computed(first), computed(again)) == (4, 0)
    assert again.frame.equals(first.frame)
    assert len(trial.lines("calls")) == 4 + 2  # one check on each data set
    assert computed(trial.run(estimators="steady", seeds=3)) == 2
    assert computed(trial.run(estimators="steady", datasets="sphere:d=2,4")) == 2
    assert computed(trial.run(estimators="steady:k=5,6")) == 4  # 5 is the default
    trial.run(estimators="steady:k=6", **ONE)
    assert idbench.load(trial.out).frame[["estimator", "dataset"]].to_numpy().tolist() == [["steady:k=6", "sphere:d=2"]]


def test_editing_a_plugin_or_what_it_imports_recomputes_its_cells_alone(trial):
    def run():
        results = trial.run(estimators=["mine", "twonn"], plugins=trial.folder / "code/mine.py", **ONE)
        return computed(results), results.frame["estimate"][0]

    source = """
        import idbench

        @idbench.estimator
        def mine(cloud):
            from parts import first
            return first.VALUE + {}
    """
    trial.write("code/mine.py", source.format(0))
    trial.write("code/parts/first.py", "from second import VALUE")
    trial.write("code/second.py", "VALUE = 1")
    assert run() == (2, 1)
    trial.write("code/unrelated.py", "VALUE = 1")
    assert run() == (0, 1)
    trial.write("code/mine.py", source.format(2))
    assert run() == (1, 3)
    trial.write("code/second.py", "VALUE = 5")
    assert run() == (1, 7)


def test_an_edit_during_a_run_does_not_reach_its_cells(trial):
    source = """
        import os, pathlib, idbench

        @idbench.estimator
        def edits(cloud):
            file = pathlib.Path(__file__)
            file.write_text(file.read_text().replace("return " + "1", "return 9"))
            os._exit(1)

        @idbench.estimator
        def one(cloud):
            return 1
    """
    plugin = trial.write("code/edits.py", source)
    assert trial.run(estimators=["edits", "one"], plugins=plugin, **ONE).frame["estimate"][1] == 1
    assert trial.run(estimators="one", plugins=plugin, **ONE).frame["estimate"][0] == 9


@pytest.mark.parametrize("through_a_plugin", [False, True])
def test_changing_a_data_file_recomputes_its_cells(trial, through_a_plugin):
    file = trial.folder / "points.npy"
    source = f"import numpy, idbench\n@idbench.dataset\ndef mine(): return numpy.load({str(file)!r})"
    options = {"plugins": trial.write("code/data.py", source), "estimators": "ambient", "n": 1000}
    for columns, expected in [(2, 1), (2, 0), (3, 1)]:
        np.save(file, np.random.default_rng(0).random((50, columns)))
        results = trial.run(datasets="mine" if through_a_plugin else file, **options)
        assert computed(results) == expected
        assert results.frame[["n", "seed", "estimate"]].to_numpy().tolist() == [[50, 0, columns]]  # whole, and once


def test_a_file_that_a_plugin_reads_is_an_input_and_one_that_it_writes_is_not(trial):
    source = """
        import pathlib, numpy, idbench
        here = pathlib.Path(__file__).parent
        WEIGHT = numpy.loadtxt(here / "weight.txt")

        @idbench.estimator
        def weighted(cloud):
            (here / "count").write_text((here / "count").read_text() + "|")
            return WEIGHT

        @idbench.dataset
        def wide(n, rng):
            return rng.random((n, int((here / "columns.txt").read_text())))
    """

    def run():
        results = trial.run(estimators=["weighted", "ambient"], datasets=["wide", "circle"], plugins=plugin, seeds=1)
        return computed(results), list(results.frame["estimate"])

    plugin = trial.write("code/weighted.py", source)
    for name, text in {"weight.txt": "1", "columns.txt": "3", "count": ""}.items():
        trial.write(f"code/{name}", text)
    assert run() == (4, [1, 3, 1, 2])
    assert run() == (0, [1, 3, 1, 2])
    trial.write("code/weight.txt", "5")
    assert run() == (2, [5, 3, 5, 2])
    trial.write("code/columns.txt", "4")
    assert run()[1] == [5, 4, 5, 2]


def test_a_data_file_changed_during_a_run_taints_the_later_cells(trial):
    file = trial.folder / "points.npy"
    np.save(file, np.random.default_rng(0).random((50, 2)))

    def widens(cloud):
        np.save(file, np.random.default_rng(0).random((50, 3)))
        return 1

    with pytest.warns(UserWarning, match="2 cells ran on other code or data"):
        trial.run(estimators=["ambient", widens], datasets=file, n=20)
    np.save(file, np.random.default_rng(0).random((50, 2)))
    assert list(trial.run(estimators="ambient", datasets=file, n=20).frame["estimate"]) == [2, 2]


def test_closures_over_other_values_are_other_estimators(trial):
    def constant(value):
        return lambda cloud: value

    runs = [trial.run(estimators=constant(value), **ONE) for value in (1, 1, 2)]
    assert [(computed(results), results.frame["estimate"][0]) for results in runs] == [(1, 1), (0, 1), (1, 2)]


def test_recursive_closures_are_kept_apart_too(trial):
    def constant(value):
        def recursive(cloud, depth=1):
            return recursive(cloud, depth - 1) if depth else value

        return recursive

    assert list(trial.run(estimators={"a": constant(1), "b": constant(2)}, **ONE).frame["estimate"]) == [1, 2]


def test_a_scripts_functions_run_in_parallel_with_no_guard_and_are_reused_by_their_content(trial):
    source = """
        import idbench
        print("once")
        OFFSET = 0.5

        class Rule:
            names = {"these", "have", "no", "fixed", "order"}

            def apply(self, value):
                return value + OFFSET * ("no" in self.names) * (value not in {"nor", "have", "those"})

        def mine(cloud):
            return Rule().apply(cloud.ambient)

        def line(n, rng):
            return rng.random((n, 1)), 1

        for OFFSET in (0.5, 0.25):
            results = idbench.run(
                estimators=[mine, "ambient"], datasets=[line, "circle"], n=50, seeds=1, jobs=2, out="out", report=False
            )
            print(results.provenance["cells"]["computed"], list(results.frame["estimate"]))
    """
    for first, second in [(4, 2), (0, 0)]:
        _, output, errors = trial.finish(trial.start(trial.write("script.py", source)))
        expected = ["once", f"{first} [1.5, 1.0, 2.5, 2.0]", f"{second} [1.25, 1.0, 2.25, 2.0]"]
        assert output.splitlines() == expected, errors


def test_failed_cells_are_kept_until_retried_or_mended(trial, monkeypatch):
    def outcome(**options):
        results = trial.run(estimators=["steady", "twonn"], **ONE, **options)
        return computed(results), results.frame["status"][0]

    with monkeypatch.context() as patch:
        patch.delenv("TRIAL_FOLDER")
        assert outcome() == (2, "error")
        assert outcome() == (0, "error")
        assert outcome(retry=True) == (1, "error")
    with pytest.warns(UserWarning, match="steady no longer fails"):
        assert outcome() == (1, "ok")


def test_a_timeout_is_stale_under_a_higher_limit(trial, faulty):
    runs = [trial.run(estimators="loops", plugins=faulty, timeout=limit, **ONE) for limit in (0.2, 0.2, 0.1, 0.3)]
    assert [computed(results) for results in runs] == [1, 0, 0, 1]


def test_curves_are_stored_if_the_suite_asks(trial):
    suite = trial.write("curves.toml", "curves = true")
    assert not trial.run(estimators=["twonn", "ambient"], **ONE).record.curves
    trial.run(suite=suite, estimators=["twonn", "ambient"], **ONE)
    expected = idbench.estimate(idbench.sample("sphere", n=100, d=2).points, "twonn").curve
    ((cell, curve),) = idbench.load(trial.out).record.curves.items()
    assert cell == ("twonn", "sphere:d=2", 100, 0)
    assert np.array_equal(curve.y, expected.y)
    assert (curve.x_label, curve.fitted) == (expected.x_label, expected.fitted)
