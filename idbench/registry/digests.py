"""Short hashes of files, folders and values."""

import hashlib
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

RECORD_FILE = "runs.sqlite"


def digest(*parts: object) -> str:
    """A hash of values whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def files_of(folder: Path) -> Iterator[Path]:
    """The files under a folder, in a fixed order, without hidden ones, caches and the results of runs."""
    for parent, folders, files in os.walk(folder):
        if RECORD_FILE in files and "__init__.py" not in files:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith((".", RECORD_FILE)))
        yield from filter(Path.is_file, paths)


def path_digest(path: Path, without: str | None = None) -> str:
    """A hash of what a file or a folder holds, wherever it lies. `without` is a suffix to skip in a folder."""
    if path.is_dir():
        files = (file for file in files_of(path) if file.suffix != without)
        return digest(*((file.relative_to(path).as_posix(), path_digest(file)) for file in files))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def recent_digest(path: Path) -> str:
    """As `path_digest`, but a file is read again only if it was touched. A missing one gives ""."""
    if not path.exists():
        return ""
    return _remembered(path, tuple(map(_stamp, files_of(path) if path.is_dir() else [path])))


@lru_cache
def _remembered(path: Path, stamps: object) -> str:
    return path_digest(path)


def _stamp(file: Path) -> tuple[int, int]:
    """A file's size and the time of its last change."""
    status = file.stat()
    return status.st_size, status.st_mtime_ns
