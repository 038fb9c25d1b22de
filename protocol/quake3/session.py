"""The client's side of a session, from `connectResponse` on. Datagrams go in; updates and datagrams come out."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from protocol.quake3 import connectionless, netchan
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat, UserCommand
from protocol.quake3.continuity import Continuity
from protocol.quake3.errors import IllegalRequest, MalformedData
from protocol.quake3.fields import MAX_RELIABLE_COMMANDS
from protocol.quake3.netchan import Framing
from protocol.quake3.server_message import Gamestate, ServerMessage, Snapshot
from protocol.quake3.stream import SYSTEM_INFO, ConfigstringChanged, ServerStream, Update
from protocol.quake3.text import parse_info, to_int

MAX_COMMAND_CHARS = 1022
_COMMAND_CHARS_PER_MESSAGE = 4096
_GREETING_SEQUENCE = 1
_LEGACY = Framing.LEGACY  # Python 3.11 is slow to find a member
_new = tuple.__new__  # skips the generated constructors


class Received(NamedTuple):
    """One whole server message."""

    payload: bytes
    """Its bytes unscrambled, as a demo stores them."""
    message: ServerMessage
    """What they decode to."""
    updates: list[Update]
    """What is new in it."""


class ClientSession:
    """Keeps a client's sequences, keys and unacknowledged commands."""

    def __init__(self, challenge: int, qport: int) -> None:
        self.challenge = challenge
        self.qport = qport
        self.framing: Framing | None = None  # known from the first good message
        self.stream = ServerStream()
        self.server_id = 0
        self.client_number = -1
        self.rejected_datagrams = 0
        self._client_messages = ClientMessageFormat(self.stream.command_text)
        self._reassembler = netchan.Reassembler()
        self._incoming_sequence = 0
        self._outgoing_sequence = _GREETING_SEQUENCE
        self._continuity = Continuity(0)
        self._has_base = False
        self._in_world = False
        self._command_sequence = 0
        self._sent_commands = [""] * MAX_RELIABLE_COMMANDS
        self._unacknowledged: deque[tuple[int, str]] = deque()

    def receive(self, datagram: bytes) -> Received | None:
        """Take a datagram. Stale, repeated and malformed ones give None and change nothing."""
        if datagram.startswith(connectionless.MARKER):
            return None
        try:
            return self._receive(datagram)
        except MalformedData:
            self.rejected_datagrams += 1
            return None

    def queue_command(self, text: str) -> int:
        """Send a command with every message until the server acknowledges it. Return its number."""
        if len(text) > MAX_COMMAND_CHARS or "\0" in text:
            raise IllegalRequest(f"a command has at most {MAX_COMMAND_CHARS} characters, and no zero byte")
        if not self.has_room_for_command:
            raise IllegalRequest("too many commands await the server's acknowledgement")
        self._command_sequence += 1
        self._sent_commands[self._command_sequence % MAX_RELIABLE_COMMANDS] = text
        self._unacknowledged.append((self._command_sequence, text))
        return self._command_sequence

    @property
    def has_room_for_command(self) -> bool:
        """Whether one more command may await the server's acknowledgement."""
        return len(self._unacknowledged) < MAX_RELIABLE_COMMANDS - 1

    @property
    def commands_pending(self) -> int:
        """How many of our commands the server has yet to acknowledge."""
        return len(self._unacknowledged)

    def datagrams(self, moves: Sequence[UserCommand] = ()) -> list[bytes]:
        """Build the next message. Until the server has shown its framing, that is always the same greeting."""
        if self.framing is None:
            return self._greeting()
        commands, room = [], _COMMAND_CHARS_PER_MESSAGE
        for sequence, text in self._unacknowledged:
            room -= len(text)
            if room < 0:
                break
            commands.append((sequence, text))
        opening = self.server_id, self._incoming_sequence, self.stream.command_sequence
        payload = self._client_messages.encode(_new(ClientMessage, (*opening, commands, moves, self._has_base)))
        if self.framing is _LEGACY:
            payload = netchan.scramble_client_message(payload, self.challenge, self.stream.command_text, opening)
        self._outgoing_sequence += 1
        return netchan.build_packets(self._outgoing_sequence, payload, self.framing, self.challenge, self.qport)

    def _greeting(self) -> list[bytes]:
        """Return a first message that is sound in both framings. Quake3e sends nothing until it has one.

        The checksum of message 1 is zero. A legacy server reads those zeros as a wrong server id, and the rest as
        acknowledging nothing. Either kind of server answers with its gamestate.
        """
        payload = self._client_messages.encode(ClientMessage(0, 0, 0))
        return netchan.build_packets(_GREETING_SEQUENCE, payload, Framing.MODERN, self.challenge, self.qport)

    def _receive(self, datagram: bytes) -> Received | None:
        framing = self.framing or netchan.detect_framing(datagram, self.challenge)
        packet = netchan.parse_packet(datagram, framing, from_client=False)
        if packet.sequence <= self._incoming_sequence:
            return None
        netchan.verify_checksum(packet, self.challenge)
        payload = self._reassembler.add(packet)
        if payload is None:
            return None
        acknowledged = netchan.acknowledged_client_command(payload)
        # Legacy framing has no checksum, so this field is what tells the server's messages from junk.
        oldest = max(0, self._command_sequence - MAX_RELIABLE_COMMANDS)
        if not oldest <= acknowledged <= self._command_sequence:
            raise MalformedData("it acknowledges a command that we never sent")
        if framing is _LEGACY:
            command = self._sent_commands[acknowledged % MAX_RELIABLE_COMMANDS]
            payload = netchan.scramble_server_message(payload, packet.sequence, self.challenge, command)
        message = self.stream.format.decode(payload, packet.sequence)
        if not self._continuity.believes(message, self.stream.command_sequence):
            raise MalformedData("it does not follow on from the messages before it")

        self.framing, self._incoming_sequence = framing, packet.sequence
        self._has_base = message.snapshot is not None
        while self._unacknowledged and self._unacknowledged[0][0] <= acknowledged:
            self._unacknowledged.popleft()
        updates = self.stream.apply(message)
        for update in updates:
            self._follow(update)
        return _new(Received, (payload, message, updates))

    def _follow(self, update: Update) -> None:
        """Keep the server id current: under an old one the server ignores our moves."""
        if isinstance(update, Snapshot):
            self._in_world = self._in_world or update.active
        elif isinstance(update, Gamestate):
            self._client_messages.checksum_feed = update.checksum_feed
            self.client_number = update.client_number
            self._in_world = False
            self._read_server_id()
        elif isinstance(update, ConfigstringChanged):
            if update.number == SYSTEM_INFO:
                self._read_server_id()
        elif update.words[0] == "map_restart" and not self._in_world:
            self.server_id = 0  # a loading client is never told the new id; a wrong one brings a new gamestate

    def _read_server_id(self) -> None:
        system_info = parse_info(self.stream.configstrings.get(SYSTEM_INFO, ""))
        self.server_id = to_int(system_info.get("sv_serverid"))
