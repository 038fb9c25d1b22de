"""From captured frames to whole IP packets, and from those to UDP datagrams."""

import socket
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import dpkt

from botclient.capture.containers import Frame

MAX_FRAGMENTED_PACKETS = 256
"""How many packets may wait for more fragments. Beyond this the one that has had none for longest is dropped."""
MAX_FRAGMENTS = 128
"""Of one packet. With more, those that have come are dropped."""
FRAGMENT_LIFETIME_S = 30.0
"""How long a packet's fragments wait for the rest, in seconds of the capture's time."""
UDP = 17
"""Its number among the protocols that IP carries."""
RAW_IP_LINK_TYPE = 101
"""The pcap link type of frames that have no link header."""


class LinkHeader(NamedTuple):
    """What stands before the IP header in a frame of some link type."""

    size_bytes: int
    """Without any VLAN tags."""
    ether_type_offset: int | None
    """Where in it an EtherType stands, in bytes; None if it has none."""


_ETHERNET = LinkHeader(size_bytes=14, ether_type_offset=12)
_LINUX_COOKED_V1 = LinkHeader(size_bytes=16, ether_type_offset=14)
_LINUX_COOKED_V2 = LinkHeader(size_bytes=20, ether_type_offset=0)
_BSD_LOOPBACK = LinkHeader(size_bytes=4, ether_type_offset=None)  # its family numbers differ between systems
_RAW_IP = LinkHeader(size_bytes=0, ether_type_offset=None)

LINK_TYPES: dict[int, LinkHeader] = {
    0: _BSD_LOOPBACK,
    1: _ETHERNET,
    12: _RAW_IP,
    14: _RAW_IP,
    RAW_IP_LINK_TYPE: _RAW_IP,
    108: _BSD_LOOPBACK,
    113: _LINUX_COOKED_V1,
    228: _RAW_IP,
    229: _RAW_IP,
    276: _LINUX_COOKED_V2,
}
"""The link types that can be read, by their pcap numbers."""

_ETHER_TYPE_BYTES = 2
_IP_ETHER_TYPES = (b"\x08\x00", b"\x86\xdd")
_VLAN_ETHER_TYPES = (b"\x81\x00", b"\x88\xa8", b"\x91\x00")
_VLAN_TAG_BYTES = 4  # a VLAN's number, and then the next EtherType
_IP_VERSION_SHIFT = 4
_IPV4_HOST_BYTES = 4
_FRAGMENT_UNIT_BYTES = 8
_UDP_HEADER = struct.Struct("!HHH2x")


class Endpoint(NamedTuple):
    """One end of a UDP or TCP exchange. It prints as `host:port`, or `[host]:port` for IPv6."""

    host: bytes
    """The IP address: 4 or 16 bytes."""
    port: int
    """From 0 to 65535."""

    @property
    def is_ipv4(self) -> bool:
        """Whether the address is IPv4, and not IPv6."""
        return len(self.host) == _IPV4_HOST_BYTES

    def __str__(self) -> str:
        if self.is_ipv4:
            return f"{socket.inet_ntop(socket.AF_INET, self.host)}:{self.port}"
        return f"[{socket.inet_ntop(socket.AF_INET6, self.host)}]:{self.port}"


class IpPacket(NamedTuple):
    """An IPv4 or IPv6 packet. One that came in fragments has the offset and time of the last to arrive."""

    offset: int
    """Where its frame begins in the file, in bytes."""
    time_s: float
    """When it was captured, in seconds of Unix time."""
    source: bytes
    """The sender's address: 4 or 16 bytes."""
    destination: bytes
    """The receiver's address."""
    protocol: int
    """What it carries, such as `UDP`."""
    payload: bytes
    """All that follows the IP headers."""


class Datagram(NamedTuple):
    """A UDP datagram."""

    offset: int
    """Where its frame begins in the file, in bytes."""
    time_s: float
    """When it was captured, in seconds of Unix time."""
    source: Endpoint
    """The sender."""
    destination: Endpoint
    """The receiver."""
    payload: bytes
    """All that follows the UDP header."""
    is_cut: bool
    """Whether the capture's snap length has cut the payload short."""


class _Ip4(dpkt.ip.IP):  # type: ignore[misc]
    _protosw: ClassVar[dict[int, Any]] = {}  # keeps dpkt from parsing the payload of other people's traffic
    __hdr__ = dpkt.ip.IP.__hdr__
    __bit_fields__ = dpkt.ip.IP.__bit_fields__


class _Ip6(dpkt.ip6.IP6):  # type: ignore[misc]
    _protosw: ClassVar[dict[int, Any]] = {}


class _Fragment(NamedTuple):
    """A part of a packet, or all of it."""

    packet: IpPacket
    packet_id: int = 0
    start_byte: int = 0
    is_last: bool = True

    @property
    def is_whole(self) -> bool:
        return self.start_byte == 0 and self.is_last


