import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import idbench
from idbench.geometry.scaling import correlation_radii, geometric_radii, scaling_region, slope

X = np.linspace(0, 3, 32)


@given(st.integers(0, 1000), st.integers(2, 30))
def test_slope_is_that_of_least_squares(seed, n):
    x, *rows = np.random.default_rng(seed).standard_normal((4, n))
    np.testing.assert_allclose(slope(x, rows), np.polyfit(x, np.transpose(rows), 1)[0], rtol=1e-7)


def test_a_power_law_scales_throughout():
    region = scaling_region(X, 1.7 * X - 40)
    assert (region.start, region.stop, region.straight) == (0, 32, True)
    assert region.slope == pytest.approx(1.7)


def test_the_region_leaves_out_the_noise_below_it_and_the_edge_above_it():
    region = scaling_region(X, np.cumsum([8] * 6 + [2] * 19 + [0.3] * 7) * X[1])
    assert region.straight
    assert 3 <= region.start <= 6
    assert 24 <= region.stop <= 28
    assert region.slope == pytest.approx(2, abs=0.1)


def test_a_curve_that_bends_everywhere_is_marked():
    region = scaling_region(X, X**2)
    assert not region.straight
    assert (region.start, region.stop) == (20, 32)


def test_a_single_step_and_a_single_distance_are_refused():
    with pytest.raises(idbench.EstimationError, match="tied"):
        scaling_region(X, (X > 1.5) * 1.0)
    with pytest.raises(idbench.EstimationError, match="tied"):
        geometric_radii(2, 2, 10)


def test_correlation_radii_reach_from_half_a_pair_a_point_to_a_tenth_of_the_pairs():
    cloud = idbench.PointCloud(np.random.default_rng(0).random((600, 3)))
    first, *_, last = cloud.pair_counts(correlation_radii(cloud))
    assert first == 300
    assert last / cloud.pairs == pytest.approx(0.1, abs=0.01)
