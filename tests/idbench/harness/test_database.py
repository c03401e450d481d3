"""A run may end at any moment, or meet another, and lose nothing."""

import errno
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import idbench


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_run_leaves_no_process_and_goes_on_where_it_stopped(trial, undisturbed, ending, status):
    trial.close_gate()
    # A shell's background job inherits a deafness to Ctrl-C.
    process = trial.start_run("--jobs", 1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    _, worker, child = trial.held()
    trial.wait_until(lambda: trial.stored() == 4)  # the first sample, and the one cell before the gate
    process.send_signal(signal.Signals[ending])
    code, _, errors = trial.finish(process)
    assert code == status
    assert "Traceback" not in errors
    trial.wait_until_gone(worker, child)
    with pytest.warns(UserWarning, match="8 of its 12 cells are missing"):
        assert len(idbench.load(trial.out).frame) == 4

    trial.open_gate()
    results = trial.run()
    assert results.provenance["cells"]["computed"] == 8
    assert len(trial.lines("calls")) == 4 + 2  # the two that were stored are checked
    assert list(results.frame["estimate"]) == undisturbed


def test_a_full_disk_gives_one_message_and_the_run_goes_on_later(trial, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would leave truncated bytecode behind
    source = """
        import time, idbench

        @idbench.estimator
        def wordy(cloud):
            time.sleep(0.02)
            return idbench.Estimate(2, notes=["word " * 400])
    """
    plugin, room = trial.write("code/wordy.py", source), 120_000  # bytes to a file: the grid and a few commits
    grid = "-e wordy -d circle -n 20 --seeds 50 -j 1 -o out"
    command = ["-m", "idbench", "run", "--plugin", plugin, *grid.split()]
    process = trial.start(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    status, _, errors = trial.finish(process)
    assert status == 2
    assert "free space" in errors
    assert "Traceback" not in errors
    results = trial.run(plugins=plugin, estimators="wordy", datasets="circle", n=20, seeds=50)
    assert 0 < results.provenance["cells"]["reused"] < 50
    assert list(results.frame["estimate"]) == [2] * 50


def test_a_disk_that_fills_during_the_report_is_named_and_the_cells_are_kept(trial, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    room = 100_000  # bytes to a file: the record, and not the page
    process = trial.start_run("--jobs", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    status, _, errors = trial.finish(process)
    assert status == 2
    assert all(words in errors for words in ("File too large", "report", "kept"))
    assert len(idbench.load(trial.out).frame) == 12


def test_a_running_record_needs_no_shared_memory(trial):
    trial.close_gate()
    trial.start_run("--jobs", 1)
    trial.held()
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert not [*trial.out.glob("*-shm"), *trial.out.glob("*-wal")]


def test_a_file_system_without_locks_is_used_with_a_warning(trial, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    trial.run(estimators="twonn", seeds=1)

    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "lockf", unsupported)
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")  # any attempt to lock would fail
        with pytest.warns(UserWarning, match="has no locks"):
            assert len(trial.run(estimators="twonn").frame) == 4


def test_a_stray_lock_file_is_harmless_and_a_garbled_one_of_ours_is_named(trial):
    trial.write("out/.lock", "held by me " * 20)
    assert len(trial.run(estimators="twonn").frame) == 4
    trial.write("out/runs.sqlite-lock", "held by me " * 20)
    with pytest.raises(idbench.InputError, match=r"runs.sqlite-lock should be empty.*cells are kept"):
        trial.run(estimators="twonn")


def test_a_second_run_into_one_folder_waits_and_reuses_the_first(trial, undisturbed):
    trial.close_gate()
    first = trial.start_run("--jobs", 1)
    trial.held()
    with (trial.folder / "said").open("w") as said:
        second = trial.start_run(stderr=said)
    trial.wait_until(lambda: "Waiting" in "".join(trial.lines("said")))
    trial.open_gate()
    assert [trial.finish(process)[0] for process in (first, second)] == [0, 0]
    assert len(trial.lines("calls")) == 4 + 2  # the second run only checks one cell of each data set
    assert list(idbench.load(trial.out).frame["estimate"]) == undisturbed


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_record_from_a_newer_release_is_refused_and_left_untouched(trial):
    trial.run(estimators="twonn")
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 3")
    before = contents(trial.out)
    for attempt in (trial.run, lambda: idbench.load(trial.out)):
        with pytest.raises(idbench.InputError, match="format 3, from a newer release"):
            attempt()
    assert contents(trial.out) == before


@pytest.mark.parametrize("is_database", [True, False])
def test_a_foreign_file_is_refused_and_left_untouched(trial, is_database):
    file = trial.write("out/runs.sqlite", "" if is_database else "my notes " * 100)
    if is_database:
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("CREATE TABLE notes (text)")
    before = contents(trial.out)
    with pytest.raises(idbench.InputError, match="record of idbench"):
        trial.run()
    assert contents(trial.out) == before


def test_a_record_in_format_1_opens_and_can_be_extended(trial):
    """The dump is never made again: it stands for the records that users have."""
    trial.out.mkdir()
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text())
        cells = connection.execute("SELECT * FROM cells").fetchall()
    before = contents(trial.out)
    old = idbench.load(trial.out)
    assert contents(trial.out) == before
    assert list(old.frame["status"]) == ["ok", "error"]
    assert old.frame["estimate"][0] == 0.5827456160248272
    assert old.record.estimators["twonn"].citations[0].year == 2017
    assert len(old.record.curves) == len(old.tracebacks) == 1
    assert list(trial.run(estimators="twonn").frame["status"]) == ["ok"] * 4
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
        assert [row[: len(cells[0])] for row in connection.execute("SELECT * FROM cells WHERE run = 1")] == cells
    whole = idbench.load(trial.out, all_stored=True)
    assert list(whole.frame["estimator"][4:]) == ["twonn@77bb99", "mle:k=50"]
    assert len(whole.record.curves) == len(whole.tracebacks) == 1


def test_loading_where_there_is_no_record_says_so(tmp_path):
    with pytest.raises(idbench.InputError, match="no results in"):
        idbench.load(tmp_path)
    assert not list(tmp_path.iterdir())
