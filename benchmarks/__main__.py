"""Time idbench beside its peers: `python -m benchmarks [GROUP]... [--match TEXT]`.

A group is a module `bench_GROUP.py` here, whose `rows()` yields `timing.Row`s. It may also have a
`summary(results)`, which is given each row with our time and the fastest peer's, and yields closing lines.
"""

import argparse
import importlib
from pathlib import Path

from benchmarks.timing import best_time

GROUPS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def run_group(group: str, match: str) -> None:
    module = importlib.import_module(f"benchmarks.bench_{group}")
    print(f"\n### {module.__doc__.splitlines()[0]}\n")
    print("| Work | idbench (s) | Fastest peer | Its time (s) | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|")
    results = []
    for row in module.rows():
        if match not in row.work:
            continue
        ours = best_time(row.ours)
        theirs, peer = min(((best_time(work), name) for name, work in row.peers.items()), default=(None, ""))
        cells = [row.work, f"{ours:.3g}", peer, *([f"{theirs:.3g}", f"{theirs / ours:.2f}x"] if peer else ["", ""])]
        missed = peer and row.target and theirs / ours < row.target
        cells.append(f"{row.target:.3g}x{' missed' if missed else ''}" if row.target else "")
        print("| " + " | ".join([*cells, row.remark(ours) if row.remark else ""]) + " |", flush=True)
        results.append((row, ours, theirs))
    if hasattr(module, "summary") and not match:
        print("", *module.summary(results), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; by default all but *_large"
    )
    parser.add_argument("--match", default="", help="only the rows whose name holds this text")
    arguments = parser.parse_args()
    for name in arguments.groups or [group for group in GROUPS if not group.endswith("_large")]:
        run_group(name, arguments.match)
