import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from idbench.harness.fingerprints import fingerprint, same_sample


@given(st.integers(0, 1000), st.integers(3, 300), st.integers(1, 30), st.sampled_from([1e-200, 1, 1e200]))
def test_last_bits_do_not_matter_and_all_else_does(seed, n, columns, scale):
    rng = np.random.default_rng(seed)
    points = rng.random((n, columns)) * scale
    rounded = points * (1 + 4e-16 * rng.integers(-2, 3, points.shape))
    moved = points.copy()
    moved[-1] += 0.01 * scale
    assert same_sample(fingerprint(points), fingerprint(rounded))
    for other in (moved, points[::-1], points * 1.001, points[1:], rng.random((n, columns)) * scale):
        assert not same_sample(fingerprint(points), fingerprint(other))


def test_a_missing_or_garbled_fingerprint_matches_nothing():
    assert not any(same_sample(text, text) for text in ("", "3x3", "3x3:a:b:c", "3x3:nan:nan:nan"))
