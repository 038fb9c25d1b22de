"""Demo files (`.dm_66` to `.dm_71`): server messages, each behind its sequence number and length."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from construct import ConstructError, Int32sl, Struct

from protocol.quake3.bits import BitReader
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import MAX_MESSAGE_BYTES
from protocol.quake3.message_kernel import COMMAND, GAMESTATE, SNAPSHOT

RECORD_HEADER = Struct("sequence" / Int32sl, "length" / Int32sl)
_HEADER_BYTES = 8
END_MARKER = RECORD_HEADER.build({"sequence": -1, "length": -1})


class DemoRecord(NamedTuple):
    offset: int
    sequence: int
    payload: bytes


def build_record(sequence: int, payload: bytes) -> bytes:
    return RECORD_HEADER.build({"sequence": sequence, "length": len(payload)}) + payload


def starts_like_demo(start: bytes) -> bool:
    """Tell a demo by its first bytes: it has no magic number, but opens with a gamestate or its commands."""
    try:
        header, reader = RECORD_HEADER.parse(start), BitReader(start[_HEADER_BYTES:])
        acknowledged, opcode = reader.signed(32), reader.unsigned(8)
    except (ConstructError, MalformedData):
        return False
    plausible = header.sequence >= -1 and 0 < header.length <= MAX_MESSAGE_BYTES and 0 <= acknowledged < 1 << 24
    return plausible and opcode in (GAMESTATE, COMMAND, SNAPSHOT)


def read_records(file: IO[bytes]) -> Iterator[DemoRecord]:
    """Yield records up to the end marker. A cut or damaged one raises MalformedData, which names its offset."""
    offset = 0
    while len(raw := file.read(_HEADER_BYTES)) == _HEADER_BYTES:
        header = RECORD_HEADER.parse(raw)
        if header.length == -1:
            return
        if not 0 <= header.length <= MAX_MESSAGE_BYTES:
            raise MalformedData(f"impossible message length at offset {offset}")
        payload = file.read(header.length)
        if len(payload) < header.length:
            break
        yield DemoRecord(offset, header.sequence, payload)
        offset += _HEADER_BYTES + header.length
    raise MalformedData(f"the file is cut off at offset {offset}")
