"""A made-up record of any size, for timing and testing reports without running an estimator."""

import numpy as np
import pandas as pd

from idbench.interface.citations import Citation
from idbench.interface.estimators import FAMILIES
from idbench.scoring.record import Description, Record, as_frame

STEMS = ["mle", "grassberger-procaccia", "twonn", "local-pca", "camastra-vinciarelli", "ess", "persistent-homology"]
PROPERTIES = ("curvature", "noise", "dimension")


def synthetic_record(estimators=7, datasets=12, seeds=3, sizes=(1000,), noise=(0,), failing=0.0):
    """`estimators` is a count or a list of names. Every third one fails on a share `failing` of its cells."""
    if isinstance(estimators, int):
        estimators = [f"{STEMS[i % 7]}{f'-{i // 7}' if i >= 7 else ''}" for i in range(estimators)]
    truths = {}
    for i in range(datasets):
        d = max(1 + i // 3, 4 * (i // 3) - 5)  # 1, 2, 3, 7, 11, ...
        for level in noise:
            truths[f"{['bent-cube', 'sphere', 'hypercube'][i % 3]}:d={d}{f':noise={level}' if level else ''}"] = (
                d,
                level,
            )
    index = pd.MultiIndex.from_product([truths, sizes, range(seeds), estimators])
    frame = index.to_frame(index=False, name=["dataset", "n", "seed", "estimator"])
    rng, which = np.random.default_rng(0), pd.factorize(frame["estimator"])[0]
    truth, level = np.array([truths[name] for name in frame["dataset"]], float).T
    limit = 2 * np.log10(frame["n"])
    sag, offset, cost = (rng.uniform(*ends, len(estimators))[which] for ends in [(0, 0.3), (-0.1, 0.3), (-4, 0)])
    estimate = truth * (1 + offset + level + rng.normal(0, 0.03, len(frame))) / (1 + sag * truth / limit)
    failed = (which % 3 == 2) & (rng.random(len(frame)) < failing)
    estimate = np.where(failed, np.nan, estimate)
    frame = frame.assign(
        **dict.fromkeys(["truth", "truth_low", "truth_high"], truth),
        estimate=estimate,
        low=estimate * 0.9,
        high=estimate * 1.1,
        limit=limit,
        seconds=10**cost * rng.uniform(0.9, 1.1, len(frame)),
        geometry_seconds=0.001,
        status=np.where(failed, "error", "ok"),
        message=np.where(failed, "The curve has no straight part.", ""),
        ambient=2 * truth,
        truth_kind="exact",
        pointwise_error=np.nan,
        sample="",
        imported=False,
    )
    about = {
        name: Description("Made up.", FAMILIES[i % 8], [Citation("Author, A.", f"Method {i}", "Journal", 2000)], i == 0)
        for i, name in enumerate(estimators)
    }
    sets = {
        name: Description(
            "Made up.", family, properties=[one for one, has in zip(PROPERTIES, held, strict=True) if has]
        )
        for name, (d, level) in truths.items()
        for family in ["flat" if name.startswith("hypercube") else "curved"]
        for held in [(family == "curved", level > 0, d >= 10)]
    }
    previews = {name: rng.normal(size=(400, 2)).round(3) for name in list(truths)[:100]}
    provenance = {"suite": "synthetic", "command": "idbench run"}
    return Record(as_frame(frame), about, sets, provenance, previews=previews)
