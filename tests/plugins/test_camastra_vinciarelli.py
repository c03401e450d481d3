import numpy as np
import pytest

import idbench
from idbench_plugins.calibrated.camastra_vinciarelli import REFERENCE
from idbench_plugins.calibrated.logistic import LogisticSum, fit_logistic_sum

pytestmark = pytest.mark.filterwarnings("error")


def estimate(d, n, estimator="camastra-vinciarelli", seed=0, **settings):
    return idbench.estimate(idbench.sample("hypercube", n, seed, d=d).points, estimator, **settings)


@pytest.mark.parametrize("seed", range(3))
def test_the_correction_recovers_a_20_cube(seed):
    assert estimate(20, 2500, "grassberger-procaccia", seed).dimension < 16
    assert estimate(20, 2500, seed=seed).dimension == pytest.approx(20, rel=0.1)


def test_the_start_of_table_1():
    published = {1000: 7.83, 2000: 7.94, 5000: 8.30}
    ours = [np.mean([estimate(10, n, "grassberger-procaccia", s).dimension for s in range(10)]) for n in published]
    assert ours == sorted(ours)
    assert ours == pytest.approx(list(published.values()), abs=0.5)


def test_the_papers_own_form_finds_a_cube_that_is_left_out_of_its_curve():
    result = estimate(8, 2000, reference="simulate", fit="logistic", leave_out=8)
    assert result.dimension == pytest.approx(8, abs=0.5)
    assert any("logistic" in note for note in result.notes)
    measured = estimate(8, 2000, "grassberger-procaccia").dimension
    assert np.interp(result.dimension, result.curve.x, result.curve.y) == pytest.approx(measured)


def test_the_shipped_table_is_what_the_correlation_dimension_gives_today():
    np.testing.assert_allclose(REFERENCE.at(1500, most=12), REFERENCE.at(1500, most=12, afresh=True), rtol=0.05)


def test_a_fractal_below_the_first_cube_keeps_its_dimension():
    result = idbench.estimate(idbench.sample("cantor", 2500).points, "camastra-vinciarelli")
    assert result.dimension == pytest.approx(0.63, abs=0.04)


def test_the_ends_of_the_table_are_no_cap():
    high = estimate(300, 1000)
    assert high.dimension == pytest.approx(300, rel=0.3)
    assert any("extrapolated" in note for note in high.notes)
    large = estimate(2, 40_000)
    assert large.dimension == pytest.approx(2, abs=0.05)
    assert "32,768 of the 40,000" in large.notes[0]
    assert 1 < estimate(2, 20).dimension < 4


@pytest.mark.parametrize(("heights", "widths"), [([40], [20]), ([8, 60], [2, 30])])
def test_bic_finds_how_many_logistic_functions_made_a_curve(heights, widths):
    x = np.geomspace(1, 50, 60)
    truth = LogisticSum(np.array(heights, float), np.zeros(len(widths)), np.array(widths, float))
    fit = fit_logistic_sum(x, truth(x) * np.random.default_rng(0).normal(1, 0.005, len(x)))
    assert len(fit.heights) == len(heights)
    np.testing.assert_allclose(fit(x), truth(x), rtol=0.01)
