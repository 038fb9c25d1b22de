"""The tables of a memory file, and opening one with care. docs/reference/formats.md describes each column."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from botclient.errors import UsageError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"BOTM")
IN_MEMORY = ":memory:"
LOCK_TIMEOUT_S = 30.0
FULLY_CHECKED_BYTES = 64 << 20  # the check reads every page; in a larger file it leaves out the big tables

_PAGE_BYTES = 4096
_SMALLEST_DATABASE_BYTES = 512
_SMALL_TABLES = ("maps", "cells", "surveys", "learned")

_SCHEMA = """
CREATE TABLE maps (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, fights INTEGER NOT NULL DEFAULT 0);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps, name TEXT NOT NULL, UNIQUE (name, map_id)
);
CREATE TABLE fights (
    id INTEGER PRIMARY KEY AUTOINCREMENT, wall_s REAL NOT NULL, game_ms INTEGER NOT NULL,
    match_id INTEGER NOT NULL REFERENCES matches, cell_id INTEGER NOT NULL REFERENCES cells,
    survey_id INTEGER REFERENCES surveys, nav_point INTEGER,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, weight REAL NOT NULL,
    killer TEXT, victim TEXT NOT NULL, victim_slot INTEGER NOT NULL, weapon TEXT, means TEXT NOT NULL,
    witness TEXT NOT NULL
);
CREATE INDEX fights_by_time ON fights (match_id, game_ms);
CREATE INDEX fights_by_cell ON fights (cell_id);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps,
    i INTEGER NOT NULL, j INTEGER NOT NULL, k INTEGER NOT NULL, x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    heat REAL NOT NULL, as_of INTEGER NOT NULL, UNIQUE (map_id, i, j, k)
);
CREATE VIRTUAL TABLE cell_boxes USING rtree (id, min_x, max_x, min_y, max_y, min_z, max_z);
CREATE TABLE surveys (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps, digest TEXT NOT NULL, UNIQUE (map_id, digest)
);
CREATE TABLE nav_points (
    survey_id INTEGER NOT NULL REFERENCES surveys, point INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, exposure REAL NOT NULL, mark TEXT, patch INTEGER NOT NULL,
    PRIMARY KEY (survey_id, point)
) WITHOUT ROWID;
CREATE TABLE sight (
    survey_id INTEGER NOT NULL REFERENCES surveys, patch INTEGER NOT NULL, sees BLOB NOT NULL,
    PRIMARY KEY (survey_id, patch)
);
CREATE TABLE learned (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, map TEXT NOT NULL, opponent TEXT NOT NULL,
    wall_s REAL NOT NULL, value TEXT NOT NULL, UNIQUE (topic, map, opponent)
);
CREATE VIEW deaths AS
    SELECT fights.id, maps.name AS map, matches.name AS match, wall_s, game_ms, x, y, z, weight,
        killer, victim, victim_slot, weapon, means, witness, survey_id, nav_point
    FROM fights JOIN matches ON matches.id = match_id JOIN maps ON maps.id = matches.map_id
"""


class Unwritable(UsageError):
    """The file's place is at fault, and not its content."""


def connect(path: Path | None, *, read_only: bool = False) -> sqlite3.Connection:
    """Open a memory file, or with None a database in memory. One that is not a whole memory is left as it is."""
    with explained(path):
        is_new = path is None or not path.exists() or _inspect(path)
        if path is None or (read_only and is_new):
            database = sqlite3.connect(IN_MEMORY, isolation_level=None, check_same_thread=False)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            database = _open(path, read_only)
        try:
            if is_new or not read_only:
                _prepare(database, path)
        except BaseException:
            database.close()
            raise
        return database


