"""Client messages: acknowledgements, reliable commands and user commands."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from construct import Construct

from protocol.kernels import entry, kernel
from protocol.quake3.bits import BitReader, room_for, text_fields, to_signed, write_bits
from protocol.quake3.errors import MalformedData
from protocol.quake3.text import keying_bytes

MOVE, MOVE_NO_DELTA, COMMAND, END = 2, 3, 4, 5
MAX_MOVES = 32

BUTTON_ATTACK, BUTTON_USE = 1, 4


class UserCommand(NamedTuple):
    """A player's controls up to a moment."""

    time_ms: int = 0
    """That moment, on the server's clock."""
    pitch: int = 0
    """In 65536ths of a turn, downwards."""
    yaw: int = 0
    """In 65536ths of a turn, to the left."""
    roll: int = 0
    """In 65536ths of a turn."""
    forward: int = 0
    """From -127 to 127."""
    right: int = 0
    """From -127 to 127."""
    up: int = 0
    """From -127 (crouch) to 127 (jump)."""
    buttons: int = 0
    """The bits named BUTTON_*."""
    weapon: int = 0
    """The game's number of the weapon to hold."""


_NO_MOVE = UserCommand()
_WIDTHS = (16, 16, 16, -8, -8, -8, 16, 8)  # of the fields after the time; negative is signed
_MOVE_WORDS = len(_NO_MOVE)
_MOST_FIELDS_FOR_A_MOVE = 3 + 2 * len(_WIDTHS)  # two for the time, a flag for the rest, and a flag and a value each
_TIME_STEP_BITS = 8  # a move that comes this soon after the last gives its time as a difference
_HASHED_CHARS, _FIRST_HASH_FACTOR = 32, 119


class ClientMessage(NamedTuple):
    """All that a client says in one message."""

    server_id: int
    """Which start of a map the client believes it is in."""
    acknowledged_message: int
    """The number of the last server message that it has."""
    acknowledged_command: int
    """The number of the last server command that it has."""
    commands: Sequence[tuple[int, str]] = ()
    """Its unacknowledged commands, as (sequence, text)."""
    moves: Sequence[UserCommand] = ()
    """Its controls, the oldest first."""
    wants_delta: bool = True
    """False asks for a whole snapshot."""


@lru_cache(maxsize=256)
def _command_hash(command: str) -> int:
    text = keying_bytes(command)[:_HASHED_CHARS]
    total = sum(byte * factor for factor, byte in enumerate(text, _FIRST_HASH_FACTOR))
    return total ^ (total >> 10) ^ (total >> 20)


if TYPE_CHECKING:
    _Format = Construct[ClientMessage, ClientMessage]
else:
    _Format = Construct


