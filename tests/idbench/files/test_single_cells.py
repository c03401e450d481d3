import gzip

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import idbench
from idbench.files import points_of, read_points

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(1.0, (80, 120)).astype(np.float32)
EMBEDDING = RNG.random((80, 3))
GENES = [f"gene{number}" for number in range(120)]


@pytest.fixture
def cells():
    anndata = pytest.importorskip("anndata")
    with pd.option_context("future.infer_string", False):  # some releases of anndata cannot write pandas 3's strings
        obs = pd.DataFrame({"kind": pd.Categorical(["B", "T", None, "T"] * 20)}, index=[f"cell{i}" for i in range(80)])
        found = anndata.AnnData(scipy.sparse.csr_matrix(COUNTS), obs=obs, var=pd.DataFrame(index=GENES))
        found.raw, found.layers["twice"], found.obsm["X_pca"] = found.copy(), 2 * COUNTS, EMBEDDING
        yield found


@pytest.mark.parametrize(
    ("key", "expected"), [(None, COUNTS), ("raw/X", COUNTS), ("twice", 2 * COUNTS), ("obsm/X_pca", EMBEDDING)]
)
def test_anndata_as_an_object_and_as_a_file(cells, key, expected, tmp_path):
    cells.write_h5ad(tmp_path / "a.h5ad")
    for points in (points_of(cells, key, by="kind"), read_points(tmp_path / "a.h5ad", key, by="kind")):
        np.testing.assert_array_equal(points.matrix, expected)
        assert points.classes[:4].tolist() == ["B", "T", "", "T"]
    result = idbench.estimate(cells, "twonn", key=key)
    assert result.dimension == idbench.estimate(expected, "twonn").dimension
    assert not any("transpose" in note for note in result.notes)


def test_a_view_and_a_wrong_name(cells):
    np.testing.assert_array_equal(points_of(cells[:40, :9]).matrix, COUNTS[:40, :9])
    with pytest.raises(idbench.InputError, match="Did you mean 'kind'"):
        points_of(cells, by="kinds")


@pytest.mark.parametrize("group", ["matrix", "GRCh38"])
def test_cell_rangers_genes_by_cells(group, tmp_path):
    stored = scipy.sparse.csc_array(COUNTS.T)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for part in ("data", "indices", "indptr", "shape"):
            file[f"{group}/{part}"] = getattr(stored, part)
        file[f"{group}/barcodes"] = np.array([b"ACGT"] * 80)
        file[f"{group}/{'features/name' if group == 'matrix' else 'gene_names'}"] = np.array(GENES, "S")
    np.testing.assert_array_equal(read_points(tmp_path / "a.h5", drop=["gene0"]).matrix, COUNTS[:, 1:])


def test_cell_rangers_folder(tmp_path):
    with gzip.open(tmp_path / "matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, scipy.sparse.coo_array(COUNTS.T))
    (tmp_path / "barcodes.tsv.gz").touch()
    np.testing.assert_array_equal(read_points(tmp_path).matrix, COUNTS)


def test_files_from_the_field(shared_data):
    assert read_points(shared_data / "formats" / "filtered_feature_bc_matrix.h5").matrix.shape == (1107, 507)
    pytest.importorskip("anndata")
    points = read_points(shared_data / "formats" / "10x_pbmc68k_reduced.h5ad", "raw/X", by="bulk_labels")
    assert (points.matrix.shape, len(set(points.classes))) == ((700, 765), 10)
