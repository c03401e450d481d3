"""Running batches on this machine's cores."""

import numbers
import queue
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from idbench import machine
from idbench.errors import InputError
from idbench.harness.executors.job import Job
from idbench.harness.messages import Batch, Cell, Limits, RunSpec

MOST_JOBS = 1024  # more than the cores of any one machine
MEMORY_SHARE = 0.8  # of the machine's, for all workers together; the rest is for the system and the run itself
LEAST_SHARE = 2 << 30  # bytes; many jobs rarely all need their share at once
GATHER_SECONDS = 0.05  # cells that finish this close together are committed together, with one wait for the disk


@dataclass(frozen=True)
class Machine:
    """How this machine is shared out: `jobs` workers, each with these threads and bytes."""

    jobs: int
    threads: int
    seconds: float
    memory: float

    @classmethod
    def shared(cls, jobs: int | None, limits: Limits) -> "Machine":
        """By default a job for each core. The jobs share the cores, within OMP_NUM_THREADS if that is set."""
        cores = machine.cores()
        jobs = cores if jobs is None else jobs
        if not isinstance(jobs, numbers.Integral) or not 1 <= int(jobs) <= MOST_JOBS:
            raise InputError(f"The number of jobs must be a whole number from 1 to {MOST_JOBS:,}, not {jobs!r}.")
        jobs, threads = int(jobs), max(1, min(cores // int(jobs), machine.threads()))
        return cls(jobs, threads, limits.seconds, limits.memory or memory_share(machine.memory(), jobs))

    def describe(self) -> dict[str, object]:
        return {"jobs": self.jobs, "threads": self.threads, "timeout": self.seconds, "memory": self.memory}

    def execute(self, run_spec: RunSpec, batches: Sequence[Batch]) -> Generator[list[Cell], None, None]:
        """Every cell, as they finish. Closing the generator kills the workers."""
        parts = split(batches, self.jobs)
        pending = iter(parts)  # shared by the lanes; taking from a list's iterator is atomic
        finished: queue.SimpleQueue[Cell | BaseException | None] = queue.SimpleQueue()
        stop = threading.Event()

        def work() -> None:
            job = Job(run_spec, self.seconds, self.memory, self.threads, stop.is_set)
            try:
                while not stop.is_set() and (batch := next(pending, None)):
                    for cell in job.run(batch):
                        finished.put(cell)
            except BaseException as error:
                finished.put(error)
            finally:
                job.close()
                finished.put(None)

        lanes = [threading.Thread(target=work, daemon=True) for _ in range(min(self.jobs, len(parts)))]
        try:
            for lane in lanes:
                lane.start()
            working, groups = len(lanes), gathered(finished)
            while working:
                items = next(groups)
                working -= items.count(None)
                yield [item for item in items if isinstance(item, Cell)]
                for error in (item for item in items if isinstance(item, BaseException)):
                    raise error
        finally:
            stop.set()
            for lane in filter(threading.Thread.is_alive, lanes):
                lane.join()


def gathered(news: "queue.SimpleQueue[Any]") -> Iterator[list[Any]]:
    """The items as they come, in groups if they come fast."""
    while True:
        yield [news.get(), *(news.get() for _ in range(news.qsize()))]
        time.sleep(GATHER_SECONDS)


def split(batches: Sequence[Batch], lanes: int) -> list[Batch]:
    """The batches, cut up if they are too few to keep every lane busy."""
    parts = -(-lanes // max(1, len(batches)))
    return [
        batch._replace(methods=batch.methods[part::parts])
        for batch in batches
        for part in range(min(parts, len(batch.methods)))
    ]


def memory_share(total: int, jobs: int) -> int:
    """The default limit on each of these jobs, in bytes."""
    usable = int(MEMORY_SHARE * total)
    return max(usable // jobs, min(usable, LEAST_SHARE))
