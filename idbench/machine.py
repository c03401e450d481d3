"""The cores and the memory that this process may use, within the limits of its container or batch job."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
MEMBERSHIPS = Path("/proc/self/cgroup")


def cores() -> int:
    """The cores that affinity and the quotas of its control groups leave."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = (_numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu"))
    return min([count, *(math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2)])


def threads() -> int:
    """The cores, or OMP_NUM_THREADS if that is fewer."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores(), int(asked)) if asked.isdecimal() and int(asked) else cores()


def memory(free: bool = False) -> int:
    """The bytes in all, or those that are free."""
    import psutil

    status = psutil.virtual_memory()
    limits = (limit for group in _groups("memory") for limit in _numbers(group, "memory.max", "memory.limit_in_bytes"))
    return min([status.available if free else status.total, *limits])


def _groups(controller: str) -> set[Path]:
    """The folders of Linux's control groups, v1 or v2, that hold this process. SLURM limits one above its own."""
    groups = {CGROUP, CGROUP / controller}  # all that a container may see of them
    with suppress(OSError):
        for line in os.fsdecode(MEMBERSHIPS.read_bytes()).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                groups |= {CGROUP / controllers / level for level in (group, *group.parents)}
    return groups


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in those of the files that the group has. Where there is no limit, they hold "max" or -1."""
    words: list[str] = []
    for name in names:
        with suppress(OSError):
            words += (group / name).read_text("ascii").split()
    return [int(word) for word in words if word.isdecimal()]