@contextmanager
def transaction(database: sqlite3.Connection, *, writes: bool) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with database:
        yield


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turn what SQLite and the system raise into one line."""
    try:
        yield
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes
        raise damaged(path, "it holds text that is not UTF-8") from None
    except (OSError, sqlite3.Error) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 255
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from None
        if code == sqlite3.SQLITE_BUSY:
            raise Unwritable(f"Another program keeps the memory file {path} locked; close it, and try again.") from None
        if isinstance(error, OSError) or code not in (0, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            cause = getattr(error, "strerror", error)
            raise Unwritable(f"Cannot use the memory file {path} ({cause}); name another with --memory.") from None
        raise damaged(path, error) from None


def damaged(path: Path | None, cause: object) -> UsageError:
    return UsageError(f"The memory file {path} is damaged ({cause}); move it away, or name another with --memory.")


def _foreign(path: Path | None) -> UsageError:
    return UsageError(f"{path} is not a botclient memory file, or its start is damaged; name another with --memory.")


def _open(path: Path, read_only: bool) -> sqlite3.Connection:
    # Only a connection that may write clears its side files away, but it also folds in the log of a killed program.
    has_log = Path(f"{path}-wal").exists() or (Path(f"{path}-journal").exists() and path.stat().st_size > _PAGE_BYTES)
    address = f"{path.absolute().as_uri()}?mode={'ro' if read_only and has_log else 'rwc'}"
    return sqlite3.connect(address, LOCK_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=True)


def _inspect(path: Path) -> bool:
    """Refuse a file that is foreign, newer or damaged, and tell whether it is still empty."""
    if not path.is_file():
        raise Unwritable(f"The memory {path} is not a file; name a file with --memory.")
    size = path.stat().st_size
    if 0 < size < _SMALLEST_DATABASE_BYTES:  # SQLite would take a single byte for an empty database
        raise _foreign(path)
    with closing(_open(path, read_only=True)) as database, transaction(database, writes=False):
        if _is_empty(database, path):
            return True
        for scope in ("1",) if size <= FULLY_CHECKED_BYTES else _SMALL_TABLES:
            (verdict,) = database.execute(f"PRAGMA quick_check({scope})").fetchone()
            if verdict != "ok":
                raise damaged(path, verdict.splitlines()[-1])
        database.execute("SELECT * FROM deaths, cell_boxes, nav_points, sight, learned, cells, surveys LIMIT 0")
        database.execute("SELECT * FROM fights ORDER BY id DESC LIMIT 1").fetchall()
        for table in _SMALL_TABLES:  # SQLite's own check passes a value of the wrong type
            for _, column, kind, *_ in database.execute(f"PRAGMA table_info({table})").fetchall():
                wrong = f"SELECT 1 FROM {table} WHERE typeof([{column}]) != lower(?) LIMIT 1"
                if not column.isidentifier() or database.execute(wrong, (kind,)).fetchall():
                    raise damaged(path, f"a value in {table} has the wrong type")
        for (encoded,) in database.execute("SELECT topic FROM learned WHERE NOT json_valid(value) LIMIT 1"):
            raise damaged(path, f"a value of {encoded!r} is not JSON")
    return False


def _is_empty(database: sqlite3.Connection, path: Path | None) -> bool:
    (owner,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if owner == version == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchall():
        return True
    if owner != APPLICATION_ID or version < 1:
        raise _foreign(path)
    if version > FORMAT_VERSION:
        raise UsageError(
            f"The memory file {path} has format {version}, and this botclient reads up to {FORMAT_VERSION}; "
            "upgrade botclient, or name another file with --memory."
        )
    return False


def _prepare(database: sqlite3.Connection, path: Path | None) -> None:
    deadline = time.monotonic() + LOCK_TIMEOUT_S
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # this change does not wait for a lock by itself
            if error.sqlite_errorcode & 255 != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    database.execute("PRAGMA synchronous = NORMAL")
    with transaction(database, writes=True):
        if _is_empty(database, path):  # another process may have been quicker
            for statement in _SCHEMA.split(";"):
                database.execute(statement)
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("DELETE FROM learned WHERE 0")  # fails now, and not after a match, if we may not write
