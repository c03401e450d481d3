import gzip
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from PIL import Image
from scipy.spatial.distance import pdist, squareform

import idbench
from idbench.cli import main

RNG = np.random.default_rng(0)
CUBE = RNG.random((1000, 5))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(CUBE).to_csv("cube.csv")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["idbench", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err, json="--json" in line and json.loads(out))

    return run


def test_a_frame_saved_with_its_index_gives_the_cube(command):
    (answer,) = command("estimate cube.csv --json").json
    assert answer["dimension"] == idbench.estimate(CUBE).dimension == pytest.approx(5, abs=0.5)
    assert (answer["estimator"], answer["n"], answer["ambient"], answer["limit"]) == ("auto", 1000, 5, 6)
    for topic in ("counter", "2·log10 N", "Smith", "scale", "autoencoder"):
        assert topic in " ".join(answer["notes"])


def test_answers_go_to_standard_output_and_notes_to_standard_error(command, tmp_path):
    shown = command("estimate cube.csv -e twonn --plot plot.png")
    assert shown.out.startswith(f"Dimension: {idbench.estimate(CUBE, 'twonn').dimension:.2f}  (95 % sampling interval")
    assert "1,000 rows in 5 columns" in shown.out
    assert "Note: The counter" in shown.err
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_classes_and_pointwise_values_keep_their_rows(command):
    frame = pd.DataFrame(CUBE).assign(kind=["flat", "full"] * 499 + ["rare", "full"])
    frame.iloc[::2, 2:5], frame.iloc[3, 0] = 0, np.nan
    frame.to_csv("classes.csv", index=False)
    answers = command("estimate classes.csv -e mle --by kind --pointwise out.csv --json").json
    assert [(answer["class"], answer["n"]) for answer in answers] == [("flat", 499), ("full", 499), ("rare", 1)]
    assert answers[2]["dimension"] is None
    values = pd.read_csv("out.csv")["mle"]
    assert np.flatnonzero(values.isna()).tolist() == [3, 998]
    np.testing.assert_allclose(values[:998:2], idbench.estimate(CUBE[:998:2, :2], "mle").pointwise)


@pytest.mark.parametrize("option", ["--distances", ""])
def test_a_matrix_of_distances_with_a_method_that_cannot_use_it(command, option):
    pd.DataFrame(squareform(pdist(CUBE[:150]))).to_csv("distances.csv", index=bool(option))
    mle, pca = command(f"estimate distances.csv -e mle -e pca --json {option}").json
    assert mle["dimension"] == pytest.approx(idbench.estimate(CUBE[:150], "mle").dimension)
    assert "needs coordinates" in pca["error"]


def test_a_method_that_hangs_is_stopped_and_the_others_answer(command, tmp_path):
    (tmp_path / "slow.py").write_text("import time, idbench\n@idbench.estimator\ndef slow(cloud): time.sleep(999)")
    rows = command("estimate cube.csv --plugin slow.py -e slow -e baseline --timeout 2").out.splitlines()
    assert [row.split()[:2] for row in rows[1:4]] == [["slow", "-"], ["ambient", "5.00"], ["linear-span", "5.00"]]


def test_gzipped_standard_input_loads_neither_pandas_nor_the_compiler():
    content = gzip.compress(pd.DataFrame(CUBE).assign(day=pd.Timestamp("2020-01-01", tz="UTC")).to_csv().encode())
    line = [sys.executable, "-X", "importtime", "-m", "idbench", "estimate", "-", "-e", "twonn", "--json"]
    done = subprocess.run(line, input=content, capture_output=True, check=True)
    assert json.loads(done.stdout)[0]["dimension"] == idbench.estimate(CUBE, "twonn").dimension
    assert b"pandas" not in done.stderr
    assert b"numba" not in done.stderr


