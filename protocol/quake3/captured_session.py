"""Following somebody else's session from a capture, which may lack its start, some packets or one direction.

Modern framing needs only the server's packets. In legacy framing each direction is scrambled with the challenge's low
byte and the last command of the other; where those were not captured, they are guessed and checked by decoding.
"""

import itertools
from enum import Enum
from typing import NamedTuple

from protocol.quake3 import connectionless, netchan
from protocol.quake3.bits import BitReader
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat, parse_without_moves
from protocol.quake3.connectionless import TextPacket
from protocol.quake3.continuity import Continuity
from protocol.quake3.errors import MalformedData
from protocol.quake3.message_kernel import COMMAND, GAMESTATE, SNAPSHOT
from protocol.quake3.netchan import Framing
from protocol.quake3.session import Received
from protocol.quake3.stream import ServerStream
from protocol.quake3.text import to_int

MAX_KEPT_COMMANDS = 256
MAX_PLAUSIBLE_COMMAND = 1 << 20
MAX_KEY_SEARCHES = 200  # each tries all 256 keys
MAX_SEQUENCE_JUMP = 1 << 16  # 55 minutes of snapshots; anything further ahead is not from this server
_SEARCHES_FOR_EACH_COMMAND = 3
_FIRST_SEQUENCE = (1).to_bytes(4, "little")
_ALL_KEYS = range(256)
_MAX_LIKELY_COMMAND = 1 << 16
_OPENING_BYTES = 8  # hold a message's acknowledgement and first opcode
_USUAL_COMMANDS = ("score", "acc", "vdr", "donedl", "disconnect")


class Unread(Enum):
    """Why a sound datagram gave no message."""

    FRAGMENT = "a fragment"
    STALE = "late or repeated"
    DOUBTED = "too far ahead to be believed"
    NO_KEY = "scrambled with a key that is not in the capture"


class ConnectRequest(NamedTuple):
    """A client's `connect` packet."""

    userinfo: dict[str, str]
    """Its name and settings, secrets included."""


class DecodedDatagram(NamedTuple):
    """What one datagram held."""

    sequence: int | None
    """None outside the session's numbering."""
    content: TextPacket | ConnectRequest | Received | ClientMessage | Unread
    """What it said, or why that is not known."""


def likely_framings(datagram: bytes) -> list[Framing]:
    """Return the framings in which a datagram could be a server's. One in some hundred foreign ones passes."""
    likely = []
    for framing in Framing:
        reader = BitReader(netchan.server_payload(datagram, framing)[:_OPENING_BYTES])
        try:
            if reader.unsigned(32) < _MAX_LIKELY_COMMAND and reader.unsigned(8) in (COMMAND, SNAPSHOT, GAMESTATE):
                likely.append(framing)
        except MalformedData:
            continue
    return likely


class _Direction:
    """What one end has sent so far."""

    def __init__(self) -> None:
        self.sequence = 0
        self.reassembler = netchan.Reassembler()
        self.commands = {0: ""}

    def remember(self, sequence: int, command: str) -> None:
        self.commands.setdefault(sequence, command)
        if len(self.commands) > MAX_KEPT_COMMANDS:
            del self.commands[next(iter(self.commands))]


