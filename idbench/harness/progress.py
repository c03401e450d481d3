"""Showing on standard error how far a run has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG_SECONDS = 30.0  # between two lines where there is no terminal, as in a cluster's log or a notebook


@contextmanager
def progress_of(done: int, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """Gives a function to call for each further cell."""
    if not shown or done == total:
        yield lambda: None
    elif sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), "cells", progress.TimeRemainingColumn()
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("", total=total, completed=done)
            yield lambda: bar.advance(task)
    else:
        last = time.monotonic()

        def log() -> None:
            nonlocal done, last
            done += 1
            if time.monotonic() - last > LOG_SECONDS:
                last = time.monotonic()
                print(f"{done:,} of {total:,} cells are done.", file=sys.stderr, flush=True)

        yield log
