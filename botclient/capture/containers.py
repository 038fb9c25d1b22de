"""The frames of pcap and pcapng files, read as a stream.

dpkt's readers need to seek, trust every length, and give all of a pcapng file's packets its first link type.
"""

import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

MAX_BLOCK_BYTES = 16 * 2**20
"""A frame or block that claims to be longer counts as damage."""
MAX_INTERFACES = 4096
"""In one section of a pcapng file. A packet of a further interface counts as damage."""

_MICROSECOND_S = 1e-6
_NANOSECOND_S = 1e-9
_LITTLE_ENDIAN, _BIG_ENDIAN = "<", ">"  # as `struct` spells them
_MAGIC_BYTES = 4

# pcap. The magic number gives the byte order, and the unit of a time's fraction of a second.
_PCAP_MAGICS = {
    b"\xd4\xc3\xb2\xa1": (_LITTLE_ENDIAN, _MICROSECOND_S),
    b"\xa1\xb2\xc3\xd4": (_BIG_ENDIAN, _MICROSECOND_S),
    b"\x4d\x3c\xb2\xa1": (_LITTLE_ENDIAN, _NANOSECOND_S),
    b"\xa1\xb2\x3c\x4d": (_BIG_ENDIAN, _NANOSECOND_S),
}
_PCAP_HEADER_BYTES = 24
_LINK_TYPE_MASK = 0xFFFF  # the upper bits describe a trailer

# pcapng. A block is its type, its length, a body, and its length again.
_SECTION_MAGIC = b"\x0a\x0d\x0d\x0a"
_SECTION_BYTE_ORDERS = {b"\x4d\x3c\x2b\x1a": _LITTLE_ENDIAN, b"\x1a\x2b\x3c\x4d": _BIG_ENDIAN}
_LENGTH_BYTES = 4
_BLOCK_HEADER_BYTES = 8
_SMALLEST_BLOCK_BYTES = _BLOCK_HEADER_BYTES + _LENGTH_BYTES
_SECTION_BLOCK = int.from_bytes(_SECTION_MAGIC)
_INTERFACE_BLOCK = 1
_OLD_PACKET_BLOCK = 2
_SIMPLE_PACKET_BLOCK = 3
_ENHANCED_PACKET_BLOCK = 6
# The interface, the time's high and low word, and the length as captured.
_TIMED_PACKET_FIELDS = {_OLD_PACKET_BLOCK: "H2xIII", _ENHANCED_PACKET_BLOCK: "IIII"}
_TIMED_PACKET_HEADER_BYTES = 20
_INTERFACE_HEADER_BYTES = 8
_OPTION_HEADER_BYTES = 4
_OPTION_ALIGNMENT_BYTES = 4
_TIME_RESOLUTION_OPTION = 9
_BINARY_RESOLUTION_FLAG = 0x80


class DamagedCapture(Exception):
    """The file cannot be read any further. The message names the offset."""


class Frame(NamedTuple):
    """One captured packet, from its link header on."""

    offset: int
    """Where its record begins in the file, in bytes."""
    time_s: float
    """When it was captured, in seconds of Unix time."""
    link_type: int
    """The pcap number of its kind of link header."""
    data: bytes
    """As much of it as was captured."""


class _Interface(NamedTuple):
    link_type: int
    tick_s: float


class _Block(NamedTuple):
    offset: int
    byte_order: str
    kind: int
    body: bytes

    def unpack(self, fields: str) -> tuple[int, ...]:
        return struct.unpack_from(self.byte_order + fields, self.body)


def container_of(start: bytes) -> str | None:
    """Return "pcap" or "pcapng" for a file that starts with these bytes, or None for any other."""
    magic = start[:_MAGIC_BYTES]
    if magic in _PCAP_MAGICS:
        return "pcap"
    if magic == _SECTION_MAGIC:
        return "pcapng"
    return None


def read_frames(file: IO[bytes]) -> Iterator[Frame]:
    """Yield every whole frame, and then raise DamagedCapture if the file does not end cleanly."""
    magic = file.read(_MAGIC_BYTES)
    if magic in _PCAP_MAGICS:
        byte_order, tick_s = _PCAP_MAGICS[magic]
        return _read_pcap(file, byte_order, tick_s)
    if magic == _SECTION_MAGIC:
        return _read_pcapng(file)
    raise DamagedCapture("no capture begins at offset 0")


def _read_exactly(file: IO[bytes], size: int, offset: int) -> bytes:
    if not 0 <= size <= MAX_BLOCK_BYTES:
        raise DamagedCapture(f"impossible length at offset {offset}")
    data = file.read(size)
    if len(data) < size:
        raise DamagedCapture(f"the file is cut off at offset {offset}")
    return data


