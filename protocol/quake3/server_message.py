"""Server messages: gamestates, reliable commands and delta snapshots."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Callable
from functools import cache
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from construct import Construct
from numba import typeof, types

from protocol.quake3 import message_kernel as layout
from protocol.quake3.bits import PADDING, padded
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import ENTITY_WORDS, MAX_CONFIGSTRINGS, MAX_ENTITIES, MAX_MESSAGE_BYTES
from protocol.quake3.message_kernel import Words

KEPT_SNAPSHOTS = 34  # the engine deltas from up to 32 back; one more slot is being written
MAX_TEXTS = MAX_CONFIGSTRINGS + 256
MAX_TEXT_BYTES = 4 * MAX_MESSAGE_BYTES  # the shortest code has two bits

SNAPSHOT_NOT_ACTIVE = 2
SNAPSHOT_RESTART_TOGGLE = 4

_new = tuple.__new__  # skips the generated constructors
_REPORT_HEAD, _FRAME_HEAD = struct.Struct("4i"), struct.Struct(f"{layout.FRAME_PLAYER}i")  # quicker than numpy's slices
_WORD_BYTES = 4


class Gamestate(NamedTuple):
    """The start of a map. `baselines` has one row for each entity number."""

    configstrings: dict[int, str]
    baselines: Words
    client_number: int
    checksum_feed: int
    command_sequence: int


class Snapshot(NamedTuple):
    """One whole server frame, laid out as `fields.py` says. Its arrays are the receiver's to keep."""

    time_ms: int
    flags: int
    delta_distance: int  # how many messages back its base lay; 0 if it had none
    player: Words
    entities: Words

    @property
    def active(self) -> bool:
        """False for the placeholders sent while a client connects or loads."""
        return not self.flags & SNAPSHOT_NOT_ACTIVE


class ServerMessage(NamedTuple):
    sequence: int
    acknowledged_command: int
    commands: list[tuple[int, str]]  # (sequence, text), repeats included
    gamestate: Gamestate | None
    snapshot: Snapshot | None
    base_missing: bool  # it held a snapshot whose base we never had


@cache
def _reader() -> Callable[..., int]:
    """Return the kernel for one signature, as numba's search for the right one takes longer than a short message."""
    table, whole = types.int32[:, ::1], types.int64
    signature = typeof(b""), whole, table, whole, table, types.int32[::1], types.uint8[::1]
    return cast(Callable[..., int], cast(Any, layout.read_message).compile(signature))


if TYPE_CHECKING:
    _Format = Construct[ServerMessage, None]
else:
    _Format = Construct


class ServerMessageFormat(_Format):
    """Parses the messages of one session in order: `format.parse(payload, sequence=n)`.

    It keeps the baselines and recent snapshots that deltas refer to. A malformed message changes neither.
    """

    def __init__(self) -> None:
        super().__init__()
        # Mapped, as numpy would ask for huge pages, and so make all 7 MB resident though a thirtieth is ever used.
        room = mmap.mmap(-1, _WORD_BYTES * KEPT_SNAPSHOTS * layout.FRAME_WORDS, access=mmap.ACCESS_COPY)
        self._frames = np.frombuffer(room, np.int32).reshape(KEPT_SNAPSHOTS, layout.FRAME_WORDS)
        self._frames[:, layout.FRAME_SEQUENCE] = layout.NO_FRAME
        self.slot = 0
        self._baselines = np.zeros((2, MAX_ENTITIES * ENTITY_WORDS), np.int32)
        self._report = np.zeros(layout.REPORT_WORDS + 4 * MAX_TEXTS, np.int32)
        self._report_bytes, self._frame_bytes = self._report.data, room
        self._text = np.zeros(MAX_TEXT_BYTES, np.uint8)
        self.arrays = self._frames, self._baselines, self._report, self._text
        """With `slot`, what another kernel needs in order to decode messages in this one's place."""

    def _parse(self, stream: IO[bytes], context: Any, path: str) -> ServerMessage:
        return self.decode(stream.read(), context._params.sequence)

    def decode(self, payload: bytes, sequence: int) -> ServerMessage:
        """Parse without construct's stream and context, which cost as much as the decoding."""
        if len(payload) > MAX_MESSAGE_BYTES:
            raise MalformedData(f"a message of {len(payload)} bytes; the limit is {MAX_MESSAGE_BYTES}")
        status = _reader()(
            payload + PADDING, sequence, self._frames, self.slot, self._baselines, self._report, self._text
        )
        if status:
            raise MalformedData(layout.FAILURES[status])
        acknowledged, snapshot_state, text_count, has_gamestate = _REPORT_HEAD.unpack_from(self._report_bytes)
        commands = self._texts(layout.COMMAND) if text_count else []
        gamestate = self._accept_gamestate() if has_gamestate else None
        snapshot = self._accept_snapshot(sequence) if snapshot_state == layout.GOOD_SNAPSHOT else None
        base_missing = snapshot_state == layout.ORPHAN_SNAPSHOT
        return _new(ServerMessage, (sequence, acknowledged, commands, gamestate, snapshot, base_missing))

    def fits(self, payload: bytes, sequence: int) -> bool:
        """Tell whether a payload is a snapshot or a gamestate to its very last byte, as junk hardly ever is."""
        report = self._report
        return (
            len(payload) <= MAX_MESSAGE_BYTES
            and not layout.read_message(
                padded(payload), sequence, self._frames, self.slot, self._baselines, report, self._text
            )
            and bool(report[layout.REPORT_SNAPSHOT] or report[layout.REPORT_GAMESTATE])
            and int(report[layout.REPORT_END_BIT]) // 8 + 1 == len(payload)
        )

    def _texts(self, wanted_kind: int) -> list[tuple[int, str]]:
        report, text = self._report_bytes, self._text.data
        records = report[layout.REPORT_WORDS : layout.REPORT_WORDS + 4 * report[layout.REPORT_TEXTS]]
        return [
            (number, str(text[start:end], "latin-1"))
            for kind, number, start, end in _REPORT_HEAD.iter_unpack(records)
            if kind == wanted_kind
        ]

    def _accept_gamestate(self) -> Gamestate:
        self._baselines[0] = self._baselines[1]
        self._frames[:, layout.FRAME_SEQUENCE] = layout.NO_FRAME
        return Gamestate(
            dict(self._texts(layout.CONFIGSTRING)),
            self._baselines[0].reshape(MAX_ENTITIES, ENTITY_WORDS).copy(),
            int(self._report[layout.REPORT_CLIENT]),
            int(self._report[layout.REPORT_FEED]),
            int(self._report[layout.REPORT_COMMAND_SEQUENCE]),
        )

    def _accept_snapshot(self, sequence: int) -> Snapshot:
        slot, self.slot = self.slot, (self.slot + 1) % KEPT_SNAPSHOTS
        self._frames[slot, layout.FRAME_SEQUENCE] = sequence
        header = _FRAME_HEAD.unpack_from(self._frame_bytes, _WORD_BYTES * layout.FRAME_WORDS * slot)
        _, time_ms, flags, delta_distance, count = header
        words = self._frames[slot, : layout.FRAME_ENTITIES + count * ENTITY_WORDS].copy()
        player = words[layout.FRAME_PLAYER : layout.FRAME_ENTITIES]
        entities = words[layout.FRAME_ENTITIES :].reshape(count, ENTITY_WORDS)
        return _new(Snapshot, (time_ms, flags, delta_distance, player, entities))
