"""Running batches on a Dask cluster. Each task drives a worker process of its own, under the same limits."""

import itertools
import pickle
import queue
import sys
import threading
import uuid
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from idbench import machine
from idbench.errors import InputError
from idbench.harness.executors.job import Job
from idbench.harness.executors.local import gathered, memory_share, split
from idbench.harness.messages import Batch, Cell, Limits, Outcome, RunSpec, SampleInfo

try:
    import distributed
except ImportError as error:
    raise InputError("Running on a cluster needs Dask. Install it with: pip install 'idbench[dask]'") from error

MOST_SUBMITTED = 5000  # tasks at a time: enough for any cluster, and light on its scheduler
IDLE_SECONDS = 5.0  # after which a worker process with no batch ends, since its run may be gone
MOST_ATTEMPTS = 3  # at a sample that Dask itself has given up, as it does when several workers die under it

# On a Dask worker: each run's jobs between two batches, with the timers that will close them.
_idle: dict[str, list[tuple[Job, threading.Timer]]] = {}
_idle_lock = threading.Lock()


class Cancellations(distributed.WorkerPlugin):
    """On a Dask worker, knows which running tasks are no longer wanted. Dask cannot stop a thread itself."""

    name, idempotent = "idbench-cancellations", True

    def __init__(self) -> None:
        self.keys: set[object] = set()
        self.closing = False

    def transition(self, key: object, start: str, finish: str, **_: Any) -> None:
        (self.keys.add if (start, finish) == ("executing", "released") else self.keys.discard)(key)

    def teardown(self, worker: object) -> None:
        self.closing = True


@dataclass(frozen=True)
class Cluster:
    """A Dask client, and the limits on each cell."""

    client: Any
    limits: Limits

    def describe(self) -> dict[str, object]:
        jobs = sum(self.client.nthreads().values()) or None  # workers may still be queuing
        return {"jobs": jobs, "threads": 1, "timeout": self.limits.seconds, "memory": self.limits.memory, "dask": True}

    def execute(self, run_spec: RunSpec, batches: Sequence[Batch]) -> Generator[list[Cell], None, None]:
        """Every cell once, as they finish. Closing the generator cancels the rest."""
        if not batches:
            return
        run, client = f"idbench-{uuid.uuid4().hex}", self.client
        lanes = sum(client.nthreads().values())
        if not lanes:
            print("The Dask cluster has no workers yet. Waiting for one.", file=sys.stderr, flush=True)
        client.register_plugin(Cancellations())
        news: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # Cells arrive as events, so that each is stored at once. A task's result repeats them, in case one is lost.
        client.subscribe_topic(run, lambda event: news.put(pickle.loads(event[1])))
        # Unlike scattered data, a task's result is made again when the worker that held it dies.
        shipped = client.submit(pickle.loads, pickle.dumps(run_spec), key=f"{run}-spec")
        waiting = ((batch, 1) for batch in split(batches, max(1, lanes)))
        missing = {(*batch[:3], method) for batch in batches for method in batch.methods}
        running: dict[Any, tuple[Batch, int]] = {}

        def submit(batch: Batch, attempt: int) -> None:
            future = client.submit(_run_batch, run, shipped, pickle.dumps(batch), self.limits, pure=False)
            running[future] = batch, attempt
            future.add_done_callback(news.put)

        def cells_of(item: Any) -> list[Cell]:
            if isinstance(item, Cell):
                return [item]
            batch, attempt = running.pop(item)
            try:
                return _result_of(item)
            except distributed.KilledWorker:
                batch = batch._replace(methods=[m for m in batch.methods if (*batch[:3], m) in missing])
            if attempt < MOST_ATTEMPTS:
                submit(batch, attempt + 1)
                return []
            lost = Outcome("crashed", "Every Dask worker that took this sample died.", reusable=False)
            return [Cell(*batch[:3], method, SampleInfo(), lost) for method in batch.methods]

        groups = gathered(news)
        try:
            while missing:
                for entry in itertools.islice(waiting, MOST_SUBMITTED - len(running)):
                    submit(*entry)
                finished = []
                try:
                    for cell in itertools.chain.from_iterable(map(cells_of, next(groups))):
                        if cell[:4] in missing:
                            missing.remove(cell[:4])
                            finished.append(cell)
                except Exception:
                    yield finished
                    raise
                yield finished
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.cancel([*running, shipped])
                    client.unsubscribe_topic(run)
                    client.run(_release, run, on_error="ignore")


@contextmanager
def connected(scheduler: Any, limits: Limits) -> Iterator[Cluster]:
    """The cluster behind a client, which stays open, or behind an address or a cluster object."""
    if isinstance(scheduler, distributed.Client):
        yield Cluster(scheduler, limits)
        return
    if scheduler == "":
        raise InputError("The scheduler's address is empty. Give one such as tcp://head:8786.")
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        yield Cluster(client, limits)


def _result_of(future: Any) -> list[Cell]:
    try:
        cells: list[Cell] = pickle.loads(future.result())
    except (InputError, distributed.KilledWorker):
        raise
    except Exception as error:
        raise OSError(
            f"The Dask cluster failed: {type(error).__name__}: {error}\nEvery worker needs the same idbench as this"
            " machine. The cells that were finished are kept, and the same command goes on from there."
        ) from error
    return cells


def _run_batch(run: str, run_spec: RunSpec, pickled_batch: bytes, limits: Limits) -> bytes:
    host = distributed.get_worker()
    task, cancellations = host.get_current_task(), host.plugins[Cancellations.name]

    def abandoned() -> bool:
        return isinstance(cancellations, Cancellations) and (cancellations.closing or task in cancellations.keys)

    with _idle_lock:
        job, timer = _idle[run].pop() if _idle.get(run) else (None, None)
    if job and timer:
        timer.cancel()
        job.abandoned = abandoned
    else:
        about = distributed.get_client().scheduler_info(n_workers=-1)["workers"][host.address]
        share = memory_share(about["memory_limit"] or machine.memory(), about["nthreads"])
        job = Job(run_spec, limits.seconds, limits.memory or share, 1, abandoned)
    cells = []
    try:
        for cell in job.run(batch := pickle.loads(pickled_batch)):
            cells.append(cell)
            host.log_event(run, pickle.dumps(cell))
        if len(cells) < len(batch.methods):
            raise distributed.Reschedule  # abandoned: if the task is still wanted, another worker takes it
    except BaseException:
        job.close()
        raise
    timer = threading.Timer(IDLE_SECONDS, _release, [run, job])
    timer.daemon = True
    with _idle_lock:
        _idle.setdefault(run, []).append((job, timer))
        timer.start()
    return pickle.dumps(cells)


def _release(run: str, only: Job | None = None) -> None:
    """Close the idle jobs of a run, or one of them."""
    with _idle_lock:
        held = _idle.pop(run, [])
        released = [entry for entry in held if only in (None, entry[0])]
        if kept := [entry for entry in held if entry not in released]:
            _idle[run] = kept
    for job, timer in released:
        timer.cancel()
        job.close()
