"""Single cells: AnnData, as an object or an h5ad file, and Cell Ranger's matrices. Cells are the points."""

import warnings
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from idbench.errors import InputError, unknown
from idbench.files import sizes
from idbench.files.table import Archive, Cells, Table

CELL_RANGER_PARTS = {"data", "indices", "indptr", "shape", "barcodes"}


def of_anndata(adata: Any) -> Archive:
    """`X`, `raw/X`, the layers and the embeddings, with the columns of `obs` as labels."""
    genes = adata.var_names
    held = {} if adata.X is None else {"X": (adata.X, genes)}
    held |= {} if adata.raw is None else {"raw/X": (adata.raw.X, adata.raw.var_names)}
    held |= {f"layers/{name}": (matrix, genes) for name, matrix in adata.layers.items() if name is not None}
    held |= {f"obsm/{name}": (matrix, None) for name, matrix in adata.obsm.items()}

    def load(name: str) -> Table:
        matrix, names = held[name]
        matrix = matrix.to_memory() if hasattr(matrix, "to_memory") else matrix  # of a file opened as backed
        return _table(matrix if hasattr(matrix, "tocsr") else np.asarray(matrix), names)

    def labels(name: str) -> Cells:
        if (column := name.removeprefix("obs/")) not in adata.obs:
            raise unknown("column of obs", name, map(str, adata.obs.columns))
        return np.asarray(adata.obs[column].astype(object).where(adata.obs[column].notna(), ""))

    shapes = {name: matrix.shape for name, (matrix, _) in held.items()}
    return Archive(shapes, load, labels, usual="X")


def read_h5ad(stream: BinaryIO) -> Archive:
    try:
        import anndata
    except ImportError as error:
        raise InputError("An h5ad file needs anndata, which is the extra `cells`: pip install anndata") from error

    with warnings.catch_warnings(action="ignore"):  # of old formats and repeated names, which change no count
        return of_anndata(anndata.read_h5ad(stream))


def of_cell_ranger(file: Any) -> Archive | None:
    """The matrices in an open HDF5 file of Cell Ranger's: one, or before its version 3 one for each genome."""
    import scipy.sparse

    groups = {name: group for name, group in file.items() if set(getattr(group, "keys", set)()) >= CELL_RANGER_PARTS}
    shapes = {name: tuple(group["shape"][()].tolist()[::-1]) for name, group in groups.items()}

    def load(name: str) -> Table:
        group = groups[name]  # genes by cells in compressed columns, which is cells by genes in compressed rows
        matrix = scipy.sparse.csr_array((group["data"][()], group["indices"][()], group["indptr"][()]), shapes[name])
        genes = group.get("features/name", group.get("gene_names"))
        return _table(matrix, None if genes is None else genes.asstr("utf-8")[()])

    return Archive(shapes, load) if groups else None


def read_matrix_market(stream: BinaryIO, of_cells: bool) -> Table:
    """A Matrix Market file. In one `of_cells`, they are the columns."""
    import scipy.io

    lines = (line for line in stream if line.strip() and not line.startswith(b"%"))
    size = [int(word) for word in next(lines, b"").split()]
    sizes.require_room(size[2:] or size)
    stream.seek(0)
    matrix = scipy.io.mmread(stream, spmatrix=False)
    return _table(matrix.T, None) if of_cells else Table.of_array(matrix)


def _table(matrix: Any, names: Any) -> Table:
    table = Table.of_array(matrix, None if names is None else [str(name) for name in names])
    return replace(table, is_oriented=True)
