"""The checksums by which a pure server (`sv_pure 1`) checks that a client has its pk3 files."""

import struct
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

_MASK = 0xFFFFFFFF
_BLOCK_BYTES = 64
_INITIAL_STATE = (0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476)


class _Round(NamedTuple):
    """One of the three rounds of MD4 (RFC 1320)."""

    mix: Callable[[int, int, int], int]
    word_order: Sequence[int]
    rotations: Sequence[int]
    constant: int


def _choice(x: int, y: int, z: int) -> int:
    return (x & y) | (~x & z)


def _majority(x: int, y: int, z: int) -> int:
    return (x & y) | (x & z) | (y & z)


def _parity(x: int, y: int, z: int) -> int:
    return x ^ y ^ z


_ROUNDS = (
    _Round(_choice, range(16), (3, 7, 11, 19), 0),
    _Round(_majority, (0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), (3, 5, 9, 13), 0x5A827999),
    _Round(_parity, (0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15), (3, 9, 11, 15), 0x6ED9EBA1),
)


def md4(data: bytes) -> bytes:
    """Return the MD4 digest, which `hashlib` lacks under OpenSSL 3."""
    end_mark, bit_count = b"\x80", struct.pack("<Q", 8 * len(data))
    padding = bytes(-(len(data) + len(end_mark) + len(bit_count)) % _BLOCK_BYTES)
    state = list(_INITIAL_STATE)
    for block in struct.iter_unpack("<16I", data + end_mark + padding + bit_count):
        a, b, c, d = state
        for mix, word_order, rotations, constant in _ROUNDS:
            for index, shift in zip(word_order, cycle(rotations)):
                total = (a + mix(b, c, d) + block[index] + constant) & _MASK
                rotated = ((total << shift) | (total >> (32 - shift))) & _MASK
                a, b, c, d = d, rotated, b, c
        state = [(old + new) & _MASK for old, new in zip(state, (a, b, c, d), strict=True)]
    return struct.pack("<4I", *state)


def pak_checksum(entry_crcs: Sequence[int], feed: int | None = None) -> int:
    """Checksum a pk3 by the CRC-32s of its non-empty entries, in directory order.

    Without the gamestate's feed this is the number in `sv_paks`; with it, the proof that we have the file.
    """
    words = entry_crcs if feed is None else [feed & _MASK, *entry_crcs]
    a, b, c, d = struct.unpack("<4i", md4(struct.pack(f"<{len(words)}I", *words)))
    return int(a ^ b ^ c ^ d)


def pure_command(server_id: int, feed: int, cgame_crcs: Sequence[int], ui_crcs: Sequence[int]) -> str:
    """Return the command that names the pk3 files holding `vm/cgame.qvm` and `vm/ui.qvm`."""
    return f"cp {server_id} {pak_checksum(cgame_crcs, feed)} {pak_checksum(ui_crcs, feed)} @ {feed}"
