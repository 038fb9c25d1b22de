"""Datagrams as the records of a pcap file, with IP and UDP headers made up around them.

The headers are packed by hand, as this runs twice a frame and dpkt's packet objects cost ten times as much.
"""

import socket
import struct
from typing import Any

import dpkt

from botclient.capture.network import RAW_IP_LINK_TYPE, UDP, Endpoint

_SNAP_BYTES = 256 * 2**10
_MICROSECONDS_PER_S = 1_000_000
_RECORD_HEADER = struct.Struct("<IIII")

_HOP_LIMIT = 64
_IPV4_HEADER_BYTES = 20
_IPV4_VERSION_AND_HEADER_WORDS = 0x45
_IPV4_DONT_FRAGMENT = 0x4000
_IPV4_BEFORE_CHECKSUM = struct.Struct("!BxH2xHBB")
_IPV6_VERSION_WORD = 0x6000_0000
_IPV6_BEFORE_HOSTS = struct.Struct("!IHBB")
_UDP_HEADER_BYTES = 8
_UDP_BEFORE_CHECKSUM = struct.Struct("!HHH")
_NO_CHECKSUM = b"\0\0"
_ALL_ONES = 0xFFFF

PCAP_HEADER = bytes(dpkt.pcap.LEFileHdr(snaplen=_SNAP_BYTES, linktype=RAW_IP_LINK_TYPE))
"""The start of a file of `udp_record`s."""


def endpoint_of(socket_address: tuple[Any, ...]) -> Endpoint:
    """Convert a numeric address as the `socket` module gives it."""
    scoped_host, port, *_ = socket_address
    host = scoped_host.partition("%")[0]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return Endpoint(socket.inet_pton(family, host), port)


def udp_record(time_s: float, source: Endpoint, destination: Endpoint, payload: bytes) -> bytes:
    """Return the pcap record of a datagram. `time_s` is in seconds of Unix time."""
    if source.is_ipv4:
        packet = _ipv4_packet(source, destination, payload)
    else:
        packet = _ipv6_packet(source, destination, payload)
    seconds, microseconds = divmod(round(time_s * _MICROSECONDS_PER_S), _MICROSECONDS_PER_S)
    return _RECORD_HEADER.pack(seconds, microseconds, len(packet), len(packet)) + packet


def _ipv4_packet(source: Endpoint, destination: Endpoint, payload: bytes) -> bytes:
    """The IP header needs a checksum, and UDP's own is optional."""
    udp_bytes = _UDP_HEADER_BYTES + len(payload)
    ip_bytes = _IPV4_HEADER_BYTES + udp_bytes
    ip_start = _IPV4_BEFORE_CHECKSUM.pack(
        _IPV4_VERSION_AND_HEADER_WORDS, ip_bytes, _IPV4_DONT_FRAGMENT, _HOP_LIMIT, UDP
    )
    hosts = source.host + destination.host
    ip_header = ip_start + _checksum(ip_start + hosts) + hosts
    udp_header = _UDP_BEFORE_CHECKSUM.pack(source.port, destination.port, udp_bytes) + _NO_CHECKSUM
    return ip_header + udp_header + payload


def _ipv6_packet(source: Endpoint, destination: Endpoint, payload: bytes) -> bytes:
    """The IP header has no checksum, so UDP's is required, and covers the hosts too."""
    udp_bytes = _UDP_HEADER_BYTES + len(payload)
    hosts = source.host + destination.host
    ip_header = _IPV6_BEFORE_HOSTS.pack(_IPV6_VERSION_WORD, udp_bytes, UDP, _HOP_LIMIT) + hosts
    pseudo_header = hosts + struct.pack("!HH", udp_bytes, UDP)
    udp_start = _UDP_BEFORE_CHECKSUM.pack(source.port, destination.port, udp_bytes)
    udp_header = udp_start + _checksum(pseudo_header + udp_start + payload)
    return ip_header + udp_header + payload


def _checksum(data: bytes) -> bytes:
    """The ones' complement sum of 16-bit words is the remainder of the whole number by 65535."""
    whole_words = data + bytes(len(data) % 2)
    word_sum = int.from_bytes(whole_words) % _ALL_ONES
    return (_ALL_ONES - word_sum).to_bytes(2)
