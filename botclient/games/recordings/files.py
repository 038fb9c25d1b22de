"""Opening a recording, gzipped or not, and keeping account of what is wrong with it."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from botclient.errors import UsageError

_GZIP_MAGIC = b"\x1f\x8b\x08"


class Damage:
    """The faults met in one reading, each kind once: where it came first, and how often."""

    def __init__(self) -> None:
        self._faults: dict[str, tuple[int | None, int]] = {}

    def note(self, fault: str, offset: int | None = None) -> None:
        first_offset, count = self._faults.get(fault, (offset, 0))
        self._faults[fault] = first_offset, count + 1

    def lines(self) -> list[str]:
        return [
            fault if offset is None else f"{fault} ({f'{count} times, first ' if count > 1 else ''}at offset {offset})"
            for fault, (offset, count) in self._faults.items()
        ]


class _UpToTheFault(io.RawIOBase):
    """Ends where a compressed stream breaks off, so that what came before still counts."""

    def __init__(self, file: gzip.GzipFile, damage: Damage) -> None:
        self._file: gzip.GzipFile | None = file
        self._damage = damage

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._file.read1(len(buffer)) if self._file else b""
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self._damage.note("the gzip stream is cut off or damaged")
            self._file, data = None, b""
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_recording(path: Path, damage: Damage) -> Iterator[IO[bytes]]:
    """Yield the file's content. Offsets count these bytes, which are the unpacked ones for gzip."""
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a regular file; name a capture or a demo that is saved on disk.")
        file = path.open("rb")
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}); check the name.") from None
    with file:
        is_packed = file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
        yield io.BufferedReader(_UpToTheFault(gzip.GzipFile(fileobj=file), damage)) if is_packed else file
