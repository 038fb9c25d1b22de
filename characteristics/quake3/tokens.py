"""The words of a bot file, and a cursor over them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from characteristics.toml_files import InvalidFile

MAX_NESTING = 32  # of switches, of brackets and of macros
MAX_NUMBER = 2**31

_TOKEN = re.compile(
    r"""(?P<skip>[\x00-\x09\x0b-\x20]+|\\\n|//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<newline>\n)
    |(?P<number>0[xX][0-9a-fA-F]+|\.?[0-9][0-9.]*)
    |(?P<name>[A-Za-z_]\w*)
    |(?P<string>"[^"\n]*")
    |(?P<mark>&&|\|\||[<>=!]=|<<|>>|.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Token(NamedTuple):
    kind: str
    """number, name, string, mark or newline"""
    text: str
    file: str
    line: int
    spaced: bool = True
    """Whether blank space stands before it, which tells `#define F(x)` from `#define F (x)`."""
    depth: int = 0
    """How many macros it came through."""

    def fail(self, problem: str) -> NoReturn:
        raise InvalidFile(f"{self.file}, line {self.line}: {problem}")

    @property
    def number(self) -> int | float:
        try:
            # The game lets a doubled point through, and one of OpenArena's files has one.
            text = re.sub(r"\.+", ".", self.text) if ".." in self.text else self.text
            value = float(text) if "." in text else int(text, 16 if text[1:2] in ("x", "X") else 10)
        except ValueError:
            self.fail(f"{self.text!a:.40} is not a number")
        if abs(value) > MAX_NUMBER:
            self.fail(f"{self.text:.40} is over the limit of {MAX_NUMBER}")
        return value


def tokenize(text: str, file: str) -> Iterator[Token]:
    line, spaced = 1, True
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match[0]
        if kind != "skip":
            yield Token(kind, word, file, line, spaced)
        spaced = kind == "skip"
        line += word.count("\n")
    yield Token("newline", "\n", file, line)


class Cursor:
    """Reads tokens in order. An early end is blamed on the last one, or on `origin` if there are none."""

    def __init__(self, tokens: Sequence[Token], origin: Token) -> None:
        self._tokens, self._next = tokens, 0
        self._end = (tokens[-1] if tokens else origin)._replace(kind="end", text="")

    @property
    def ahead(self) -> Token:
        return self._tokens[self._next] if self._next < len(self._tokens) else self._end

    @property
    def at_end(self) -> bool:
        return self._next >= len(self._tokens)

    def rest(self) -> list[Token]:
        return list(self._tokens[self._next :])

    def accept(self, text: str) -> bool:
        found = self.ahead.text == text
        self._next += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.fail(f"'{text}'")

    def take(self, kind: str, wanted: str) -> Token:
        token = self.ahead
        if token.kind != kind:
            self.fail(wanted)
        self._next += 1
        return token

    def whole_number(self, wanted: str) -> int:
        if self.ahead.kind == "number" and not isinstance(self.ahead.number, int):
            self.fail(wanted)
        return int(self.take("number", wanted).number)

    def signed_number(self) -> int | float:
        sign = -1 if self.accept("-") else 1
        return sign * self.take("number", "a number").number

    def fail(self, wanted: str) -> NoReturn:
        token = self.ahead
        hint = "; is a #define or an #include missing?" if token.kind == "name" and token.text.isupper() else ""
        token.fail(f"expected {wanted}, but found {'the end' if self.at_end else ascii(token.text[:60])}{hint}")