def test_help_imports_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "idbench", "--help"], capture_output=True, check=True
    )
    assert not any(name in done.stderr for name in (b"numpy", b"scipy", b"pandas", b"pyarrow"))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("estimate absent.csv", "There is no file absent.csv"),
        ("estimate cube.csv -e twon", "Did you mean 'twonn'"),
        ("estimate cube.csv -e mle:kk=3", "Unknown parameter"),
        ("estimate cube.csv --pointwise cube.csv", "is being read"),
        ("estimate cube.csv --plot absent/a.png", "no folder"),
        ("estimate cube.csv --distances", "is square"),
        ("estimate two.npy", "At least 3 distinct points"),
        ("estimate nan.npy", "Row 2 of the data is NaN in column '#1'"),
        ("estimate cube.csv --each 0", "Try --by"),
        ("estimate two.npy --features 2", "numbered from 0 to 1"),
        ("estimate cube.csv --period full", "A period is a number"),
        ("series cube.csv -m 2000", "needs at least"),
        ("image two.npy", "at least 48"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(command, line, reason):
    np.save("two.npy", np.eye(2))
    np.save("nan.npy", [1, np.nan, 2, 4])
    shown = command(line)
    assert (shown.status, shown.out, shown.err.count("Error:")) == (2, "", 1)
    assert reason in shown.err


def test_series(command, tmp_path):
    values = idbench.sample("henon", 1000, m=1).points[:, 0]
    pd.DataFrame({"x": values, "noise": RNG.normal(size=1000)}).to_csv("series.csv")
    answer = command("series series.csv --columns x --json --plot plot.pdf").json
    assert answer["dimension"] == pytest.approx(1.22, abs=0.1)
    assert (answer["embedding"], answer["order"]) == (4, 3)
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
    assert command("series series.csv --columns noise").out.startswith("Dimension: no finite dimension")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.gif", "a.bmp", "a.npy", "a.csv"])
def test_image(command, name):
    disc = 255 * (np.hypot(*np.ogrid[-110:110, -120:120]) > 90).astype(np.uint8)
    save = {"a.npy": np.save, "a.csv": np.savetxt}.get(name, lambda name, pixels: Image.fromarray(pixels).save(name))
    save(name, disc)
    assert command(f"image {name} --json").json["dimension"] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("matrix", "topic"),
    [
        (squareform(pdist(CUBE[:150])), "read as a matrix of distances"),
        (CUBE[:200].T, "more columns than rows"),
        (CUBE * [1, 0.02, 0.02, 0.02, 0.02], "falls with scale"),
    ],
)
def test_python_decides_as_the_command_does(command, matrix, topic):
    np.save("a.npy", matrix)
    (answer,) = command("estimate a.npy -e mle:k=3 --json").json
    for given in (matrix, matrix.tolist(), pd.DataFrame(matrix)):
        result = idbench.estimate(given, "mle:k=3")
        assert result.dimension == answer["dimension"]
        assert topic in " ".join(result.notes)
        assert result.notes == answer["notes"]


def test_a_symmetric_table_can_still_be_points(command):
    np.save("a.npy", matrix := squareform(pdist(CUBE[:150])))
    assert command("estimate a.npy -e ambient --no-distances --json").json[0]["dimension"] == 150
    assert idbench.estimate(matrix, "ambient", distances=False).dimension == 150


def test_the_answer_takes_a_few_lines_and_the_rest_is_behind_verbose(command):
    pd.DataFrame(np.vstack([CUBE, CUBE[:3]]) * [1, 1, 1e3, 1e5, 1e-3]).assign(site="a").to_csv("messy.csv")
    brief, full = command("estimate messy.csv -e twonn"), command("estimate messy.csv -e twonn --verbose")
    assert len((brief.out + brief.err).splitlines()) <= 6
    assert all(topic in brief.out + brief.err for topic in ("Trust: low", "limit", "'site'", "3 repeated", "unequal"))
    assert "Smith" not in brief.err
    notes = command("estimate messy.csv -e twonn --json").json[0]["notes"]
    assert full.err.splitlines() == [f"Note: {note}" for note in notes]


def test_each_item_of_a_stack_or_each_array(command, tmp_path):
    np.save("stack.npy", stack := CUBE.reshape(250, 4, 5))
    expected = idbench.profile(stack.transpose(1, 0, 2), "twonn")["dimension"].tolist()
    answers = command("estimate stack.npy -e twonn --each 1 --json --plot a.png").json
    assert [(answer["item"], answer["dimension"]) for answer in answers] == list(enumerate(expected))
    assert (tmp_path / "a.png").exists()
    np.savez("layers.npz", layer10=CUBE[:2], layer9=CUBE[:300, :2], labels=np.arange(9))
    rows = command("estimate layers.npz -e ambient --each array").out.splitlines()
    assert [row.split()[:4] for row in rows[1:3]] == [
        ["layer9", "300", "ambient", "2.00"],
        ["layer10", "0", "ambient", "-"],
    ]


