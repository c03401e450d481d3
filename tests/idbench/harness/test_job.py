"""A fault in a plugin costs its own cell, and no other."""

import multiprocessing
import os

import pytest

import idbench

FAULTS = {
    "hangs-in-c": ("timeout", "time limit of 4 s"),
    "loops": ("timeout", "time limit of 4 s"),
    "segfaults": ("crashed", "Segmentation fault"),
    "exits:status=0": ("crashed", "exited with status 0"),
    "exits:status=3": ("crashed", "exited with status 3"),
    "hoards": ("crashed", "memory limit of 300 MB"),
    "quits": ("error", "SystemExit: enough"),
    "returns:what=nan": ("error", "returned nan"),
    "returns:what=negative": ("error", "returned -1.0"),
    "returns:what=text": ("error", "returned 'three'"),
    "returns:what=nothing": ("error", "returned None"),
    "raises": ("error", "KeyError: 'lost"),
    "asks": ("error", "EOFError"),
    "prints": ("ok", ""),
    "scribbles": ("ok", ""),
} | ({"forks": ("ok", "")} if hasattr(os, "fork") else {})
SOUND = [f"mle:k={k}" for k in range(5, 5 + len(FAULTS))]
SAMPLE = {"datasets": "sphere:d=2", "n": 100, "seeds": 1, "jobs": 1}


@pytest.fixture(scope="module")
def results(faulty):
    """Each fault, followed by a sound method in the same worker."""
    mixed = [spec for pair in zip(FAULTS, SOUND, strict=True) for spec in pair]
    return idbench.run(estimators=mixed, plugins=faulty, timeout=4, memory="300MB", **SAMPLE)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_its_status_and_message(results, fault):
    row = results.frame.set_index("estimator").loc[fault]
    assert row["status"] == FAULTS[fault][0]
    assert FAULTS[fault][1] in row["message"]
    assert row["truth"] == 2
    assert (row["estimate"] == 2) == (row["status"] == "ok")


def test_the_other_cells_equal_those_of_an_undisturbed_run(results):
    alone = idbench.run(estimators=SOUND, **SAMPLE).frame
    assert list(results.frame.set_index("estimator").loc[SOUND, "estimate"]) == list(alone["estimate"])


@pytest.mark.parametrize("fault", ["raises", "segfaults", "loops"])
def test_the_traceback_names_the_plugins_function(results, fault):
    assert f"in {fault}" in results.tracebacks[fault, "sphere:d=2", 100, 0]


def test_printing_does_not_reach_the_output(trial, faulty):
    grid = ["-e", "prints", "-e", "raises", "-d", "circle", "--n", "50", "--seeds", "1"]
    status, output, errors = trial.finish(trial.start("-m", "idbench", "run", "--plugin", faulty, *grid))
    assert status == 0
    assert "prints" in output
    assert "noise" not in output
    assert "noise from" not in errors
    assert "raises failed in 1 of its cells" in errors


def test_a_worker_killed_from_outside_costs_nothing(trial, undisturbed):
    trial.close_gate()
    process = trial.start_run("--jobs", 1)
    _, worker, child = trial.held()
    worker.kill()
    trial.wait_until_gone(worker, child)
    trial.open_gate()
    assert trial.finish(process)[0] == 0
    assert list(idbench.load(trial.out).frame["estimate"]) == undisturbed


def test_memory_that_one_cell_leaks_is_not_blamed_on_the_next():
    def leaks(cloud):
        import numpy as np

        np.leaked = np.ones(250 << 17)
        return 1

    def needs_room(cloud):
        import time

        import numpy as np

        held = np.ones(250 << 17)
        time.sleep(0.5)
        return held[0]

    frame = idbench.run(estimators=[leaks, needs_room], memory="450MB", **SAMPLE).frame
    assert list(frame["status"]) == ["ok", "ok"]


def test_a_data_set_that_fails_costs_only_its_own_cells():
    def crashing(n, rng):
        import os

        os._exit(1)

    def raising():
        raise RuntimeError("no points today")

    with pytest.warns(UserWarning, match="could not be drawn"):
        frame = idbench.run(estimators="mle", **SAMPLE | {"datasets": [crashing, raising, "circle"]}).frame
    assert list(frame["status"]) == ["crashed", "error", "ok"]
    assert "no points today" in frame["message"][1]


def test_importing_and_compiling_count_neither_as_time_nor_against_the_limit(trial):
    trial.write("code/slow_to_import.py", "import time; time.sleep(2.5)")
    source = """
        import time, idbench

        @idbench.estimator
        def prepares(cloud):
            import numba, slow_to_import

            @numba.extending.overload(time.thread_time)
            def slow_to_compile():
                time.sleep(2.5)
                return lambda: 3.0

            return numba.njit(lambda: time.thread_time())()
    """
    plugin = trial.write("code/prepares.py", source)
    row = idbench.run(estimators="prepares", plugins=plugin, timeout=2, **SAMPLE).frame.iloc[0]
    assert (row["status"], row["estimate"]) == ("ok", 3)
    assert row["seconds"] < 2


def test_a_plugin_may_start_processes_of_its_own(trial):
    source = """
        import multiprocessing, idbench

        def double(value):
            return 2 * value

        @idbench.estimator
        def pooled(cloud, how):
            with multiprocessing.get_context(how).Pool(1) as pool:
                return pool.apply(double, [cloud.ambient])
    """
    plugin = trial.write("code/pooled.py", source)
    ways = [f"pooled:how={how}" for how in ("fork", "spawn") if how in multiprocessing.get_all_start_methods()]
    assert list(idbench.run(estimators=ways, plugins=plugin, **SAMPLE).frame["estimate"]) == [6] * len(ways)


def test_a_memory_limit_that_nothing_fits_into_is_bad_input():
    with pytest.raises(idbench.InputError, match=r"No worker could start.*memory limit"):
        idbench.run(estimators="mle", memory="1MB", **SAMPLE)
