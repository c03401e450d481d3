import numpy as np
import pytest

import idbench
from idbench.testing import CHECKS, ConformanceError, check_estimator, run_check


def sound(cloud):
    r = cloud.neighbors(10).distances
    return 1 / np.log(r[:, -1:] / r[:, :-1]).mean()


def scribbles(cloud):
    cloud.points.flags.writeable = True
    cloud.points[0] += 1
    return 3


FLAWED = {
    "finite": lambda cloud: np.nan,
    "repeatable": lambda cloud: 3 + np.random.default_rng().random(),
    "untouched": scribbles,
    "shift": lambda cloud: np.abs(cloud.points).mean() / cloud.points.std(axis=0).sum(),
    "scale": lambda cloud: np.sum(cloud.principal().variances > 1e-6),
    "rotation": lambda cloud: cloud.points[:, 0].var() / cloud.points.var(axis=0).sum(),
    "repeated-rows": lambda cloud: np.log(len(cloud.inverse)),
    "easy-sets": lambda cloud: 2 * sound(cloud),
    "few-points": lambda cloud: abs(cloud.points[10, 0]),
}


@pytest.mark.parametrize("check", CHECKS)
def test_each_check_catches_its_flaw_and_passes_a_sound_method(check):
    assert run_check(FLAWED[check], check).status == "failed"
    assert run_check(sound, check).status == "passed"


def test_writing_to_the_cloud_is_explained_with_its_line():
    def centers(cloud):
        cloud.points[:] -= 1

    message = run_check(centers, "finite").message
    assert "work on a copy" in message
    assert f"line {centers.__code__.co_firstlineno + 1} of test_testing.py" in message


def test_a_declared_exception_excuses_that_check_alone():
    doubled = idbench.estimator(exceptions={"easy-sets": "It counts twice."})(lambda cloud: 2 * sound(cloud))
    check_estimator(doubled)
    assert run_check(doubled, "easy-sets").message == "It counts twice."
    with pytest.raises(ConformanceError, match=r"^easy-sets: "):
        check_estimator(FLAWED["easy-sets"])
    with pytest.raises(idbench.InputError, match="Did you mean 'easy-sets'"):
        check_estimator(idbench.estimator(exceptions={"easy-set": "?"})(lambda cloud: 1))
