"""What can go wrong with a memory file, each as one line that names the remedy."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from botclient.errors import UsageError

_PRIMARY_CODE_MASK = 0xFF  # the bits above it only refine a result code
_NO_CODE = 0  # the error is the sqlite3 module's own, such as for a value that it cannot decode
_CODES_OF_DAMAGE = (_NO_CODE, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)


class Unwritable(UsageError):
    """A memory file cannot be used because of its place, a lock or the disk, and not because of its content."""


@contextmanager
def as_usage_errors(path: Path | None) -> Iterator[None]:
    """Turn what SQLite and the system raise within the block into a UsageError about this file."""
    try:
        yield
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes
        raise damaged_file(path, "it holds text that is not UTF-8") from None
    except OSError as error:
        raise _unusable_file(path, error.strerror) from None
    except sqlite3.Error as error:
        raise _usage_error(path, error) from None


def result_code(error: sqlite3.Error) -> int:
    """Return an error's primary result code, such as `sqlite3.SQLITE_BUSY`, or 0 if it has none."""
    return getattr(error, "sqlite_errorcode", _NO_CODE) & _PRIMARY_CODE_MASK


def damaged_file(path: Path | None, cause: object) -> UsageError:
    """Return the error for a memory file whose content is broken."""
    return UsageError(f"The memory file {path} is damaged ({cause}); move it away, or name another with --memory.")


def foreign_file(path: Path | None) -> UsageError:
    """Return the error for a file that is no memory at all."""
    return UsageError(f"{path} is not a botclient memory file, or its start is damaged; name another with --memory.")


def _usage_error(path: Path | None, error: sqlite3.Error) -> UsageError:
    code = result_code(error)
    if code == sqlite3.SQLITE_NOTADB:
        return foreign_file(path)
    if code == sqlite3.SQLITE_BUSY:
        return Unwritable(f"Another program keeps the memory file {path} locked; close it, and try again.")
    if code in _CODES_OF_DAMAGE:
        return damaged_file(path, error)
    return _unusable_file(path, error)


def _unusable_file(path: Path | None, cause: object) -> Unwritable:
    return Unwritable(f"Cannot use the memory file {path} ({cause}); name another with --memory.")
