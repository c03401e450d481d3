"""Starting and killing a worker process, so that neither it nor its children outlive the run.

It is a plain subprocess, not one of multiprocessing's: those import the user's script again, and cannot be started
by a Dask worker.
"""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)


def start_worker(threads: int, resources: ExitStack) -> subprocess.Popen[bytes]:
    """A worker that finds the modules that this process finds. On Linux it cannot outlive `resources`."""
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    lifeline, held = os.pipe()
    resources.callback(os.close, held)
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "idbench.harness.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
            pass_fds=[lifeline] if sys.platform == "linux" else [],
        )
        if sys.platform == "linux":
            import fcntl

            # When the other end closes, however this process ends, the kernel kills the worker's whole group.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -process.pid)
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    finally:
        os.close(lifeline)
    return process


def kill_worker(process: subprocess.Popen[bytes], family: list[psutil.Process]) -> None:
    """Kill a worker, its process group and these descendants, and wait until it is gone."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:  # some may have left the group
        with suppress(psutil.Error):
            member.kill()
    process.kill()
    process.wait()
