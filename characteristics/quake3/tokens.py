"""The words of a bot file, and a cursor over them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from characteristics.toml_files import InvalidFile

MAX_NESTING = 32  # of switches, of brackets and of macros
MAX_NUMBER = 2**31
_MAX_QUOTED_CHARS = 60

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
    """One word of a bot file."""

    kind: str
    """number, name, string, mark, newline or end."""
    text: str
    """As written; a string keeps its quotes."""
    file: str
    """The file that an error in it is blamed on."""
    line: int
    """The line in that file, from 1."""
    spaced: bool = True
    """Whether blank space stands before it, which tells `#define F(x)` from `#define F (x)`."""
    depth: int = 0
    """How many macros it came through."""

    def fail(self, problem: str) -> NoReturn:
        """Raise InvalidFile, naming this token's file and line."""
        raise InvalidFile(f"{self.file}, line {self.line}: {problem}")

    @property
    def number(self) -> int | float:
        """The value of a number. Raises InvalidFile."""
        text = self.text
        if ".." in text:  # the game lets this through, and one of OpenArena's files has it
            text = re.sub(r"\.+", ".", text)
        base = 16 if text.startswith(("0x", "0X")) else 10
        try:
            value = float(text) if "." in text else int(text, base)
        except ValueError:
            self.fail(f"{self.text!a:.40} is not a number")
        if abs(value) > MAX_NUMBER:
            self.fail(f"{self.text:.40} is over the limit of {MAX_NUMBER}")
        return value


def tokenize(text: str, file: str) -> Iterator[Token]:
    """Yield the tokens of a text, without blank space and comments. The last is always a newline."""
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
        """The next token, which stays unread."""
        return self._tokens[self._next] if self._next < len(self._tokens) else self._end

    @property
    def at_end(self) -> bool:
        """Whether every token has been read."""
        return self._next >= len(self._tokens)

    def rest(self) -> list[Token]:
        """Return the unread tokens."""
        return list(self._tokens[self._next :])

    def accept(self, text: str) -> bool:
        """Read the next token if it has this text, and tell whether it did."""
        if self.ahead.text != text:
            return False
        self._next += 1
        return True

    def expect(self, text: str) -> None:
        """Read a token that must have this text."""
        if not self.accept(text):
            self.fail(f"'{text}'")

    def take(self, kind: str, wanted: str) -> Token:
        """Read a token that must be of this kind. `wanted` describes it for the error."""
        token = self.ahead
        if token.kind != kind:
            self.fail(wanted)
        self._next += 1
        return token

    def string(self, wanted: str) -> str:
        """Read a string, and return it without its quotes."""
        return self.take("string", wanted).text[1:-1]

    def whole_number(self, wanted: str) -> int:
        """Read a number that has no sign and no point."""
        if self.ahead.kind == "number" and not isinstance(self.ahead.number, int):
            self.fail(wanted)
        return int(self.take("number", wanted).number)

    def signed_number(self) -> int | float:
        """Read a number that may have a minus before it."""
        sign = -1 if self.accept("-") else 1
        return sign * self.take("number", "a number").number

    def fail(self, wanted: str) -> NoReturn:
        """Raise InvalidFile, saying what was wanted in place of the next token."""
        token = self.ahead
        hint = "; is a #define or an #include missing?" if token.kind == "name" and token.text.isupper() else ""
        found = "the end" if self.at_end else ascii(token.text[:_MAX_QUOTED_CHARS])
        token.fail(f"expected {wanted}, but found {found}{hint}")
