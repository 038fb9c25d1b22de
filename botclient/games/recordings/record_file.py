"""The file that a session is recorded to, in any game."""

import contextlib
import os
from io import FileIO
from pathlib import Path

from botclient.errors import UsageError
from botclient.logs import log


def check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        written_to = path if path.exists() else path.parent
        writable = not path.is_dir() and os.access(written_to, os.W_OK)
    except OSError:
        writable = False
    if not writable:
        raise UsageError(f"Cannot write to {path}; record to another place.")
    with contextlib.suppress(OSError):
        if path.is_file():
            with FileIO(path, "r+") as file:
                _lock(file, path)


def _lock(file: FileIO, path: Path) -> None:
    """Raises UsageError. The lock ends with the file, or with the process. Not every system or disk has such locks."""
    with contextlib.suppress(ImportError, OSError):
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise UsageError(f"Another bot is recording to {path}; name another file.") from None


class RecordFile:
    """Writes a recording unbuffered, so that a killed process loses nothing. A full disk ends it, but not the game."""

    def __init__(self, path: Path, append: bool) -> None:
        self._path = path
        self._append = append
        self._file: FileIO | None = None

    def open(self, header: bytes = b"", trailer: bytes = b"") -> None:
        """Begin with `header`; or, if appending, go on from before `trailer`. Raises UsageError if it is in use."""
        try:
            file = FileIO(os.open(self._path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666), "r+")
            _lock(file, self._path)
            self._file = file
            size = os.fstat(file.fileno()).st_size
            if size and not self._append:
                size = file.truncate(0)
            if size:
                file.seek(max(0, size - len(trailer)))
                if file.read() == trailer:
                    file.seek(size - len(trailer))
                    file.truncate()
            else:
                file.write(header)
        except OSError as error:
            self._give_up(error)

    def write(self, data: bytes) -> None:
        try:
            while self._file and data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self._give_up(error)

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _give_up(self, error: OSError) -> None:
        log.warning("the recording ends here", file=str(self._path), cause=error.strerror)
        self.close()
