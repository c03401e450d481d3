import gzip
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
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
    assert shown.out.startswith(f"Dimension: {idbench.estimate(CUBE, 'twonn').dimension:.2f}  (95 % interval")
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
        assert set(result.notes) <= set(answer["notes"])


def test_a_symmetric_table_can_still_be_points(command):
    np.save("a.npy", matrix := squareform(pdist(CUBE[:150])))
    assert command("estimate a.npy -e ambient --no-distances --json").json[0]["dimension"] == 150
    assert idbench.estimate(matrix, "ambient", distances=False).dimension == 150
