"""Sequenced packets: their headers in both framings, fragments, and the legacy scrambler."""

import struct
from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate
from operator import xor
from typing import Any, NamedTuple

from construct import Int16ul, Int32ul, Struct

from protocol.kernels import entry, kernel
from protocol.quake3.bits import leading_words
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import MAX_MESSAGE_BYTES
from protocol.quake3.text import keying_bytes

FRAGMENT_BYTES = 1300
_FRAGMENT_BIT = 1 << 31  # of the sequence
_FRAGMENT_BYTE_INDEX, _FRAGMENT_BIT_IN_BYTE = 3, 0x80  # the same bit, as it lies in a datagram
_CLEAR_SERVER_BYTES, _CLEAR_CLIENT_BYTES = 4, 12  # how much of a message's start is never scrambled
_DOUBLED = bytes(2 * byte % 256 for byte in range(256))


class Framing(StrEnum):
    """The two ways in which servers wrap their messages."""

    LEGACY = "legacy"
    """Quake III 1.32: scrambled, with no checksum."""
    MODERN = "modern"
    """ioquake3: a checksum, and no scrambling."""


_MODERN = Framing.MODERN  # Python 3.11 is slow to find a member


class Packet(NamedTuple):
    """One datagram of a session, with its header taken apart."""

    sequence: int
    """The number of the message."""
    payload: bytes
    """The message, or one fragment of it."""
    qport: int | None = None
    """The number by which a server tells clients at one address apart. Only clients send it."""
    checksum: int | None = None
    """Only modern framing has it."""
    fragment_offset: int | None = None
    """Where the payload lies in its message, in bytes. None if it is the whole message."""


_HEADER = Struct(
    "sequence" / Int32ul,
    "qport" / Int16ul,
    "checksum" / Int32ul,
    "fragment_offset" / Int16ul,
    "fragment_length" / Int16ul,
)


@cache
def _layout(has_qport: bool, has_checksum: bool, is_fragment: bool) -> struct.Struct:
    """Return the fields of `_HEADER` that one kind of packet has, for both parsing and building."""
    # Even compiled, construct takes longer over a header than the kernel does over the whole message.
    is_present = {
        "sequence": True,
        "qport": has_qport,
        "checksum": has_checksum,
        "fragment_offset": is_fragment,
        "fragment_length": is_fragment,
    }
    fields: list[Any] = _HEADER.subcons
    codes = [field.subcon.fmtstr.removeprefix("<") for field in fields if is_present[field.name]]
    return struct.Struct("<" + "".join(codes))


def checksum(challenge: int, sequence: int) -> int:
    """Return the checksum of modern framing, which shows that the sender knows the challenge."""
    return (challenge ^ sequence * challenge) & 0xFFFFFFFF


def verify_checksum(packet: Packet, challenge: int) -> None:
    """Raise MalformedData if the packet has a checksum, and it is wrong."""
    if packet.checksum is not None and packet.checksum != checksum(challenge, packet.sequence):
        raise MalformedData("the checksum is wrong")


def _is_fragment(datagram: bytes) -> bool:
    return len(datagram) > _FRAGMENT_BYTE_INDEX and datagram[_FRAGMENT_BYTE_INDEX] >= _FRAGMENT_BIT_IN_BYTE


def server_payload(datagram: bytes, framing: Framing) -> bytes:
    """Return what would follow the header if this were a server's packet. Nothing is checked."""
    return datagram[_layout(False, framing is _MODERN, _is_fragment(datagram)).size :]


def parse_packet(datagram: bytes, framing: Framing, *, from_client: bool) -> Packet:
    """Take a datagram's header off. Raises MalformedData."""
    is_fragment = _is_fragment(datagram)
    is_modern = framing is _MODERN
    layout = _layout(from_client, is_modern, is_fragment)
    if len(datagram) < layout.size:
        raise MalformedData("the packet is shorter than its header")
    sequence, *header = layout.unpack_from(datagram)
    payload = datagram[layout.size :]
    qport = header.pop(0) if from_client else None
    claimed_checksum = header.pop(0) if is_modern else None
    offset = None
    if is_fragment:
        sequence -= _FRAGMENT_BIT
        offset, length = header
        if length > FRAGMENT_BYTES or length != len(payload):
            raise MalformedData("the fragment's length is wrong")
    return tuple.__new__(Packet, (sequence, payload, qport, claimed_checksum, offset))  # quicker than Packet(...)


