"""The C-like preprocessor of bot files: includes, macros, conditions and `$evalint` / `$evalfloat`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from characteristics.quake3.arithmetic import evaluate
from characteristics.quake3.tokens import MAX_NESTING, Cursor, Token, tokenize
from characteristics.toml_files import MAX_FILE_BYTES, MAX_FILE_MIB, InvalidFile, decode_text

MAX_INCLUDE_DEPTH = 16
MAX_INCLUDES = 64
MAX_TOKENS = 500_000  # read or made by macros, for one file with all that it includes

Read = Callable[[str], bytes | None]
"""Returns a file by its lower-case name below `botfiles/`, or None if there is none. It is never asked for `..`."""

_CONDITIONS = ("if", "ifdef", "ifndef")
_FORBIDDEN_IN_NAME = re.compile(r"[:\x00-\x1f\x7f-\x9f]")  # a drive's colon, and control characters
_EVALFLOAT_DECIMALS = 6


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[Token]


@dataclass
class _Condition:
    start: Token
    active: bool
    settled: bool  # no later branch can be taken


def preprocess(name: str, read: Read, origin: Token | None = None) -> Cursor:
    """Return the tokens of a file, with its directives obeyed. `origin` is where the file was named, for errors."""
    preprocessor = _Preprocessor(read)
    preprocessor.include(name, origin, 0)
    return Cursor(preprocessor.output, Token("end", "", name, 1))


def file_key(name: str) -> str | None:
    """Return the name to give to a `Read`, or None for one that leads out of the folder."""
    parts = [part for part in name.lower().replace("\\", "/").split("/") if part != "."]
    if not parts or ".." in parts:
        return None
    is_absolute = not parts[0]
    if is_absolute or _FORBIDDEN_IN_NAME.search(name):
        return None
    return "/".join(filter(None, parts)).removeprefix("botfiles/")


class _Preprocessor:
    def __init__(self, read: Read) -> None:
        self.output: list[Token] = []
        self._read = read
        self._macros: dict[str, _Macro] = {}
        self._includes = self._tokens = 0

    def include(self, name: str, origin: Token | None, depth: int) -> None:
        conditions: list[_Condition] = []
        line: list[Token] = []
        text: list[Token] = []
        for token in tokenize(self._load(name, origin, depth), name):
            self._count_tokens(1, token)
            if token.kind != "newline":
                line.append(token)
                continue
            if line and line[0].text == "#":
                self.output += self._expand(text)
                text = []
                self._obey(line, conditions, depth)
            elif not conditions or conditions[-1].active:
                text += line
            line = []
        if conditions:
            conditions[-1].start.fail("this condition has no #endif")
        self.output += self._expand(text)

    def _load(self, name: str, origin: Token | None, depth: int) -> str:
        self._includes += 1
        key = file_key(name)
        if depth > MAX_INCLUDE_DEPTH or self._includes > MAX_INCLUDES:
            problem = f"is over the limit of {MAX_INCLUDES} includes, {MAX_INCLUDE_DEPTH} deep; does it include itself?"
        elif key is None:
            problem = "lies outside the botfiles folder"
        elif (raw := self._read(key)) is None:
            problem = "is not among the bot files"
        elif len(raw) > MAX_FILE_BYTES:
            problem = f"is larger than the limit of {MAX_FILE_MIB} MiB"
        else:
            return decode_text(raw)
        if origin:
            origin.fail(f"{name!a:.100} {problem}")
        raise InvalidFile(f"{name!a:.100} {problem}")

    def _obey(self, line: list[Token], conditions: list[_Condition], depth: int) -> None:
        start, rest = line[0], line[2:]
        word = line[1].text if len(line) > 1 else ""
        active = not conditions or conditions[-1].active
        if word in _CONDITIONS:
            holds = active and self._holds(word, rest, start)
            conditions.append(_Condition(start, active=holds, settled=holds or not active))
        elif word in ("elif", "else", "endif") and not conditions:
            start.fail(f"#{word} has no #if before it")
        elif word == "endif":
            conditions.pop()
        elif word in ("elif", "else"):
            branch = conditions[-1]
            branch.active = not branch.settled and (word == "else" or self._holds("if", rest, start))
            branch.settled |= branch.active
        elif not active or word == "pragma":
            pass
        elif word == "include":
            self.include("".join(token.text for token in rest).strip('"<>'), start, depth + 1)
        elif word == "define":
            self._define(rest, start)
        elif word == "undef":
            self._macros.pop(Cursor(rest, start).take("name", "a macro's name").text, None)
        elif word == "error":
            start.fail(f"#error {' '.join(token.text for token in rest)!a:.200}")
        else:
            start.fail(f"the directive {'#' + word!a:.40} is not known")

    def _holds(self, word: str, rest: list[Token], start: Token) -> bool:
        cursor = Cursor(rest, start)
        if word != "if":
            is_defined = self._names_a_macro(cursor)
            return is_defined if word == "ifdef" else not is_defined
        tokens = []
        while not cursor.at_end:
            token = cursor.take(cursor.ahead.kind, "")
            if token.text == "defined":
                bracketed = cursor.accept("(")
                is_defined = self._names_a_macro(cursor)
                token = token._replace(kind="number", text=str(int(is_defined)))
                if bracketed:
                    cursor.expect(")")
            tokens.append(token)
        return bool(evaluate(self._expand(tokens), start, whole=True))

    def _names_a_macro(self, cursor: Cursor) -> bool:
        return cursor.take("name", "a macro's name").text in self._macros

    def _define(self, rest: list[Token], start: Token) -> None:
        cursor = Cursor(rest, start)
        name = cursor.take("name", "a macro's name").text
        parameters: list[str] | None = None
        if not cursor.ahead.spaced and cursor.accept("("):
            parameters = []
            while not cursor.accept(")"):
                if parameters:
                    cursor.expect(",")
                parameters.append(cursor.take("name", "a parameter's name").text)
        self._macros[name] = _Macro(parameters, cursor.rest())

    def _expand(self, tokens: list[Token], depth: int = 0) -> list[Token]:
        """Arguments are pasted as they stand, and the result is read again."""
        waiting = tokens[::-1]  # the next token is the last
        done = []
        while waiting:
            token = waiting.pop()
            macro = self._macros.get(token.text)
            if token.text == "$":
                done += self._calculate(token, waiting, depth)
            elif macro and (macro.parameters is None or _starts_with_bracket(waiting)):
                waiting += reversed(self._substitute(token, macro, waiting))
            else:
                done.append(token)
        return done

    def _substitute(self, call: Token, macro: _Macro, waiting: list[Token]) -> list[Token]:
        if call.depth >= MAX_NESTING:
            call.fail(f"macros are nested more than {MAX_NESTING} deep; does {call.text:.60} refer to itself?")
        arguments = {}
        if macro.parameters is not None:
            given = _arguments(call, waiting)
            if len(given) != len(macro.parameters):
                call.fail(f"{call.text:.60} takes {len(macro.parameters)} arguments, not {len(given)}")
            arguments = dict(zip(macro.parameters, given, strict=True))
        result: list[Token] = []
        for token in macro.body:
            pasted = arguments.get(token.text)
            if pasted is None:
                pasted = [Token(token.kind, token.text, call.file, call.line, token.spaced, call.depth + 1)]
            self._count_tokens(len(pasted) + 1, call)
            result += pasted
        return result

    def _calculate(self, dollar: Token, waiting: list[Token], depth: int) -> list[Token]:
        if len(waiting) < 2 or waiting[-1].text not in ("evalint", "evalfloat") or waiting[-2].text != "(":
            dollar.fail("expected $evalint(...) or $evalfloat(...)")
        if depth >= MAX_NESTING:
            dollar.fail(f"calculations are nested more than {MAX_NESTING} deep")
        whole = waiting.pop().text == "evalint"
        given = _arguments(dollar, waiting)
        if len(given) != 1:
            dollar.fail("a calculation takes one expression")
        value = evaluate(self._expand(given[0], depth + 1), dollar, whole=whole)
        decimals = 0 if whole else _EVALFLOAT_DECIMALS
        number = dollar._replace(kind="number", text=f"{abs(value):.{decimals}f}")
        return [dollar._replace(text="-"), number] if value < 0 else [number]

    def _count_tokens(self, tokens: int, origin: Token) -> None:
        self._tokens += tokens
        if self._tokens > MAX_TOKENS:
            origin.fail(f"the file, its includes and its macros make more than the limit of {MAX_TOKENS} tokens")


def _starts_with_bracket(waiting: list[Token]) -> bool:
    return bool(waiting) and waiting[-1].text == "("


def _arguments(call: Token, waiting: list[Token]) -> list[list[Token]]:
    """Take a bracketed list off the end of `waiting`."""
    waiting.pop()
    arguments: list[list[Token]] = [[]]
    depth = 0
    while True:
        if not waiting:
            call.fail("a bracket is never closed")
        token = waiting.pop()
        if token.text == ")" and not depth:
            return [] if arguments == [[]] else arguments
        if token.text == "(":
            depth += 1
        elif token.text == ")":
            depth -= 1
        if token.text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
