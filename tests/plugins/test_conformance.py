import pytest

from idbench.registry import installed
from idbench.testing import check_estimator


@pytest.mark.parametrize("name", installed().estimators)
def test_every_built_in_conforms(name):
    check_estimator(name)
