"""The SQLite file that holds a record: its format, and opening it safely."""

import errno
import itertools
import shutil
import sqlite3
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from idbench.errors import InputError
from idbench.registry.digests import RECORD_FILE

FORMAT = 2  # every later release must open it: add tables and columns, and change the meaning of none
APPLICATION_ID = int.from_bytes(b"idbn")
LOCK_FILE = f"{RECORD_FILE}-lock"
BUSY_SECONDS = 60.0  # a reader holds the file only while it loads

# A record of any format is made, or brought up to date, by the steps that it has not had.
FORMAT_1 = f"""
CREATE TABLE runs (id INTEGER PRIMARY KEY, provenance TEXT NOT NULL, descriptions TEXT NOT NULL);
CREATE TABLE grid (
    position INTEGER PRIMARY KEY, estimator TEXT NOT NULL, dataset TEXT NOT NULL, n INTEGER NOT NULL,
    seed INTEGER NOT NULL, estimator_key TEXT NOT NULL, dataset_key TEXT NOT NULL,
    UNIQUE (dataset, n, seed, estimator)
);
CREATE TABLE cells (
    dataset_key TEXT NOT NULL, n INTEGER NOT NULL, seed INTEGER NOT NULL, estimator_key TEXT NOT NULL,
    run INTEGER NOT NULL REFERENCES runs, status TEXT NOT NULL, message TEXT NOT NULL,
    estimate REAL, low REAL, high REAL, seconds REAL, geometry_seconds REAL, pointwise_error REAL,
    truth REAL, truth_low REAL, truth_high REAL, truth_kind TEXT NOT NULL, ambient REAL, sample TEXT NOT NULL,
    traceback TEXT NOT NULL DEFAULT '', curve TEXT, exceeded REAL, reads TEXT NOT NULL DEFAULT '',
    refused INTEGER NOT NULL DEFAULT 0, reusable INTEGER NOT NULL, imported INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (dataset_key, n, seed, estimator_key)
);
CREATE VIEW results AS SELECT * FROM grid JOIN cells USING (dataset_key, n, seed, estimator_key);
PRAGMA application_id = {APPLICATION_ID};
"""
FORMAT_2 = """
ALTER TABLE cells ADD preparation TEXT NOT NULL DEFAULT '';
ALTER TABLE cells ADD concordance REAL;
ALTER TABLE cells ADD parts REAL;
ALTER TABLE cells ADD true_parts REAL;
ALTER TABLE cells ADD parts_agreement REAL;
ALTER TABLE cells ADD pointwise BLOB;
CREATE TABLE plugins (
    key TEXT PRIMARY KEY, label TEXT NOT NULL, version TEXT NOT NULL, loaded TEXT NOT NULL DEFAULT '{}', preview TEXT
);
INSERT OR IGNORE INTO plugins (key, label, version)
    SELECT estimator_key, estimator, substr(estimator_key, 1, 12 * (estimator_key NOT LIKE 'imported %')) FROM grid
    UNION ALL SELECT dataset_key, dataset, '' FROM grid;
"""
STEPS = (FORMAT_1, FORMAT_2)


@contextmanager
def for_reading(place: Path) -> Iterator[sqlite3.Connection]:
    """The record in a folder, or in that very file, as it is at this moment."""
    file = place if place.is_file() else place / RECORD_FILE
    if not file.is_file():
        raise InputError(f"There are no results in {place}: it has no {RECORD_FILE}. `idbench run` writes one.")
    with _explained(file), closing(_connect(file)) as connection:
        connection.execute("BEGIN")
        version = _format_of(connection, file)
        if not version or not connection.execute("SELECT count(*) FROM runs").fetchone()[0]:
            raise InputError(f"{file} holds no results yet.")
        if version == FORMAT:
            yield connection
            return
        with _in_memory() as copy:  # the release that wrote it can still open the file
            connection.backup(copy)
            _upgrade(copy, version)
            yield copy


@contextmanager
def for_writing(folder: Path | None) -> Iterator[sqlite3.Connection]:
    """The record in a folder, made if need be, or one in memory. If another run has it, wait."""
    if folder is None:
        with _in_memory() as connection:
            _upgrade(connection, 0)
            yield connection
        return
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and results need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / RECORD_FILE
    with _explained(file):
        with closing(_connect(file)) as connection:
            connection.execute("BEGIN")
            _format_of(connection, file)  # before anything is added to a folder that may not be ours
        with _locked(folder), closing(_connect(file)) as connection:
            # A write-ahead log needs shared memory, which network file systems lack.
            connection.execute("PRAGMA journal_mode = DELETE")
            if not (version := _format_of(connection, file)):
                _keep_rows(folder / "results.csv")
            _upgrade(connection, version)
            yield connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:  # commits, or rolls back
        connection.execute("BEGIN IMMEDIATE")
        yield


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    if version < FORMAT:
        connection.executescript(f"BEGIN; {''.join(STEPS[version:])} PRAGMA user_version = {FORMAT}; COMMIT;")


def _keep_rows(file: Path) -> None:
    """Rows with no record behind them may be the only copy, and the report is about to replace them."""
    if file.is_file():
        names = (file.with_stem(f"{file.stem}.kept-{count}") for count in itertools.count(1))
        kept = shutil.copyfile(file, next(name for name in names if not name.exists()))
        warnings.warn(f"{file} belongs to no record in its folder. It is kept as {kept.name}.", stacklevel=1)


def _in_memory() -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(":memory:", isolation_level=None))


def _connect(file: Path, seconds: float = BUSY_SECONDS) -> sqlite3.Connection:
    if _has_locks(file.parent):
        return sqlite3.connect(file, timeout=seconds, isolation_level=None)
    return sqlite3.connect(f"{file.absolute().as_uri()}?nolock=1", uri=True, isolation_level=None)


def _has_locks(folder: Path) -> bool:
    """Lustre may be mounted without file locks, and NFS without their server."""
    if sys.platform != "win32":
        import fcntl

        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                fcntl.lockf(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
    return True


def _format_of(connection: sqlite3.Connection, file: Path) -> int:
    """The record's format, or 0 for an empty file. Anything else is refused."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise InputError(f"{file} is a database, but not a record of idbench. It was left as it is.")
    if version > FORMAT:
        raise InputError(
            f"{file} is in format {version}, from a newer release of idbench; this one knows format {FORMAT}."
            " It was left as it is. Upgrade idbench, or use another folder."
        )
    return int(version) if tables else 0


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    # SQLite's lock on an empty file: it works wherever the record does, and ends with its process.
    if not _has_locks(folder):
        warnings.warn(f"The file system of {folder} has no locks. Run only one command at a time there.", stacklevel=1)
    with closing(_connect(folder / LOCK_FILE, 0.2)) as lock:
        told = False
        while True:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE;")
                break
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                    raise InputError(f"{folder / LOCK_FILE} should be empty. Remove it; the cells are kept.") from error
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            if not told:
                told = True
                print(f"Another run is using {folder}. Waiting for it to end.", file=sys.stderr, flush=True)
        yield


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        is_room = error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE"))
        advice = "Check the free space and your quota" if is_room else "Check its permissions, and what else uses it"
        raise OSError(
            f"Cannot use {file}: {error} ({error.sqlite_errorname}). {advice}. The cells that were finished are"
            " kept, and the same command goes on from there."
        ) from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{file} is damaged, or is no record of idbench: {error}. It was left as it is.") from error