class ClientMessageFormat(_Format):
    """Builds and parses the messages of one session. Moves are keyed with what the server has sent."""

    def __init__(self, server_command_text: Callable[[int], str]) -> None:
        super().__init__()
        self.checksum_feed = 0
        self._server_command_text = server_command_text

    def _key(self, acknowledged_message: int, acknowledged_command: int) -> int:
        command = self._server_command_text(acknowledged_command)
        return self.checksum_feed ^ acknowledged_message ^ _command_hash(command)

    def _build(self, message: ClientMessage, stream: IO[bytes], context: Any, path: str) -> int:
        return stream.write(self.encode(message))

    def encode(self, message: ClientMessage) -> bytes:
        """Build without construct's stream and context, which cost as much as the encoding."""
        server_id, acknowledged_message, acknowledged_command, commands, moves, wants_delta = message
        fields = [server_id, 32, acknowledged_message, 32, acknowledged_command, 32]
        for sequence, text in commands:
            fields += [COMMAND, 8, sequence, 32, *chain.from_iterable(text_fields(text))]
        if moves:
            fields += [MOVE if wants_delta else MOVE_NO_DELTA, 8, len(moves), 8]
        words = array("q", [*fields, *chain(_NO_MOVE, *moves)])
        out = room_for(len(fields) // 2 + _MOST_FIELDS_FOR_A_MOVE * len(moves) + 1)
        size = _packer()(words, len(fields), self._key(acknowledged_message, acknowledged_command), out)
        return bytes(out[:size])

    def _parse(self, stream: IO[bytes], context: Any, path: str) -> ClientMessage:
        reader = BitReader(stream.read())
        message, opcode = _read_up_to_moves(reader)
        moves = []
        if opcode in (MOVE, MOVE_NO_DELTA):
            count = reader.unsigned(8)
            if not 1 <= count <= MAX_MOVES:
                raise MalformedData(f"{count} moves in one message")
            key = self._key(message.acknowledged_message, message.acknowledged_command)
            move = _NO_MOVE
            for _ in range(count):
                move = _read_move(reader, move, key)
                moves.append(move)
        return message._replace(moves=moves, wants_delta=opcode != MOVE_NO_DELTA)


def parse_without_moves(payload: bytes) -> ClientMessage:
    """Read only the acknowledgements and commands, which is far quicker and needs no key."""
    return _read_up_to_moves(BitReader(payload))[0]


def _read_up_to_moves(reader: BitReader) -> tuple[ClientMessage, int]:
    acknowledgements = reader.signed(32), reader.signed(32), reader.signed(32)
    commands = []
    while (opcode := reader.unsigned(8)) == COMMAND:
        commands.append((reader.signed(32), reader.text()))
    return ClientMessage(*acknowledgements, commands), opcode


@kernel
def _write_move(out: bytearray, at: int, words: Sequence[int], new: int, key: int) -> int:
    """Write the move that starts at `words[new]`, as its difference from the one before it."""
    old = new - _MOVE_WORDS
    time_ms = words[new]
    step_ms = time_ms - words[old]
    if 0 <= step_ms < 1 << _TIME_STEP_BITS:
        at = write_bits(out, at, 1, 1)
        at = write_bits(out, at, step_ms, _TIME_STEP_BITS)
    else:
        at = write_bits(out, at, 0, 1)
        at = write_bits(out, at, time_ms, 32)
    any_changed = False
    for index in range(1, _MOVE_WORDS):
        any_changed |= words[old + index] != words[new + index]
    at = write_bits(out, at, int(any_changed), 1)
    if not any_changed:
        return at
    for index in range(1, _MOVE_WORDS):
        changed = words[old + index] != words[new + index]
        at = write_bits(out, at, int(changed), 1)
        if changed:
            at = write_bits(out, at, words[new + index] ^ key ^ time_ms, abs(_WIDTHS[index - 1]))
    return at


@kernel
def _pack_message(words: Sequence[int], moves_at: int, key: int, out: bytearray) -> int:
    """`words` holds values and widths, and from `moves_at` on the moves, after an empty one. Returns the size."""
    at = 0
    for index in range(0, moves_at, 2):
        at = write_bits(out, at, words[index], words[index + 1])
    for start in range(moves_at + _MOVE_WORDS, len(words), _MOVE_WORDS):
        at = _write_move(out, at, words, start, key)
    return write_bits(out, at, END, 8) // 8 + 1


@cache
def _packer() -> Callable[[Sequence[int], int, int, bytearray], int]:
    return entry(_pack_message, array("q"), 0, 0, bytearray())


def _read_move(reader: BitReader, previous: UserCommand, key: int) -> UserCommand:
    is_soon = reader.unsigned(1)
    time_ms = previous.time_ms + reader.unsigned(_TIME_STEP_BITS) if is_soon else reader.signed(32)
    values = list(previous[1:])
    if reader.unsigned(1):
        for index, width in enumerate(_WIDTHS):
            if reader.unsigned(1):
                value = (reader.unsigned(abs(width)) ^ key ^ time_ms) % (1 << abs(width))
                values[index] = to_signed(value, -width) if width < 0 else value
    return UserCommand(time_ms, *values)
