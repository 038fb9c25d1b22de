"""Reading a demo for its rare events alone. A kernel decodes every message, and Python sees only those that matter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.kernels import kernel
from protocol.quake3.bits import PADDING, Bytes
from protocol.quake3.demo import RECORD_HEADER_BYTES
from protocol.quake3.fields import ENTITY, ENTITY_WORDS, MAX_ENTITIES, MAX_MESSAGE_BYTES
from protocol.quake3.message_kernel import (
    BASELINES,
    FRAME_ENTITIES,
    FRAME_FLAGS,
    FRAME_TIME,
    GOOD_SNAPSHOT,
    NO_STATE,
    RECORD_END,
    RECORD_NUMBER,
    RECORD_START,
    RECORD_WORDS,
    REPORT_TEXTS,
    REPORT_WORDS,
    TEXT,
    WORD_BYTES,
    Words,
    keep_snapshot,
    read_message,
)
from protocol.quake3.server_message import SNAPSHOT_NOT_ACTIVE, SNAPSHOT_RESTART_TOGGLE, Snapshot
from protocol.quake3.stream import ServerStream

Longs = NDArray[np.int64]

RESTART = -1
_LONGEST_GAP_MS = 60_000  # a longer jump of the clock is not time played
_LOOK_AHEAD = len(PADDING)
_NEVER = -(1 << 40)
_WHOLE, _BIG_PIECE = int.from_bytes(b"cs "), int.from_bytes(b"bcs")  # how the commands that set configstrings open
_OPENING_CHARS, _MAX_DIGITS = 3, 5
_ZERO, _NINE = ord("0"), ord("9")
_TYPE, _PARM, _OTHER, _OTHER2 = (ENTITY[name] for name in ("eType", "eventParm", "otherEntityNum", "otherEntityNum2"))
_WANTED_TYPE, _LINGERS_MS, _SNAPSHOTS, _DURATION_MS, _LAST_MS, _LAST_TOGGLE, _FOUND, _STATE_WORDS = range(8)
_SIGNATURE, _SEEN_MS, _HISTORY_WORDS = range(3)  # of the event that an entity number last held


class FoundEvent(NamedTuple):
    """A new event entity; or, with `parm` RESTART, the start of a map or a round."""

    time_ms: int
    """The server's clock when it was first seen."""
    parm: int
    """The entity's `eventParm`."""
    other: int
    """Its `otherEntityNum`."""
    other2: int
    """Its `otherEntityNum2`."""


@kernel
def _add(state: Longs, found: Longs, time_ms: int, parm: int, other: int, other2: int) -> None:
    row = found[state[_FOUND]]
    row[0], row[1], row[2], row[3] = time_ms, parm, other, other2
    state[_FOUND] += 1


@kernel
def _note(time_ms: int, flags: int, entities: Words, state: Longs, history: Longs, found: Longs) -> None:
    """Count one snapshot, and add its restart and its new events to `found`."""
    state[_SNAPSHOTS] += 1
    if flags & SNAPSHOT_NOT_ACTIVE:
        return
    gap_ms = time_ms - state[_LAST_MS]
    if 0 < gap_ms <= _LONGEST_GAP_MS:
        state[_DURATION_MS] += gap_ms
    toggle = flags & SNAPSHOT_RESTART_TOGGLE
    if toggle != state[_LAST_TOGGLE]:
        _add(state, found, time_ms, RESTART, 0, 0)
    state[_LAST_MS] = time_ms
    state[_LAST_TOGGLE] = toggle
    for at in range(0, len(entities), ENTITY_WORDS):
        if entities[at + _TYPE] != state[_WANTED_TYPE]:
            continue
        parm, other, other2 = entities[at + _PARM], entities[at + _OTHER], entities[at + _OTHER2]
        signature = (parm * MAX_ENTITIES + other) * MAX_ENTITIES + other2
        past = history[entities[at] % MAX_ENTITIES]
        if signature != past[_SIGNATURE] or time_ms - past[_SEEN_MS] > state[_LINGERS_MS]:
            _add(state, found, time_ms, parm, other, other2)
        past[_SIGNATURE] = signature
        past[_SEEN_MS] = time_ms


@kernel
def _sets_a_configstring(command: Bytes, first: int, last: int) -> bool:
    """Tell whether a command is `cs` with a number from `first` to `last`, or a piece of a big configstring."""
    if len(command) <= _OPENING_CHARS:
        return False
    opening = int(command[0]) << 16 | int(command[1]) << 8 | int(command[2])
    if opening != _WHOLE:
        return opening == _BIG_PIECE
    number = 0
    for at in range(_OPENING_CHARS, min(len(command), _OPENING_CHARS + _MAX_DIGITS)):
        if not _ZERO <= command[at] <= _NINE:
            break
        number = 10 * number + command[at] - _ZERO
    return first <= number <= last


