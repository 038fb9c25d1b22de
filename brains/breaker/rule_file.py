"""Reading rules from XML, with every symbol checked. docs/reference/rules.md describes the format."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from botclient import UsageError
from brains.breaker.rules import Clause, Rule, RuleBase
from characteristics import InvalidFile, nearest_name, read_text

FORMAT_VERSION = "1"
"""The version of rule files that can be read."""
CHUNKS = ("tactics", "movement", "weapon", "view")
"""The chunks that a file may have, in the order in which they are run."""
MAX_ELEMENTS = 10_000
"""The most XML elements of one file."""

_CHILDREN = {"": ("rules",), "rules": ("symbols", "chunk"), "chunk": ("rule",), "rule": ("if", "then")}
_ATTRIBUTES = {"rules": ("version",), "chunk": ("name",), "rule": ("name",)}
_CLAUSE = re.compile(
    r"(?P<negation>not\s+)?(?P<symbol>[a-z_]\w*)"
    r"(?:\s*(?P<comparison><=|>=|==|!=|<|>|\sbelow\s|\sabove\s)\s*(?P<threshold>[-+]?[0-9]+(?:\.[0-9]+)?))?"
)
_XML_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*\?>")
_VERSION = re.compile(r"\s*0*([1-9][0-9]*)(?:\.0*)*\s*")
_BARE_LESS_THAN = re.compile(r"<[\s=0-9+-]")
_COMPARISON_WORDS = {"below": "<", "above": ">"}


class Vocabulary(NamedTuple):
    """The symbols that rules may use without declaring them."""

    truths: Collection[str]
    """What is sensed as true or false."""
    numbers: Collection[str]
    """What is sensed as a number."""
    actions: Collection[str]
    """What a rule may do."""


@dataclass
class _Element:
    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    def children_named(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]


def load_rules(path: Path, vocabulary: Vocabulary) -> RuleBase:
    """Read a rule file. Raises UsageError, which names the file and the line."""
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
        if not text.strip():
            self._fail(1, "the file is empty; put a <rule> in a <chunk> in <rules>")
        root = self._parse(text)
        version = _VERSION.fullmatch(root.attributes.get("version", FORMAT_VERSION))
        if not version:
            self._fail(root.line, f'the version is no whole number from 1 up; write version="{FORMAT_VERSION}"')
        if version[1] != FORMAT_VERSION:
            self._fail(root.line, f"this botclient reads rule files of version {FORMAT_VERSION}; upgrade botclient")
        for element in root.children_named("symbols"):
            self._declare(element)
        chunks: dict[str, list[Rule]] = {name: [] for name in CHUNKS}
        for element in root.children_named("chunk"):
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
            parser.Parse(_XML_DECLARATION.sub(r"\1", text), True)  # the text is already decoded
        except expat.ExpatError as error:
            self._fail(error.lineno, f"not valid XML ({expat.ErrorString(error.code)}){self._remedy(error, text)}")
        return self._open[0].children[0]

    def _remedy(self, error: expat.ExpatError, text: str) -> str:
        problem, unclosed = expat.ErrorString(error.code), self._open[-1]
        if problem in (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS):
            if not unclosed.tag:
                return "; put a <rule> in a <chunk> in <rules>"
            return f"; close the <{unclosed.tag}> of line {unclosed.line}, in the same letter case"
        return "; write < in a rule as 'below'" if _BARE_LESS_THAN.search(text.split("\n")[error.lineno - 1]) else ""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = _Element(tag.lower(), self._parser.CurrentLineNumber, lowered)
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
        antecedents = tuple(map(self._clause, element.children_named("if")))
        consequents = tuple(map(self._clause, element.children_named("then")))
        if not consequents:
            self._fail(element.line, "the rule does nothing; give it a <then>")
        return Rule(chunk, element.line, antecedents, consequents)

    def _clause(self, element: _Element) -> Clause:
        text = element.text.strip()
        match = _CLAUSE.fullmatch(text.lower())
        if not match:
            self._fail(element.line, f"{text!r:.60} is not like 'enemy', 'not enemy' or 'health below 30'")
        symbol, negated = match["symbol"], bool(match["negation"])
        self._check_known(element, symbol)
        is_number = symbol in self._vocabulary.numbers
        if match["comparison"] is None:
            if is_number:
                self._fail(element.line, f"{symbol!r} is a number; write '{symbol} below 30'")
            return Clause(symbol, negated)
        if not is_number:
            self._fail(element.line, f"{symbol!r} is true or false, not a number")
        comparison = match["comparison"].strip()
        return Clause(symbol, negated, _COMPARISON_WORDS.get(comparison, comparison), float(match["threshold"]))

    def _check_known(self, element: _Element, symbol: str) -> None:
        known = [*self._memory, *self._vocabulary.actions]
        if element.tag == "if":
            known += [*self._vocabulary.truths, *self._vocabulary.numbers]
        if symbol not in known:
            kind = "symbol" if element.tag == "if" else "action or declared symbol"
            self._fail(element.line, f"there is no {kind} {symbol!r}. {nearest_name(symbol, known)}")
