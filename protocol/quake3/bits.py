"""The fixed Huffman code of all in-game messages, and the bit stream on top of it.

Of an n-bit field the low n mod 8 bits travel raw and the rest as coded bytes, all low bit first.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from protocol.kernels import entry, inlined_kernel, kernel, unsigned
from protocol.quake3.errors import MalformedData

Bytes = NDArray[np.uint8]
Fields = Sequence[tuple[int, int]]  # (value, width in bits)

LONGEST_CODE_BITS = 11
_CODE_MASK = (1 << LONGEST_CODE_BITS) - 1
_WINDOW_BYTES = 8  # kernels read and write this many at once
PADDING = bytes(_WINDOW_BYTES)  # lets a kernel look ahead of its position without a check on each byte
_MAX_FIELD_BYTES = 6  # of 32 bits, in four of the longest codes
_MAX_OPENING_BYTES = 4 * _MAX_FIELD_BYTES  # more than the three fields that `leading_words` reads

# For each byte: its code, low bit first, under a leading 1 that marks the length. This is the shape that
# the adaptive tree takes after the engine's sample of byte frequencies.
_MARKED_CODES = """
006 03b 0c8 0ec 1a1 111 090 07f 035 0b4 0e9 08b 093 06d 139 2ac 0a5 258 3f0 3f8 5dd 7f3 62b 723
2f4 58d 4ab 763 5eb 143 24f 1d4 077 4d3 244 6cd 7c5 7f9 70d 7cd 294 5ac 433 414 671 6f0 3f4 178
0a7 1c3 1ef 397 153 1b1 20d 361 207 2f1 399 591 523 2bc 344 5f3 1cf 0d0 0fc 084 121 151 280 270
33d 463 6d7 771 39d 6ab 5c7 733 32c 49d 56b 76b 5d3 571 5e3 633 4d7 6cb 370 2a8 2c7 305 2eb 1d8
2f3 13c 3ab 38f 297 0b0 141 34f 05c 128 2bd 2c4 198 28f 10c 1b3 185 18c 147 179 0d9 0c0 117 119
14b 1e1 1a3 173 16f 0e8 088 0e5 05f 0a9 0cc 0fd 10f 183 101 187 167 1e7 157 174 3cb 3c4 281 24d
331 563 380 7d7 42b 545 46b 43d 72b 4f9 4e3 645 52b 431 7eb 5b9 314 5f9 533 42c 6dd 5c1 71d 5d1
338 461 6e3 745 66b 4cd 4cb 54d 238 7c1 63d 7bc 4c5 7ac 7e3 699 7d3 614 603 5bc 69d 781 663 48d
154 303 15d 060 089 7c7 707 1b8 3f1 62c 445 403 51d 5c5 74d 41d 200 7b9 4dd 581 50d 4b9 5cd 794
5bd 594 78d 558 7bd 4c1 7dd 4f8 2d1 291 499 6f8 423 471 6d3 791 0c9 631 507 661 623 118 605 6c1
5d7 4f0 6c5 700 7d1 7a8 61d d00 405 758 6f9 5a8 6b9 68d 0af 064
"""
_marked = [int(word, 16) for word in _MARKED_CODES.split()]
_LENGTHS = np.array([code.bit_length() - 1 for code in _marked], np.int64)
_CODES = np.array(_marked, np.int64) ^ (1 << _LENGTHS)


def _decoding_table() -> NDArray[np.uint16]:
    """Map every 11 bits of input to (code length << 8 | byte). The one unused code reads as a zero byte."""
    table = np.full(1 << LONGEST_CODE_BITS, LONGEST_CODE_BITS << 8, np.uint16)
    for byte, (code, length) in enumerate(zip(_CODES, _LENGTHS, strict=True)):
        table[code :: 1 << length] = length << 8 | byte
    return table


def _low_zeros(byte: int) -> int:
    """Count the zeros below a byte's lowest set bit."""
    lowest_bit = byte & -byte
    return lowest_bit.bit_length() - 1 if byte else 8


_DECODING = _decoding_table()
_LOW_ZEROS = np.array([_low_zeros(byte) for byte in range(256)], np.uint8)


@inlined_kernel
def _peek(data: Bytes, position: int) -> int:
    """Return the next 56 bits as they travel, which hold the widest field (44 bits); past the end, zeros."""
    start = position >> 3
    if start + _WINDOW_BYTES > len(data):
        return 0
    window = 0
    for index in range(_WINDOW_BYTES):  # this compiles to one load
        window |= int(data[unsigned(start) + unsigned(index)]) << (8 * index)
    return window >> (position & 7)


