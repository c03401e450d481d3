import pytest

from idbench import InputError
from idbench.scoring import Grid
from idbench.scoring.record import Description
from idbench.scoring.selection import meant, restricted

LABELS = ["mine", "mine:k=5", "mine:trim=0", "mine@1a2b3c", "other"]


@pytest.fixture
def record(record_of):
    defaults = {"k": "20", "trim": "0.1"}
    about = {label: Description(family="custom", is_default=":" not in label, settings=defaults) for label in LABELS}
    answers = {label: {"x": [2], "y": [2]} for label in LABELS} | {"other": {"y": [2]}}
    return record_of(answers, {"x": 2, "y": 2}, estimators=about | {"other": Description(family="local")})


@pytest.mark.parametrize(
    ("specs", "expected"),
    [
        ("mine", LABELS[:4]),
        ("mine:default", ["mine"]),
        ("mine:k=20", ["mine", "mine@1a2b3c"]),
        ("mine:k=5.0", ["mine:k=5"]),
        ("mine:k=20:trim=0", ["mine:trim=0"]),
        (["-mine", "mine:default"], ["other", "mine"]),
        (["all", "-mine:k=5", "-local"], ["mine", "mine:trim=0", "mine@1a2b3c"]),
        ("custom:k=5", ["mine:k=5"]),
        ("mine@1a2b3c", ["mine@1a2b3c"]),
        (["local", "mine:k=5"], ["other", "mine:k=5"]),
    ],
)
def test_a_spec_chooses_what_it_would_have_run(record, specs, expected):
    assert Grid(restricted(record, specs)).estimators == expected


def test_a_set_without_noise_is_chosen_by_noise_0(record_of):
    sets = dict.fromkeys(["x", "x:noise=0.1", "y:d=2"], Description(family="plain"))
    record = record_of({"a": {name: [2] for name in sets}}, dict.fromkeys(sets, 2), datasets=sets)
    assert list(Grid(restricted(record, datasets="plain:noise=0")).cases["dataset"]) == ["x", "y:d=2"]


def test_the_order_of_data_sets_does_not_depend_on_who_ran_them(record):
    assert list(Grid(restricted(record, ["other", "mine"])).cases["dataset"]) == ["x", "y"]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"estimators": "mine:k=7"}, "Unknown estimator"),
        ({"n": 7}, "no N = 7. They have 100"),
        ({"estimators": "other", "datasets": "x"}, "no cell with that choice"),
    ],
)
def test_a_choice_of_nothing_is_refused(record, choice, message):
    with pytest.raises(InputError, match=message):
        restricted(record, **choice)


def test_a_bare_name_points_at_the_default_even_where_it_has_several_versions(record_of):
    record = record_of({label: {"x": [2]} for label in ["mine:k=5", "mine@1a2b3c", "mine@4d5e6f"]}, {"x": 2})
    assert meant(record, "mine") == ["mine@1a2b3c", "mine@4d5e6f"]
