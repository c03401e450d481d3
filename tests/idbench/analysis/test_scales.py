import numpy as np
import pandas as pd
import pytest

import idbench


@pytest.fixture(scope="module")
def noisy_square():
    rng = np.random.default_rng(0)
    return idbench.PointCloud(np.pad(rng.random((2000, 2)), [(0, 0), (0, 6)]) + rng.normal(0, 0.005, (2000, 8)))


@pytest.mark.parametrize(
    ("spec", "by"), [("twonn", "decimation"), ("mle", "neighbors"), ("gride:n1=1:n2=3", "neighbors")]
)
def test_noise_shows_as_a_fall_to_the_true_dimension(noisy_square, spec, by):
    found = idbench.scales(noisy_square, spec, by=by)
    assert found.dimension[0] > 3.3
    assert found.dimension[-2:] == pytest.approx(2, abs=0.5)
    assert (np.diff(found.radius) > 0).all()
    assert ((found.low < found.dimension) & (found.dimension < found.high)).all()


def test_the_first_scale_is_the_plain_estimate(noisy_square):
    found = idbench.scales(noisy_square, "mle", k=7)
    assert found.dimension[0] == idbench.estimate(noisy_square, "mle", k=7).dimension
    assert list(found.n) == [2000, 1000, 500, 250, 125, 62]


def test_a_table_is_read_as_estimate_reads_it(noisy_square):
    frame = pd.DataFrame(noisy_square.points).assign(label="a").reset_index()
    found = idbench.scales(frame)
    assert found.dimension[0] == idbench.estimate(noisy_square, "twonn").dimension
    assert "label" in " ".join(found.notes)


def test_any_function_will_do(noisy_square):
    found = idbench.scales(noisy_square, lambda cloud: cloud.n)
    np.testing.assert_array_equal(found.dimension, found.n)


def test_scales_without_an_answer_are_left_out_with_a_note():
    found = idbench.scales(idbench.PointCloud(np.indices((30, 30)).reshape(2, -1).T), "twonn")
    assert found.n[0] < 900
    assert "Ties defeat" in found.notes[0]


def test_what_cannot_be_done_is_refused(noisy_square):
    with pytest.raises(idbench.InputError, match="no number of neighbors"):
        idbench.scales(noisy_square, "twonn", by="neighbors")
    with pytest.raises(idbench.InputError, match="Did you mean 'neighbors'"):
        idbench.scales(noisy_square, by="neighbours")
    with pytest.raises(idbench.InputError, match="'k' must be at least 2"):
        idbench.scales(noisy_square, "mle", k=1)
    with pytest.raises(idbench.EstimationError, match="at least 91"):
        idbench.scales(noisy_square.points[:80], "mom", k=90)
