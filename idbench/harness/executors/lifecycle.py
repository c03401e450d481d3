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
# Its input ends when the run does, however that ends. A thread of the worker's own would not do: hung code may hold
# the interpreter's lock.
WATCHDOG = "import os; os.read(0, 1); os.kill({pid}, 9)"


def start_worker(threads: int, resources: ExitStack) -> subprocess.Popen[bytes]:
    """A worker that finds the modules that this process finds, and a watchdog that lasts as long as `resources`."""
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    process = _start(["-P", "-u", "-m", "idbench.harness.worker"], subprocess.PIPE, environment)
    target = process.pid if sys.platform == "win32" else -process.pid  # its whole group, where there are groups
    watchdog = resources.enter_context(_start(["-I", "-S", "-c", WATCHDOG.format(pid=target)], subprocess.DEVNULL))
    resources.callback(watchdog.kill)
    return process


def _start(arguments: list[str], output: int, environment: dict[str, str] | None = None) -> subprocess.Popen[bytes]:
    """Python in a process group of its own, so that Ctrl-C reaches the run alone."""
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        env=environment,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows has no sessions
    )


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
