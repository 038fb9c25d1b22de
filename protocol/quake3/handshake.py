"""Getting a slot on a server: challenge, then connect."""

import re
from collections.abc import Mapping

from protocol.quake3 import connectionless
from protocol.quake3.session import ClientSession
from protocol.quake3.text import to_int

CLASSIC_PROTOCOL = 68  # for servers too old to name theirs in the challenge

_WANTED_PROTOCOL = re.compile(r"protocol version ([0-9]{1,4})")
_WANTED_GAME_NAME = re.compile(r"Game mismatch: This is a ([\w.-]{1,64}) server", re.ASCII)
_STALE_CHALLENGE = re.compile(r"bad challenge|Incorrect challenge")
_TOO_SOON = "Reconnecting, please wait"  # Quake3e says so; the other engines keep silent


class Handshake:
    """The client's side of getting a slot.

    Send `request()` until `accepted` or `refusal` is set, passing every reply to `receive`.
    """

    def __init__(self, userinfo: Mapping[str, str], qport: int, nonce: int) -> None:
        connectionless.connect_request(userinfo)  # refuses illegal values before anything is sent
        self.qport = qport
        self.challenge: int | None = None
        self.protocol = CLASSIC_PROTOCOL
        self.accepted = False
        self.refusal: str | None = None
        self._userinfo = dict(userinfo)
        self._nonce = nonce
        self._protocol_corrected = False
        self._corrected_game_name: str | None = None

    def request(self) -> bytes:
        """Return the datagram to send next, or again."""
        if self.challenge is None:
            return connectionless.challenge_request(self._nonce, self._corrected_game_name or connectionless.GAME_NAME)
        numbers = {"challenge": self.challenge, "qport": self.qport, "protocol": self.protocol}
        return connectionless.connect_request(self._userinfo | {key: str(value) for key, value in numbers.items()})

    def receive(self, datagram: bytes) -> bool:
        """Take a datagram, and tell whether it moved the handshake on."""
        if not datagram.startswith(connectionless.MARKER):
            return self._is_for_our_slot(datagram) and self._read_welcome([])
        packet = connectionless.parse_text(datagram)
        numbers = [to_int(word) for word in packet.words[1:]]
        if packet.name == "challengeresponse":
            return self._read_challenge(numbers)
        if packet.name == "connectresponse":
            return self._read_welcome(numbers)
        if packet.name == "print":
            self._read_objection(packet.body.strip())
            return True
        return False

    def _is_for_our_slot(self, datagram: bytes) -> bool:
        """A message under our challenge stands for a welcome that was lost. Asking again would be ignored for 3 s."""
        return self.challenge is not None and ClientSession(self.challenge, self.qport).receive(datagram) is not None

    def _read_challenge(self, numbers: list[int]) -> bool:
        """The numbers are the challenge and, from newer servers, our nonce and their protocol."""
        if not numbers:
            return False
        if len(numbers) > 1 and numbers[1] != self._nonce:
            return False
        # Each request makes the server forget the challenge before, so the newest answer counts.
        self.challenge = numbers[0]
        if len(numbers) > 2 and not self._protocol_corrected:
            self.protocol = numbers[2]
        return True

    def _read_welcome(self, numbers: list[int]) -> bool:
        """Newer servers repeat the challenge."""
        if self.challenge is None:
            return False
        if numbers and numbers[0] != self.challenge:
            return False
        self.accepted = True
        return True

    def _read_objection(self, reason: str) -> None:
        protocol = _WANTED_PROTOCOL.search(reason)
        game_name = _WANTED_GAME_NAME.match(reason)
        if protocol and not self._protocol_corrected and int(protocol[1]) != self.protocol:
            self.protocol, self._protocol_corrected = int(protocol[1]), True
        elif game_name and self._corrected_game_name is None:
            self._corrected_game_name = game_name[1]
        elif _STALE_CHALLENGE.search(reason):
            self.challenge = None
        elif not reason.startswith(_TOO_SOON):
            self.refusal = reason
