from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import idbench
from idbench.interface import specs


def method(cloud, rng, k: int, share: "float | None" = None, how: Literal["fit", "ml"] = "fit", flag=False, free=None):
    pass


PARAMETERS = specs.parameters_of(method, supplied=["rng"], skip=1)


def test_commas_make_a_grid_in_the_order_written():
    name, grid = specs.parse("mle:k=5,10:some-flag=yes,no")
    assert name == "mle"
    assert [tuple(point.values()) for point in grid] == [("5", "yes"), ("5", "no"), ("10", "yes"), ("10", "no")]
    assert list(grid[0]) == ["k", "some_flag"]


@given(
    st.fixed_dictionaries(
        {"k": st.integers()},
        optional={
            "share": st.none() | st.floats(allow_nan=False, allow_infinity=False),
            "how": st.sampled_from(["fit", "ml"]),
            "flag": st.booleans(),
        },
    )
)
def test_a_written_spec_reads_back_as_its_settings(settings):
    name, (point,) = specs.parse(specs.write("method", settings))
    assert specs.bind(name, PARAMETERS, point) == settings


@pytest.mark.parametrize(("text", "value"), [("3", 3), ("0.5", 0.5), ("none", None), ("word", "word")])
def test_a_parameter_of_no_known_type_takes_what_it_looks_like(text, value):
    found = specs.bind("method", PARAMETERS, {"k": 1, "free": text})["free"]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("method", "needs its parameter 'k'"),
        ("method:k", "not of the form key=value"),
        ("method:k=1,", "not of the form key=value"),
        ("method:k=1:k=2", "twice"),
        ("method:k=2.5", "must be a whole number"),
        ("method:k=1:share=nan", "must be a number or none"),
        ("method:k=1:how=best", "must be fit or ml"),
        ("method:k=1:flag=maybe", "must be true or false"),
        ("method:k=1:shar=1", "Did you mean 'share'"),
        ("method:k=1:rng=1", "Unknown parameter"),
        ("method" + "".join(f":{key}=1,2,3,4,5,6,7,8,9,10" for key in "abcdef"), "1,000,000 settings"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(spec, message):
    def read():
        name, grid = specs.parse(spec)
        specs.bind(name, PARAMETERS, grid[0])

    with pytest.raises(idbench.InputError, match=message):
        read()


def test_a_function_as_a_default_is_spelled_the_same_in_every_process():
    assert specs.write("mine", {"average": method}) == "mine:average=method"
