"""How a run came about, for whoever reads its record later."""

import importlib.metadata
import platform
import shlex
import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from idbench.harness.plan import Plan
from idbench.registry.digests import digest


def occasion(function: str) -> dict[str, str]:
    """The command, or else the function of idbench, that is running, and the time."""
    program = sys.argv[0].replace("\\", "/").removesuffix("/__main__.py").rpartition("/")[2]
    return {
        "command": shlex.join([program, *sys.argv[1:]]) if program == "idbench" else f"idbench.{function}()",
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def provenance_of(plan: Plan, resources: Mapping[str, object]) -> dict[str, Any]:
    """Plain data. `resources` has the jobs, threads and limits."""
    plugins = (point.dist for point in importlib.metadata.entry_points(group="idbench") if point.dist)
    return {
        "suite": plan.suite.name,
        "other_data": plan.suite.other_data,
        **occasion("run"),
        "versions": {**plan.versions, **{dist.name: dist.version for dist in plugins}},
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
        "machine": digest(platform.node())[:8],  # tells whose times compare, without giving away a name
        **resources,
        "code": dict(plan.code),
        "resolved": plan.resolved(),
    }
