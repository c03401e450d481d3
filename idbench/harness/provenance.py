"""How a run came about, for whoever reads its record later."""

import importlib.metadata
import platform
import shlex
import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from idbench.harness.plan import Plan

NUMERICAL_PACKAGES = ("idbench", "numpy", "scipy", "scikit-learn", "numba")


def provenance_of(plan: Plan, resources: Mapping[str, object]) -> dict[str, Any]:
    """Plain data. `resources` has the jobs, threads and limits."""
    plugins = (point.dist for point in importlib.metadata.entry_points(group="idbench") if point.dist)
    versions = {name: importlib.metadata.version(name) for name in NUMERICAL_PACKAGES}
    program = sys.argv[0].replace("\\", "/").removesuffix("/__main__.py").rpartition("/")[2]
    return {
        "suite": plan.suite.name,
        "other_data": plan.suite.other_data,
        "command": shlex.join([program, *sys.argv[1:]]) if program == "idbench" else "idbench.run()",
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), **versions, **{dist.name: dist.version for dist in plugins}},
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
        **resources,
        "code": dict(plan.code),
        "resolved": plan.resolved(),
    }
