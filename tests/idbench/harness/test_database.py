"""A run may end at any moment, or meet another, and lose nothing."""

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
    def stored():
        with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
            return connection.execute("SELECT count(*) FROM cells").fetchone()[0]

    trial.close_gate()
    # A shell's background job inherits a deafness to Ctrl-C.
    process = trial.start_run("--jobs", 1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    _, worker, child = trial.held()
    trial.wait_until(lambda: stored() == 4)  # the first sample, and the one cell before the gate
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
    assert len(trial.lines("calls")) == 4
    assert list(results.frame["estimate"]) == undisturbed


def test_a_full_disk_gives_one_message_and_the_run_goes_on_later(trial, undisturbed, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would leave truncated bytecode behind
    room = 80_000  # bytes to a file: the grid and a few commits
    process = trial.start_run("--jobs", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    status, _, errors = trial.finish(process)
    assert status == 2
    assert "free space" in errors
    assert "Traceback" not in errors
    results = trial.run()
    assert 0 < results.provenance["cells"]["reused"] < 12
    assert list(results.frame["estimate"]) == undisturbed


def test_a_second_run_into_one_folder_waits_and_reuses_the_first(trial, undisturbed):
    trial.close_gate()
    first = trial.start_run("--jobs", 1)
    trial.held()
    with (trial.folder / "said").open("w") as said:
        second = trial.start_run(stderr=said)
    trial.wait_until(lambda: "Waiting" in "".join(trial.lines("said")))
    trial.open_gate()
    assert [trial.finish(process)[0] for process in (first, second)] == [0, 0]
    assert len(trial.lines("calls")) == 4
    assert list(idbench.load(trial.out).frame["estimate"]) == undisturbed


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_record_from_a_newer_release_is_refused_and_left_untouched(trial):
    trial.run(estimators="twonn")
    with closing(sqlite3.connect(trial.out / "runs.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = contents(trial.out)
    for attempt in (trial.run, lambda: idbench.load(trial.out)):
        with pytest.raises(idbench.InputError, match="format 2, from a newer release"):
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
    old = idbench.load(trial.out)
    assert list(old.frame["status"]) == ["ok", "error"]
    assert old.frame["estimate"][0] == 0.5827456160248272
    assert old.record.estimators["twonn"].citations[0].year == 2017
    assert len(old.record.curves) == len(old.tracebacks) == 1
    assert list(trial.run(estimators="twonn").frame["status"]) == ["ok"] * 4


def test_loading_where_there_is_no_record_says_so(tmp_path):
    with pytest.raises(idbench.InputError, match="no results in"):
        idbench.load(tmp_path)
    assert not list(tmp_path.iterdir())
