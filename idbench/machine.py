"""The cores and the memory that this process may use, within the limits of its container."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def cores() -> int:
    """The cores that affinity and a container's quota leave."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _limits("cpu.max") or _limits("cpu/cpu.cfs_quota_us") + _limits("cpu/cpu.cfs_period_us")
    return min(count, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else count


def threads() -> int:
    """The cores, or OMP_NUM_THREADS if that is fewer."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores(), int(asked)) if asked.isdecimal() and int(asked) else cores()


def memory(free: bool = False) -> int:
    """The bytes in all, or those that are free."""
    import psutil

    status = psutil.virtual_memory()
    return min([status.available if free else status.total, *_limits("memory.max")])


def _limits(name: str) -> list[int]:
    """The numbers in a file of Linux's control groups, which writes "max" or -1 for no limit."""
    with suppress(OSError):
        return [int(word) for word in (CGROUP / name).read_text("ascii").split() if word.isdecimal()]
    return []
