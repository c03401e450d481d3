import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import idbench


@parametrize_with_checks([idbench.IntrinsicDimension(), idbench.IntrinsicDimension("twonn")])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_it_gives_what_estimate_gives_at_the_end_of_a_pipeline():
    points = idbench.sample("hypercube", n=500, d=3).points * [1, 100, 10_000]
    fitted = make_pipeline(StandardScaler(), idbench.IntrinsicDimension("mle", {"k": 10})).fit(points)[-1]
    expected = idbench.estimate(StandardScaler().fit_transform(points), "mle", k=10)
    assert fitted.dimension_ == expected.dimension == pytest.approx(3, abs=0.4)
    assert fitted.interval_ == expected.interval
    assert fitted.dimension_pw_.shape == (500,)
