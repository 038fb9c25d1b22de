"""Packets outside a session: challenge, connect, status and rcon."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from construct import Const, ConstructError, GreedyBytes, Int16ub, Struct

from protocol.quake3 import adaptive_huffman
from protocol.quake3.errors import IllegalRequest, MalformedData
from protocol.quake3.text import build_info, parse_info, quote, split_command

MARKER = b"\xff\xff\xff\xff"
CONNECT_PREFIX = MARKER + b"connect "
NONCE_BITS = 31  # servers read it as a signed 32-bit number
GAME_NAME = "Quake3Arena"  # OpenArena uses it too
MAX_USERINFO_CHARS = 1000  # of the engine's 1024; the server adds our address
_MAX_PARSED_USERINFO_CHARS = 2 * MAX_USERINFO_CHARS  # other clients may send more than we do

_TEXT_PACKET = Struct(Const(MARKER), "text" / GreedyBytes)
_CONNECT_PACKET = Struct(Const(CONNECT_PREFIX), "length" / Int16ub, "coded" / GreedyBytes)
_STATUS_ROW = re.compile(r'\s*(?P<score>-?[0-9]{1,10})\s+(?P<ping>-?[0-9]{1,10})[^"]*(?:"(?P<name>.*)")?')


class TextPacket(NamedTuple):
    """A connectionless packet other than `connect`."""

    words: list[str]
    """Those of its first line."""
    body: str
    """All that follows that line."""

    @property
    def name(self) -> str:
        """Its first word, in lower case."""
        return self.words[0].lower() if self.words else ""


class StatusRow(NamedTuple):
    """One player in a server's status."""

    name: str
    """As the player wrote it, with its colour codes."""
    score: int
    """The game's points."""
    ping_ms: int
    """The round trip that the server measures."""


class Status(NamedTuple):
    """What a server tells anyone who asks."""

    info: dict[str, str]
    """Its settings, with their names in lower case."""
    players: list[StatusRow]
    """Those who are connected."""


def build_text(text: str) -> bytes:
    """Return the connectionless packet that carries a text."""
    return _TEXT_PACKET.build({"text": text.encode("latin-1", "replace")})


def parse_text(datagram: bytes) -> TextPacket:
    """Read a connectionless packet. Raises MalformedData."""
    try:
        text = _TEXT_PACKET.parse(datagram).text.decode("latin-1")
    except ConstructError:
        raise MalformedData("not a connectionless packet") from None
    first_line, _, body = text.rstrip("\0").partition("\n")
    return TextPacket(split_command(first_line), body)


def challenge_request(nonce: int, game_name: str = GAME_NAME) -> bytes:
    """Ask for the challenge that a `connect` packet must quote."""
    return build_text(f"getchallenge {nonce} {game_name}")


def status_request(nonce: int) -> bytes:
    """Ask for the server's settings and players."""
    return build_text(f"getstatus {nonce}")


def info_request(nonce: int) -> bytes:
    """Ask for the few settings that a list of servers shows."""
    return build_text(f"getinfo {nonce}")


def rcon_request(password: str, command: str) -> bytes:
    """Ask for a console command. The output comes back in `print` packets."""
    if re.search(r'[\s"]', password) or re.search(r"[\r\n\0]", command):
        raise IllegalRequest("an rcon password has no spaces or quotes, and a command is one line")
    return build_text(f"rcon {password} {command}")


def connect_request(userinfo: Mapping[str, str]) -> bytes:
    """Ask for a slot. Raises IllegalRequest for user info that the wire cannot carry."""
    text = quote(build_info(userinfo)).encode("latin-1", "replace")
    if len(text) > MAX_USERINFO_CHARS:
        raise IllegalRequest(f"the name, password and other user info exceed {MAX_USERINFO_CHARS} characters")
    return _CONNECT_PACKET.build({"length": len(text), "coded": adaptive_huffman.compress(text)})


def parse_connect_request(datagram: bytes) -> dict[str, str]:
    """Return the user info of a `connect` packet. Raises MalformedData."""
    try:
        packet = _CONNECT_PACKET.parse(datagram)
    except ConstructError:
        raise MalformedData("not a connect packet") from None
    if packet.length > _MAX_PARSED_USERINFO_CHARS:
        raise MalformedData("the user info is too long")
    text = adaptive_huffman.decompress(packet.coded, packet.length).decode("latin-1")
    return parse_info(text.strip('"\n\0'))


def without_secrets(userinfo: Mapping[str, str]) -> dict[str, str]:
    """Drop passwords, and the GUID, by which a server tells who we are."""
    return {key: value for key, value in userinfo.items() if "pass" not in key and "guid" not in key}


def parse_status(packet: TextPacket) -> Status:
    """Read a `statusResponse`. Mods add fields to the rows."""
    info, *lines = packet.body.split("\n")
    rows = filter(None, map(_STATUS_ROW.match, lines))
    players = [StatusRow(row["name"] or "", int(row["score"]), int(row["ping"])) for row in rows]
    return Status(parse_info(info), players)
