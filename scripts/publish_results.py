"""Run every suite and write results/published: `publish_results.py [SUITE]...`.

The runs are kept in results/publishing, so the command goes on where it stopped. IDBENCH_DATA may name a folder with
the originals of the real sets, and IDBENCH_COPIES one with converted copies of those that cannot be had.
"""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import idbench
from idbench.harness.suites import Suite, describe_suite, load_suite
from idbench.registry import installed
from idbench.scoring.grid import Grid
from idbench.scoring.standings import leaderboard

ROOT = Path(__file__).parents[1] / "results"
RUNS, PUBLISHED = ROOT / "publishing", ROOT / "published"
TABLES = ("leaderboard", "estimates", "reach", "noise", "mean-by-size", "real", "pointwise", "published")
FIGURES = ("estimates", "estimates-n1000", "heat-map", "heat-map-n1000", "time", "reach", "noise", "size")
UNRANKED = ("real", "pointwise", "camastra-vinciarelli")  # too few sets with one exact dimension
LARGEST_TABLE = 200_000  # bytes of LaTeX; nobody reads a larger one

# For each suite, its blocks: what each replaces, so that the whole takes about twelve minutes on two cores.
PLANS: dict[str, list[dict[str, Any]]] = {
    "campadelli": [{}, {"estimators": "all", "seeds": 2}],
    "held-out": [{"seeds": 3}],
    "limit": [{"seeds": 1}, {"n": [100, 300, 1000], "seeds": 3}, {"estimators": "all", "n": [100, 1000], "seeds": 1}],
    "real": [{"estimators": "all"}],
    "noise": [{"seeds": 1}],
    "held-out-noise": [{"seeds": 1}],
    "small": [{"seeds": 3}],
    "hard": [{"seeds": 1}],
    "fractals": [{"seeds": 5}],
    "attractors": [{"seeds": 2}],
    "pointwise": [{"seeds": 1}],
    "survey": [{"seeds": 1}],
    "camastra-vinciarelli": [{}],
    "quick": [{}],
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


def planned(name: str) -> Suite:
    plan = PLANS[name]
    if name == "real":
        plan = [{**plan[0], "datasets": [*load_suite(name, installed()).datasets, *copies()]}]
    parts = [load_suite(name, installed(), **replaced) for replaced in plan]
    return replace(parts[0], blocks=tuple(block for part in parts for block in part.blocks), other_data=False)


def publish(name: str) -> None:
    run, target = RUNS / name, PUBLISHED / name
    results = idbench.run(planned(name), out=run)
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    patterns = [*(f"tables/{table}.tex" for table in TABLES), *(f"figures/{figure}.png" for figure in FIGURES)]
    if results.record.published:  # a reproduction ranks nobody
        patterns = ["tables/published.tex", "figures/curve-*-hypercube-d-8.png"]
    if name == "pointwise":  # on a union, one number for the whole set means little
        patterns = ["tables/pointwise.tex"]
    if name == "campadelli":
        patterns.append("results.csv")
    for file in (file for pattern in patterns for file in run.glob(pattern)):
        if file.suffix != ".tex" or file.stat().st_size <= LARGEST_TABLE:
            shutil.copy(file, target)
    (target / "README.md").write_text("\n\n".join(suite_page(name, results)) + "\n", "utf-8")


def suite_page(name: str, results: idbench.Results) -> Iterator[str]:
    suite, target = planned(name), PUBLISHED / name
    yield f"# {name}"
    yield suite.description
    blocks = [
        f"| {len(block.estimators)} | {', '.join(f'{n:,}' for n in block.n)} | {block.seeds} |"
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
    tables = [table for table in TABLES if (target / f"{table}.tex").exists()]
    figures = [f"![{file.stem}]({file.name})" for file in sorted(target.glob("*.png"))]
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


def index() -> Iterator[str]:
    yield "# Published results"
    yield (
        f"`make results` wrote these on {hardware()}. Each page gives the sizes and seeds that it used, which for most"
        " are fewer than the suite's own. [Scores and the limit](../../docs/scores.md) defines the numbers. `auto` was"
        " developed with `campadelli` in view, and frozen before it saw `held-out`."
    )
    rows = ["| Suite | About | Lowest mean error, in % |", "|---|---|---|"]
    for name in PLANS:
        if (PUBLISHED / name).is_dir():
            board = leaderboard(Grid(idbench.load(RUNS / name).record))
            best = board[board["place"].notna()].head(0 if name in UNRANKED else 3)
            leaders = ", ".join(f"{estimator} {100 * row['score']:.1f}" for estimator, row in best.iterrows())
            rows.append(f"| [{name}]({name}/README.md) | {describe_suite(installed().suites[name])} | {leaders} |")
    yield "\n".join(rows)
    yield "## Your estimator beside all the others"
    yield "[campadelli/results.csv](campadelli/results.csv) holds every cell of that suite, so only yours is computed:"
    rows_file = "results/published/campadelli/results.csv"
    yield f"```console\n$ idbench run campadelli --plugin my_mle.py --include {rows_file}\n```"


if __name__ == "__main__":
    RUNS.mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[1:] or PLANS:
        print(chosen, file=sys.stderr)
        publish(chosen)
    (PUBLISHED / "README.md").write_text("\n\n".join(index()) + "\n", "utf-8")
