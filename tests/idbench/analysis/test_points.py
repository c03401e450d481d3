import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.analysis import advice

RNG = np.random.default_rng(0)
CUBE = RNG.random((400, 5))


def mle(points, **options):
    return idbench.estimate(points, "mle", **options)


def test_the_keywords_name_the_same_arguments():
    assert idbench.estimate(points=CUBE, estimator="mle", k=7).dimension == idbench.estimate(CUBE, "mle:k=7").dimension


def test_a_frame_gives_the_estimate_of_its_measurements():
    frame = pd.DataFrame(CUBE).assign(day=pd.date_range("2020-01-01", periods=400), kind="a").reset_index()
    result = mle(frame)
    assert result.dimension == mle(CUBE).dimension
    assert all(name in " ".join(result.notes) for name in ("'index'", "'day'", "'kind'"))


def test_pointwise_values_keep_their_rows_past_gaps_and_repeats():
    frame = pd.DataFrame(np.vstack([CUBE[:1] * np.nan, CUBE, CUBE[:1]]))
    values, clean = mle(frame).pointwise, mle(CUBE).pointwise
    assert values.mask.tolist() == [True] + [False] * 401
    np.testing.assert_array_equal(values[1:], [*clean, clean[0]])


def test_sparse_matrices_vector_columns_and_distances_give_the_same():
    wide = scipy.sparse.hstack([scipy.sparse.csr_array((400, 10**8)), scipy.sparse.csr_array(CUBE)])
    for points in (wide, scipy.sparse.csr_matrix(CUBE), pd.DataFrame({"text": "a", "vector": list(CUBE)})):
        assert mle(points).dimension == mle(CUBE).dimension
    for matrix in (pdist(CUBE), squareform(pdist(CUBE)), pd.DataFrame(squareform(pdist(CUBE))).reset_index()):
        assert mle(matrix, distances=True).dimension == pytest.approx(mle(CUBE).dimension)


def test_a_tensor_that_needs_gradients():
    torch = pytest.importorskip("torch")
    assert mle(torch.tensor(CUBE, requires_grad=True)).dimension == mle(CUBE).dimension


def test_standardizing_undoes_units_and_the_cosine_ignores_lengths():
    given = CUBE * [1e-2, 1, 30, 1e3, 1e200]
    before = given.copy()
    assert mle(given, standardize=True).dimension == pytest.approx(mle(CUBE, standardize=True).dimension)
    np.testing.assert_array_equal(given, before)
    rays = RNG.normal(size=(1000, 4))
    assert mle(rays, metric="cosine").dimension == pytest.approx(3, abs=0.2)


def test_an_answer_beyond_the_limit_says_how_many_points_it_needs():
    assert not any("2·log10 N" in note for note in mle(CUBE[:, :2]).notes)
    (note,) = idbench.estimate(RNG.random((400, 8)), "ambient").notes
    assert "beyond the limit 2·log10 N = 5.2" in note
    assert "10,000 points" in note


def test_noise_shows_as_a_change_with_scale_and_a_cube_does_not():
    square = np.pad(RNG.random((1000, 2)), [(0, 0), (0, 8)]) + RNG.normal(0, 0.02, (1000, 10))
    assert "falls with scale" in advice.about_cloud(idbench.PointCloud(square), verbose=True)[0]
    assert "changes little" in advice.about_cloud(idbench.PointCloud(RNG.random((1000, 5))), verbose=True)[0]


@pytest.mark.parametrize(
    ("points", "options", "reason"),
    [
        (CUBE, {"metric": "cosin"}, "Did you mean 'cosine'"),
        (CUBE, {"theiler": -1}, "Theiler window"),
        (np.vstack([CUBE, np.zeros(5)]), {"metric": "cosine"}, "Row 400"),
        (idbench.PointCloud(CUBE), {"standardize": True}, "used as it is"),
        (pd.DataFrame({"a": list("abcd")}), {}, "No column of numbers"),
        (pd.DataFrame(), {}, "no rows"),
    ],
)
def test_bad_input_is_named(points, options, reason):
    with pytest.raises(idbench.InputError, match=reason):
        mle(points, **options)


def test_an_array_needs_no_table_library():
    code = "import sys, numpy, idbench; idbench.estimate(numpy.random.rand(99, 3), 'twonn'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pyarrow", "numba"} & set(loaded)
