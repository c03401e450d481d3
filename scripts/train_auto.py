"""Rebuild the model behind `auto` from random manifolds, and print how it does on those that it was not fitted on."""

import argparse
import pickle
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from auto_training import draws, fitting
from auto_training.fitting import Example

import idbench
from idbench_plugins.auto import cleaning, model
from idbench_plugins.auto.evidence import VIEWS, gather
from idbench_plugins.tangent_spectra.views import FEWEST_POINTS

CASES = 19_500
BLOCK = 250  # cases to a file of the cache
ABLATIONS = {
    "nothing": (),
    "the global kernels": ("wide", "narrow", "whitened"),
    "the patch kernels": ("large patches", "small patches"),
    "all kernel spectra": VIEWS[:5],
    "the PCA spectra": VIEWS[5:],
    "all spectra": VIEWS,
}


def measure(seed: int) -> Example | None:
    case = draws.draw(seed)
    cloud = idbench.PointCloud(case.points)
    if cloud.n < FEWEST_POINTS:
        return None
    cloud, _ = cleaning.cleaned(cleaning.without_far_points(cloud)[0])
    return Example(seed, case.family, case.dimension, case.noise, gather(cloud, np.random.default_rng(0)))


def examples(count: int, cache: Path) -> list[Example]:
    cache.mkdir(parents=True, exist_ok=True)
    found = []
    for first in range(0, count, BLOCK):
        path = cache / f"{first}.pickle"
        if not path.exists():
            print(f"Measuring cases {first:,} to {first + BLOCK:,} of {count:,}", flush=True)
            path.write_bytes(pickle.dumps([case for seed in range(first, first + BLOCK) if (case := measure(seed))]))
        found += pickle.loads(path.read_bytes())
    return found


def is_set_aside(example: Example) -> bool:
    return example.family in draws.VALIDATION_ONLY or example.seed % 10 == 0


def scores(posteriors: list[model.Posterior], cases: list[Example]) -> dict[str, str]:
    """The mean relative error, with each case's capped at 100 %, and the interval's coverage, by group."""
    groups = defaultdict(list)
    for posterior, case in zip(posteriors, cases, strict=True):
        low, high = posterior.interval
        size = "N < 250" if case.evidence.n < 250 else "N < 1,000" if case.evidence.n < 1000 else "N >= 1,000"
        for group in ("all", size, case.family):
            groups[group].append((min(abs(posterior.best / case.dimension - 1), 1), low <= case.dimension <= high))
    means = {group: (len(rows), *np.mean(rows, axis=0)) for group, rows in sorted(groups.items())}
    return {group: f"{count} | {error:.1%} | {covered:.0%}" for group, (count, error, covered) in means.items()}


def ablate(fitted: model.Model, training: list[Example], aside: list[Example]) -> None:
    print("| Without | Cases | Error | Covered | Cases with N >= 1,000 | Error | Covered |")
    for name, views in ABLATIONS.items():
        committee = fitting.fit_committee(fitted, training, [0], views)
        found = scores([replace(fitted, committee=committee).weigh(case.evidence) for case in aside], aside)
        print(f"| {name} | {found['all']} | {found['N >= 1,000']} |", flush=True)
    found = scores([fitted.weigh_distances(case.evidence.growth) for case in aside], aside)
    print(f"| all but distances | {found['all']} | {found['N >= 1,000']} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=CASES)
    parser.add_argument("--cache", type=Path, default=Path("results/auto-training"), help="delete it after any edit")
    parser.add_argument("--ablation", action="store_true", help="refit without parts of the evidence; store nothing")
    arguments = parser.parse_args()
    everything = examples(arguments.cases, arguments.cache)
    training, aside = ([case for case in everything if is_set_aside(case) == side] for side in (False, True))
    if arguments.ablation:
        ablate(model.load(), training, aside)
    else:
        fitting.fit(training).save(model.WEIGHTS)
        print("| Set aside | Cases | Error | Covered |")
        for group, row in scores([model.load().weigh(case.evidence) for case in aside], aside).items():
            print(f"| {group} | {row} |")
