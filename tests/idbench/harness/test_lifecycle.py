"""Workers end with their run, and only with it, on every system."""

import signal
import subprocess
import sys
from contextlib import ExitStack
from unittest.mock import MagicMock

import pytest

import idbench
from idbench.harness.executors.lifecycle import start_worker


def test_a_hung_worker_ends_with_a_killed_run_on_macos(trial):
    source = """
        import os, pathlib, re, sys, idbench.results, psutil

        def hangs(cloud):
            pathlib.Path("held").write_text(str(os.getpid()))
            re.match("(a+)+b", "a" * 100)  # never lets go of the interpreter's lock

        sys.platform = "darwin"
        idbench.run(estimators=hangs, datasets="circle", n=50, seeds=1, jobs=1)
    """
    run = trial.start(trial.write("script.py", source))
    (worker,) = trial.held()
    run.kill()
    trial.wait_until_gone(worker)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_ctrl_c_that_reaches_a_worker_fails_no_cell(trial, undisturbed):
    trial.close_gate()
    run = trial.start_run("--jobs", 1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    trial.held()[1].send_signal(signal.SIGINT)
    trial.open_gate()
    assert trial.finish(run)[0] == 0
    assert list(idbench.load(trial.out).frame["estimate"]) == undisturbed


def test_workers_on_windows_are_out_of_the_reach_of_ctrl_c(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", started := MagicMock())
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    with ExitStack() as resources:
        start_worker(1, resources)
    assert [call.kwargs["creationflags"] for call in started.call_args_list] == [0x200, 0x200]
