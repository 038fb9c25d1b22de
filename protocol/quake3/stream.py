"""What a series of server messages adds up to. Live sessions and recordings both go through here."""

from typing import NamedTuple

from protocol.quake3.fields import MAX_CONFIGSTRINGS, MAX_RELIABLE_COMMANDS
from protocol.quake3.server_message import Gamestate, ServerMessage, ServerMessageFormat, Snapshot
from protocol.quake3.text import split_command, to_int

MAX_CONFIGSTRING_CHARS = 16384

SERVER_INFO, SYSTEM_INFO = 0, 1

# The commands that set a configstring: at once, or in pieces if it is big.
_WHOLE, _FIRST_PIECE, _MIDDLE_PIECE, _LAST_PIECE = "cs", "bcs0", "bcs1", "bcs2"


class ServerCommand(NamedTuple):
    """A reliable command other than a configstring change."""

    words: list[str]
    """Its name, then its arguments. Never empty."""


class ConfigstringChanged(NamedTuple):
    """A new value for one of the server's numbered texts."""

    number: int
    """Which configstring."""
    value: str
    """Its whole new text."""


Update = Gamestate | Snapshot | ServerCommand | ConfigstringChanged


class ServerStream:
    """Turns messages into updates: each command once and in order, and big configstrings in one piece."""

    def __init__(self) -> None:
        self.format = ServerMessageFormat()
        self.configstrings: dict[int, str] = {}
        self.command_sequence = 0
        self._recent_commands = [""] * MAX_RELIABLE_COMMANDS
        self._big_configstring = ""

    def command_text(self, sequence: int) -> str:
        """Return a recent command. Client messages are keyed with the one that they acknowledge."""
        return self._recent_commands[sequence % MAX_RELIABLE_COMMANDS]

    def feed(self, payload: bytes, sequence: int) -> list[Update]:
        """Decode and apply one message. Raises MalformedData, and then nothing has changed."""
        return self.apply(self.format.decode(payload, sequence))

    def apply(self, message: ServerMessage) -> list[Update]:
        """Take a decoded message, and return what is new in it."""
        updates: list[Update] = []
        for sequence, text in message.commands:
            if sequence > self.command_sequence:
                self.command_sequence = sequence
                self._recent_commands[sequence % MAX_RELIABLE_COMMANDS] = text
                if update := self._interpret(split_command(text)):
                    updates.append(update)
        if message.gamestate is not None:
            self.command_sequence = message.gamestate.command_sequence
            self.configstrings = dict(message.gamestate.configstrings)
            updates.append(message.gamestate)
        if message.snapshot is not None:
            updates.append(message.snapshot)
        return updates

    def _interpret(self, words: list[str]) -> Update | None:
        if not words:
            return None
        if words[0] not in (_WHOLE, _FIRST_PIECE, _MIDDLE_PIECE, _LAST_PIECE) or len(words) < 2:
            return ServerCommand(words)
        value = " ".join(words[2:])
        if words[0] in (_MIDDLE_PIECE, _LAST_PIECE):
            value = (self._big_configstring + value)[:MAX_CONFIGSTRING_CHARS]
        if words[0] in (_FIRST_PIECE, _MIDDLE_PIECE):
            self._big_configstring = value
            return None
        number = to_int(words[1], -1)
        if not 0 <= number < MAX_CONFIGSTRINGS:
            return None
        self.configstrings[number] = value
        return ConfigstringChanged(number, value)
