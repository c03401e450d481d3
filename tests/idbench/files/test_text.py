import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import idbench
from idbench.files import cells, read_points, select, text

VALUES = ((np.random.default_rng(0).random((60, 3)) - [0.5, 0, 0]) * [1, 4000, 30]).round(3)
FRAME = pd.DataFrame(VALUES, columns=["x", "width", "höhe"])
CLEAN = FRAME.to_csv(index=False)
LINES = CLEAN.splitlines(keepends=True)
DAYS = pd.date_range("2020-01-01", periods=60)


def saved(**options):
    stream = io.StringIO()
    np.savetxt(stream, VALUES, **options)
    return stream.getvalue()


def read(content):
    return select(text.read_text(content.encode() if isinstance(content, str) else content))


VARIANTS = {
    "clean": CLEAN,
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "decimal commas and spaces": FRAME.to_csv(index=False, sep=" ", decimal=","),
    "decimal commas, no header": FRAME.to_csv(index=False, sep=";", decimal=",", header=False),
    "thousands": FRAME.map("{:,}".format).to_csv(index=False),
    "thousands points": FRAME.map(lambda x: f"{x:,}".translate(str.maketrans(".,", ",."))).to_csv(index=False, sep=";"),
    "byte-order mark": FRAME.to_csv(index=False, header=False).encode("utf-8-sig"),
    "utf-16": FRAME.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Results, 2024\n\n" + CLEAN,
    "details": "Exported,2024-01-05,\nRows,60,\n,,\n" + CLEAN,
    "long preamble": "".join(f"Setting {i}: on\n" for i in range(150)) + CLEAN,
    "title, no header": "Results\n" + "".join(LINES[1:]),
    "units": LINES[0] + "m,m,kg\n" + "".join(LINES[1:]),
    "comments": "# made by hand\n" + "".join(LINES[:9]) + "# 1,2,3\n" + "".join(LINES[9:]) + "# end",
    "blank rows": "\n" + "".join(LINES[:9]) + "\n  \n,,\n" + "".join(LINES[9:]) + "\n\n",
    "footer": CLEAN + "Source: our own survey\n",
    "totals": CLEAN + ",".join(map(str, VALUES.sum(axis=0))) + "\n",
    "no header": "".join(LINES[1:]),
    "index": FRAME.to_csv(),
    "index, no header": FRAME.to_csv(header=False),
    "numbered columns": pd.DataFrame(VALUES).to_csv(index=False),
    "numbered columns and index": pd.DataFrame(VALUES).to_csv(),
    "shuffled index": FRAME.set_axis(np.random.default_rng(0).permutation(70)[:60]).to_csv(),
    "R's row names": FRAME.to_csv(sep=" ", index_label=False, quoting=2),
    "dates with spaces": FRAME.set_axis(DAYS.strftime("%d %b %Y")).to_csv(),
    "times in zones": FRAME.set_axis(DAYS.tz_localize("UTC")).to_csv(),
    "colors first": FRAME.set_axis(["#ff0000", "#00ff7f"] * 30).to_csv(),
    "labels with commas": FRAME.assign(label=["a, b", 'say "c"\nd'] * 30).to_csv(index=False),
    "separator at the end": LINES[0] + "".join(line.replace("\n", ",\n") for line in LINES[1:]),
    "years as names": FRAME.set_axis([1e6, 2e6, 2.5e6], axis=1).to_csv(index=False),
    "some tags first": FRAME.set_axis(["word", "#tag"] * 30).to_csv(),
    "stray quotes": "".join(f"{word}\t{x}\t{y}\t{z}\n" for word, (x, y, z) in zip('ab"' * 20, VALUES, strict=True)),
    "vectors": pd.DataFrame({"text": "a, b", "embedding": VALUES.tolist()}).to_csv(),
    "remark in the margin": FRAME.assign(note=[None] * 59 + [7]).to_csv(index=False),
    "remarks after rows": saved().replace("\n", " # checked 1\n", 7),
    "two files joined": "".join([*LINES[:3], LINES[0], *LINES[3:]]),
    "savetxt": saved(header="x width höhe"),
    "aligned": saved(fmt="%12.3f"),
    "matlab": saved(fmt="   %.7e", delimiter="\t"),
    "to_string": FRAME.to_string(),
    "comma and space": saved(delimiter=", "),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_ordinary_variants_give_the_same_numbers(name):
    np.testing.assert_allclose(read(VARIANTS[name]).matrix, VALUES, rtol=1e-12)


@pytest.mark.parametrize("name", ["clean", "details", "units", "savetxt", "R's row names", "windows-1252", "to_string"])
def test_the_names_are_found(name):
    assert read(VARIANTS[name]).columns == list(FRAME)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("decimal", [".", ","])
def test_a_single_column(header, decimal):
    content = FRAME["x"].to_csv(index=False, header=header, sep=";", decimal=decimal)
    np.testing.assert_array_equal(read(content).matrix, VALUES[:, :1])


def test_pairs_of_whole_numbers_are_two_columns_and_keep_their_first_row():
    grid = np.argwhere(np.ones((12, 12)))[1:]
    np.testing.assert_array_equal(read("".join(f"{a},{b}\n" for a, b in grid)).matrix, grid)


@pytest.mark.parametrize("cell", ["", "n/a", "NA", "NaN", "#DIV/0!", "about 3"])
@pytest.mark.parametrize("row", [0, 30, 59])
@pytest.mark.parametrize("header", [True, False])
def test_a_bad_cell_costs_its_row_and_never_its_column(cell, row, header):
    frame = FRAME.astype(object)
    frame.iloc[row, 0] = cell
    points = read(frame.to_csv(index=False, header=header))
    np.testing.assert_array_equal(points.matrix, np.delete(VALUES, row, axis=0))
    assert np.flatnonzero(~points.kept).tolist() == [row]
    assert "1 row was left out" in points.notes[0]


def test_a_short_row_is_missing_cells_and_a_long_one_is_refused():
    assert np.flatnonzero(~read(CLEAN + "1,2\n").kept).tolist() == [60]
    with pytest.raises(idbench.InputError, match="Row 61 of the data has 4 cells"):
        read(CLEAN + "1,2,3,4\n")


@pytest.mark.parametrize(
    ("content", "reason"),
    [("a\tb\n1,234\t7\n2,345\t8\n", "decimals or thousands"), ("a,b\n1,5,2,5\n3,1,7,2\n", "semicolons")],
)
def test_what_is_truly_ambiguous_is_refused(content, reason):
    with pytest.raises(idbench.InputError, match=reason):
        read(content)


def test_infinity_is_refused_by_row_and_column():
    with pytest.raises(idbench.InputError, match=r"Row 61 .* infinite in column 'width'"):
        read(CLEAN + "1,inf,3\n")


def test_a_late_fraction_or_word_in_a_long_file_is_read_as_such():
    points = read("a,b\n" + "1,2\n3,5\n" * 200_000 + "1.5,2\nx,2\n")
    assert points.matrix[-1].tolist() == [1.5, 2]
    assert len(points.matrix) == 400_001


def test_gzip_is_told_by_content(tmp_path):
    (tmp_path / "points").write_bytes(gzip.compress(CLEAN.encode()))
    np.testing.assert_array_equal(read_points(tmp_path / "points").matrix, VALUES)


@pytest.mark.parametrize(
    ("cell", "value"), [("−1.5", -1.5), ("(2.5)", -2.5), ("3-", -3), ("$1,200.50", 1200.5), ("1.5D+02", 150), ("7%", 7)]
)
def test_numbers_as_people_write_them(cell, value):
    assert cells.number(cell, comma=False) == value


@pytest.mark.parametrize("cell", ["2020-01-05", "1.2.2020", "12:30", "1-2", "e5", "-", "1_000", "0x1F"])
def test_what_is_no_number(cell):
    assert not cells.is_number(cell)


@given(
    arrays(float, st.tuples(st.integers(3, 12), st.integers(2, 4)), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_any_floats_come_back_exactly(values, dialect):
    content = pd.DataFrame(values).add_prefix("x").to_csv(index=False, sep=dialect[0], decimal=dialect[1])
    np.testing.assert_array_equal(text.read_text(content.encode()).numbers, values)
