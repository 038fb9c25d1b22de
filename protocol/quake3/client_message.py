"""Client messages: acknowledgements, reliable commands and user commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from construct import Construct

from protocol.quake3.bits import BitReader, pack, text_fields, to_signed
from protocol.quake3.errors import MalformedData
from protocol.quake3.text import keying_bytes

MOVE, MOVE_NO_DELTA, COMMAND, END = 2, 3, 4, 5
MAX_MOVES = 32

BUTTON_ATTACK, BUTTON_USE, BUTTON_WALK = 1, 4, 16


class UserCommand(NamedTuple):
    """A player's controls up to a moment. Angles are 65536ths of a turn; movement runs from -127 to 127."""

    time_ms: int = 0
    pitch: int = 0
    yaw: int = 0
    roll: int = 0
    forward: int = 0
    right: int = 0
    up: int = 0
    buttons: int = 0
    weapon: int = 0


_NO_MOVE = UserCommand()
_WIDTHS = (16, 16, 16, -8, -8, -8, 16, 8)  # of the fields after the time; negative is signed


class ClientMessage(NamedTuple):
    server_id: int
    acknowledged_message: int
    acknowledged_command: int
    commands: Sequence[tuple[int, str]] = ()
    moves: Sequence[UserCommand] = ()
    wants_delta: bool = True


@lru_cache(maxsize=256)
def _command_hash(command: str) -> int:
    total = sum(byte * (119 + index) for index, byte in enumerate(keying_bytes(command)[:32]))
    return total ^ total >> 10 ^ total >> 20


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
        return (
            self.checksum_feed ^ acknowledged_message ^ _command_hash(self._server_command_text(acknowledged_command))
        )

    def _build(self, message: ClientMessage, stream: IO[bytes], context: Any, path: str) -> int:
        return stream.write(self.encode(message))

    def encode(self, message: ClientMessage) -> bytes:
        """Build without construct's stream and context, which cost as much as the encoding."""
        fields = [(message.server_id, 32), (message.acknowledged_message, 32), (message.acknowledged_command, 32)]
        for sequence, text in message.commands:
            fields += [(COMMAND, 8), (sequence, 32), *text_fields(text)]
        if message.moves:
            fields += [(MOVE if message.wants_delta else MOVE_NO_DELTA, 8), (len(message.moves), 8)]
            key = self._key(message.acknowledged_message, message.acknowledged_command)
            for previous, move in zip([_NO_MOVE, *message.moves], message.moves, strict=False):
                fields += _move_fields(previous, move, key)
        return pack([*fields, (END, 8)])

    def _parse(self, stream: IO[bytes], context: Any, path: str) -> ClientMessage:
        reader = BitReader(stream.read())
        (server_id, acknowledged_message, acknowledged_command, commands, *_), opcode = _read_up_to_moves(reader)
        moves = [UserCommand()]
        if opcode in (MOVE, MOVE_NO_DELTA):
            count = reader.unsigned(8)
            if not 1 <= count <= MAX_MOVES:
                raise MalformedData(f"{count} moves in one message")
            key = self._key(acknowledged_message, acknowledged_command)
            for _ in range(count):
                moves.append(_read_move(reader, moves[-1], key))
        return ClientMessage(
            server_id, acknowledged_message, acknowledged_command, commands, moves[1:], opcode != MOVE_NO_DELTA
        )


def parse_without_moves(payload: bytes) -> ClientMessage:
    """Read only the acknowledgements and commands, which is far quicker and needs no key."""
    return _read_up_to_moves(BitReader(payload))[0]


def _read_up_to_moves(reader: BitReader) -> tuple[ClientMessage, int]:
    acknowledgements = reader.signed(32), reader.signed(32), reader.signed(32)
    commands = []
    while (opcode := reader.unsigned(8)) == COMMAND:
        commands.append((reader.signed(32), reader.text()))
    return ClientMessage(*acknowledgements, commands), opcode


def _move_fields(previous: UserCommand, move: UserCommand, key: int) -> list[tuple[int, int]]:
    elapsed_ms = move.time_ms - previous.time_ms
    fields = [(1, 1), (elapsed_ms, 8)] if 0 <= elapsed_ms < 256 else [(0, 1), (move.time_ms, 32)]
    if move[1:] == previous[1:]:
        return [*fields, (0, 1)]
    fields.append((1, 1))
    key ^= move.time_ms
    for old, new, width in zip(previous[1:], move[1:], _WIDTHS, strict=True):
        fields += [(0, 1)] if old == new else [(1, 1), (new ^ key, abs(width))]
    return fields


def _read_move(reader: BitReader, previous: UserCommand, key: int) -> UserCommand:
    time_ms = previous.time_ms + reader.unsigned(8) if reader.unsigned(1) else reader.signed(32)
    values = list(previous[1:])
    if reader.unsigned(1):
        for index, width in enumerate(_WIDTHS):
            if reader.unsigned(1):
                value = (reader.unsigned(abs(width)) ^ key ^ time_ms) % (1 << abs(width))
                values[index] = to_signed(value, -width) if width < 0 else value
    return UserCommand(time_ms, *values)
