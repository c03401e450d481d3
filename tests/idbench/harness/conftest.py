import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import idbench

PATIENCE = 120  # seconds; only a failing test waits this long

# `steady` notes each call. While the file `gate` exists, `gated` starts a child and stops at every call but the first.
PLUGIN = """
import os, pathlib, subprocess, sys, time
import numpy as np
import idbench

def note(name, text):
    with pathlib.Path(os.environ["TRIAL_FOLDER"], name).open("a") as file:
        file.write(f"{text}\\n")

@idbench.estimator
def steady(cloud, rng, k=5):
    note("calls", k)
    r = cloud.neighbors(k).distances
    return 1 / np.log(r[:, -1:] / r[:, :-1]).mean() + rng.random() / 100

@idbench.estimator
def gated(cloud):
    folder = pathlib.Path(os.environ["TRIAL_FOLDER"])
    if (folder / "gate").exists() and (folder / "passed").exists():
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        note("held", f"{os.getppid()} {os.getpid()} {child.pid}")
        while (folder / "gate").exists():
            time.sleep(0.02)
    note("passed", "")
    return float(cloud.points.std())
"""


class Trial:
    """A folder with a plugin whose calls can be counted and held up, and a grid of 12 cells to run it on."""

    def __init__(self, folder):
        self.folder, self.out, self.started = folder, folder / "out", []
        self.plugin = self.write("code/trial_plugin.py", PLUGIN)
        self.grid = {"estimators": ["steady", "gated", "twonn"], "datasets": "sphere:d=2,3", "n": 100, "seeds": 2}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def run(self, **changes):
        options = {**self.grid, "plugins": self.plugin, "jobs": 1, "out": self.out, "report": False}
        return idbench.run(**options | changes)

    def start(self, *arguments, **options):
        """A Python process, which is killed when the test ends."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder} | options
        self.started.append(subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **options))
        return self.started[-1]

    def start_run(self, *arguments, **options):
        grid = "-e steady -e gated -e twonn -d sphere:d=2,3 --n 100 --seeds 2"
        command = ["run", *grid.split(), "--plugin", self.plugin, "--out", self.out, *arguments]
        return self.start("-m", "idbench", *command, **options)

    def lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def stored(self):
        with closing(sqlite3.connect(self.out / "runs.sqlite")) as connection:
            return connection.execute("SELECT count(*) FROM cells").fetchone()[0]

    def close_gate(self):
        (self.folder / "gate").touch()

    def open_gate(self):
        (self.folder / "gate").unlink()

    def held(self):
        """Once a cell is held up: the process that started its worker, the worker, and the worker's child."""
        self.wait_until(lambda: self.lines("held"))
        return [psutil.Process(int(pid)) for pid in self.lines("held")[0].split()]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "what the test waits for never happened"
            time.sleep(0.02)

    def wait_until_gone(self, *processes):
        def gone(process):
            try:
                return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_until(lambda: all(map(gone, processes)))

    def finish(self, process):
        output, errors = process.communicate(timeout=PATIENCE)
        return process.returncode, output, errors

    def close(self):
        for process in self.started:
            process.kill()
            process.communicate()
        sys.path[:] = [entry for entry in sys.path if not entry.startswith(str(self.folder))]
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(self.folder)):
                del sys.modules[name]


@pytest.fixture
def trial(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIAL_FOLDER", str(tmp_path))
    with closing(Trial(tmp_path)) as trial:
        yield trial


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The estimates of a trial's grid when nothing goes wrong."""
    trial = Trial(tmp_path_factory.mktemp("undisturbed"))
    with closing(trial), pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRIAL_FOLDER", str(trial.folder))
        frame = trial.run(out=None).frame
    assert list(frame["status"]) == ["ok"] * 12
    return pytest.approx(list(frame["estimate"]), rel=1e-12)


@pytest.fixture(scope="session")
def faulty():
    """A plugin file with every kind of fault."""
    return Path(__file__).with_name("faulty_plugin.py")
