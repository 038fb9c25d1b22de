"""Opening a memory file. One that is foreign, newer or damaged is refused, and left as it is."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from botclient.errors import UsageError
from botclient.memory.errors import Unwritable, as_usage_errors, damaged_file, foreign_file, result_code
from botclient.memory.schema import APPLICATION_ID, FORMAT_VERSION, create_tables

IN_MEMORY = ":memory:"
"""The file name that stands for no file."""
LOCK_TIMEOUT_S = 30.0
"""How long to wait for another program's lock on the file, in wall seconds."""
FULLY_CHECKED_BYTES = 64 * 2**20
"""The check at opening reads every page of a file up to this size. In a larger one it leaves out the big tables."""

_PAGE_BYTES = 4096
_SMALLEST_DATABASE_BYTES = 512
_SMALL_TABLES = ("maps", "cells", "surveys", "learned")
_ALL_TABLES = "1"  # given a number in place of a table, quick_check reads them all and reports that many faults
_LOCK_RETRY_S = 0.01


def connect(path: Path | None, *, read_only: bool = False) -> sqlite3.Connection:
    """Open a memory file, or with None a database in memory. Raises UsageError.

    A file that is missing or empty is made a memory. With `read_only` it is left alone, and reads as an empty one.
    """
    with as_usage_errors(path):
        is_new = path is None or not _holds_a_memory(path)
        if path is None or (read_only and is_new):
            database = sqlite3.connect(IN_MEMORY, isolation_level=None, check_same_thread=False)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            database = _open(path, read_only=read_only)
        try:
            if is_new or not read_only:
                _prepare_for_writing(database, path)
        except BaseException:
            database.close()
            raise
        return database


@contextmanager
def transaction(database: sqlite3.Connection, *, writes: bool) -> Iterator[None]:
    """Run the block as one transaction. One that `writes` takes the file's write lock at its start."""
    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with database:
        yield


def _open(path: Path, *, read_only: bool) -> sqlite3.Connection:
    # Only a connection that may write clears its side files away, but it also folds in the log of a killed program.
    mode = "ro" if read_only and _has_log(path) else "rwc"
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(address, LOCK_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=True)


def _has_log(path: Path) -> bool:
    if Path(f"{path}-wal").exists():
        return True
    return Path(f"{path}-journal").exists() and path.stat().st_size > _PAGE_BYTES


def _holds_a_memory(path: Path) -> bool:
    """Tell a whole memory from a file that is missing or empty, and raise for anything else."""
    if not path.exists():
        return False
    if not path.is_file():
        raise Unwritable(f"The memory {path} is not a file; name a file with --memory.")
    size_bytes = path.stat().st_size
    if 0 < size_bytes < _SMALLEST_DATABASE_BYTES:  # SQLite would take a single byte for an empty database
        raise foreign_file(path)
    with closing(_open(path, read_only=True)) as database, transaction(database, writes=False):
        if _is_empty(database):
            return False
        _check_format(database, path)
        _check_pages(database, path, size_bytes)
        _check_tables(database)
        _check_values(database, path)
    return True


def _is_empty(database: sqlite3.Connection) -> bool:
    if _read_pragma(database, "application_id") or _read_pragma(database, "user_version"):
        return False
    return not database.execute("SELECT 1 FROM sqlite_master").fetchall()


def _read_pragma(database: sqlite3.Connection, name: str) -> int:
    (value,) = database.execute(f"PRAGMA {name}").fetchone()
    return int(value)


def _check_format(database: sqlite3.Connection, path: Path | None) -> None:
    version = _read_pragma(database, "user_version")
    if _read_pragma(database, "application_id") != APPLICATION_ID or version < 1:
        raise foreign_file(path)
    if version > FORMAT_VERSION:
        raise UsageError(
            f"The memory file {path} has format {version}, and this botclient reads up to {FORMAT_VERSION}; "
            "upgrade botclient, or name another file with --memory."
        )


def _check_pages(database: sqlite3.Connection, path: Path, size_bytes: int) -> None:
    scopes = (_ALL_TABLES,) if size_bytes <= FULLY_CHECKED_BYTES else _SMALL_TABLES
    for scope in scopes:
        (verdict,) = database.execute(f"PRAGMA quick_check({scope})").fetchone()
        if verdict != "ok":
            raise damaged_file(path, verdict.splitlines()[-1])


def _check_tables(database: sqlite3.Connection) -> None:
    """SQLite raises if a table is missing, or if the newest fight cannot be read."""
    database.execute("SELECT * FROM deaths, cell_boxes, nav_points, sight, learned, cells, surveys LIMIT 0")
    database.execute("SELECT * FROM fights ORDER BY id DESC LIMIT 1").fetchall()


def _check_values(database: sqlite3.Connection, path: Path) -> None:
    """SQLite's own check passes a value of the wrong type."""
    for table in _SMALL_TABLES:
        for _, column, column_type, *_ in database.execute(f"PRAGMA table_info({table})").fetchall():
            mistyped = f"SELECT 1 FROM {table} WHERE typeof([{column}]) != lower(?) LIMIT 1"
            if not column.isidentifier() or database.execute(mistyped, (column_type,)).fetchall():
                raise damaged_file(path, f"a value in {table} has the wrong type")
    not_json = database.execute("SELECT topic FROM learned WHERE NOT json_valid(value) LIMIT 1").fetchone()
    if not_json:
        raise damaged_file(path, f"a value of {not_json[0]!r} is not JSON")


def _prepare_for_writing(database: sqlite3.Connection, path: Path | None) -> None:
    _switch_to_write_ahead_log(database)
    database.execute("PRAGMA synchronous = NORMAL")
    with transaction(database, writes=True):
        if _is_empty(database):  # asked again under the lock, as another process may have been quicker
            create_tables(database)
        else:
            _check_format(database, path)
        database.execute("DELETE FROM learned WHERE 0")  # fails now, and not after a match, if we may not write


def _switch_to_write_ahead_log(database: sqlite3.Connection) -> None:
    """Unlike other statements, this one does not wait for a lock by itself."""
    deadline_s = time.monotonic() + LOCK_TIMEOUT_S
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if result_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline_s:
                raise
            time.sleep(_LOCK_RETRY_S)
