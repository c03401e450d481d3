import pytest

from idbench.scoring import Grid
from idbench.scoring.record import Description
from idbench.scoring.tuning import tunings


def test_tuning_is_scored_on_the_sets_left_out_of_it(record_of):
    answers = {"m:k=5": {"x": [10], "y": [14]}, "m:k=9": {"x": [13], "y": [10]}, "other": {"x": [10], "y": [10]}}
    about = {"m:k=5": Description(is_default=True), "m:k=9": Description(is_default=False)}
    (found,) = tunings(Grid(record_of(answers, {"x": 10, "y": 10}, estimators=about)))
    assert (found.default, found.best) == ("m:k=5", "m:k=9")
    assert found.errors == pytest.approx({"m:k=5": 0.2, "m:k=9": 0.15})
    assert found.held_out == pytest.approx(0.35)  # each set prefers the setting that is bad on the other
