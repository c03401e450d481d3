"""Whatever the text, a table, a spec or a suite file gives a result or an InputError."""

from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from idbench import InputError
from idbench.files import select, text
from idbench.harness.suites import load_suite
from idbench.registry import installed

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NUMBERS = st.sampled_from(
    ["0", "1", "2", "-1", "0.5", "1,5", "1e308", "-1e308", "1e999", "nan", "inf", "9" * 400, "²", "٣"]
)
CELLS = (
    NUMBERS
    | st.sampled_from(["", "id", "t", "label", "Total", '"', "n/a", "#", "[1, 2]", "True"])
    | st.text(max_size=3)
)
NAMES = st.sampled_from(["mle", "twonn", "all", "local", "sphere", "hypercube", "lorenz", ""])
SETTINGS = st.tuples(st.sampled_from(["k", "d", "noise", "method", "n", ""]), CELLS).map("=".join)
SPECS = st.tuples(NAMES, st.lists(SETTINGS, max_size=3)).map(lambda parts: ":".join([parts[0], *parts[1]]))
KEYS = ["estimators", "datasets", "n", "seeds", "timeout", "block", "published", "names", "table", "name", "truth"]
VALUES = st.recursive(
    NUMBERS | SPECS.map(ascii) | st.sampled_from(["true", "1979-05-27"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(st.sampled_from(KEYS), inner).map(lambda pair: "{{ {} = {} }}".format(*pair))
    ),
    max_leaves=4,
)


@given(st.lists(st.lists(CELLS, max_size=4), max_size=12), st.sampled_from(",;\t |"), st.booleans())
@example([["x"], *[["1e308"], ["-1e308"]] * 5], ",", False)
@example([["1", "2\t3"], ["", "4\xa053"], [""]], " ", False)
def test_any_table(rows, separator, calendar):
    with suppress(InputError):
        points = select(text.read_text("\n".join(map(separator.join, rows)).encode()), calendar=calendar)
        assert points.matrix.shape == (points.kept.sum(), len(points.columns))


@given(SPECS)
def test_any_spec(spec):
    for resolve in (installed().methods, installed().sources):
        with suppress(InputError):
            assert all(found.label for found in resolve(spec))


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3))
def test_any_suite_file(tmp_path_factory, entries):
    path = tmp_path_factory.getbasetemp() / "suite.toml"
    entries = {"estimators": '["mle"]', "datasets": '["sphere"]'} | entries
    path.write_text("\n".join(f"{key} = {value}" for key, value in entries.items()), "utf-8")
    with suppress(InputError):
        assert load_suite(path, installed()).blocks
