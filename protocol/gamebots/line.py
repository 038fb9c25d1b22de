"""The grammar of a line, `NAME {Key value} {Key value}`, and the cutting of a byte stream into lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from construct import Construct, Struct

from protocol.gamebots.errors import LimitExceeded, UnsendableText

ENCODING = "latin-1"
"""The protocol declares none, and this one never fails."""
LINE_END = b"\r\n"
"""In both directions."""
MAX_LINE_BYTES = 1 << 16
"""A longer line ends the session."""

Attributes = tuple[tuple[str, str], ...]

# The server does not clean names, so a brace ends a value only where another attribute begins.
_BETWEEN_ATTRIBUTES = re.compile(r"\} {0,4}\{(?=\w{1,64}(?:[ }]|$))")
_WORD = re.compile(r"\w+", re.ASCII)
_UNSENDABLE = re.compile("[{}\x00\r\n\u0100-\U0010ffff]")

if TYPE_CHECKING:
    _Field = Construct[Any, Any]
else:
    _Field = Construct


class Line(NamedTuple):
    """Any line, known or not, with its attributes in order."""

    name: str
    """The first word, such as SLF."""
    attributes: Attributes = ()
    """The keys and values, as text."""

    def by_key(self) -> dict[str, str]:
        """Return the values by lower-case key.

        A player called `x} {Team 0` forges attributes. The true ones stand before the name, or come last.
        """
        values: dict[str, str] = {}
        settled: frozenset[str] = frozenset()
        for key, value in self.attributes:
            key = key.lower()
            if key in settled:
                continue
            values[key] = value
            if key == "name":
                settled = frozenset(values)
        return values


class _Name(_Field):
    def _parse(self, stream: IO[bytes], context: Any, path: str) -> str:
        name = stream.read().partition(b" ")[0]
        stream.seek(len(name))
        return name.decode(ENCODING)

    def _build(self, name: str, stream: IO[bytes], context: Any, path: str) -> Any:
        stream.write(_word(name).encode(ENCODING))
        return name


class _Attributes(_Field):
    """One construct for them all: a batch has hundreds, and a field of construct costs microseconds."""

    def _parse(self, stream: IO[bytes], context: Any, path: str) -> Attributes:
        inside = stream.read().decode(ENCODING).partition("{")[2].rpartition("}")[0]
        if not inside:
            return ()
        parts = [part.partition(" ") for part in _BETWEEN_ATTRIBUTES.split(inside)]
        return tuple([(key, value) for key, _, value in parts])

    def _build(self, attributes: Attributes, stream: IO[bytes], context: Any, path: str) -> Any:
        for key, value in attributes:
            if _UNSENDABLE.search(value):
                raise UnsendableText(f"GameBots cannot carry braces, line breaks or more than Latin-1 in a {key}")
            stream.write(f" {{{_word(key)} {value}}}".encode(ENCODING))
        return attributes


LINE = Struct("name" / _Name(), "attributes" / _Attributes())
"""A line without its ending, for parsing and for building."""


def parse_line(data: bytes) -> Line:
    """Read a line without its ending. It never fails: what fits no attribute is passed over."""
    parsed = LINE.parse(data)
    return Line(parsed["name"], parsed["attributes"])


def build_line(line: Line) -> bytes:
    """Return a line's bytes, with its ending. Raises UnsendableText."""
    return LINE.build(line._asdict()) + LINE_END


def sendable(text: str) -> str:
    """Return the nearest text that a value can hold."""
    similar = {"{": "(", "}": ")", "\r": " ", "\n": " ", "\x00": ""}
    return _UNSENDABLE.sub(lambda found: similar.get(found[0], "?"), text)


def _word(text: str) -> str:
    if not _WORD.fullmatch(text):
        raise UnsendableText(f"{text!r} is not a name or a key")
    return text


class LineCutter:
    """Cuts a stream of bytes into lines.

    Only CR LF ends a line. The server lets a bare LF through in a player's name, so it must stay text.
    """

    def __init__(self) -> None:
        self.unfinished = b""
        """The bytes after the last whole line."""

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Yield the lines that are now whole, and then raise LimitExceeded if one is too long."""
        *lines, self.unfinished = (self.unfinished + data).split(LINE_END)
        for line in lines:
            self._check(line)
            yield line
        self._check(self.unfinished.removesuffix(b"\r"))

    def _check(self, line: bytes) -> None:
        if len(line) > MAX_LINE_BYTES:
            self.unfinished = b""
            raise LimitExceeded(f"sent a line of more than {MAX_LINE_BYTES} bytes")
