"""A worker process. It reads a RunSpec and then batches or checks from its input, and replies on its output."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def _private_channels() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of a plugin's way: its input is empty, and all it prints goes to standard error."""
    private, nowhere = (os.dup(0), os.dup(1)), os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: [os.dup2(nowhere, descriptor) for descriptor in private])
    return os.fdopen(private[0], "rb"), os.fdopen(private[1], "wb")


def _set_signals_and_limits() -> None:
    faulthandler.enable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run stops its workers; an interrupt is never a cell's failure
    if sys.platform != "win32":
        import resource

        faulthandler.register(signal.SIGTERM, chain=True)  # shows where a cell that ran out of time was
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a plugin that crashes on every sample would fill the disk
    with suppress(OSError):  # if the machine runs out of memory, Linux should take this process and not the run
        Path("/proc/self/oom_score_adj").write_text("1000")


def serve() -> None:
    """Work until the input ends."""
    requests, replies = _private_channels()
    _set_signals_and_limits()

    from idbench.geometry import meter
    from idbench.harness.cache.modules import ImportLog, SnapshotImporter
    from idbench.harness.messages import Check, Signal
    from idbench.harness.worker.measuring import measure, run_check
    from idbench.harness.worker.stopwatch import Stopwatch

    sending = threading.Lock()

    def send(message: object) -> None:
        pickled = pickle.dumps(message)
        with sending:
            replies.write(pickled)
            replies.flush()

    run_spec = pickle.load(requests)
    sys.meta_path.insert(0, SnapshotImporter(run_spec.modules))
    stopwatch = Stopwatch(send)
    stopwatch.install()
    meter.clock = stopwatch.now
    imports = ImportLog(run_spec.modules)
    send(Signal.READY)
    with suppress(EOFError):
        while True:
            task = pickle.load(requests)
            if isinstance(task, Check):
                send(run_check(run_spec, task))
            else:
                for message in measure(run_spec, task, stopwatch.now, imports):
                    send(message)


if __name__ == "__main__":
    serve()
