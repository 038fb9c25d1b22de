"""Demo files (`.dm_66` to `.dm_71`): server messages, each behind its sequence number and length."""

import struct
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple, cast

from construct import ConstructError, Int32sl, Struct

from protocol.quake3.bits import BitReader
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import MAX_MESSAGE_BYTES
from protocol.quake3.message_kernel import COMMAND, GAMESTATE, SNAPSHOT

RECORD_HEADER = Struct("sequence" / Int32sl, "length" / Int32sl)
# Walking the construct for each record would cost more than decoding its message.
_FLAT_HEADER = struct.Struct("<" + "".join(cast(Any, field).subcon.fmtstr[1:] for field in RECORD_HEADER.subcons))
RECORD_HEADER_BYTES = _FLAT_HEADER.size
_BLOCK_BYTES = 1 << 17
_MAX_PLAUSIBLE_COMMAND = 1 << 24
_END = -1
END_MARKER = RECORD_HEADER.build({"sequence": _END, "length": _END})

Skip = Callable[[bytes, int], int]
"""Deals with some records of a block from an offset on, and returns the offset of the next."""


class DemoRecord(NamedTuple):
    """One server message of a demo."""

    offset: int
    """Where the record starts in the file, in bytes."""
    sequence: int
    """The message's number in its session."""
    payload: bytes
    """The message, unscrambled."""


def build_record(sequence: int, payload: bytes) -> bytes:
    """Return a message as a demo stores it."""
    return _FLAT_HEADER.pack(sequence, len(payload)) + payload


def starts_like_demo(start: bytes) -> bool:
    """Tell a demo by its first bytes: it has no magic number, but opens with a gamestate or its commands."""
    try:
        header, reader = RECORD_HEADER.parse(start), BitReader(start[RECORD_HEADER_BYTES:])
        acknowledged, opcode = reader.signed(32), reader.unsigned(8)
    except (ConstructError, MalformedData):
        return False
    return (
        header.sequence >= -1
        and 0 < header.length <= MAX_MESSAGE_BYTES
        and 0 <= acknowledged < _MAX_PLAUSIBLE_COMMAND
        and opcode in (GAMESTATE, COMMAND, SNAPSHOT)
    )


def read_records(file: IO[bytes], skip: Skip | None = None) -> Iterator[DemoRecord]:
    """Yield records up to the end marker. A cut or damaged one raises MalformedData, which names its offset."""
    block, at, block_offset = b"", 0, 0
    while True:
        if skip:
            at = skip(block, at)
        may_be_cut = len(block) - at < RECORD_HEADER_BYTES + MAX_MESSAGE_BYTES
        more = file.read(_BLOCK_BYTES) if may_be_cut else b""
        if more:
            block = block[at:] + more
            block_offset += at
            at = 0
            continue
        offset = block_offset + at
        start = at + RECORD_HEADER_BYTES
        if start > len(block):
            break
        sequence, length = _FLAT_HEADER.unpack_from(block, at)
        if length == _END:
            return
        if not 0 <= length <= MAX_MESSAGE_BYTES:
            raise MalformedData(f"impossible message length at offset {offset}")
        at = start + length
        if at > len(block):
            break
        yield DemoRecord(offset, sequence, block[start:at])
    raise MalformedData(f"the file is cut off at offset {offset}")