@inlined_kernel
def read_bits(data: Bytes, position: int, width: int) -> tuple[int, int]:
    """Return an unsigned field of up to 32 bits, and the position after it. `data` must end in PADDING.

    Past the end this gives zeros and moves on, so callers test `overran` once, afterwards.
    """
    if (position >> 3) + _WINDOW_BYTES > len(data):
        return 0, position + width
    window = _peek(data, position)
    filled = width & 7
    value = window & ((1 << filled) - 1)
    used = filled
    while filled < width:
        code = int(_DECODING[(window >> used) & _CODE_MASK])
        value |= (code & 255) << filled
        used += code >> 8
        filled += 8
    return value, position + used


@inlined_kernel
def next_set_flag(data: Bytes, position: int, flag: int, count: int) -> tuple[int, int]:
    """Read one-bit flags from number `flag` until one is set. Return its number, or `count`, and the position."""
    while flag < count:
        zeros = min(int(_LOW_ZEROS[_peek(data, position) & 255]), count - flag)
        flag, position = flag + zeros, position + zeros
        if zeros < 8 and flag < count:
            return flag, position + 1
    return count, position


@inlined_kernel
def overran(data: Bytes, position: int) -> bool:
    """Tell whether a position, in bits, lies in the padding or beyond it."""
    return position > (len(data) - _WINDOW_BYTES) * 8


@kernel
def write_bits(out: bytearray, position: int, value: int, width: int) -> int:
    """Code a field into zeros, and return the position after it. `out` needs the size that `room_for` gives."""
    used = width & 7
    window = value & ((1 << used) - 1)
    for shift in range(used, width, 8):
        byte = (value >> shift) & 255
        window |= _CODES[byte] << used
        used += _LENGTHS[byte]
    window <<= position & 7
    for index in range(_WINDOW_BYTES):
        out[(position >> 3) + index] |= (window >> (8 * index)) & 255
    return position + used


def room_for(field_count: int) -> bytearray:
    """Return enough zeros for `write_bits` to code that many fields into."""
    return bytearray(_MAX_FIELD_BYTES * field_count + _WINDOW_BYTES)


def pack(fields: Fields) -> bytes:
    """Code fields of 1 to 32 bits, off the hot path. Values are cut to their width, so negative ones work."""
    out, position = room_for(len(fields)), 0
    for value, width in fields:
        position = write_bits(out, position, int(value) & 0xFFFFFFFF, int(width))
    return bytes(out[: position // 8 + 1])


def text_fields(text: str) -> list[tuple[int, int]]:
    """Return the fields of a zero-terminated string."""
    return [(byte, 8) for byte in text.encode("latin-1", "replace") + b"\0"]


def padded(payload: bytes) -> Bytes:
    """Return a payload as the reading kernels need it."""
    return cast(Bytes, payload + PADDING)  # a kernel indexes bytes as it does an array


@kernel
def _read_words(data: Bytes, count: int) -> tuple[int, int, int, bool]:
    """Return the first three fields, and whether the data is too short for `count` of them."""
    first, after_first = read_bits(data, 0, 32)
    second, after_second = read_bits(data, after_first, 32)
    third, after_third = read_bits(data, after_second, 32)
    is_short = overran(data, after_first if count == 1 else after_third)
    return np.int32(first), np.int32(second), np.int32(third), is_short  # type: ignore[return-value]


def leading_words(payload: bytes, count: Literal[1, 3]) -> tuple[int, ...]:
    """Return the signed 32-bit fields with which a server's message (one) or a client's (three) begins."""
    words = _word_reader()(payload[:_MAX_OPENING_BYTES] + PADDING, count)
    if words[-1]:
        raise MalformedData("the message ends early")
    return words[:count]


@cache
def _word_reader() -> Callable[..., tuple[int, ...]]:
    return entry(_read_words, b"", 0)


class BitReader:
    """Reads fields one call at a time, for messages off the hot path. Reading past the end raises MalformedData."""

    def __init__(self, payload: bytes, start_bit: int = 0) -> None:
        self._data = padded(payload)
        self._position = start_bit

    def unsigned(self, width: int) -> int:
        """Read a field of `width` bits."""
        value, self._position = read_bits(self._data, self._position, width)
        if self._position > (len(self._data) - len(PADDING)) * 8:
            raise MalformedData("the message ends early")
        return value

    def signed(self, width: int) -> int:
        """Read a field of `width` bits as two's complement."""
        return to_signed(self.unsigned(width), width)

    def data(self, size: int) -> bytes:
        """Read `size` bytes."""
        whole_words, spare_bytes = divmod(size, 4)
        words = [self.unsigned(32).to_bytes(4, "little") for _ in range(whole_words)]
        return b"".join(words) + bytes(self.unsigned(8) for _ in range(spare_bytes))

    def text(self) -> str:
        """Read a zero-terminated string."""
        return bytes(iter(lambda: self.unsigned(8), 0)).decode("latin-1")


def to_signed(value: int, width: int = 32) -> int:
    """Read the low bits of a number as two's complement."""
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half
