"""Opening a file, and telling its format from its first bytes. The name's ending is never trusted."""

import gzip
import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from idbench.errors import InputError
from idbench.files import archives, sizes
from idbench.files.table import Table

CHUNK = 1 << 24  # bytes read between two checks of the size
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
PICKLES = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
WORKBOOK_MEMBERS = {"xl/workbook.xml", "content.xml"}  # of XLSX and of ODS
REFUSED = {
    PICKLES: "It is a pickle, which could run code. Save it as NPY or CSV.",
    (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"\x1f\x8b"): "It is compressed, and not just by gzip. Unpack it.",
    PICTURES: "It is a picture. `idbench image` measures those.",
}


@contextmanager
def opened(path: str | Path) -> Iterator[BinaryIO]:
    """A file, or standard input for `-`, unpacked if it is gzipped. Any failure to read it names the file."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        with sys.stdin.buffer if str(path) == "-" else Path(path).expanduser().open("rb") as file:
            stream = file if file.seekable() else _buffered(file)
            size = stream.seek(0, io.SEEK_END)
            if not size:
                raise InputError("It is empty.")
            yield _buffered(gzip.GzipFile(fileobj=stream), size) if start_of(stream)[:2] == b"\x1f\x8b" else stream
    except FileNotFoundError as error:
        raise InputError(f"There is no file {name}.") from error
    except InputError as error:
        raise InputError(f"Cannot use {name}. {error}") from error
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each library has its own errors for a damaged file; Rust's are no Exception
        reason = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        raise InputError(f"Cannot read {name}: {reason:.300}") from error


def start_of(stream: BinaryIO) -> bytes:
    """The first bytes of a stream, which is left at its beginning."""
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    return start


def read_table(path: str | Path, key: str | None = None, by: str | None = None) -> Table:
    """All that is in a file's table. Where it holds several, `key` names one, and `by` may name an array of labels."""
    with opened(path) as stream:
        return read_stream(stream, key, by)


def read_stream(stream: BinaryIO, key: str | None, by: str | None = None) -> Table:
    """As `read_table`, for a file that is open."""
    size, start = stream.seek(0, io.SEEK_END), start_of(stream)
    for marks, reason in REFUSED.items():
        if start.startswith(marks):
            raise InputError(reason)
    if start.startswith((b"\x89HDF", b"MATLAB 7.3 MAT")):
        return archives.read_hdf5(stream, key, by)
    if start.startswith(b"MATLAB 5.0 MAT") or (b"\0\0" in start[:4] and start[9:16].startswith(b"\0\0\0\0\0\0", 1)):
        return archives.read_mat(stream, key, by)  # version 4 has no mark, but begins with five small integers
    if start.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_zip(stream, size, key, by)
    if start.startswith(b"\xd0\xcf\x11\xe0"):  # XLS
        from idbench.files import workbooks

        return workbooks.read_workbook(stream, key)
    if key is not None:
        raise InputError(f"It holds a single table, so there is no {key!r} for --key to choose. Try --columns.")
    if start.startswith(b"\x93NUMPY"):
        return archives.read_npy(stream)
    from idbench.files import arrow, text

    if start.startswith(b"PAR1\x15"):
        return arrow.read_parquet(stream)
    sizes.require_text(size, size)
    return text.read_text(stream.read())


def _read_zip(stream: BinaryIO, size: int, key: str | None, by: str | None) -> Table:
    archive = zipfile.ZipFile(stream)
    if any(name.endswith(".npy") for name in archive.namelist()):
        return archives.read_npz(archive, key, by)
    if WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
        raise InputError("It is a zip archive, but not NPZ, XLSX or ODS. Unpack it, or save the data as NPY or CSV.")
    from idbench.files import workbooks

    sizes.require_text(sum(member.file_size for member in archive.infolist()), size)
    return workbooks.read_workbook(stream, key)


def _buffered(stream: BinaryIO | gzip.GzipFile, packed: int | None = None) -> BinaryIO:
    buffer = io.BytesIO()
    while buffer.write(stream.read(CHUNK)):
        sizes.require_text(buffer.tell(), packed or buffer.tell())
    buffer.seek(0)
    return buffer
