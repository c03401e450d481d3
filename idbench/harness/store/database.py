"""The SQLite file that holds a record: its format, and opening it safely."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from idbench.errors import InputError
from idbench.harness.cache.digests import RECORD_FILE

FORMAT = 1  # every later release must open it: add tables and columns, and change the meaning of none
APPLICATION_ID = int.from_bytes(b"idbn")
LOCK_FILE = ".lock"
BUSY_SECONDS = 60.0  # a reader holds the file only while it loads

SCHEMA = f"""
BEGIN;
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
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextmanager
def for_reading(place: Path) -> Iterator[sqlite3.Connection]:
    """The record in a folder, or in that very file, as it is at this moment."""
    file = place if place.is_file() else place / RECORD_FILE
    if not file.is_file():
        raise InputError(f"There are no results in {place}: it has no {RECORD_FILE}. `idbench run` writes one.")
    with _explained(file), closing(_connect(file)) as connection:
        connection.execute("BEGIN")
        if not _is_record(connection, file) or not connection.execute("SELECT count(*) FROM runs").fetchone()[0]:
            raise InputError(f"{file} holds no results yet.")
        yield connection


@contextmanager
def for_writing(folder: Path | None, waiting: Callable[[], None]) -> Iterator[sqlite3.Connection]:
    """The record in a folder, made if need be, or one in memory. If another run has it, call `waiting` and wait."""
    if folder is None:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            connection.executescript(SCHEMA)
            yield connection
        return
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and results need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / RECORD_FILE
    with _explained(file):
        with closing(_connect(file)) as connection:
            connection.execute("BEGIN")
            _is_record(connection, file)  # before anything is added to a folder that may not be ours
        with _locked(folder, waiting), closing(_connect(file)) as connection:
            if not _is_record(connection, file):
                connection.executescript(SCHEMA)
            # A commit is then one append: it survives any end of the process, and a power cut harms no earlier one.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            try:
                yield connection
            finally:
                with suppress(sqlite3.Error):  # back to one file, which can be copied, or read in a read-only folder
                    connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")


def _connect(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None)


def _is_record(connection: sqlite3.Connection, file: Path) -> bool:
    """Whether it is a record, and not an empty file. Anything else is refused."""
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
    return bool(tables)


@contextmanager
def _locked(folder: Path, waiting: Callable[[], None]) -> Iterator[None]:
    # SQLite's lock on an empty file: it works wherever the record does, and ends with its process.
    with closing(sqlite3.connect(folder / LOCK_FILE, timeout=0.2, isolation_level=None)) as lock:
        told = False
        while True:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE;")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            if not told:
                told = True
                waiting()
        yield


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(
            f"Cannot use {file}: {error}. Check the free space and the permissions. The cells that were finished are"
            " kept, and the same command goes on from there."
        ) from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{file} is damaged, or is no record of idbench: {error}. It was left as it is.") from error
