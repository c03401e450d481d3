"""What differs on Windows, on macOS and under another numba, simulated."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import idbench
from idbench import machine
from idbench.geometry import search, threads

ROOT = Path(__file__).parents[1]


def python(*arguments, **environment):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-3000:]
    return done


def test_output_that_is_redirected_in_a_windows_code_page_loses_nothing(tmp_path):
    idbench.run(estimators="mle", datasets="sphere:d=2,9", n=100, seeds=1, jobs=1, out=tmp_path, report=False)
    done = python("-m", "idbench", "table", tmp_path, "--format", "markdown", PYTHONIOENCODING="cp1252")
    assert "log₁₀" in done.stdout.decode()
    script = "import idbench, sys; print(idbench.load(sys.argv[1]).ranking())"
    assert "2·log10" in python("-c", script, tmp_path, PYTHONIOENCODING="cp1252").stdout.decode("cp1252")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_the_makefile_finds_the_scripts_of_a_windows_environment():
    command = ["make", "-nB", "OS=Windows_NT", "VENV=.venv", "test", "test-oldest"]
    steps = subprocess.check_output(command, cwd=ROOT, text=True)
    assert ".venv/Scripts/pytest" in steps
    assert "bin/" not in steps


def test_the_tests_can_be_collected_without_posix():
    script = """
import os, signal, sys, pytest, distributed, h5py, matplotlib, numba, pandas, psutil, sklearn
del os.fork, os.killpg, signal.SIGKILL
sys.modules["resource"] = sys.modules["fcntl"] = None
sys.exit(pytest.main(["--collect-only", "-q", "-p", "no:cacheprovider", "tests/idbench"]))
"""
    assert b"tests collected" in python("-c", script).stdout


@pytest.mark.parametrize(("asked", "expected"), [("1", 1), ("3,1", 3), ("99", 8), ("", 8)])
def test_threads_are_limited_where_no_blas_is_found(asked, expected, monkeypatch):
    monkeypatch.setattr(threads, "_blas", list)
    monkeypatch.setattr(machine, "cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert threads.count() == expected


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_a_container_limits_cores_and_memory(files, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in (files | {"memory.max": "4096"}).items():
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert (machine.cores(), machine.memory(), machine.memory(free=True)) == (cores, 4096, 4096)


@pytest.mark.parametrize(
    ("memberships", "job", "name", "unlimited"),
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7", "memory.max", "max"),
        ("5:cpuset:/other\n4:memory:/slurm/job_7/step_0", "memory/slurm/job_7", "memory.limit_in_bytes", 2**63 - 4096),
    ],
)
def test_a_batch_jobs_memory_limit_is_found_above_its_own_group(
    memberships, job, name, unlimited, tmp_path, monkeypatch
):
    for group, limit in {job: 8192, f"{job}/step_0": unlimited, f"{job}8": 1024}.items():
        (tmp_path / group).mkdir(parents=True)
        (tmp_path / group / name).write_text(f"{limit}\n")
    (tmp_path / "memberships").write_text(f"{memberships}\n")
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIPS", tmp_path / "memberships")
    assert machine.memory() == 8192


def test_the_plain_search_answers_if_a_kernel_does_not_compile(monkeypatch):
    from idbench.geometry._search import kernels

    search.warm_up()
    points = np.random.default_rng(0).random((500, 3))
    expected = idbench.PointCloud(points).neighbors(5)
    monkeypatch.setattr(kernels, "walk", lambda *_: 1 / 0)
    monkeypatch.setattr(search.Search, "fallback", "")
    with pytest.warns(RuntimeWarning, match="compiled search failed"):
        found = idbench.PointCloud(points).neighbors(5)
    assert np.array_equal(found.distances, expected.distances)
    assert np.array_equal(found.indices, expected.indices)


def test_a_run_answers_and_warns_if_numba_cannot_be_loaded(tmp_path, monkeypatch):
    (tmp_path / "numba.py").write_text("raise KeyError('unrecognized option _nrt')")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])  # which workers inherit
    with pytest.warns(UserWarning, match="compiled search failed.*_nrt"):
        frame = idbench.run(estimators="twonn", datasets="sphere:d=3", n=2000, seeds=1, jobs=1).frame
    assert frame["estimate"][0] == pytest.approx(3, rel=0.1)
