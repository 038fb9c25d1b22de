"""Sequenced packets: their headers in both framings, fragments, and the legacy scrambler."""

import struct
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from construct import Int16ul, Int32ul, Struct

from protocol.kernels import kernel
from protocol.quake3.bits import leading_words
from protocol.quake3.errors import MalformedData
from protocol.quake3.fields import MAX_MESSAGE_BYTES
from protocol.quake3.text import keying_bytes

FRAGMENT_BYTES = 1300
_FRAGMENT_BIT = 1 << 31


class Framing(StrEnum):
    LEGACY = "legacy"  # Quake III 1.32: scrambled, with no checksum
    MODERN = "modern"  # ioquake3: a checksum, and no scrambling


_MODERN = Framing.MODERN  # Python 3.11 is slow to find a member


class Packet(NamedTuple):
    sequence: int
    payload: bytes
    qport: int | None = None  # from clients only
    checksum: int | None = None  # in modern framing only
    fragment_offset: int | None = None


def checksum(challenge: int, sequence: int) -> int:
    return (challenge ^ sequence * challenge) & 0xFFFFFFFF


_HEADER = Struct(
    "sequence" / Int32ul,
    "qport" / Int16ul,  # from clients only
    "checksum" / Int32ul,  # in modern framing only
    "offset" / Int16ul,  # these two in fragments only
    "length" / Int16ul,
)


@cache
def _layout(has_qport: bool, has_checksum: bool, is_fragment: bool) -> struct.Struct:
    """Flatten one kind of header. Walking the construct for each packet would cost more than decoding a snapshot."""
    fields: Any = compress(_HEADER.subcons, (True, has_qport, has_checksum, is_fragment, is_fragment))
    return struct.Struct("<" + "".join(field.subcon.fmtstr[1:] for field in fields))


def parse_packet(datagram: bytes, framing: Framing, *, from_client: bool) -> Packet:
    is_fragment = len(datagram) > 3 and datagram[3] >= 0x80
    is_modern = framing is _MODERN
    layout = _layout(from_client, is_modern, is_fragment)
    if len(datagram) < layout.size:
        raise MalformedData("the packet is shorter than its header")
    (sequence, *header), payload = layout.unpack_from(datagram), datagram[layout.size :]
    qport = header.pop(0) if from_client else None
    claimed_checksum = header.pop(0) if is_modern else None
    if is_fragment and (header[1] > FRAGMENT_BYTES or header[1] != len(payload)):
        raise MalformedData("the fragment's length is wrong")
    offset = header[0] if is_fragment else None
    return tuple.__new__(Packet, (sequence & ~_FRAGMENT_BIT, payload, qport, claimed_checksum, offset))


def build_packets(sequence: int, payload: bytes, framing: Framing, challenge: int, qport: int | None) -> list[bytes]:
    """Frame one message, in fragments if it is long. Only clients give a `qport`."""
    header = [] if qport is None else [qport]
    if framing is _MODERN:
        header.append(checksum(challenge, sequence))
    is_long = len(payload) >= FRAGMENT_BYTES
    layout = _layout(qport is not None, framing is _MODERN, is_long)
    if not is_long:
        return [layout.pack(sequence, *header) + payload]
    pieces = [(start, payload[start : start + FRAGMENT_BYTES]) for start in range(0, len(payload) + 1, FRAGMENT_BYTES)]
    return [layout.pack(sequence | _FRAGMENT_BIT, *header, start, len(piece)) + piece for start, piece in pieces]


def detect_framing(server_datagram: bytes, challenge: int) -> Framing:
    """Tell the framing from a server's packet. The protocol number does not tell it."""
    sequence = int.from_bytes(server_datagram[:4], "little") & ~_FRAGMENT_BIT
    is_modern = server_datagram[4:8] == checksum(challenge, sequence).to_bytes(4, "little")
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
        while (piece := self._pieces.get(len(message))) is not None:
            message += piece
            if len(piece) < FRAGMENT_BYTES:
                self._pieces = {}
                return message
        return None


@kernel
def _stir(data: bytearray, start: int, key: int, text: bytes) -> None:
    for index in range(start, len(data)):
        if len(text):
            key ^= int(text[(index - start) % len(text)]) << (index & 1)
        data[index] ^= key & 255


def _scramble(payload: bytes, start: int, seed: int, command: str) -> bytes:
    data = bytearray(payload)
    _stir(data, start, seed & 255, keying_bytes(command))
    return bytes(data)


def scramble_server_message(payload: bytes, sequence: int, challenge: int, client_command: str) -> bytes:
    """Apply or undo the legacy scrambling, given the client command that the message acknowledges."""
    return _scramble(payload, 4, challenge ^ sequence, client_command)


def acknowledged_client_command(server_payload: bytes) -> int:
    """Read the first field of a server message, which the scrambler leaves legible."""
    return leading_words(server_payload, 1)[0]


def scramble_client_message(
    payload: bytes, challenge: int, server_command_text: Callable[[int], str], opening: tuple[int, ...] = ()
) -> bytes:
    """Apply or undo the legacy scrambling, given a look-up of server commands by their sequence.

    `opening` saves reading the message's first three fields.
    """
    server_id, acknowledged_message, acknowledged_command = opening or leading_words(payload, 3)
    return _scramble(
        payload, 12, challenge ^ server_id ^ acknowledged_message, server_command_text(acknowledged_command)
    )
