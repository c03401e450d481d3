import warnings

import numpy as np
import pytest

import idbench

with warnings.catch_warnings():  # importing it switches all warnings off
    from skdim import id as skdim

POINTS = np.random.default_rng(0).random((200, 3))


class Careless:
    """Keeps state between fits, writes to its input, and draws random numbers."""

    def __init__(self, random_state=None):
        self.random_state, self.fits = random_state, 0

    def fit(self, points):
        points[:] = 0
        self.fits += 1
        self.dimension_ = np.array([self.fits + np.random.default_rng(self.random_state).random()])


@pytest.mark.parametrize("model", [skdim.TwoNN, skdim.TwoNN()])
def test_a_class_or_an_object_is_an_estimator(model):
    assert idbench.estimate(POINTS, model).dimension == pytest.approx(skdim.TwoNN().fit(POINTS).dimension_)


def test_fit_arguments_go_in_and_pointwise_values_come_out():
    theirs = idbench.estimate(np.vstack([POINTS, POINTS[:1]]), idbench.from_sklearn(skdim.MLE(), n_neighbors=7))
    np.testing.assert_allclose(theirs.pointwise, idbench.estimate(POINTS, "mle", k=7).pointwise[[*range(200), 0]])


def test_every_fit_is_fresh_seeded_and_on_a_copy():
    model, cloud = Careless(), idbench.PointCloud(POINTS)
    first, again, other = (idbench.estimate(cloud, model, seed=seed).dimension for seed in (0, 0, 1))
    assert first == again != other
    assert max(first, other) < 2
    assert model.fits == 0
    np.testing.assert_array_equal(cloud.points, POINTS)


def test_two_settings_of_one_class_share_a_benchmark(tmp_path):
    models = [skdim.TwoNN(), skdim.TwoNN(0.3), idbench.from_sklearn(skdim.MLE, "theirs", n_neighbors=5)]
    frame = idbench.run(estimators=models, datasets=["sphere:d=2"], n=300, seeds=1, jobs=1, out=tmp_path).frame
    assert set(frame.estimator) == {"skdim-twonn", "skdim-twonn[discard_fraction 0.3]", "theirs"}
    assert list(frame.estimate) == pytest.approx([2, 2, 2], abs=0.4)


def test_mistakes_are_named():
    from sklearn.decomposition import PCA

    with pytest.raises(idbench.InputError, match="no method fit"):
        idbench.from_sklearn(len)
    with pytest.raises(idbench.InputError, match="n_neighbours"):
        idbench.from_sklearn(skdim.MLE, n_neighbours=5)
    with pytest.raises(idbench.EstimationError, match="no attribute dimension_"):
        idbench.estimate(POINTS, PCA())
