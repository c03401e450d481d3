"""Drawing a sample, beside running `mle` on it and beside scikit-dimension's generators."""

from functools import partial

import idbench
from benchmarks.timing import Row
from idbench.geometry.search import warm_up
from idbench.registry import installed

OPTIONS = ("sphere:d=5:ambient=100", "m7-roll:noise=0.1", "m8-nonlinear:noise=0.1", "sphere:d=5:outliers=0.05")
SHIPPED = ("mnist-1", "pendigits", "letter", "sunspots")
LARGE = ("hypercube:d=20", "bent-cube:d=60", "torus", "cantor", "menger-sponge", "lorenz", "rossler", "mackey-glass")


def _beside_mle(spec: str, n: int) -> Row:
    draw = partial(idbench.sample, spec, n)
    sample = draw()
    return Row(f"{spec}, {n:,} points", draw, {"mle on it": lambda: idbench.estimate(sample.cloud(), "mle")}, target=1)


def rows():
    from skdim.datasets import BenchmarkManifolds

    warm_up()
    datasets = installed().datasets
    for spec in (*(name for name, entry in datasets.items() if not entry.is_fixed), *OPTIONS, *SHIPPED):
        yield _beside_mle(spec, 2500)
    for spec in LARGE:
        yield _beside_mle(spec, 25_000)
    standard = [name for name, entry in datasets.items() if entry.family == "standard"]
    yield Row(
        "all 24 standard manifolds, 2,500 points",
        lambda: [idbench.sample(name, 2500) for name in standard],
        {"scikit-dimension": lambda: BenchmarkManifolds(random_state=0).generate(n=2500)},
    )