def _read_pcap(file: IO[bytes], byte_order: str, tick_s: float) -> Iterator[Frame]:
    """The magic number has been read."""
    file_header = _read_exactly(file, _PCAP_HEADER_BYTES - _MAGIC_BYTES, offset=0)
    (link_field,) = struct.unpack(f"{byte_order}16xI", file_header)
    link_type = link_field & _LINK_TYPE_MASK
    record_header = struct.Struct(f"{byte_order}IIII")
    offset = _PCAP_HEADER_BYTES
    while header := file.read(record_header.size):
        header += _read_exactly(file, record_header.size - len(header), offset)
        seconds, ticks, size, _ = record_header.unpack(header)
        yield Frame(offset, seconds + ticks * tick_s, link_type, _read_exactly(file, size, offset))
        offset += record_header.size + size


def _read_pcapng(file: IO[bytes]) -> Iterator[Frame]:
    """The magic number has been read."""
    interfaces: list[_Interface] = []
    time_s = 0.0
    for block in _blocks(file):
        try:
            if block.kind == _SECTION_BLOCK:
                interfaces = []
            elif block.kind == _INTERFACE_BLOCK and len(interfaces) < MAX_INTERFACES:
                interfaces.append(_interface_of(block))
            elif block.kind == _SIMPLE_PACKET_BLOCK:
                yield _simple_frame(block, interfaces[0], time_s)
            elif block.kind in _TIMED_PACKET_FIELDS:
                frame = _timed_frame(block, interfaces)
                time_s = frame.time_s
                yield frame
        except (struct.error, IndexError):
            raise DamagedCapture(f"a malformed block at offset {block.offset}") from None


def _blocks(file: IO[bytes]) -> Iterator[_Block]:
    offset, byte_order = 0, _LITTLE_ENDIAN
    start = _SECTION_MAGIC
    while start:
        start += _read_exactly(file, _SMALLEST_BLOCK_BYTES - len(start), offset)
        if start.startswith(_SECTION_MAGIC):  # its body begins with the byte order, which its own length is in too
            byte_order = _SECTION_BYTE_ORDERS.get(start[_BLOCK_HEADER_BYTES:], byte_order)
        kind, size = struct.unpack_from(f"{byte_order}II", start)
        whole = start + _read_exactly(file, size - _SMALLEST_BLOCK_BYTES, offset)
        (closing_size,) = struct.unpack(f"{byte_order}I", whole[-_LENGTH_BYTES:])
        if closing_size != size:
            raise DamagedCapture(f"a malformed block at offset {offset}")
        yield _Block(offset, byte_order, kind, whole[_BLOCK_HEADER_BYTES:-_LENGTH_BYTES])
        offset += size
        start = file.read(_SMALLEST_BLOCK_BYTES)


def _simple_frame(block: _Block, interface: _Interface, last_time_s: float) -> Frame:
    """Such a block has no time of its own."""
    (size,) = block.unpack("I")
    return Frame(block.offset, last_time_s, interface.link_type, block.body[_LENGTH_BYTES : _LENGTH_BYTES + size])


def _timed_frame(block: _Block, interfaces: list[_Interface]) -> Frame:
    interface_number, ticks_high, ticks_low, size = block.unpack(_TIMED_PACKET_FIELDS[block.kind])
    interface = interfaces[interface_number]
    ticks = ticks_high * 2**32 + ticks_low
    data = block.body[_TIMED_PACKET_HEADER_BYTES : _TIMED_PACKET_HEADER_BYTES + size]
    return Frame(block.offset, ticks * interface.tick_s, interface.link_type, data)


def _interface_of(block: _Block) -> _Interface:
    (link_type,) = block.unpack("H")
    return _Interface(link_type, _tick_s(block.body[_INTERFACE_HEADER_BYTES:], block.byte_order))


def _tick_s(options: bytes, byte_order: str) -> float:
    """Return the unit of an interface's times, which an option gives as a negative power of 10 or of 2."""
    at = 0
    while at + _OPTION_HEADER_BYTES < len(options):
        code, size = struct.unpack_from(f"{byte_order}HH", options, at)
        at += _OPTION_HEADER_BYTES
        if code == _TIME_RESOLUTION_OPTION:
            base = 2.0 if options[at] & _BINARY_RESOLUTION_FLAG else 10.0
            exponent = options[at] & ~_BINARY_RESOLUTION_FLAG
            return base**-exponent
        padding = -size % _OPTION_ALIGNMENT_BYTES
        at += size + padding
    return _MICROSECOND_S
