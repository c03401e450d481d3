"""Run suites, and write their pages in results/published and the rows that `--include published` reads.

The runs are kept in results/publishing, so the command goes on where it stopped. IDBENCH_DATA may name a folder with
the originals of the real sets, and IDBENCH_COPIES one with converted copies of those that cannot be had.
"""

import argparse
import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import idbench
from idbench.harness.store.shipped import ship
from idbench.harness.suites import Suite, load_suite
from idbench.registry import installed
from idbench.scoring.grid import Grid
from idbench.scoring.standings import leaderboard

ROOT = Path(__file__).parents[1] / "results"
RUNS, PUBLISHED = ROOT / "publishing", ROOT / "published"
TABLES = ("leaderboard", "groups", "properties", "estimates", "reach", "noise", "mean-by-size", "real", "published")
POINTWISE_TABLES = ("leaderboard", "pointwise", "concordance", "parts")
FIGURES = ("estimates", "estimates-n1000", "heat-map", "heat-map-n1000", "time", "reach", "noise", "size")
UNRANKED = ("real", "camastra-vinciarelli")  # too few sets with one exact dimension
LARGEST_TABLE = 200_000  # bytes of LaTeX; nobody reads a larger one
ALL = {"estimators": "all", "seeds": 1}

# For each suite, its blocks: what each replaces. Those of all the estimators take most of the time.
# examples/paper needs 2 seeds of `campadelli`, `small` and `noise`, and 1 of `lifelike`.
PLANS: dict[str, list[dict[str, Any]]] = {
    "campadelli": [{}, ALL | {"seeds": 2}],
    "lifelike": [{"seeds": 1}, ALL],
    "sealed": [{}, ALL],
    "held-out": [{"seeds": 3}, ALL],
    "limit": [{"seeds": 1}, {"n": [100, 300, 1000], "seeds": 3}, ALL | {"n": [100, 1000]}],
    "real": [{}, ALL],
    "noise": [{"seeds": 2}, ALL],
    "held-out-noise": [{"seeds": 1}, ALL],
    "small": [{"seeds": 3}, ALL],
    "hard": [{"seeds": 1}, ALL],
    "fractals": [{"seeds": 5}, ALL],
    "attractors": [{"seeds": 2}, ALL],
    "pointwise": [{"seeds": 1}, ALL],
    "survey": [{"seeds": 1}, ALL],
    "camastra-vinciarelli": [{}],
    "quick": [{}, {"estimators": "all"}],
}


def copies() -> list[dict[str, Any]]:
    """Converted copies of real sets, under names that say what they are."""
    folder = os.environ.get("IDBENCH_COPIES")
    if folder is None:
        return []
    series, windows = np.loadtxt(Path(folder, "santafe_a.txt")), RUNS / "santa-fe-a.npy"
    np.save(windows, np.lib.stride_tricks.sliding_window_view(series, 10))
    files = {
        "isomap-faces": ("32x32", Path(folder, "isomap_faces_32x32.npz"), {"key": "X"}),
        "isolet": ("matlab-copy", Path(folder, "isolet.npz"), {"key": "X"}),
        "santa-fe-a": ("reservoirpy-copy", windows, {}),
    }
    entries = []
    for name, (kind, file, options) in files.items():
        truth = installed().datasets[name].truth
        value = truth.value if truth.kind == "exact" else [truth.low, truth.high]
        entries.append({"name": f"{name}-{kind}", "file": str(file), "truth": value, "source": truth.source, **options})
    return entries


def planned(name: str, options: argparse.Namespace) -> Suite:
    plan = [block for block in PLANS[name] if not (options.own and "estimators" in block)]
    if options.estimator:
        plan = [block | {"estimators": options.estimator} if "estimators" in block else block for block in plan]
    if name == "real":
        plan = [{**block, "datasets": [*load_suite(name, installed()).datasets, *copies()]} for block in plan]
    parts = [load_suite(name, installed(), timeout=options.timeout, **replaced) for replaced in plan]
    blocks = [replace(block, seeds=block.seeds[: options.seeds]) for part in parts for block in part.blocks]
    return replace(parts[0], blocks=tuple(blocks), other_data=False)