@kernel
def _word(block: Bytes, at: int) -> int:
    """Read a signed little-endian 32-bit number."""
    value = int(block[at]) | int(block[at + 1]) << 8 | int(block[at + 2]) << 16 | int(block[at + 3]) << 24
    return value - ((value >> 31) << 32)


@kernel
def _scan(
    block: Bytes, at: int, wanted: tuple[int, int, int], memory: Words, findings: tuple[Longs, Longs, Longs]
) -> int:
    """Return the offset of the first record that needs more than `_note`."""
    known_command, first, last = wanted
    text = memory[TEXT:BASELINES].view(np.uint8)
    state, history, found = findings
    while at + RECORD_HEADER_BYTES <= len(block) and state[_FOUND] + MAX_ENTITIES < len(found):
        sequence = _word(block, at)
        length = _word(block, at + WORD_BYTES)
        start = at + RECORD_HEADER_BYTES
        end = start + length + _LOOK_AHEAD
        if not 0 <= length <= MAX_MESSAGE_BYTES or end > len(block):
            break
        outcome = read_message(block[start:end], sequence, memory)
        needs_python = outcome not in (NO_STATE, GOOD_SNAPSHOT)
        for index in range(memory[REPORT_TEXTS]):
            record = REPORT_WORDS + RECORD_WORDS * index
            if memory[record + RECORD_NUMBER] > known_command:
                command = text[memory[record + RECORD_START] : memory[record + RECORD_END]]
                needs_python |= _sets_a_configstring(command, first, last)
        if needs_python:
            break
        if outcome == GOOD_SNAPSHOT:
            frame, frame_end = keep_snapshot(sequence, memory)
            entities = memory[frame + FRAME_ENTITIES : frame_end]
            _note(memory[frame + FRAME_TIME], memory[frame + FRAME_FLAGS], entities, state, history, found)
        at = start + length
    return at


class EventScanner:
    """Counts snapshots and time played, and finds restarts and the event entities of one type.

    Such an entity stays for `lingers_ms`, and is found once. `configstrings` are those that the caller needs.
    """

    def __init__(self, entity_type: int, lingers_ms: int, configstrings: range) -> None:
        self._configstrings = configstrings
        self._state = np.zeros(_STATE_WORDS, np.int64)
        self._state[_WANTED_TYPE], self._state[_LINGERS_MS] = entity_type, lingers_ms
        self._history = np.zeros((MAX_ENTITIES, _HISTORY_WORDS), np.int64)
        self._found = np.zeros((2 * MAX_ENTITIES, len(FoundEvent._fields)), np.int64)
        self.start_map()

    @property
    def snapshots(self) -> int:
        """How many have been seen."""
        return int(self._state[_SNAPSHOTS])

    @property
    def duration_ms(self) -> int:
        """The game time that they cover."""
        return int(self._state[_DURATION_MS])

    def start_map(self, entity_type: int | None = None) -> None:
        """Forget the last map's entities and clock, so that the next snapshot is found as a RESTART.

        The wanted type differs by mod, so a new map may name another.
        """
        if entity_type is not None:
            self._state[_WANTED_TYPE] = entity_type
        self._history[:] = _NEVER
        self._state[_LAST_MS] = _NEVER
        self._state[_LAST_TOGGLE] = _NEVER

    def note(self, snapshot: Snapshot) -> list[FoundEvent]:
        """Look through a snapshot that was decoded the usual way."""
        _note(snapshot.time_ms, snapshot.flags, snapshot.entities.ravel(), self._state, self._history, self._found)
        return self._take_found()

    def scan(self, stream: ServerStream, block: bytes, at: int) -> tuple[int, list[FoundEvent]]:
        """Take demo records from an offset on. Return the offset of one that the caller must feed to the stream.

        That one may hold a gamestate, a wanted configstring or damage, or run past the end of the block.
        """
        wanted = stream.command_sequence, self._configstrings[0], self._configstrings[-1]
        findings = self._state, self._history, self._found
        at = _scan(np.frombuffer(block, np.uint8), at, wanted, stream.format.memory, findings)
        return at, self._take_found()

    def _take_found(self) -> list[FoundEvent]:
        count = self._state.item(_FOUND)
        self._state[_FOUND] = 0
        return list(map(FoundEvent._make, self._found[:count].tolist())) if count else []
