"""Print the accuracy of `auto` beside its targets and beside other estimators."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import idbench
from idbench.harness.suites import load_suite
from idbench.registry import installed

# Suite, noise, N and the target in per cent.
SUITES = (
    ("campadelli", None, 2500, 2), ("held-out", None, 2500, 2.5), ("held-out-noise", 0.1, 2500, 3),
    ("held-out-noise", 0.4, 2500, 5.5), ("noise", 0.1, 2500, 2.5), ("noise", 0.4, 2500, 5.5), ("small", None, 500, 5),
    ("small", None, 100, 12), ("held-out", None, 500, 6),
)  # fmt: skip
BENT = (5, 10, 20, 30, 40, 50, 60)
ATTRACTORS = {"henon": 1.22, "lorenz": 2.05}  # their correlation dimensions
REAL = {"isomap_faces_32x32": "3 ± 0.3", "cyclooctane": "2 ± 0.2", "mnist_digit1": "", "isolet": ""}
NOTABLE = 0.05  # a set with a larger mean error is named


class Scorer:
    """Runs estimators on seeded samples, and keeps account of the first one's intervals."""

    def __init__(self, estimators: list[str], seeds: int) -> None:
        self.estimators, self.seeds = estimators, seeds
        self.covered: list[bool] = []
        self.widths: list[float] = []

    def run(self, spec: str, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The estimates and their relative errors, with a row for each seed and a column for each estimator."""
        estimates = []
        for seed in range(self.seeds):
            sample = idbench.sample(spec, n, seed)
            cloud, truth = sample.cloud(), sample.truth
            results = [idbench.estimate(cloud, name, seed=seed) for name in self.estimators]
            estimates.append([result.dimension for result in results])
            low, high = results[0].interval or (np.nan, np.nan)
            self.covered.append(low <= truth.high and truth.low <= high)
            self.widths += [(high - low) / truth.value] if n == 2500 else []
        return np.array(estimates), np.abs(estimates / np.clip(estimates, truth.low, truth.high) - 1)


def specs(suite: str, noise: float | None = None) -> list[str]:
    sources = load_suite(suite, installed(), estimators="auto").datasets
    return [source.label for source in sources if noise is None or source.settings.get("noise") == noise]


def rows(scorer: Scorer, only: list[str], data: Path | None) -> Iterator[list[str]]:
    for suite, noise, n, target in (row for row in SUITES if row[0] in only):
        before = len(scorer.covered)
        errors = {spec: scorer.run(spec, n) for spec in specs(suite, noise)}
        means = np.mean([error for _, error in errors.values()], axis=(0, 1))
        worst = [f"{spec} {x[:, 0].mean():.3g}" for spec, (x, error) in errors.items() if error[:, 0].mean() > NOTABLE]
        title = f"{suite}{f', noise {noise}' if noise else ''}, N = {n:,}, {len(errors)} sets"
        remark = f"covered {np.mean(scorer.covered[before:]):.0%}; {', '.join(worst)}"
        yield [title, f"{target} %", *(f"{100 * mean:.2f} %" for mean in means), remark]
    for d in BENT if "reach" in only else ():
        estimates, _ = scorer.run(f"bent-cube:d={d}", 1000)
        yield [f"bent-cube:d={d}, N = 1,000", f"{d} ± 10 %", *(f"{mean:.3g}" for mean in estimates.mean(0)), ""]
    for spec in [*specs("fractals"), *ATTRACTORS] if "fractals" in only else ():
        truth = idbench.sample(spec, 100).truth
        target = ATTRACTORS.get(spec) or " to ".join(sorted({f"{truth.low:.3f}", f"{truth.high:.3f}"}))
        yield [spec, f"{target} ± 6 %", *(f"{mean:.3f}" for mean in scorer.run(spec, 2500)[0].mean(0)), ""]
    for name, target in REAL.items() if data else ():
        results = [idbench.estimate(np.load(data / f"{name}.npz")["X"], method) for method in scorer.estimators]
        interval = " to ".join(f"{end:.3g}" for end in results[0].interval or ())
        yield [name, target, *(f"{result.dimension:.3g}" for result in results), interval]


if __name__ == "__main__":
    groups = [*dict.fromkeys(row[0] for row in SUITES), "reach", "fractals"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", nargs="*", choices=groups, default=groups)
    parser.add_argument("--estimators", nargs="+", default=["auto", "kernel-tangent", "twonn"])
    parser.add_argument("--data", type=Path, help=f"a folder with {', '.join(REAL)} as .npz files, under the key X")
    arguments = parser.parse_args()
    scorer = Scorer(arguments.estimators, arguments.seeds)
    print(f"| Test | Target | {' | '.join(scorer.estimators)} | Remarks on the first |")
    print("|---" * (len(scorer.estimators) + 3) + "|")
    for row in rows(scorer, arguments.only, arguments.data):
        print(f"| {' | '.join(row)} |", flush=True)
    if scorer.covered:
        print(f"\nThe interval held the truth in {sum(scorer.covered):,} of {len(scorer.covered):,} samples.")
    if scorer.widths:
        print(f"At N = 2,500 its median width was {np.median(scorer.widths):.1%} of the truth.")
