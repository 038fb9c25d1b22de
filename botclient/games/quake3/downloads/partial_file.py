"""A download on its way into the cache: under a name of its own until it is checked, and locked while it is written.

The lock is the system's, so it ends with its process. A file that nobody has locked is what a killed process left.
"""

import asyncio
import contextlib
import fcntl
import io
import os
import zipfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import BinaryIO

from botclient.errors import GameDataError
from botclient.games.quake3.downloads import limits
from botclient.games.quake3.files.sources import PK3_METHODS, ZIP_ERRORS
from botclient.games.quake3.matching.server_files import pak_checksum_of
from protocol.quake3.download import DownloadFailed

SUFFIX = ".partial"
_LOCK_POLL_S = 0.1
_READ_BYTES = 1 << 16


class PartialFile:
    """Takes the bytes of one download, up to a limit. `claim` makes one."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.size_bytes = 0
        """How much has come in this try."""
        self.on_progress: Callable[[float], None] = lambda done: None
        """Told how much of the file has come, from 0 to 1, if its size is known."""
        self._file, self._path = file, path
        self._max_bytes = 0
        self._expected_bytes = 0

    def start(self, max_bytes: int) -> None:
        """Begin a try, with an empty file that may grow to this size."""
        self._file.seek(0)
        self._file.truncate()
        self.size_bytes = 0
        self._max_bytes = max_bytes
        self._expected_bytes = 0

    def expect(self, size_bytes: int) -> None:
        """Note the size that the sender has announced. Raises DownloadFailed if that is too large."""
        self._check_size(size_bytes)
        self._expected_bytes = size_bytes

    def write(self, data: bytes) -> None:
        """Add bytes. Raises DownloadFailed past the limit, and OSError."""
        self._check_size(self.size_bytes + len(data))
        self._file.write(data)
        self.size_bytes += len(data)
        if self.size_bytes < self._expected_bytes:
            self.on_progress(self.size_bytes / self._expected_bytes)

    async def finish(self, checksum: int) -> None:
        """Give the file its real name if it is the pk3 with that checksum. Raises DownloadFailed, and OSError."""
        self._file.flush()
        await asyncio.to_thread(os.fsync, self._file.fileno())
        await asyncio.to_thread(_check_pak, self._path, checksum)
        self._path.replace(self._path.with_suffix(""))

    def _check_size(self, size_bytes: int) -> None:
        if size_bytes > self._max_bytes:
            raise DownloadFailed(f"it is larger than the {self._max_bytes / limits.MIB:.0f} MiB that our limits leave")


@contextlib.asynccontextmanager
async def claim(target: Path, on_wait: Callable[[], None]) -> AsyncIterator[PartialFile]:
    """Wait until no other bot or process is fetching a file. Whatever is unfinished on leaving is deleted."""
    path = target.with_name(target.name + SUFFIX)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = _try_to_lock(path)
    if file is None:
        on_wait()
    while file is None:
        await asyncio.sleep(_LOCK_POLL_S)
        file = _try_to_lock(path)
    try:
        yield PartialFile(file, path)
    finally:
        _discard(file, path)


def remove_abandoned(folder: Path) -> None:
    """Delete the partial files below a folder that no living process is writing."""
    for path in folder.rglob(f"*.pk3{SUFFIX}"):
        with contextlib.suppress(OSError):
            if file := _try_to_lock(path):
                _discard(file, path)


def _try_to_lock(path: Path) -> BinaryIO | None:
    with contextlib.ExitStack() as cleanup:
        file = cleanup.enter_context(path.open("a+b"))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return None
        if not _is_at(file, path):  # its last holder renamed or deleted it after we had opened it
            return None
        cleanup.pop_all()
        return file


def _is_at(file: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False


def _discard(file: BinaryIO, path: Path) -> None:
    """Delete a locked file, unless it has been renamed, and end the lock."""
    with file:
        if _is_at(file, path):
            path.unlink()


class _LimitedReader(io.BufferedReader):
    """Refuses any large read. zipfile reads an archive's directory in one, and has no limit of its own."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > limits.MAX_DIRECTORY_BYTES:
            raise DownloadFailed("it has too many entries")
        return super().read(size)


def _check_pak(path: Path, checksum: int) -> None:
    try:
        with _LimitedReader(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            if pak_checksum_of(path) != checksum:
                raise DownloadFailed("its checksum is not that of the server's file")
            _check_entries(archive)
    except (GameDataError, *ZIP_ERRORS):
        raise DownloadFailed("it is damaged, or no pk3 file") from None


def _check_entries(archive: zipfile.ZipFile) -> None:
    """The checksum covers only the CRCs in the archive's directory, so the entries are checked against those."""
    entries = archive.infolist()
    if sum(max(entry.file_size, entry.compress_size) for entry in entries) > limits.MAX_UNPACKED_BYTES:
        raise DownloadFailed(f"it unpacks to over {limits.MAX_UNPACKED_BYTES // limits.MIB} MiB")
    if any(entry.compress_type not in PK3_METHODS for entry in entries):
        raise DownloadFailed("it is packed in a way that the game does not read")
    for entry in entries:
        with archive.open(entry) as content:
            while content.read(_READ_BYTES):  # this raises at the end if the CRC is wrong
                pass
