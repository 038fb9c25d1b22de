"""The committed recordings, and ways to save them again as other tools would."""

import gzip
import io
import json
import struct
from functools import cache
from pathlib import Path

from botclient.capture.containers import read_frames
from botclient.capture.network import ip_packets, udp_datagrams
from botclient.capture.writing import udp_record

FOLDER = Path(__file__).parent
NAMES = ("legacy-ffa", "modern-pure", "legacy-mapchange")
DEMO = FOLDER / "oa_dm4.dm_71"
RAW_IP = 101
SERVER_PORTS = (28110, 28112, 28114)


def path_of(name):
    return FOLDER / f"{name}.pcap.gz"


def expected(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def kills_of(summary):
    return [[1022 if kill.killer is None else kill.killer, kill.victim, kill.means] for kill in summary.kills]


@cache
def content(name):
    return gzip.decompress(path_of(name).read_bytes())


@cache
def datagrams(name):
    return tuple(udp_datagrams(ip_packets(read_frames(io.BytesIO(content(name))))))


def is_from_server(datagram):
    return datagram.source.port in SERVER_PORTS


def as_ip(datagram):
    return udp_record(0, datagram.source, datagram.destination, datagram.payload)[16:]


def pcap(frames, link_type=RAW_IP, order="<", magic=0xA1B2C3D4):
    records = (struct.pack(f"{order}4I", 1, 500, len(frame), len(frame)) + frame for frame in frames)
    return struct.pack(f"{order}IHH4I", magic, 2, 4, 0, 0, 65535, link_type) + b"".join(records)


def block(kind, body, order="<"):
    body += bytes(-len(body) % 4)
    return struct.pack(f"{order}II", kind, len(body) + 12) + body + struct.pack(f"{order}I", len(body) + 12)


def pcapng(frames, link_types=(RAW_IP,), order="<", simple=False):
    """Every frame is on the last interface, which counts nanoseconds."""
    blocks = [(0x0A0D0D0A, struct.pack(f"{order}IHHq", 0x1A2B3C4D, 1, 0, -1)), (4, bytes(4))]
    blocks += [(1, struct.pack(f"{order}HxxIHHB3x", link_type, 0, 9, 1, 9)) for link_type in link_types]
    for frame in frames:
        header = [len(frame)] if simple else [len(link_types) - 1, 0, 1_500_000_000, len(frame), len(frame)]
        blocks.append((3 if simple else 6, struct.pack(f"{order}{len(header)}I", *header) + frame))
    return b"".join(block(kind, body, order) for kind, body in blocks)
