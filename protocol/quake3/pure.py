"""The checksums by which a pure server (`sv_pure 1`) checks that a client has its pk3 files."""

import struct
from collections.abc import Sequence

_MASK = 0xFFFFFFFF
# Per round of MD4 (RFC 1320): the order of the block's words, the rotations, and the added constant.
_ROUNDS = (
    (tuple(range(16)), (3, 7, 11, 19), 0),
    ((0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), (3, 5, 9, 13), 0x5A827999),
    ((0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15), (3, 9, 11, 15), 0x6ED9EBA1),
)


def md4(data: bytes) -> bytes:
    """Return the MD4 digest, which `hashlib` lacks under OpenSSL 3."""
    message = data + b"\x80" + bytes((55 - len(data)) % 64) + struct.pack("<Q", 8 * len(data))
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack("<16I", message):
        a, b, c, d = state
        for number, (order, rotations, constant) in enumerate(_ROUNDS):
            for step, index in enumerate(order):
                mixed = b & c | ~b & d if number == 0 else b & c | b & d | c & d if number == 1 else b ^ c ^ d
                total = (a + mixed + block[index] + constant) & _MASK
                shift = rotations[step % 4]
                a, b, c, d = d, (total << shift | total >> 32 - shift) & _MASK, b, c
        state = [(old + new) & _MASK for old, new in zip(state, (a, b, c, d), strict=True)]
    return struct.pack("<4I", *state)


def pak_checksum(entry_crcs: Sequence[int], feed: int | None = None) -> int:
    """Checksum a pk3 by the CRC-32s of its non-empty entries, in directory order.

    Without the gamestate's feed this is the number in `sv_paks`; with it, the proof that we have the file.
    """
    words = [*([] if feed is None else [feed & _MASK]), *entry_crcs]
    a, b, c, d = struct.unpack("<4i", md4(struct.pack(f"<{len(words)}I", *words)))
    return int(a ^ b ^ c ^ d)


def pure_command(server_id: int, feed: int, cgame_crcs: Sequence[int], ui_crcs: Sequence[int]) -> str:
    """Return the command that names the pk3 files holding `vm/cgame.qvm` and `vm/ui.qvm`."""
    return f"cp {server_id} {pak_checksum(cgame_crcs, feed)} {pak_checksum(ui_crcs, feed)} @ {feed}"
