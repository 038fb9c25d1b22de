"""From IP packets to TCP segments, and from those to each direction's bytes in order."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from botclient.capture.network import Endpoint, IpPacket

MAX_SEGMENTS_WAITING = 256
"""How many segments may wait behind a gap. With more, the gap counts as lost."""
TCP = 6
"""Its number among the protocols that IP carries."""

_HEADER = struct.Struct("!HHI4xBB")
_HEADER_WORDS_SHIFT = 4
_WORD_BYTES = 4
_FIN, _SYN, _RESET = 1, 2, 4
_SEQUENCE_RANGE = 2**32


class Segment(NamedTuple):
    """A TCP segment."""

    offset: int
    """Where its frame begins in the file, in bytes."""
    source: Endpoint
    """The sender."""
    destination: Endpoint
    """The receiver."""
    sequence: int
    """The sequence number of its payload's first byte."""
    opens: bool
    """Whether it begins its direction of a connection (SYN)."""
    closes: bool
    """Whether it ends it (FIN or RST)."""
    payload: bytes
    """All that follows the TCP header."""


class Piece(NamedTuple):
    """The next bytes of one direction of a connection."""

    follows_loss: bool
    """Whether the capture lacks bytes just before these."""
    data: bytes
    """Never empty."""


def tcp_segments(packets: Iterable[IpPacket]) -> Iterator[Segment]:
    """Yield the TCP segments among the packets."""
    for packet in packets:
        if packet.protocol != TCP or len(packet.payload) < _HEADER.size:
            continue
        source_port, destination_port, sequence, size_field, flags = _HEADER.unpack_from(packet.payload)
        header_bytes = (size_field >> _HEADER_WORDS_SHIFT) * _WORD_BYTES
        opens = bool(flags & _SYN)
        if opens:  # the flag takes up a sequence number of its own
            sequence = (sequence + 1) % _SEQUENCE_RANGE
        yield Segment(
            offset=packet.offset,
            source=Endpoint(packet.source, source_port),
            destination=Endpoint(packet.destination, destination_port),
            sequence=sequence,
            opens=opens,
            closes=bool(flags & (_FIN | _RESET)),
            payload=packet.payload[header_bytes:],
        )


class Reassembler:
    """Puts one direction of one connection in order. Segments may come twice, overlap, or come out of order."""

    def __init__(self, first_sequence: int) -> None:
        self._first_sequence = first_sequence
        self._position = 0  # bytes of the stream that are behind us; unlike a sequence number, it never wraps
        self._waiting: dict[int, bytes] = {}  # by position

    def add(self, segment: Segment) -> Iterator[Piece]:
        """Take a segment, and yield the bytes that are now in order."""
        start = self._position + _bytes_ahead(segment.sequence, self._first_sequence + self._position)
        if len(segment.payload) > len(self._waiting.get(start, b"")):
            self._waiting[start] = segment.payload
        return self.release(MAX_SEGMENTS_WAITING)

    def release(self, keep: int = 0) -> Iterator[Piece]:
        """Yield what is in order, and jump gaps until no more than `keep` segments wait."""
        while self._waiting:
            start = min(self._waiting)
            follows_gap = start > self._position
            if follows_gap and len(self._waiting) <= keep:
                return
            payload = self._waiting.pop(start)
            repeated_bytes = max(0, self._position - start)
            if repeated_bytes < len(payload):
                self._position = start + len(payload)
                yield Piece(follows_gap, payload[repeated_bytes:])


def _bytes_ahead(sequence: int, expected: int) -> int:
    """Sequence numbers wrap, so take the shorter way round. It is negative for one that lies behind."""
    half_range = _SEQUENCE_RANGE // 2
    return (sequence - expected + half_range) % _SEQUENCE_RANGE - half_range
