"""Server messages: gamestates, reliable commands and delta snapshots."""

from __future__ import annotations

import mmap
import struct
from collections.abc import Callable
from functools import cache
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np
from construct import Construct

from protocol.kernels import entry
from protocol.quake3 import message_kernel as layout
from protocol.quake3.bits import PADDING, padded
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import ENTITY_WORDS, MAX_MESSAGE_BYTES, PLAYER_WORDS
from protocol.quake3.message_kernel import GOOD_SNAPSHOT, WORD_BYTES, Words

SNAPSHOT_NOT_ACTIVE = 2
SNAPSHOT_RESTART_TOGGLE = 4

_new = tuple.__new__  # skips the generated constructors
_TEXT_RECORD = struct.Struct(f"{layout.RECORD_WORDS}i")
_WORD = np.dtype(np.int32)


class Gamestate(NamedTuple):
    """The start of a map."""

    configstrings: dict[int, str]
    """The server's numbered texts: its settings, its players and so on."""
    baselines: Words
    """What new entities are deltas from: a row for each entity number, up to the last that has one."""
    client_number: int
    """The slot of the client that it was sent to."""
    checksum_feed: int
    """The number that keys that client's moves, and its proof to a pure server."""
    command_sequence: int
    """The number of the last server command before it."""


class Snapshot(NamedTuple):
    """One whole server frame, with its deltas applied. Its states are laid out as `fields.py` says."""

    time_ms: int
    """The server's clock."""
    flags: int
    """The bits named SNAPSHOT_*."""
    delta_distance: int
    """How many messages back its base lay; 0 if it had none."""
    words: bytes
    """The player's state, then a row for each entity."""

    @property
    def player(self) -> Words:
        """The state of the client's own player."""
        return np.ndarray(PLAYER_WORDS, _WORD, self.words)

    @property
    def entities(self) -> Words:
        """A row for each entity, by rising number."""
        count = (len(self.words) // WORD_BYTES - PLAYER_WORDS) // ENTITY_WORDS
        return np.ndarray((count, ENTITY_WORDS), _WORD, self.words, WORD_BYTES * PLAYER_WORDS)

    @property
    def active(self) -> bool:
        """False for the placeholders sent while a client connects or loads."""
        return not self.flags & SNAPSHOT_NOT_ACTIVE


class ServerMessage(NamedTuple):
    """One decoded message. It holds a gamestate, a snapshot or neither."""

    sequence: int
    """Its number in the session."""
    acknowledged_command: int
    """The number of the last client command that the server has."""
    commands: list[tuple[int, str]]
    """Server commands as (sequence, text), repeats included."""
    gamestate: Gamestate | None
    """The start of a map."""
    snapshot: Snapshot | None
    """A frame of the game."""
    base_missing: bool
    """Whether it held a snapshot whose base we never had."""
    download_bit: int = 0
    """Where in its payload the blocks of a file start, which `download.py` reads; 0 if it holds none."""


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
        self._bytes = mmap.mmap(-1, WORD_BYTES * layout.MEMORY_WORDS, access=mmap.ACCESS_COPY)
        self.memory: Words = np.frombuffer(self._bytes, _WORD)
        """With this, another kernel can decode messages in our place."""
        self._take_message = _entry_point()

    def _parse(self, stream: IO[bytes], context: Any, path: str) -> ServerMessage:
        return self.decode(stream.read(), context._params.sequence)

    def decode(self, payload: bytes, sequence: int) -> ServerMessage:
        """Parse without construct's stream and context, which cost as much as the decoding."""
        if len(payload) > MAX_MESSAGE_BYTES:
            raise MalformedData(f"a message of {len(payload)} bytes; the limit is {MAX_MESSAGE_BYTES}")
        outcome, acknowledged, text_count, download_bit, time_ms, flags, distance, start, end = self._take_message(
            payload + PADDING, sequence, self.memory
        )
        if outcome < 0:
            raise MalformedData(layout.FAILURES[outcome])
        commands = self._texts(text_count, layout.COMMAND) if text_count else []
        if outcome == GOOD_SNAPSHOT:
            snapshot = _new(Snapshot, (time_ms, flags, distance, self._bytes[start:end]))
            return _new(ServerMessage, (sequence, acknowledged, commands, None, snapshot, False, download_bit))
        gamestate = self._gamestate(text_count) if outcome == layout.NEW_GAMESTATE else None
        base_missing = outcome == layout.ORPHAN_SNAPSHOT
        return ServerMessage(sequence, acknowledged, commands, gamestate, None, base_missing, download_bit)

    def fits(self, payload: bytes, sequence: int) -> bool:
        """Tell whether a payload is a snapshot or a gamestate to its very last byte, as junk hardly ever is."""
        return (
            len(payload) <= MAX_MESSAGE_BYTES
            and layout.read_message(padded(payload), sequence, self.memory) > layout.NO_STATE
            and self.memory.item(layout.REPORT_END_BIT) // 8 + 1 == len(payload)
        )

    def _texts(self, count: int, wanted_kind: int) -> list[tuple[int, str]]:
        records_at = WORD_BYTES * layout.REPORT_WORDS
        text_at = WORD_BYTES * layout.TEXT
        records = self._bytes[records_at : records_at + _TEXT_RECORD.size * count]
        return [
            (number, self._bytes[text_at + start : text_at + end].decode("latin-1"))
            for kind, number, start, end in _TEXT_RECORD.iter_unpack(records)
            if kind == wanted_kind
        ]

    def _gamestate(self, text_count: int) -> Gamestate:
        memory = self.memory
        return Gamestate(
            configstrings=dict(self._texts(text_count, layout.CONFIGSTRING)),
            baselines=memory[layout.BASELINES :][: memory[layout.BASELINE_WORDS]].reshape(-1, ENTITY_WORDS).copy(),
            client_number=memory.item(layout.REPORT_CLIENT),
            checksum_feed=memory.item(layout.REPORT_FEED),
            command_sequence=memory.item(layout.REPORT_COMMAND_SEQUENCE),
        )


@cache
def _entry_point() -> Callable[..., tuple[int, ...]]:
    return entry(layout.take_message, b"", 0, np.zeros(2, _WORD))
