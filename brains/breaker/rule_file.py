"""Reading rules from XML, with every symbol checked. docs/reference/rules.md describes the format."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from botclient import UsageError
from brains.breaker.rules import Clause, Rule, RuleBase
from characteristics.toml_files import InvalidFile, nearest_name, read_text

FORMAT_VERSION = "1"
CHUNKS = ("tactics", "movement", "weapon", "view")
MAX_ELEMENTS = 10_000

_CHILDREN = {"": ("rules",), "rules": ("symbols", "chunk"), "chunk": ("rule",), "rule": ("if", "then")}
_ATTRIBUTES = {"rules": ("version",), "chunk": ("name",), "rule": ("name",)}
_CLAUSE = re.compile(r"(not\s+)?([a-z_]\w*)(?:\s*(<=|>=|==|!=|<|>|\sbelow\s|\sabove\s)\s*([-+]?[0-9]+(?:\.[0-9]+)?))?")
_COMPARISON_WORDS = {"below": "<", "above": ">"}


class Vocabulary(NamedTuple):
    truths: Collection[str]
    numbers: Collection[str]
    actions: Collection[str]


@dataclass
class _Element:
    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: list["_Element"] = field(default_factory=list)


def load_rules(path: Path, vocabulary: Vocabulary) -> RuleBase:
    """Raises UsageError, which names the file and the line."""
    try:
        return _Reader(path, vocabulary).read(read_text(path))
    except InvalidFile as error:
        raise UsageError(str(error)) from None


class _Reader:
    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        self._path = path
        self._vocabulary = vocabulary
        self._memory: list[str] = []
        self._open = [_Element("", 1)]
        self._count = 0
        self._parser = expat.ParserCreate()

    def read(self, text: str) -> RuleBase:
        root = self._parse(text)
        if root.attributes.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            self._fail(root.line, f"this botclient reads rule files of version {FORMAT_VERSION}; upgrade botclient")
        for element in root.children:
            if element.tag == "symbols":
                self._declare(element)
        chunks: dict[str, list[Rule]] = {name: [] for name in CHUNKS}
        for element in root.children:
            if element.tag == "chunk":
                name = element.attributes.get("name", "").strip().lower()
                if name not in CHUNKS:
                    self._fail(element.line, f"there is no chunk {name!r}. {nearest_name(name, CHUNKS)}")
                chunks[name] += [self._rule(name, rule) for rule in element.children]
        if not any(chunks.values()):
            self._fail(root.line, "there are no rules; put a <rule> in a <chunk>")
        return RuleBase(chunks, tuple(self._memory))

    def _fail(self, line: int, problem: str) -> NoReturn:
        raise UsageError(f"{self._path}:{line}: {problem}")

    def _parse(self, text: str) -> _Element:
        parser = self._parser
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda tag: self._open.pop()
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = lambda *_: self._fail(
            parser.CurrentLineNumber, "a rule file may have no DOCTYPE and no entities; remove them"
        )
        try:
            parser.Parse(re.sub(r"\A(\s*)<\?xml[^>]*\?>", r"\1", text), True)  # the text is already decoded
        except expat.ExpatError as error:
            self._fail(error.lineno, f"not valid XML ({expat.ErrorString(error.code)}); write < in a rule as 'below'")
        return self._open[0].children[0]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = _Element(tag.lower(), self._parser.CurrentLineNumber, {k.lower(): v for k, v in attributes.items()})
        allowed = _CHILDREN.get(self._open[-1].tag, ())
        if element.tag not in allowed:
            self._fail(element.line, f"<{tag}> does not belong here. {nearest_name(tag, allowed)}")
        if unknown := element.attributes.keys() - set(_ATTRIBUTES.get(element.tag, ())):
            self._fail(element.line, f"<{tag}> takes no attribute {min(unknown)!r}")
        self._count += 1
        if self._count > MAX_ELEMENTS:
            self._fail(element.line, f"more than {MAX_ELEMENTS} elements")
        self._open[-1].children.append(element)
        self._open.append(element)

    def _characters(self, text: str) -> None:
        if text.strip() and self._open[-1].tag in _CHILDREN:
            self._fail(self._parser.CurrentLineNumber, f"the text {text.strip()!r:.40} belongs in an <if> or a <then>")
        self._open[-1].text += text

    def _declare(self, element: _Element) -> None:
        for name in element.text.lower().replace(",", " ").split():
            if not name.isidentifier() or any(name in names for names in self._vocabulary):
                self._fail(element.line, f"{name!r} is taken, or is not a name; choose another")
            self._memory.append(name)

    def _rule(self, chunk: str, element: _Element) -> Rule:
        antecedents, consequents = (
            tuple(self._clause(child) for child in element.children if child.tag == tag) for tag in ("if", "then")
        )
        if not consequents:
            self._fail(element.line, "the rule does nothing; give it a <then>")
        return Rule(chunk, element.line, antecedents, consequents)

    def _clause(self, element: _Element) -> Clause:
        truths, numbers, actions = self._vocabulary
        match = _CLAUSE.fullmatch(element.text.strip().lower())
        if not match:
            self._fail(
                element.line, f"{element.text.strip()!r:.60} is not like 'enemy', 'not enemy' or 'health below 30'"
            )
        symbol, comparison = match[2], (match[3] or "").strip()
        known = [*self._memory, *actions, *((*truths, *numbers) if element.tag == "if" else ())]
        if symbol not in known:
            kind = "symbol" if element.tag == "if" else "action or declared symbol"
            self._fail(element.line, f"there is no {kind} {symbol!r}. {nearest_name(symbol, known)}")
        if bool(comparison) != (symbol in numbers):
            advice = (
                f"is a number; write '{symbol} below 30'" if symbol in numbers else "is true or false, not a number"
            )
            self._fail(element.line, f"{symbol!r} {advice}")
        return Clause(
            symbol, bool(match[1]), _COMPARISON_WORDS.get(comparison, comparison) or None, float(match[4] or 0)
        )