def test_classes_are_compared_at_equal_size(command):
    pd.DataFrame(CUBE).assign(kind=["a"] * 200 + ["b"] * 800).to_csv("classes.csv", index=False)
    small, large = (answer["equal_size"] for answer in command("estimate classes.csv -e twonn --by kind --json").json)
    assert (large["n"], large["against"], large["difference"]) == (200, "a", large["dimension"] - small["dimension"])
    assert large["difference_interval"][0] < 0 < large["difference_interval"][1]
    assert "At equal size" in command("estimate classes.csv -e twonn --by kind --plot a.png").out


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--period 0.2pi", {"period": 0.2 * np.pi}),
        (
            "--period 1,none,1,1,1 --metric manhattan --timeout 60",
            {"period": [1, None, 1, 1, 1], "metric": "manhattan"},
        ),
    ],
)
def test_periods_and_metrics_as_in_python(command, options, keywords):
    np.save("a.npy", CUBE)
    (answer,), result = (
        command(f"estimate a.npy -e twonn --json {options}").json,
        idbench.estimate(CUBE, "twonn", **keywords),
    )
    assert (answer["dimension"], answer["notes"]) == (result.dimension, result.notes)


def test_each_channel_of_a_series(command):
    values = idbench.sample("henon", 800, m=1).points[:, 0]
    pd.DataFrame({"x": values, "noise": RNG.normal(size=800), "flat": 1}).to_csv("series.csv")
    x, noise, flat = command("series series.csv --each --surrogates 0 --json").json
    assert (x["item"], x["dimension"]) == ("x", idbench.series(values, surrogates=0).dimension)
    assert x["higuchi"] == pytest.approx(idbench.higuchi(values))
    assert (noise["verdict"], flat["dimension"]) == ("no finite dimension", None)
    assert "constant" in command("series series.csv --each --surrogates 0 --plot a.png").out


@pytest.mark.parametrize("name", ["a.nii.gz", "a.tif", "a.npy"])
def test_a_volume(command, name):
    ball = 255 * (np.linalg.norm(np.indices((70, 70, 70)) - 34.5, axis=0) < 30).astype(np.uint8)
    if name == "a.nii.gz":
        pytest.importorskip("nibabel").Nifti1Image(ball, np.eye(4)).to_filename(name)
    elif name == "a.tif":
        Image.fromarray(ball[0]).save(name, save_all=True, append_images=list(map(Image.fromarray, ball[1:])))
    else:
        np.save(name, ball)
    answer, result = command(f"image {name} --outline --json").json, idbench.image(ball, outline=True)
    assert (answer["dimension"], answer["notes"]) == (result.dimension, result.notes)


TABLE = pd.DataFrame(np.vstack([CUBE[:200], CUBE[:2]]).round(6)).add_prefix("x").assign(day=range(202), site="a")
TABLE.iloc[5, 1] = np.nan
ARRAY = np.c_[np.linspace(0, 1, 300), CUBE[:300, :2]]
SPARSE = scipy.sparse.csr_array(np.where(CUBE[:300] > 0.3, CUBE[:300], 0))
SAVED = {
    "a.csv": (TABLE, lambda name: TABLE.to_csv(name, index=False)),
    "a.xlsx": (TABLE, lambda name: TABLE.to_excel(name, index=False)),
    "a.parquet": (TABLE, TABLE.to_parquet),
    "a.npy": (ARRAY, lambda name: np.save(name, ARRAY)),
    "a.mat": (ARRAY, lambda name: scipy.io.savemat(name, {"x": ARRAY})),
    "a.npz": (SPARSE, lambda name: scipy.sparse.save_npz(name, SPARSE)),
    "a.mtx": (SPARSE, lambda name: scipy.io.mmwrite(name, SPARSE)),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_answer_and_the_notes_of_python(command, name):
    data, save = SAVED[name]
    save(name)
    (answer,), result = command(f"estimate {name} -e mle --json").json, idbench.estimate(data, "mle")
    assert (answer["dimension"], answer["notes"]) == (result.dimension, result.notes)


def test_the_parts_of_a_union_are_printed_written_and_drawn(command, tmp_path):
    frame = pd.DataFrame(np.vstack([CUBE[:600], CUBE[600:] * [1, 1, 0, 0, 0] + 3]))
    frame.iloc[0, 0] = np.nan
    frame.to_csv("union.csv", index=False)
    shown = command("estimate union.csv --pointwise each.csv --plot a.svg")
    assert "Parts: dimension 5 in 60 %, dimension 2 in 40 % of the rows" in shown.out
    assert pd.read_csv("each.csv")["auto-local"][1:].round().tolist() == [5] * 599 + [2] * 400
    assert "local dimension" in (tmp_path / "a.svg").read_text("utf-8")
    _, sheet = command("estimate union.csv --json").json[0]["parts"]
    assert (sheet["share"], sheet["rows"]) == (400 / 999, list(range(600, 1000)))