def ip_packets(frames: Iterable[Frame]) -> Iterator[IpPacket]:
    """Yield the IPv4 and IPv6 packets, each fragmented one once it is whole. All else is passed over."""
    defragmenter = _Defragmenter()
    for frame in frames:
        fragment = _parse_ip(frame)
        if fragment is None:
            continue
        packet = fragment.packet if fragment.is_whole else defragmenter.add(fragment)
        if packet:
            yield packet


def udp_datagrams(packets: Iterable[IpPacket]) -> Iterator[Datagram]:
    """Yield the UDP datagrams among the packets."""
    for packet in packets:
        if packet.protocol != UDP or len(packet.payload) < _UDP_HEADER.size:
            continue
        source_port, destination_port, size = _UDP_HEADER.unpack_from(packet.payload)
        yield Datagram(
            offset=packet.offset,
            time_s=packet.time_s,
            source=Endpoint(packet.source, source_port),
            destination=Endpoint(packet.destination, destination_port),
            payload=packet.payload[_UDP_HEADER.size : size],
            is_cut=size > len(packet.payload),
        )


def _strip_link_header(frame: Frame) -> bytes:
    """Return the frame from its IP header on, or nothing if it has none."""
    if frame.link_type not in LINK_TYPES:
        return b""
    start, ether_type_offset = LINK_TYPES[frame.link_type]
    if ether_type_offset is None:
        return frame.data[start:]
    ether_type = frame.data[ether_type_offset : ether_type_offset + _ETHER_TYPE_BYTES]
    while ether_type in _VLAN_ETHER_TYPES:
        ether_type_offset = start + _VLAN_TAG_BYTES - _ETHER_TYPE_BYTES
        start += _VLAN_TAG_BYTES
        ether_type = frame.data[ether_type_offset:start]
    return frame.data[start:] if ether_type in _IP_ETHER_TYPES else b""


def _parse_ip(frame: Frame) -> _Fragment | None:
    data = _strip_link_header(frame)
    if not data:
        return None
    version = data[0] >> _IP_VERSION_SHIFT
    try:
        if version == 4:
            return _parse_ipv4(frame, data)
        if version == 6:
            return _parse_ipv6(frame, data)
    except (dpkt.UnpackError, AttributeError):  # the latter after an encrypted header, which names no protocol
        pass
    return None


def _parse_ipv4(frame: Frame, data: bytes) -> _Fragment:
    ip = _Ip4(data)
    return _Fragment(_packet_of(frame, ip), ip.id, ip.offset * _FRAGMENT_UNIT_BYTES, is_last=not ip.mf)


def _parse_ipv6(frame: Frame, data: bytes) -> _Fragment:
    ip = _Ip6(data)
    header = ip.extension_hdrs.get(dpkt.ip.IP_PROTO_FRAGMENT)
    if header is None:
        return _Fragment(_packet_of(frame, ip))
    start_byte = header.frag_off * _FRAGMENT_UNIT_BYTES
    return _Fragment(_packet_of(frame, ip), header.id, start_byte, is_last=not header.m_flag)


def _packet_of(frame: Frame, ip: _Ip4 | _Ip6) -> IpPacket:
    return IpPacket(frame.offset, frame.time_s, source=ip.src, destination=ip.dst, protocol=ip.p, payload=ip.data)


@dataclass(slots=True)
class _PartialPacket:
    """The fragments of one packet that have come so far, by their first byte."""

    first_seen_s: float
    fragments: dict[int, _Fragment] = field(default_factory=dict)

    def is_abandoned(self, time_s: float) -> bool:
        return time_s - self.first_seen_s > FRAGMENT_LIFETIME_S or len(self.fragments) >= MAX_FRAGMENTS

    def whole_payload(self) -> bytes | None:
        payload = b""
        while len(payload) in self.fragments:
            fragment = self.fragments[len(payload)]
            payload += fragment.packet.payload
            if fragment.is_last:
                return payload
        return None


class _Defragmenter:
    """Joins fragments, which may come in any order, into packets."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[bytes, bytes, int, int], _PartialPacket] = {}  # the longest untouched first

    def add(self, fragment: _Fragment) -> IpPacket | None:
        """Return the packet if this fragment completes it."""
        packet = fragment.packet
        key = packet.source, packet.destination, packet.protocol, fragment.packet_id
        partial = self._waiting.pop(key, None)
        if partial is None or partial.is_abandoned(packet.time_s):  # ids come round again
            partial = _PartialPacket(packet.time_s)
        if packet.payload:
            partial.fragments[fragment.start_byte] = fragment
        payload = partial.whole_payload()
        if payload is not None:
            return packet._replace(payload=payload)
        self._waiting[key] = partial
        if len(self._waiting) > MAX_FRAGMENTED_PACKETS:
            del self._waiting[next(iter(self._waiting))]
        return None
