"""Each point of a union has the dimension that is stated for it, and the pieces meet as they are said to."""

import numpy as np
import pytest
from scipy.spatial import KDTree

import idbench
from idbench.harness.suites import load_suite
from idbench.registry import installed

SOURCES = load_suite("pointwise", installed(), estimators="ambient").datasets
SIMULATED = [
    source.plugin.configure({key: value for key, value in source.settings.items() if key in source.plugin.parameters})
    for source in SOURCES
    if source.plugin.family == "union" and hasattr(source.plugin.function, "__wrapped__")
]


@pytest.mark.parametrize("source", SIMULATED, ids=lambda source: source.label)
def test_the_rank_at_each_point_is_its_stated_dimension(source, excess_ranks):
    assert not excess_ranks(source).any()
    dimensions = np.unique(source.draw(300).pointwise)
    assert (dimensions[0], dimensions[-1]) == (source.truth.low, source.truth.high)


@pytest.mark.parametrize(("contact", "least", "most"), [("apart", 2.9, 9), ("touching", 0, 0.2), ("crossing", 0, 0.2)])
def test_the_gap_between_curved_pieces(contact, least, most):
    sample = idbench.sample("curved-pieces:low=1:high=3:step=2", 4000, contact=contact)
    line, solid = (sample.points[sample.pointwise == d] for d in (1, 3))
    assert least < KDTree(line).query(solid)[0].min() < most


def test_the_shares_of_curved_pieces_are_in_the_stated_ratio():
    counts = np.unique(idbench.sample("curved-pieces:ratio=4", 5000).pointwise, return_counts=True)[1]
    assert counts[0] / counts[1] == pytest.approx(4, rel=0.1)