class CaptureDecoder:
    """Decodes the captured datagrams between one client and one server.

    `framing` is used while no handshake tells it. `stream` is replaced when the client connects again.
    """

    def __init__(self, framing: Framing = Framing.LEGACY, with_moves: bool = False) -> None:
        self.framing = framing
        self._with_moves = with_moves
        self._offered_challenge: int | None = None
        self._has_asked_to_connect = False
        self._searches_left = MAX_KEY_SEARCHES
        self._begin(None)

    def from_server(self, datagram: bytes) -> DecodedDatagram:
        """Take one of the server's datagrams. Raises MalformedData for a damaged one."""
        if datagram.startswith(connectionless.MARKER):
            return DecodedDatagram(None, self._follow_handshake(connectionless.parse_text(datagram)))
        if self._challenge is not None and not self._server.sequence:
            self.framing = netchan.detect_framing(datagram, self._challenge)
        sequence, payload = self._unframe(datagram, self._server)
        if isinstance(payload, bytes) and self.framing is Framing.LEGACY:
            payload = self._unscramble(payload, sequence)
        if isinstance(payload, Unread):
            return DecodedDatagram(sequence, payload)
        message = self.stream.format.decode(payload, sequence)
        if not self._continuity.believes(message, self.stream.command_sequence):
            return DecodedDatagram(sequence, Unread.DOUBTED)
        self._server.sequence = sequence
        for command in message.commands:
            self._server.remember(*command)
        if message.gamestate:
            self._client_messages.checksum_feed = message.gamestate.checksum_feed
        return DecodedDatagram(sequence, Received(payload, message, self.stream.apply(message)))

    def from_client(self, datagram: bytes) -> DecodedDatagram:
        """Take one of the client's datagrams. Raises MalformedData for a damaged one."""
        if datagram.startswith(connectionless.CONNECT_PREFIX):
            userinfo = connectionless.parse_connect_request(datagram)
            self._offered_challenge, self._has_asked_to_connect = to_int(userinfo.get("challenge")), True
            return DecodedDatagram(None, ConnectRequest(userinfo))
        if datagram.startswith(connectionless.MARKER):
            return DecodedDatagram(None, connectionless.parse_text(datagram))
        if self._has_asked_to_connect and datagram.startswith(_FIRST_SEQUENCE):  # the welcome was lost, or not captured
            self._has_asked_to_connect = False
            self._begin(self._offered_challenge)
        if self._challenge is not None and not self._server.sequence:
            self.framing = netchan.detect_framing(datagram, self._challenge, from_client=True)
        sequence, payload = self._unframe(datagram, self._client)
        if isinstance(payload, Unread):
            return DecodedDatagram(sequence, payload)
        if self.framing is Framing.LEGACY:
            if self._key is None:
                return DecodedDatagram(sequence, Unread.NO_KEY)
            try:
                payload = netchan.scramble_client_message(payload, self._key, self._server.commands.__getitem__)
            except KeyError:  # the server command that keys it was not captured
                return DecodedDatagram(sequence, Unread.NO_KEY)
        message = self._client_messages.parse(payload) if self._with_moves else parse_without_moves(payload)
        self._client.sequence = sequence
        for command in message.commands:
            self._client.remember(*command)
        return DecodedDatagram(sequence, message)

    def _begin(self, challenge: int | None) -> None:
        self.stream = ServerStream()
        self._continuity = Continuity(None if challenge is None else 0)
        self._challenge = self._key = challenge
        self._server, self._client = _Direction(), _Direction()
        self._client_messages = ClientMessageFormat(self.stream.command_text)
        self._searched_command = 0
        self._searches_for_command = 0

    def _follow_handshake(self, packet: TextPacket) -> TextPacket:
        named = to_int(packet.words[1]) if len(packet.words) > 1 else None
        if packet.name == "challengeresponse":
            self._offered_challenge = named
        elif packet.name == "connectresponse":
            challenge = self._offered_challenge if named is None else named
            if self._has_asked_to_connect or challenge != self._challenge:  # otherwise it is a repeat
                self._begin(challenge)
            self._has_asked_to_connect = False
        return packet

    def _unframe(self, datagram: bytes, direction: _Direction) -> tuple[int, bytes | Unread]:
        packet = netchan.parse_packet(datagram, self.framing, from_client=direction is self._client)
        if packet.sequence <= direction.sequence:
            return packet.sequence, Unread.STALE
        if direction.sequence and packet.sequence > direction.sequence + MAX_SEQUENCE_JUMP:
            raise MalformedData("the sequence number is far ahead")
        if self._challenge is not None:
            netchan.verify_checksum(packet, self._challenge)
        payload = direction.reassembler.add(packet)
        return packet.sequence, Unread.FRAGMENT if payload is None else payload

    def _unscramble(self, payload: bytes, sequence: int) -> bytes | Unread:
        acknowledged = netchan.acknowledged_client_command(payload)
        if not 0 <= acknowledged < MAX_PLAUSIBLE_COMMAND:
            raise MalformedData("it acknowledges a command that no client has sent")
        known = self._client.commands.get(acknowledged)
        if known is not None and self._key is not None:
            return netchan.scramble_server_message(payload, sequence, self._key, known)
        keys = self._keys_to_try(acknowledged)
        commands = _USUAL_COMMANDS if known is None else [known]
        for command, key in itertools.product(commands, keys):
            clear = netchan.scramble_server_message(payload, sequence, key, command)
            if self.stream.format.fits(clear, sequence):
                self._key = key
                self._client.remember(acknowledged, command)
                return clear
        return Unread.NO_KEY

    def _keys_to_try(self, acknowledged: int) -> range:
        if self._key is not None:
            return range(self._key, self._key + 1)
        searches = self._searches_for_command if self._searched_command == acknowledged else 0
        if searches >= _SEARCHES_FOR_EACH_COMMAND or not self._searches_left:
            return range(0)
        self._searched_command = acknowledged
        self._searches_for_command = searches + 1
        self._searches_left -= 1
        return _ALL_KEYS
