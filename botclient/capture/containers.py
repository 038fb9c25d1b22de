"""The frames of pcap and pcapng files, read as a stream.

dpkt's readers need to seek, trust every length, and give all of a pcapng file's packets its first link type.
"""

import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

MAX_BLOCK_BYTES = 1 << 24
MAX_INTERFACES = 4096

# For each magic number: the byte order, and the seconds in a unit of the time's fraction.
_PCAP_MAGICS = {
    b"\xd4\xc3\xb2\xa1": ("<", 1e-6),
    b"\xa1\xb2\xc3\xd4": (">", 1e-6),
    b"\x4d\x3c\xb2\xa1": ("<", 1e-9),
    b"\xa1\xb2\x3c\x4d": (">", 1e-9),
}
_SECTION_MAGIC = b"\x0a\x0d\x0d\x0a"
_SECTION_ORDERS = {b"\x4d\x3c\x2b\x1a": "<", b"\x1a\x2b\x3c\x4d": ">"}
_INTERFACE, _OLD_PACKET, _SIMPLE_PACKET, _ENHANCED_PACKET = 1, 2, 3, 6
_TIME_RESOLUTION_OPTION = 9


class DamagedCapture(Exception):
    """The file cannot be read any further. The message names the offset."""


class Frame(NamedTuple):
    offset: int
    time_s: float
    link_type: int
    data: bytes


class _Interface(NamedTuple):
    link_type: int
    tick_s: float


def container_of(start: bytes) -> str | None:
    """Return "pcap" or "pcapng" for a file that starts with these bytes."""
    return "pcap" if start[:4] in _PCAP_MAGICS else "pcapng" if start[:4] == _SECTION_MAGIC else None


def read_frames(file: IO[bytes]) -> Iterator[Frame]:
    """Yield every whole frame, and then raise DamagedCapture if the file does not end cleanly."""
    magic = file.read(4)
    if container_of(magic) is None:
        raise DamagedCapture("no capture begins at offset 0")
    return _read_pcapng(file) if magic == _SECTION_MAGIC else _read_pcap(file, *_PCAP_MAGICS[magic])


def _read(file: IO[bytes], size: int, offset: int) -> bytes:
    if not 0 <= size <= MAX_BLOCK_BYTES:
        raise DamagedCapture(f"impossible length at offset {offset}")
    data = file.read(size)
    if len(data) < size:
        raise DamagedCapture(f"the file is cut off at offset {offset}")
    return data


def _read_pcap(file: IO[bytes], order: str, tick_s: float) -> Iterator[Frame]:
    link_type = struct.unpack(f"{order}16xI", _read(file, 20, 0))[0] & 0xFFFF  # the upper bits describe a trailer
    header, offset = struct.Struct(f"{order}IIII"), 24
    while raw := file.read(header.size):
        seconds, ticks, size, _ = header.unpack(raw + _read(file, header.size - len(raw), offset))
        yield Frame(offset, seconds + ticks * tick_s, link_type, _read(file, size, offset))
        offset += header.size + size


def _read_pcapng(file: IO[bytes]) -> Iterator[Frame]:
    interfaces: list[_Interface] = []
    time_s = 0.0
    for offset, order, kind, body in _blocks(file):
        try:
            if kind == int.from_bytes(_SECTION_MAGIC):
                interfaces = []
            elif kind == _INTERFACE and len(interfaces) < MAX_INTERFACES:
                interfaces.append(_Interface(struct.unpack_from(f"{order}H", body)[0], _tick_s(body[8:], order)))
            elif kind == _SIMPLE_PACKET:  # it has no time of its own
                size = struct.unpack_from(f"{order}I", body)[0]
                yield Frame(offset, time_s, interfaces[0].link_type, body[4 : 4 + size])
            elif kind in (_ENHANCED_PACKET, _OLD_PACKET):
                number, high, low, size = struct.unpack_from(order + ("H2xIII" if kind == _OLD_PACKET else "4I"), body)
                time_s = (high << 32 | low) * interfaces[number].tick_s
                yield Frame(offset, time_s, interfaces[number].link_type, body[20 : 20 + size])
        except (struct.error, IndexError):
            raise DamagedCapture(f"a malformed block at offset {offset}") from None


def _blocks(file: IO[bytes]) -> Iterator[tuple[int, str, int, bytes]]:
    offset, order, start = 0, "<", _SECTION_MAGIC
    while start:
        start += _read(file, 12 - len(start), offset)
        if start[:4] == _SECTION_MAGIC:
            order = _SECTION_ORDERS.get(start[8:], order)
        kind, size = struct.unpack_from(f"{order}II", start)
        block = start + _read(file, size - 12, offset)
        if block[-4:] != start[4:8]:
            raise DamagedCapture(f"a malformed block at offset {offset}")
        yield offset, order, kind, block[8:-4]
        offset, start = offset + size, file.read(12)


def _tick_s(options: bytes, order: str) -> float:
    at = 0
    while at + 4 < len(options):
        code, size = struct.unpack_from(f"{order}HH", options, at)
        if code == _TIME_RESOLUTION_OPTION:
            exponent = options[at + 4]
            return (2.0 if exponent & 0x80 else 10.0) ** -(exponent & 0x7F)
        at += 4 + size + -size % 4
    return 1e-6