def build_packets(sequence: int, payload: bytes, framing: Framing, challenge: int, qport: int | None) -> list[bytes]:
    """Frame one message, in fragments if it is long. Only clients give a `qport`."""
    header = [] if qport is None else [qport]
    if framing is _MODERN:
        header.append(checksum(challenge, sequence))
    is_long = len(payload) >= FRAGMENT_BYTES
    layout = _layout(qport is not None, framing is _MODERN, is_long)
    if not is_long:
        return [layout.pack(sequence, *header) + payload]
    fragments = []
    for offset in range(0, len(payload) + 1, FRAGMENT_BYTES):  # a short one marks the end, so it may be empty
        piece = payload[offset : offset + FRAGMENT_BYTES]
        fragments.append(layout.pack(sequence | _FRAGMENT_BIT, *header, offset, len(piece)) + piece)
    return fragments


def detect_framing(datagram: bytes, challenge: int, *, from_client: bool = False) -> Framing:
    """Tell the framing by whether a packet holds the right checksum. The protocol number does not tell it."""
    layout = _layout(from_client, True, False)
    if len(datagram) < layout.size:
        return Framing.LEGACY
    sequence, *_, claimed_checksum = layout.unpack_from(datagram)
    is_modern = claimed_checksum == checksum(challenge, sequence & ~_FRAGMENT_BIT)
    return Framing.MODERN if is_modern else Framing.LEGACY


class Reassembler:
    """Joins the fragments of one message at a time, in whatever order they come."""

    def __init__(self) -> None:
        self._sequence = -1
        self._pieces: dict[int, bytes] = {}

    def add(self, packet: Packet) -> bytes | None:
        """Return the whole message once it is there."""
        if packet.fragment_offset is None:
            return packet.payload
        if packet.fragment_offset % FRAGMENT_BYTES or packet.fragment_offset > MAX_MESSAGE_BYTES:
            raise MalformedData("the fragment's offset is wrong")
        if packet.sequence != self._sequence:
            self._sequence, self._pieces = packet.sequence, {}
        self._pieces[packet.fragment_offset] = packet.payload
        message = b""
        while len(message) in self._pieces:
            piece = self._pieces[len(message)]
            message += piece
            if len(piece) < FRAGMENT_BYTES:
                self._pieces = {}
                return message
        return None


@lru_cache(maxsize=256)
def _key_period(command: str) -> bytes:
    """Return one period of a command's key: the running XOR of its text, repeated, with every second byte doubled."""
    # Two rounds of the text bring the doubling back in step, and two such pairs cancel each other out.
    pattern = bytearray(4 * (keying_bytes(command) or b"\0"))
    pattern[1::2] = pattern[1::2].translate(_DOUBLED)
    return bytes(accumulate(pattern, xor))


@kernel
def _xor(data: bytearray, start: int, seed: int, period: bytes) -> None:
    place = 0
    for index in range(start, len(data)):
        data[index] ^= (period[place] ^ seed) & 255
        place = place + 1 if place + 1 < len(period) else 0


@cache
def _scrambler() -> Callable[[bytearray, int, int, bytes], None]:
    return entry(_xor, bytearray(), 0, 0, b"")


def _scramble(payload: bytes, clear_bytes: int, seed: int, command: str) -> bytes:
    """XOR all but the first `clear_bytes` with the command's key and the seed's low byte."""
    data = bytearray(payload)
    _scrambler()(data, clear_bytes, seed % 256, _key_period(command))
    return bytes(data)


def scramble_server_message(payload: bytes, sequence: int, challenge: int, client_command: str) -> bytes:
    """Apply or undo the legacy scrambling, given the client command that the message acknowledges."""
    return _scramble(payload, _CLEAR_SERVER_BYTES, challenge ^ sequence, client_command)


def acknowledged_client_command(payload: bytes) -> int:
    """Read the first field of a server message, which the scrambler leaves legible."""
    return leading_words(payload, 1)[0]


def scramble_client_message(
    payload: bytes, challenge: int, server_command_text: Callable[[int], str], opening: tuple[int, ...] = ()
) -> bytes:
    """Apply or undo the legacy scrambling, given a look-up of server commands by their sequence.

    `opening` saves reading the message's first three fields.
    """
    server_id, acknowledged_message, acknowledged_command = opening or leading_words(payload, 3)
    seed = challenge ^ server_id ^ acknowledged_message
    return _scramble(payload, _CLEAR_CLIENT_BYTES, seed, server_command_text(acknowledged_command))
