"""Packets outside a session: challenge, connect, status, info and rcon."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from construct import Const, ConstructError, GreedyBytes, Int16ub, Struct

from protocol.quake3 import adaptive_huffman
from protocol.quake3.errors import IllegalRequest, MalformedData
from protocol.quake3.text import build_info, parse_info, quote, split_command

MARKER = b"\xff\xff\xff\xff"
CONNECT_PREFIX = MARKER + b"connect "
GAME_NAME = "Quake3Arena"  # OpenArena uses it too
MAX_USERINFO_CHARS = 1000  # of the engine's 1024; the server adds our address

_TEXT_PACKET = Struct(Const(MARKER), "text" / GreedyBytes)
_CONNECT_PACKET = Struct(Const(CONNECT_PREFIX), "length" / Int16ub, "coded" / GreedyBytes)
_STATUS_ROW = re.compile(r'\s*(-?[0-9]{1,10})\s+(-?[0-9]{1,10})[^"]*(?:"(.*)")?')


class TextPacket(NamedTuple):
    """`words` are those of the first line, and `body` is all that follows it."""

    words: list[str]
    body: str

    @property
    def name(self) -> str:
        return self.words[0].lower() if self.words else ""


class StatusRow(NamedTuple):
    name: str
    score: int
    ping_ms: int


class Status(NamedTuple):
    info: dict[str, str]
    players: list[StatusRow]


def build_text(text: str) -> bytes:
    return _TEXT_PACKET.build({"text": text.encode("latin-1", "replace")})


def parse_text(datagram: bytes) -> TextPacket:
    try:
        text = _TEXT_PACKET.parse(datagram).text.decode("latin-1")
    except ConstructError:
        raise MalformedData("not a connectionless packet") from None
    first_line, _, body = text.rstrip("\0").partition("\n")
    return TextPacket(split_command(first_line), body)


def challenge_request(nonce: int) -> bytes:
    return build_text(f"getchallenge {nonce} {GAME_NAME}")


def status_request(nonce: int) -> bytes:
    return build_text(f"getstatus {nonce}")


def info_request(nonce: int) -> bytes:
    return build_text(f"getinfo {nonce}")


def rcon_request(password: str, command: str) -> bytes:
    """Ask for a console command. The output comes back in `print` packets."""
    if re.search(r'[\s"]', password) or re.search(r"[\r\n\0]", command):
        raise IllegalRequest("an rcon password has no spaces or quotes, and a command is one line")
    return build_text(f"rcon {password} {command}")


def connect_request(userinfo: Mapping[str, str]) -> bytes:
    text = quote(build_info(userinfo)).encode("latin-1", "replace")
    if len(text) > MAX_USERINFO_CHARS:
        raise IllegalRequest(f"the name, password and other user info exceed {MAX_USERINFO_CHARS} characters")
    return _CONNECT_PACKET.build({"length": len(text), "coded": adaptive_huffman.compress(text)})


def parse_connect_request(datagram: bytes) -> dict[str, str]:
    try:
        packet = _CONNECT_PACKET.parse(datagram)
    except ConstructError:
        raise MalformedData("not a connect packet") from None
    if packet.length > 2 * MAX_USERINFO_CHARS:
        raise MalformedData("the user info is too long")
    return parse_info(adaptive_huffman.decompress(packet.coded, packet.length).decode("latin-1").strip('"\n\0'))


def without_secrets(userinfo: Mapping[str, str]) -> dict[str, str]:
    """Drop passwords, and the GUID, by which a server tells who we are."""
    return {key: value for key, value in userinfo.items() if "pass" not in key and "guid" not in key}


def parse_status(packet: TextPacket) -> Status:
    """Read a `statusResponse`, or an `infoResponse`, which lists no players. Mods add fields to the rows."""
    info, *lines = packet.body.split("\n")
    rows = filter(None, map(_STATUS_ROW.match, lines))
    return Status(parse_info(info), [StatusRow(row[3] or "", int(row[1]), int(row[2])) for row in rows])
