"""Opening a recording, gzipped or not, and keeping account of what is wrong with it."""

import gzip
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

from botclient.capture.containers import DamagedCapture, Frame, container_of, read_frames
from botclient.capture.network import LINK_TYPES, IpPacket, ip_packets
from botclient.errors import UsageError
from botclient.games.recordings.clients import CapturedClient, choose_client

_GZIP_MAGIC = b"\x1f\x8b\x08"
_START_BYTES = 64

SomeClient = TypeVar("SomeClient", bound=CapturedClient)


class Damage:
    """The faults met in one reading, each kind once: where it came first, and how often."""

    def __init__(self) -> None:
        self._faults: dict[str, tuple[int | None, int]] = {}

    def note(self, fault: str, offset: int | None = None) -> None:
        """Count a fault, met at this many bytes into the content."""
        first_offset, count = self._faults.get(fault, (offset, 0))
        self._faults[fault] = first_offset, count + 1

    def lines(self) -> list[str]:
        """Return a line for the user on each kind of fault."""
        lines = []
        for fault, (offset, count) in self._faults.items():
            if offset is None:
                lines.append(fault)
            elif count == 1:
                lines.append(f"{fault} (at offset {offset})")
            else:
                lines.append(f"{fault} ({count} times, first at offset {offset})")
        return lines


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


class RecordingFile:
    """A file that may be some game's recording. Raises UsageError if it cannot be read, or is empty."""

    path: Path
    """Where it is."""
    start: bytes
    """The first 64 bytes of its content, by which a game knows its own."""
    capture_format: str | None
    """Either "pcap" or "pcapng" if it is a packet capture."""
    damage: Damage
    """What the latest reading has found wrong."""
    ruleset: str | None
    """The rules by which the user wants it read, in a game that has several sets."""

    def __init__(self, path: Path, wanted_client: int | str | None = None, ruleset: str | None = None) -> None:
        self.path = path
        self.ruleset = ruleset
        self.damage = Damage()
        self._wanted_client = wanted_client
        self._link_types: set[int] = set()
        with self.open(self.damage) as content:
            self.start = content.read(_START_BYTES)
        if not self.start:
            raise UsageError(f"{path} is empty; record it again.")
        self.capture_format = container_of(self.start)

    def begin_reading(self) -> Damage:
        """Return a new account of faults, to `note` them in. It is the one that the user is shown."""
        self.damage = Damage()
        return self.damage

    @contextmanager
    def open(self, damage: Damage) -> Iterator[IO[bytes]]:
        """Yield the content. Offsets count these bytes, which are the unpacked ones for gzip."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise UsageError(f"{self.path} is not a regular file; name a capture or a demo that is saved on disk.")
            file = self.path.open("rb")
        except OSError as error:
            raise UsageError(f"Cannot read {self.path} ({error.strerror}); check the name.") from None
        with file:
            if file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
                yield io.BufferedReader(_UpToTheFault(gzip.GzipFile(fileobj=file), damage))
            else:
                yield file

    def ip_packets(self, damage: Damage) -> Iterator[IpPacket]:
        """Yield the IP packets of a capture."""
        return ip_packets(self._frames(damage))

    def check_link_types(self) -> None:
        """Raise UsageError if no frame read so far was of a kind that can be decoded."""
        if self._link_types and self._link_types.isdisjoint(LINK_TYPES):
            link_type = min(self._link_types)
            raise UsageError(f"{self.path} has link type {link_type}; capture on Ethernet, loopback or `any`.")

    def chosen(self, clients: Sequence[SomeClient]) -> SomeClient:
        """Return the client of a capture that the user asked for. Raises UsageError unless that is exactly one."""
        return clients[choose_client(clients, self._wanted_client, self.path)]

    def _frames(self, damage: Damage) -> Iterator[Frame]:
        with self.open(damage) as content:
            try:
                for frame in read_frames(content):
                    self._link_types.add(frame.link_type)
                    yield frame
            except DamagedCapture as error:
                damage.note(str(error))
