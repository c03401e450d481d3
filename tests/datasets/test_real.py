"""The real sets, and their downloads from a server on this machine."""

import dataclasses
import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from urllib.request import urlopen

import numpy as np
import pytest
import scipy.io
from PIL import Image
from scipy.spatial.distance import squareform

import idbench
from idbench.interface.datasets import UnavailableError
from idbench.registry import installed
from idbench_datasets.real import downloaded, isolet, originals
from idbench_datasets.real.fetching import Download

CONTENT = bytes(range(256)) * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path.lstrip("/"))
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(self.server.spoil(body))

    def log_message(self, *_):
        pass


def forget():
    for function in [*vars(downloaded).values(), isolet.isolet]:
        getattr(function, "cache_clear", lambda: None)()


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """The only server that any test here can reach, with an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.spoil = {}, [], lambda body: body
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("IDBENCH_MIRROR", server.address)
        monkeypatch.setenv("IDBENCH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("IDBENCH_OFFLINE", raising=False)
        monkeypatch.delenv("IDBENCH_DATA", raising=False)
        forget()
        yield server
        server.shutdown()
    forget()


def served(server, name, body):
    server.files[name] = body
    return Download(name, hashlib.sha256(body).hexdigest(), [f"{server.address}/{name}"])


@pytest.mark.parametrize(
    ("name", "shape"),
    [("mnist-1", (6742, 784)), ("pendigits", (10992, 16)), ("letter", (20000, 16)), ("digits", (1797, 64))],
)
def test_a_shipped_set_needs_no_download(name, shape, server):
    assert idbench.sample(name).points.shape == shape
    assert not server.asked


def test_listing_the_truths_downloads_nothing(server):
    real = {name: entry for name, entry in installed().datasets.items() if entry.family == "real"}
    assert all(entry.summary and (entry.truth.source or entry.dimension == "unknown") for entry in real.values())
    assert (real["isolet"].dimension, real["isolet"].truth.kind) == ("16 to 22", "literature")
    assert not server.asked


def test_the_published_files_give_the_same_numbers_as_other_copies(server, shared_data):
    server.files = {path.name: path.read_bytes() for path in (shared_data / "originals").iterdir()}
    copies = {
        "hands": squareform(np.load(shared_data / "cmu_hands_distances.npz")["condensed"]),
        "cyclo-octane": np.load(shared_data / "cyclooctane.npz")["X"] / 10_000,
        "frey-faces": np.load(shared_data / "frey_faces.npz")["X"],
        "santa-fe-d": np.loadtxt(shared_data / "santafe_d.txt")[50_000:].reshape(1000, 50),
        "dsvc1": np.loadtxt(shared_data / "dsvc1.txt").reshape(250, 20),
    }
    for name, copy in copies.items():
        np.testing.assert_allclose(idbench.sample(name).points, copy, atol=1e-9)
    twos = idbench.sample("mnist:digit=2:part=test")
    assert (twos.points.shape, twos.truth.low, twos.truth.high) == ((1032, 784), 12, 14)
    assert not idbench.sample("hands", 100).cloud().has_points


def test_santa_fe_a_is_joined_to_its_continuation(server, monkeypatch):
    parts = served(server, "A.dat", b"  86\n 141\n  95\n"), served(server, "A.cont", b"  41\n  22\n")
    monkeypatch.setattr(originals, "SANTA_FE_A", parts)
    assert idbench.sample("santa-fe-a:m=2").points.tolist() == [[86, 141], [141, 95], [95, 41], [41, 22]]


def unix_compressed(data):
    """A valid .Z stream of 9-bit literals. Its table is cleared before the codes would have to widen."""
    codes = [code for top in range(0, len(data), 247) for code in (*data[top : top + 247], 256)][:-1]
    bits = sum(code << 9 * place for place, code in enumerate(codes))
    return b"\x1f\x9d\x90" + bits.to_bytes(-(-9 * len(codes) // 8), "little")


def test_the_faces_are_the_columns_of_a_compressed_matlab_file(server, monkeypatch):
    images, file = np.random.default_rng(0).random((16, 5)), io.BytesIO()
    scipy.io.savemat(file, {"images": images})
    monkeypatch.setattr(originals, "FACES", served(server, "face_data.mat.Z", unix_compressed(file.getvalue())))
    assert np.array_equal(idbench.sample("isomap-faces").points, images.T)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_isolet_is_both_parts_of_ucis_archive_without_the_letters(server, monkeypatch):
    parts = {"isolet5.data.Z": b"1.0000, 0.2500, 26.\n", "isolet1+2+3+4.data.Z": b"-0.4394, -0.0930, 1.\n0.5, 0, 2.\n"}
    archive = zipped({name: unix_compressed(text) for name, text in parts.items()})
    monkeypatch.setattr(originals, "ISOLET", served(server, "isolet.zip", archive))
    assert idbench.sample("isolet").points.tolist() == [[-0.4394, -0.093], [0.5, 0], [1, 0.25]]


def test_an_object_of_coil_20_is_its_poses_in_order(server, monkeypatch, shared_data):
    copy = np.load(shared_data / "coil20_32x32.npz")
    poses = {number: (copy["X"][copy["y"] == number] // 16).astype(np.uint8) for number in (1, 11)}
    members = {}
    for number, pictures in poses.items():
        for pose, picture in enumerate(pictures):
            Image.fromarray(picture.reshape(32, 32)).save(file := io.BytesIO(), "PNG")
            members[f"coil-20-proc/obj{number}__{pose}.png"] = file.getvalue()
    monkeypatch.setattr(originals, "COIL_20", served(server, "coil-20-proc.zip", zipped(dict(sorted(members.items())))))
    for number, pictures in poses.items():
        sample = idbench.sample("coil-20", object=number)
        assert np.array_equal(sample.points, pictures)
        assert (sample.truth.value, sample.truth.kind) == (1, "exact")


def test_a_file_is_downloaded_once_with_a_progress_bar(server, capsys):
    file = served(server, "set.bin", CONTENT)
    assert file.path().read_bytes() == file.path().read_bytes() == CONTENT
    assert server.asked == ["/set.bin"]
    printed = capsys.readouterr()
    assert not printed.out
    assert "Downloading set.bin" in printed.err
    assert "100%" in printed.err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda body: body[:1000], "failed with"), (lambda body: body[::-1], "expected hash")],
    ids=["cut off", "corrupt"],
)
def test_a_bad_download_is_refused_and_leaves_nothing_behind(server, tmp_path, spoil, cause):
    file, sound = served(server, "set.bin", CONTENT), server.spoil
    server.spoil = spoil
    with pytest.raises(UnavailableError, match=f"{cause}.*Get it from {server.address}/set.bin.*IDBENCH_DATA"):
        file.path()
    assert not list((tmp_path / "cache").iterdir())
    server.spoil = sound
    assert file.path().read_bytes() == CONTENT


def test_a_second_address_is_tried(server, monkeypatch):
    monkeypatch.delenv("IDBENCH_MIRROR")
    file = served(server, "set.bin", CONTENT)
    file = dataclasses.replace(file, addresses=[f"{server.address}/gone", *file.addresses])
    assert file.path().read_bytes() == CONTENT


def test_the_users_folder_is_looked_in_first_and_never_written_to(server, monkeypatch, tmp_path):
    file, own = served(server, "set.bin", CONTENT), tmp_path / "set.bin"
    monkeypatch.setenv("IDBENCH_DATA", str(tmp_path))
    own.write_bytes(CONTENT)
    assert (file.path(), server.asked) == (own, [])
    own.write_bytes(b"something else")
    assert (file.path().read_bytes(), own.read_bytes()) == (CONTENT, b"something else")


@pytest.mark.parametrize("name", ["frey-faces", "isolet", "coil-20"])
def test_offline_a_set_says_where_to_get_it(name, server, monkeypatch):
    monkeypatch.setenv("IDBENCH_OFFLINE", "1")
    with pytest.raises(UnavailableError, match=r"Get it from https://"):
        installed().sources(name)[0].size()
    assert not server.asked


@pytest.fixture
def openml(server, monkeypatch):
    """A small table behind OpenML's interface, with scikit-learn's client pointed at it."""
    arff = b"@relation t\n@attribute a real\n@attribute b real\n@attribute class {'1','2'}\n@data\n"
    arff += b"0.5,0.1,'1'\n0.25,0.2,'2'\n-1,0.3,'1'\n"
    about = {"id": "300", "name": "isolet", "version": "1", "format": "ARFF", "status": "active", "description": ""}
    about |= {"url": f"{server.address}/t.arff", "file_id": "1", "md5_checksum": hashlib.md5(arff).hexdigest()}
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": str(i), "name": name, "data_type": kind, "is_target": str(kind == "nominal").lower(), **flags}
        for i, (name, kind) in enumerate([("a", "numeric"), ("b", "numeric"), ("class", "nominal")])
    ]
    answers = {
        "300": {"data_set_description": about},
        "features/300": {"data_features": {"feature": features}},
        "qualities/300": {"data_qualities": {"quality": [{"name": "NumberOfInstances", "value": "3"}]}},
    }
    server.files = {f"api/v1/json/data/{path}": json.dumps(answer).encode() for path, answer in answers.items()}
    server.files["t.arff"] = arff
    monkeypatch.setattr(
        "sklearn.datasets._openml.urlopen", lambda request: urlopen(server.address + urlsplit(request.full_url).path)
    )
    monkeypatch.setattr(isolet, "FINGERPRINT", isolet.fingerprint(np.array([[0.5, 0.1], [0.25, 0.2], [-1, 0.3]])))
    monkeypatch.setattr(
        originals, "ISOLET", dataclasses.replace(originals.ISOLET, addresses=[f"{server.address}/gone"])
    )
    monkeypatch.delenv("IDBENCH_MIRROR")
    return server


def test_without_ucis_archive_isolet_comes_through_openml_and_is_then_kept(openml, monkeypatch):
    assert idbench.sample("isolet").points.tolist() == [[0.5, 0.1], [0.25, 0.2], [-1, 0.3]]
    forget()
    monkeypatch.setenv("IDBENCH_OFFLINE", "1")
    assert len(idbench.sample("isolet").points) == 3


def test_a_corrupt_answer_from_openml_is_refused(openml):
    openml.files["t.arff"] = openml.files["t.arff"].replace(b"0.25", b"0.26")
    with pytest.raises(UnavailableError, match="OpenML's copy failed too"):
        idbench.sample("isolet")


def test_a_sound_answer_from_openml_with_other_values_is_refused(openml, monkeypatch, tmp_path):
    monkeypatch.setattr(isolet, "FINGERPRINT", "0" * 64)
    with pytest.raises(UnavailableError, match="OpenML's copy failed too"):
        idbench.sample("isolet")
    assert not list((tmp_path / "cache").glob("*.npy"))


def test_a_table_of_isolet_is_checked_value_by_value(shared_data, monkeypatch, tmp_path):
    features = np.random.default_rng(0).permutation(np.load(shared_data / "isolet.npz")["X"]) / 10_000
    monkeypatch.setenv("IDBENCH_DATA", str(tmp_path))
    np.save(tmp_path / "isolet.npy", features.astype(np.float32))
    assert idbench.sample("isolet").points.shape == (7797, 617)
    forget()
    features[5, 5] -= 0.0001 * np.sign(features[5, 5])
    np.save(tmp_path / "isolet.npy", features)
    with pytest.raises(UnavailableError, match="does not hold ISOLET's"):
        idbench.sample("isolet")


def test_a_set_that_is_not_at_hand_is_reported_once_and_the_rest_runs(server, tmp_path):
    with pytest.warns(UserWarning, match="frey_rawface.mat is not at hand") as caught:
        results = idbench.run(
            estimators="ambient", datasets=["frey-faces", "circle"], n=[50, 60], seeds=2, jobs=1, out=tmp_path / "run"
        )
    assert len(caught) == len(server.asked) == 1
    assert results.frame[["dataset", "status"]].to_numpy().tolist() == [["circle", "ok"]] * 4