def publish(name: str, suite: Suite, jobs: int | None) -> str:
    """Run a suite and write its page and its rows. Gives its line in the index."""
    run, target = RUNS / name, PUBLISHED / name
    results = idbench.run(suite, out=run, jobs=jobs)
    ship(results.record, installed().suites[name])
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    grid, tables, figures = Grid(results.record), TABLES, FIGURES
    if results.record.published:  # a reproduction ranks nobody
        tables, figures = ("published",), ("curve-*-hypercube-d-8",)
    if grid.basis == "pointwise":  # on a union, one number for the whole set means little
        tables, figures = POINTWISE_TABLES, ("time",)
    patterns = [*(f"tables/{table}.tex" for table in tables), *(f"figures/{figure}.png" for figure in figures)]
    for file in (
        file for pattern in [*patterns, *["results.csv"] * (name == "campadelli")] for file in run.glob(pattern)
    ):
        if file.suffix != ".tex" or file.stat().st_size <= LARGEST_TABLE:
            shutil.copy(file, target)
    kept = [table for table in tables if (target / f"{table}.tex").exists()]
    (target / "README.md").write_text("\n\n".join(suite_page(name, suite, results, kept)) + "\n", "utf-8")
    best = leaderboard(grid).dropna().head(0 if name in UNRANKED else 3)
    leaders = ", ".join(f"{estimator} {100 * row['score']:.1f}" for estimator, row in best.iterrows())
    leaders += " (pointwise)" * (grid.basis == "pointwise")
    return f"| [{name}]({name}/README.md) | {suite.description} | {leaders} |"


def suite_page(name: str, suite: Suite, results: idbench.Results, tables: list[str]) -> Iterator[str]:
    yield f"# {name}"
    yield suite.description
    blocks = [
        f"| {len(block.estimators)} | {', '.join(f'{n:,}' for n in block.n)} | {len(block.seeds)} |"
        for block in suite.blocks
    ]
    yield "\n".join(["| Estimators | N | Seeds |", "|--:|---|--:|", *dict.fromkeys(blocks)])
    versions = ", ".join(f"{package} {version}" for package, version in results.provenance["versions"].items())
    yield (
        f"From `make results ONLY={name}`, with {results.provenance['jobs']} jobs on {hardware()}; {versions}."
        " Each table is also here as LaTeX."
    )
    if missing := {source.label for source in suite.datasets} - set(results.frame["dataset"]):
        yield f"Not at hand, and so left out: {', '.join(sorted(missing))}."
    figures = [f"![{file.stem}]({file.name})" for file in sorted((PUBLISHED / name).glob("*.png"))]
    for table in tables:
        yield f"## {table.replace('-', ' ').capitalize()}"
        yield (RUNS / name / "tables" / f"{table}.md").read_text("utf-8").strip()
        if table == tables[0] and figures:
            yield from ["## Figures", *figures]


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines() if sys.platform == "linux" else []
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), None)
    memory = psutil.virtual_memory().total / 2**30
    return f"{psutil.cpu_count()} cores of {model or platform.machine()} with {memory:.0f} GB"


def index(lines: dict[str, str]) -> Iterator[str]:
    yield "# Published results"
    yield (
        f"`make results` wrote these on {hardware()}. Each page gives the sizes and seeds that it used, which for most"
        " are fewer than the suite's own. [Scores and the limit](../../docs/scores.md) defines the numbers, and"
        " [the default estimator](../../docs/auto.md) says which suites `auto` was developed on."
    )
    rows = [lines[name] for name in PLANS if name in lines]
    yield "\n".join(["| Suite | About | Lowest mean error, in % |", "|---|---|---|", *rows])
    yield "## Your estimator beside all the others"
    yield "The rows behind these pages are installed with idbench, so only yours are computed:"
    yield "```console\n$ idbench run campadelli --plugin my_mle.py --include published\n```"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="by default all but sealed")
    parser.add_argument("--seeds", type=int, help="at most this many")
    parser.add_argument("--own", action="store_true", help="only each suite's own estimators")
    parser.add_argument("--estimator", "-e", action="append", help="in place of all the estimators, as for `run`")
    parser.add_argument("--timeout", type=float, help="seconds for one cell")
    parser.add_argument("--jobs", type=int)
    options, page = parser.parse_args(), PUBLISHED / "README.md"
    if unknown := set(options.suites) - set(PLANS):
        parser.error(f"there is no plan for {', '.join(sorted(unknown))}")
    RUNS.mkdir(parents=True, exist_ok=True)
    for name in options.suites or [name for name in PLANS if name != "sealed"]:
        print(name, file=sys.stderr)
        line = publish(name, planned(name, options), options.jobs)
        lines = {found[1]: found[0] for found in re.finditer(r"^\| \[(.+?)\].*", page.read_text("utf-8"), re.MULTILINE)}
        page.write_text("\n\n".join(index(lines | {name: line})) + "\n", "utf-8")


if __name__ == "__main__":
    main()
