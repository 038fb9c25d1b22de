"""Datagrams as the records of a pcap file, with IP and UDP headers made up around them."""

import socket
import struct
from typing import Any

import dpkt

from botclient.capture.network import UDP, Endpoint

_RAW_IP = 101
_SNAP_BYTES = 1 << 18
_HOPS = 64
_RECORD_HEADER = struct.Struct("<IIII")

PCAP_HEADER = bytes(dpkt.pcap.LEFileHdr(snaplen=_SNAP_BYTES, linktype=_RAW_IP))


def endpoint_of(socket_address: tuple[Any, ...]) -> Endpoint:
    host = socket_address[0].partition("%")[0]
    return Endpoint(socket.inet_pton(socket.AF_INET6 if ":" in host else socket.AF_INET, host), socket_address[1])


def udp_record(time_s: float, source: Endpoint, destination: Endpoint, payload: bytes) -> bytes:
    """Packed by hand, as it runs twice a frame and dpkt's packet objects cost ten times as much."""
    size, hosts = 8 + len(payload), source.host + destination.host
    udp = struct.pack("!HHH", source.port, destination.port, size)
    if len(source.host) == 4:
        start = struct.pack("!BxHHHBB", 0x45, 20 + size, 0, 0x4000, _HOPS, UDP)
        packet = start + _checksum(start + hosts) + hosts + udp + b"\0\0" + payload  # UDP's own is optional here
    else:
        checksum = _checksum(hosts + struct.pack("!HH", size, UDP) + udp + payload)
        packet = struct.pack("!IHBB", 6 << 28, size, UDP, _HOPS) + hosts + udp + checksum + payload
    seconds, microseconds = divmod(round(time_s * 1e6), 1_000_000)
    return _RECORD_HEADER.pack(seconds, microseconds, len(packet), len(packet)) + packet


def _checksum(data: bytes) -> bytes:
    """The ones' complement sum of 16-bit words is the remainder of the whole number by 65535."""
    return (0xFFFF - int.from_bytes(data + bytes(len(data) % 2)) % 0xFFFF).to_bytes(2)
