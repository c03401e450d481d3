"""Files of arrays: NPY, NPZ, MAT and HDF5. Shapes are read first, and nothing is ever unpickled."""

import math
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import IO, Any, BinaryIO

import numpy as np

from idbench.errors import InputError, unknown
from idbench.files import objects, sizes
from idbench.files.columns import LISTED
from idbench.files.table import Table

Shape = tuple[int, ...]
MATLAB_NUMBERS = ("double", "single", "int", "uint", "logical", "sparse")


def read_npy(stream: BinaryIO) -> Table:
    return Table.of_array(_load_npy(stream))


def read_npz(archive: zipfile.ZipFile, key: str | None, by: str | None) -> Table:
    headers = {name[:-4]: _npy_header(archive.open(name)) for name in archive.namelist() if name.endswith(".npy")}
    if {"format", "shape", "data"} <= headers.keys():  # as scipy.sparse.save_npz writes
        import scipy.sparse

        sizes.require_memory(
            sum(2 * math.prod(shape) * kind.itemsize for shape, kind in headers.values()), "The matrix"
        )
        archive.fp.seek(0)  # type: ignore[union-attr]
        return objects.as_table(scipy.sparse.load_npz(archive.fp))
    shapes = {name: shape for name, (shape, kind) in headers.items() if kind.kind in "biufcV" or name in (key, by)}
    if not shapes and headers:
        shapes = {name: shape for name, (shape, _) in headers.items()}  # loading one says what is wrong with it
    return _chosen(shapes, lambda name: _load_npy(archive.open(f"{name}.npy")), key, by)


def read_mat(stream: BinaryIO, key: str | None, by: str | None) -> Table:
    import scipy.io

    listed = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(stream)}

    def load(name: str) -> Any:
        if listed[name][1] != "sparse":
            sizes.require_room(listed[name][0])
        return scipy.io.loadmat(stream, variable_names=[name])[name]

    shapes = {name: shape for name, (shape, kind) in listed.items() if kind.startswith(MATLAB_NUMBERS)}
    if not shapes and listed:
        raise InputError("It holds only structs, cells or text. Save the matrix as a variable of its own.")
    return _chosen(shapes, load, key, by)


def read_hdf5(stream: BinaryIO, key: str | None, by: str | None) -> Table:
    try:
        import h5py
    except ImportError as error:
        raise InputError("HDF5 and MATLAB 7.3 files need h5py: pip install h5py") from error

    key, shapes = key and key.lstrip("/"), {}

    def visit(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape and (item.dtype.kind in "biufcV" or name in (key, by)):
            shapes[name] = item.shape[::-1] if "MATLAB_class" in item.attrs else item.shape

    def load(name: str) -> Any:
        item = file[name]
        if item.external or item.is_virtual:
            raise InputError(f"The values of {name!r} are kept in other files. Give the file that holds them.")
        sizes.require_room(item.shape)
        sizes.require_memory(2 * item.size * item.dtype.itemsize, f"The array {name!r}")
        return item[()].T if "MATLAB_class" in item.attrs else item[()]  # MATLAB stores its axes in reverse

    with h5py.File(stream, "r") as file:
        file.visititems(visit)
        return _chosen(shapes, load, key, by)


def _npy_header(stream: IO[bytes]) -> tuple[Shape, np.dtype[Any]]:
    first = np.lib.format.read_magic(stream) == (1, 0)
    shape, _, kind = (np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0)(stream)
    return shape, kind


def _load_npy(stream: IO[bytes]) -> Any:
    shape, kind = _npy_header(stream)
    if kind.hasobject:
        raise InputError("It holds pickled Python objects, which could run code. Save the array with a numeric dtype.")
    sizes.require_room(shape)
    sizes.require_memory(2 * math.prod(shape) * kind.itemsize, "The array")
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def _chosen(shapes: Mapping[str, Shape], load: Callable[[str], Any], key: str | None, by: str | None) -> Table:
    """The array that `key` names, or else the largest, with the array that `by` names as its labels."""
    size = {name: math.prod(shape) for name, shape in shapes.items() if name != by}
    if not size:
        raise InputError("It holds no array of numbers.")
    ranked, notes = sorted(size, key=size.__getitem__, reverse=True), []
    listing = ", ".join(f"{name} ({' x '.join(map(str, shapes[name])) or 1})" for name in ranked[:LISTED])
    if key is None:
        key = ranked[0]
        if len(ranked) > 1 and size[ranked[1]] == size[key]:
            raise InputError(f"It holds several arrays of one size: {listing}. Choose one with --key.")
        if len(ranked) > 1:
            notes = [f"The largest array was read, of {listing}. --key chooses another."]
    elif key not in shapes:
        raise unknown("array", key, shapes)
    table = objects.as_table(load(key))
    labels = {by: np.ravel(load(by))} if by is not None and by in shapes else {}
    return replace(table, labels=labels, notes=notes)
