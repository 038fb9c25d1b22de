"""From IP packets to TCP segments, and from those to each direction's bytes in order."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from botclient.capture.network import Endpoint, IpPacket

MAX_SEGMENTS_WAITING = 256  # behind a gap; with more, the gap counts as lost
TCP = 6

_HEADER = struct.Struct("!HHI4xBB")
_FIN, _SYN, _RESET = 1, 2, 4
_WRAP = 1 << 32


class Segment(NamedTuple):
    offset: int
    source: Endpoint
    destination: Endpoint
    sequence: int
    opens: bool
    closes: bool
    payload: bytes


class Piece(NamedTuple):
    follows_loss: bool
    data: bytes


def tcp_segments(packets: Iterable[IpPacket]) -> Iterator[Segment]:
    for offset, _, source, destination, protocol, data in packets:
        if protocol == TCP and len(data) >= _HEADER.size:
            source_port, destination_port, sequence, size, flags = _HEADER.unpack_from(data)
            ends = Endpoint(source, source_port), Endpoint(destination, destination_port)
            opens, closes = bool(flags & _SYN), bool(flags & (_FIN | _RESET))
            yield Segment(offset, *ends, (sequence + opens) % _WRAP, opens, closes, data[(size >> 4) * 4 :])


class Reassembler:
    """One direction of one connection. Segments may come twice, overlap, or come out of order."""

    def __init__(self, first_sequence: int) -> None:
        self._first = first_sequence
        self._position = 0
        self._waiting: dict[int, bytes] = {}

    def add(self, segment: Segment) -> Iterator[Piece]:
        ahead = (segment.sequence - self._first - self._position + _WRAP // 2) % _WRAP - _WRAP // 2
        start = self._position + ahead
        if len(segment.payload) > len(self._waiting.get(start, b"")):
            self._waiting[start] = segment.payload
        return self.release(MAX_SEGMENTS_WAITING)

    def release(self, keep: int = 0) -> Iterator[Piece]:
        """Yield what is in order, and jump gaps until no more than `keep` segments wait."""
        while self._waiting and ((start := min(self._waiting)) <= self._position or len(self._waiting) > keep):
            whole = self._waiting.pop(start)
            if data := whole[max(0, self._position - start) :]:
                follows_loss, self._position = start > self._position, start + len(whole)
                yield Piece(follows_loss, data)
