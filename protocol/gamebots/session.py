"""A client's side of one connection: it answers the greeting and the password, and queues commands."""

from collections.abc import Iterator
from enum import Enum

from protocol.gamebots import commands, exports, messages
from protocol.gamebots.errors import LoginRefused, NoRoom, UnknownDialect, UnsendableText
from protocol.gamebots.line import Line, build_line
from protocol.gamebots.records import COMMANDS, Record
from protocol.gamebots.stream import Handshake, Stream, Update

MAX_ATTRIBUTES = 32
"""The server reads no more of a command."""
_SPOKEN = "botclient speaks GameBots2004 and GameBots for UT3"


class Role(Enum):
    """What a client connects as. Each has a port of its own, and the value is its usual number."""

    BOT = 3000
    """It plays."""
    CONTROL = 3001
    """It runs the server."""
    OBSERVER = 3002
    """It follows one player."""


_ROLES: dict[type, Role] = {
    messages.BotHello: Role.BOT,
    messages.ControlHello: Role.CONTROL,
    messages.ObserverHello: Role.OBSERVER,
}


class Session:
    """Turns one connection's bytes into updates and its commands into bytes, and logs in on the way."""

    def __init__(self, role: Role = Role.BOT, password: str = "") -> None:
        self.stream = Stream()
        """What has been received."""
        self.is_greeted = False
        """Whether the server has greeted us in the role that we want."""
        self.is_ready = False
        """Whether the handshake is over."""
        self._role = role
        self._password = password
        self._outgoing: list[bytes] = []

    def receive(self, data: bytes) -> Iterator[Update]:
        """Yield the updates, from the handshake on. Raises a PeerError."""
        for update in self.stream.feed(data):
            if not self.is_greeted:
                self._greet(update)
            elif self.is_ready or self._log_in(update):
                yield update

    def send(self, command: Record | Line) -> None:
        """Queue a command. Raises UnsendableText, and then queues nothing."""
        line = command if isinstance(command, Line) else COMMANDS.encode(command)
        if len(line.attributes) > MAX_ATTRIBUTES:
            raise UnsendableText(f"a command has at most {MAX_ATTRIBUTES} attributes")
        self._outgoing.append(build_line(line))

    def take_outgoing(self) -> bytes:
        """Return the bytes to send, and forget them."""
        data, self._outgoing = b"".join(self._outgoing), []
        return data

    def _greet(self, first: Update) -> None:
        role = _ROLES.get(type(first))
        if isinstance(first, exports.GameInfo):
            raise UnknownDialect(f"speaks the GameBots of the first Unreal Tournament; {_SPOKEN}")
        if role is None:
            raise UnknownDialect(f"does not greet as a GameBots server does; check the port, as {_SPOKEN}")
        if role is not self._role:
            wanted = f"{self._role.name.lower()} port, usually {self._role.value}"
            raise UnknownDialect(f"is the server's {role.name.lower()} port; use its {wanted}")
        if isinstance(first, messages.BotHello) and first.server_full:
            raise NoRoom("is full")
        self.is_greeted = True
        self.send(commands.Ready())

    def _log_in(self, update: Update) -> bool:
        if isinstance(update, messages.PasswordWanted):
            if not self._password:
                raise LoginRefused("wants a password; give it with --password")
            self.send(commands.Password(password=self._password))
        elif isinstance(update, messages.PasswordWrong):
            raise LoginRefused("says that the password is wrong; check --password")
        elif isinstance(update, exports.GameInfo) and self._role is not Role.OBSERVER:
            raise UnknownDialect(f"speaks an early or modified GameBots, whose handshake has no SHS; {_SPOKEN}")
        self.is_ready = isinstance(update, Handshake | exports.GameInfo)
        return self.is_ready
