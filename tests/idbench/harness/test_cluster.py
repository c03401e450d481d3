"""A real scheduler and two workers, on this machine's loopback address alone."""

import json
import subprocess
import sys

import psutil
import pytest

import idbench

distributed = pytest.importorskip("distributed")


@pytest.fixture
def address(trial):
    elsewhere = trial.folder / "cluster"
    elsewhere.mkdir()
    file = elsewhere / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": elsewhere}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    trial.start("-m", "dask", "scheduler", *local, "--port", 0, "--scheduler-file", file, **quiet)
    trial.wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
    address = json.loads(file.read_text())["address"]
    for _ in range(2):
        options = ["--nthreads", 1, "--no-nanny", "--local-directory", elsewhere]
        trial.start("-m", "dask", "worker", address, *local, *options, **quiet)
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    return address


def worker_processes(trial):
    return [child for process in trial.started[1:3] for child in psutil.Process(process.pid).children(recursive=True)]


def test_a_cluster_gives_the_same_estimates_under_the_same_limits(trial, address, undisturbed, faulty):
    with distributed.Client(address, set_as_default=False) as client:
        assert list(trial.run(client=client, jobs=None).frame["estimate"]) == undisturbed
        assert trial.run(client=client, jobs=None).provenance["cells"]["computed"] == 0

        faults = ["hangs-in-c", "segfaults", "hoards", "raises", lambda cloud: 7]
        options = {"datasets": "circle", "seeds": 1, "timeout": 4, "memory": "300MB", "plugins": faulty}
        frame = trial.run(client=client, jobs=None, estimators=faults, **options).frame
        assert list(frame["status"]) == ["timeout", "crashed", "crashed", "error", "ok"]
        assert client.status == "running"
    trial.wait_until(lambda: not worker_processes(trial))


def test_plugin_files_reach_workers_that_lack_them(trial, address):
    trial.write("shipped/beside.py", "VALUE = 4")
    source = "import idbench\n@idbench.estimator\ndef shipped(cloud):\n    import beside\n    return beside.VALUE"
    plugin = trial.write("shipped/shipped.py", source)

    def hides_them(cloud):
        if plugin.exists():
            plugin.parent.rename(plugin.parent.with_name("hidden"))
        sys.exit()

    options = {"datasets": "circle", "seeds": 1, "plugins": plugin, "client": address, "jobs": None}
    # With two lanes, the first and third of these share a worker, in this order.
    frame = trial.run(estimators=[hides_them, "ambient", "shipped"], **options).frame
    assert not plugin.exists()
    assert frame["estimate"][2] == 4


def test_a_dask_worker_killed_in_mid_run_costs_nothing(trial, address, undisturbed):
    trial.close_gate()
    process = trial.start_run("--scheduler", address)
    host, worker, child = trial.held()
    assert host.pid in [started.pid for started in trial.started]
    host.kill()
    trial.wait_until_gone(worker, child)
    trial.open_gate()
    status, _, errors = trial.finish(process)
    assert status == 0, errors
    assert list(idbench.load(trial.out).frame["estimate"]) == undisturbed


def test_a_killed_run_leaves_no_process_on_the_cluster_and_a_lost_scheduler_is_one_message(trial, address, undisturbed):
    trial.close_gate()
    process = trial.start_run("--scheduler", address)
    trial.held()
    trial.wait_until(trial.stored)
    process.kill()
    trial.wait_until(lambda: not worker_processes(trial))

    (trial.folder / "held").unlink()
    process = trial.start_run("--scheduler", address)
    trial.held()
    trial.started[0].kill()
    status, _, errors = trial.finish(process)
    assert status == 2
    assert "The Dask cluster failed" in errors
    assert "Traceback" not in errors

    trial.open_gate()
    results = trial.run()
    assert results.provenance["cells"]["reused"] > 0
    assert list(results.frame["estimate"]) == undisturbed
