"""Valid inputs for the fuzzer to start from: slices of real traffic, and a small map."""

import gzip
import io
import itertools
import struct
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from botclient.capture.containers import read_frames
from botclient.capture.network import Datagram, ip_packets, udp_datagrams
from botclient.games.quake3.maps.bsp import HEADER, LUMPS, PATCH_SURFACE
from protocol.quake3.demo import END_MARKER, build_record, read_records

RECORDINGS = Path(__file__).parents[1] / "tests" / "recordings"
CAPTURES = ("legacy-ffa", "modern-pure")

_SECTION_BLOCK, _INTERFACE_BLOCK, _PACKET_BLOCK = 0x0A0D0D0A, 1, 6  # of pcapng
_BYTE_ORDER_MARK = 0x1A2B3C4D
_BLOCK_FRAME_BYTES = 12  # its kind, and its length before and after it
_NANOSECONDS_OPTION = struct.pack("<HHB3x", 9, 1, 9)
_BSP_VERSION, _BSP_LUMPS = 46, 17


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def as_file(data: bytes, name: str = "input") -> Path:
    """Write bytes to a scratch file, and return its path."""
    path = Path(_scratch().name, name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


def join(pieces: Iterable[bytes]) -> bytes:
    """Make one input of several pieces, each behind its length."""
    return b"".join(struct.pack("<H", len(piece)) + piece for piece in pieces)


def split(data: bytes) -> Iterator[bytes]:
    """Undo `join`, for any bytes."""
    file = io.BytesIO(data)
    while length := file.read(2):
        yield file.read(int.from_bytes(length, "little"))


@cache
def capture(name: str) -> bytes:
    return gzip.decompress((RECORDINGS / f"{name}.pcap.gz").read_bytes())


@cache
def datagrams(name: str) -> list[Datagram]:
    return list(udp_datagrams(ip_packets(read_frames(io.BytesIO(capture(name))))))


def opening(name: str, count: int) -> list[tuple[bool, bytes]]:
    """Return a session's first datagrams, each with whether the server sent it."""
    server = datagrams(name)[0].destination
    return [(each.source == server, each.payload) for each in datagrams(name)[:count]]


@cache
def messages() -> list[tuple[int, bytes]]:
    with (RECORDINGS / "oa_dm4.dm_71").open("rb") as file:
        return [(record.sequence, record.payload) for record in read_records(file)]


def demo(count: int) -> bytes:
    return b"".join(itertools.starmap(build_record, messages()[:count])) + END_MARKER


def pcapng(name: str, count: int) -> bytes:
    def block(kind: int, body: bytes) -> bytes:
        body += bytes(-len(body) % 4)
        length = struct.pack("<I", len(body) + _BLOCK_FRAME_BYTES)
        return struct.pack("<I", kind) + length + body + length

    frames = list(itertools.islice(read_frames(io.BytesIO(capture(name))), count))
    blocks = [
        block(_SECTION_BLOCK, struct.pack("<IHHq", _BYTE_ORDER_MARK, 1, 0, -1)),
        block(_INTERFACE_BLOCK, struct.pack("<HxxI", frames[0].link_type, 0) + _NANOSECONDS_OPTION),
    ]
    for frame in frames:
        size = len(frame.data)
        blocks.append(block(_PACKET_BLOCK, struct.pack("<12xII", size, size) + frame.data))
    return b"".join(blocks)


def small_map() -> bytes:
    """A floor, a curved patch, a door and an item."""
    lumps = {name: np.zeros(count, LUMPS[name][1]) for name, count in zip(LUMPS, (1, 6, 2, 2, 6, 9, 1), strict=True)}
    lumps["shaders"]["contents"] = 1
    lumps["planes"]["normal"] = [sign * axis for axis in np.eye(3) for sign in (-1, 1)]
    lumps["planes"]["distance"] = [256, 256, 256, 256, 16, 0]
    lumps["sides"]["plane"] = range(6)
    lumps["brushes"]["sides"] = (0, 6)
    lumps["models"]["bounds"] = [(-256, -256, -16), (256, 256, 64)]
    lumps["models"]["brushes"] = [(0, 1), (1, 1)]
    lumps["models"]["surfaces"] = [(0, 1), (0, 0)]
    lumps["vertices"]["position"] = [(64 * x, 64 * y, 32 * (x == 1)) for x in range(3) for y in range(3)]
    lumps["surfaces"]["type"] = PATCH_SURFACE
    lumps["surfaces"]["vertices"] = (0, 9)
    lumps["surfaces"]["size"] = (3, 3)
    entities = (
        '{"classname" "worldspawn"}{"classname" "info_player_deathmatch" "origin" "0 -64 32"}'
        '{"classname" "weapon_railgun" "origin" "-64 0 40" "wait" "5"}'
        '{"classname" "func_door" "model" "*1" "angle" "90" "spawnflags" "1" "lip" "8"}'
    )
    contents = {0: entities.encode()} | {LUMPS[name][0]: lump.tobytes() for name, lump in lumps.items()}
    table, body = [], b""
    for number in range(_BSP_LUMPS):
        table.append({"offset": HEADER.sizeof() + len(body), "length": len(contents.get(number, b""))})
        body += contents.get(number, b"")
    return HEADER.build({"version": _BSP_VERSION, "lumps": table}) + body
