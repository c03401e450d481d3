"""Print the accuracy of `auto` and of its interval, by suite and group, beside TwoNN's.

The cells are kept where scripts/publish_results.py keeps them, so neither computes what the other has.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from hunt_auto import MISS

import idbench

RUNS = Path(__file__).parents[1] / "results" / "publishing"
# A row's suite, seeds, and N where it is not the suite's own.
TESTS = (
    ("sealed", 3, None), ("lifelike", 2, None), ("campadelli", 5, None), ("held-out", 3, None), ("held-out", 3, 500),
    ("held-out-noise", 1, None), ("hard", 2, None), ("fractals", 5, None),
)  # fmt: skip
GROUPED = ("sealed", "lifelike")
HEADINGS = ("Sets", "Seeds", "Error", "TwoNN's", "Interval holds", "High / low", "Confident misses", "Split")


def errors(cells: pd.DataFrame) -> pd.Series:
    return (cells["estimate"] / cells["estimate"].clip(cells["truth_low"], cells["truth_high"]) - 1).abs()


def summary(cells: pd.DataFrame) -> list[str]:
    """TwoNN's error leaves out the sets that it refuses. A split is a one-part sample that was given several parts."""
    ours, theirs = (cells[cells["estimator"] == name] for name in ("auto", "twonn"))
    if (ours["status"] != "ok").any():
        raise RuntimeError(f"auto failed:\n{ours[ours['status'] != 'ok']}")
    holds = (ours["low"] <= ours["truth_high"]) & (ours["truth_low"] <= ours["high"])
    return [
        str(ours["dataset"].nunique()),
        str(ours["seed"].nunique()),
        *(f"{100 * share:,.1f} %" for share in (errors(ours).mean(), errors(theirs).mean(), holds.mean())),
        f"{np.median(ours['high'] / ours['low']):.2f}",
        f"{((errors(ours) > MISS) & ~holds).sum()} of {len(ours)}",
        str(((ours["parts"] > 1) & (ours["true_parts"] == 1)).sum()),
    ]


def rows(suite: str, seeds: int, n: int | None) -> Iterator[list[str]]:
    results = idbench.run(suite, estimators=["auto", "twonn"], seeds=seeds, n=n, out=RUNS / suite, report=False)
    cells, described = results.frame, results.record.datasets
    if suite == "held-out-noise":
        for noise, group in cells.groupby(lambda row: described[cells["dataset"][row]].settings["noise"]):
            yield [f"`{suite}`, η = {noise}", *summary(group)]
        return
    yield [f"`{suite}`" + (f", N = {n:,}" if n else ""), *summary(cells)]
    if suite in GROUPED:
        for family, group in cells.groupby(lambda row: described[cells["dataset"][row]].family):
            yield [f"· {family}", *summary(group)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="by default all but sealed")
    chosen = parser.parse_args().suites
    print(f"| Suite | {' | '.join(HEADINGS)} |\n|---|{'--:|' * len(HEADINGS)}")
    for test in TESTS:
        for row in rows(*test) if (test[0] in chosen if chosen else test[0] != "sealed") else ():
            print(f"| {' | '.join(row)} |", flush=True)
