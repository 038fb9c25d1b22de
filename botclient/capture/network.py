"""From captured frames to whole IP packets, and from those to UDP datagrams."""

import socket
import struct
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

import dpkt

from botclient.capture.containers import Frame

MAX_PACKETS_IN_PIECES = 256
MAX_PIECES = 128
FRAGMENT_LIFETIME_S = 30.0
UDP = 17

# For each link type: the bytes before the IP header, and where among them an EtherType stands.
LINK_TYPES: dict[int, tuple[int, int | None]] = {
    1: (14, 12),  # Ethernet
    113: (16, 14),  # Linux cooked v1
    276: (20, 0),  # Linux cooked v2
    **dict.fromkeys((0, 108), (4, None)),  # BSD loopback, whose family numbers differ between systems
    **dict.fromkeys((12, 14, 101, 228, 229), (0, None)),  # raw IP
}
_IP_ETHER_TYPES = (b"\x08\x00", b"\x86\xdd")
_VLAN_ETHER_TYPES = (b"\x81\x00", b"\x88\xa8", b"\x91\x00")
_UDP_HEADER = struct.Struct("!HHH2x")


class Endpoint(NamedTuple):
    host: bytes  # 4 or 16 bytes
    port: int

    def __str__(self) -> str:
        if len(self.host) == 4:
            return f"{socket.inet_ntop(socket.AF_INET, self.host)}:{self.port}"
        return f"[{socket.inet_ntop(socket.AF_INET6, self.host)}]:{self.port}"


class IpPacket(NamedTuple):
    offset: int
    time_s: float
    source: bytes
    destination: bytes
    protocol: int
    payload: bytes


class Datagram(NamedTuple):
    offset: int
    time_s: float
    source: Endpoint
    destination: Endpoint
    payload: bytes
    is_cut: bool  # by the capture's snap length


class _Ip4(dpkt.ip.IP):  # type: ignore[misc]
    _protosw: ClassVar[dict[int, Any]] = {}  # keeps dpkt from parsing the payload of other people's traffic
    __hdr__ = dpkt.ip.IP.__hdr__
    __bit_fields__ = dpkt.ip.IP.__bit_fields__


class _Ip6(dpkt.ip6.IP6):  # type: ignore[misc]
    _protosw: ClassVar[dict[int, Any]] = {}


class _Piece(NamedTuple):
    packet_id: int
    start: int
    is_last: bool


def ip_packets(frames: Iterable[Frame]) -> Iterator[IpPacket]:
    """Yield the IPv4 and IPv6 packets, each fragmented one once it is whole. All else is passed over."""
    defragmenter = _Defragmenter()
    for frame in frames:
        if parsed := _parse_ip(frame):
            packet, piece = parsed
            if whole := (defragmenter.add(packet, piece) if piece.start or not piece.is_last else packet):
                yield whole


def udp_datagrams(packets: Iterable[IpPacket]) -> Iterator[Datagram]:
    for offset, time_s, source, destination, protocol, data in packets:
        if protocol == UDP and len(data) >= _UDP_HEADER.size:
            source_port, destination_port, size = _UDP_HEADER.unpack_from(data)
            ends = Endpoint(source, source_port), Endpoint(destination, destination_port)
            yield Datagram(offset, time_s, *ends, data[_UDP_HEADER.size : size], size > len(data))


def _strip_link_header(frame: Frame) -> bytes:
    if frame.link_type not in LINK_TYPES:
        return b""
    start, type_at = LINK_TYPES[frame.link_type]
    if type_at is not None:
        while frame.data[type_at : type_at + 2] in _VLAN_ETHER_TYPES:
            type_at, start = start + 2, start + 4
        if frame.data[type_at : type_at + 2] not in _IP_ETHER_TYPES:
            return b""
    return frame.data[start:]


def _parse_ip(frame: Frame) -> tuple[IpPacket, _Piece] | None:
    data = _strip_link_header(frame)
    version = data[0] >> 4 if data else 0
    try:
        if version == 4:
            ip = _Ip4(data)
            piece = _Piece(ip.id, ip.offset * 8, not ip.mf)
        elif version == 6:
            ip = _Ip6(data)
            header = ip.extension_hdrs.get(dpkt.ip.IP_PROTO_FRAGMENT)
            piece = _Piece(0, 0, True) if header is None else _Piece(header.id, header.frag_off * 8, not header.m_flag)
        else:
            return None
        return IpPacket(frame.offset, frame.time_s, ip.src, ip.dst, ip.p, ip.data), piece
    except (dpkt.UnpackError, AttributeError):  # the latter after an encrypted header, which names no protocol
        return None


class _Defragmenter:
    def __init__(self) -> None:
        self._waiting: dict[tuple[object, ...], tuple[float, dict[int, tuple[bytes, bool]]]] = {}

    def add(self, packet: IpPacket, piece: _Piece) -> IpPacket | None:
        key = packet.source, packet.destination, packet.protocol, piece.packet_id
        since_s, pieces = self._waiting.pop(key, (packet.time_s, {}))
        if packet.time_s - since_s > FRAGMENT_LIFETIME_S or len(pieces) >= MAX_PIECES:  # ids come round again
            since_s, pieces = packet.time_s, {}
        if packet.payload:
            pieces[piece.start] = packet.payload, piece.is_last
        whole = b""
        while len(whole) in pieces:
            data, is_last = pieces[len(whole)]
            whole += data
            if is_last:
                return packet._replace(payload=whole)
        self._waiting[key] = since_s, pieces
        if len(self._waiting) > MAX_PACKETS_IN_PIECES:
            del self._waiting[next(iter(self._waiting))]
        return None
