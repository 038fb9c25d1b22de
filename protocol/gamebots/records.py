"""Typed records over lines. A class's fields define both its parsing and its building: `hit_id` is `{HitId ...}`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from typing import Any, NamedTuple, TypeVar, dataclass_transform, get_args

from protocol.gamebots.errors import UnsendableText
from protocol.gamebots.line import Line

MAX_NUMBER = 2.0**31
"""A number further from 0 than this counts as unreadable."""


class Vector(NamedTuple):
    """A point, a direction or a velocity, in Unreal's units and axes."""

    x: float
    """Ahead, at a yaw of 0."""
    y: float
    """To the right of +X."""
    z: float
    """Up."""


class Rotator(NamedTuple):
    """An orientation, with 65536 units to a turn."""

    pitch: int
    """Upward."""
    yaw: int
    """From +X toward +Y."""
    roll: int
    """About the line of sight."""


@dataclass(frozen=True, kw_only=True)
class Record:
    """A line with typed values: the base of all messages and commands."""

    extra: Mapping[str, str] = field(default_factory=dict)
    """The attributes that the class does not name, by lower-case key."""


SomeRecord = TypeVar("SomeRecord", bound=Record)


def _number(text: str) -> float:
    number = float(text)
    if not -MAX_NUMBER <= number <= MAX_NUMBER:
        raise ValueError(text)
    return number


def _vector(text: str) -> Vector:
    x, y, z = text.split(",")
    return Vector(_number(x), _number(y), _number(z))


_READERS: dict[type, Callable[[str], Any]] = {
    str: str,
    float: _number,
    int: lambda text: int(_number(text)),
    bool: lambda text: text.strip().lower() in ("true", "1"),
    Vector: _vector,
    Rotator: lambda text: Rotator(*map(int, _vector(text))),
}


class _Attribute(NamedTuple):
    field_name: str
    key: str
    kind: type
    is_required: bool


def _attribute_of(declared: Field[Any]) -> _Attribute:
    kind, *_ = get_args(declared.type) or (declared.type,)  # of `int | None`, the int
    key = declared.name.title().replace("_", "")
    return _Attribute(declared.name, key, kind, is_required=declared.default is MISSING)


class _Layout(NamedTuple):
    line_name: str
    attributes: dict[str, _Attribute]  # by lower-case key


class Vocabulary:
    """The records that travel in one direction, and how that side writes a float."""

    def __init__(self, write_float: Callable[[float], str]) -> None:
        self._write_float = write_float
        self.classes: dict[str, type[Record]] = {}
        """By the name of their line."""
        self._layouts: dict[type[Record], _Layout] = {}

    def add(self, name: str, kind: type[SomeRecord]) -> type[SomeRecord]:
        """Make a class a dataclass, and the record of the lines with this name."""
        dataclass(frozen=True, kw_only=True)(kind)
        attributes = [_attribute_of(each) for each in fields(kind) if each.name != "extra"]
        self.classes[name] = kind
        self._layouts[kind] = _Layout(name, {attribute.key.lower(): attribute for attribute in attributes})
        return kind

    def decode(self, line: Line) -> Record | Line:
        """Return the line itself if its name is unknown, or a required value is missing or unreadable."""
        kind = self.classes.get(line.name.upper())
        if kind is None:
            return line
        texts, values = line.by_key(), {}
        for key, (field_name, _, value_kind, is_required) in self._layouts[kind].attributes.items():
            try:
                values[field_name] = _READERS[value_kind](texts[key])
                del texts[key]
            except (KeyError, ValueError):
                if is_required:
                    return line
        return kind(extra=texts, **values)

    def encode(self, record: Record) -> Line:
        """Return a record's line. Values of None are left out."""
        name, layout = self._layouts[type(record)]
        values = ((each, getattr(record, each.field_name)) for each in layout.values())
        known = [(each.key, self._write(each.kind, value)) for each, value in values if value is not None]
        return Line(name, (*known, *record.extra.items()))

    def _write(self, kind: type, value: Any) -> str:
        if kind is Vector:
            return ",".join(self._write(float, part) for part in value)
        if kind is Rotator:
            return ",".join(self._write(int, part) for part in value)
        if kind is not float:
            return str(value)
        if not math.isfinite(value):
            raise UnsendableText(f"{value} is not a number that GameBots can carry")
        return self._write_float(value)


MESSAGES = Vocabulary(lambda number: f"{number:.2f}")
"""What a server sends."""
COMMANDS = Vocabulary(lambda number: str(round(float(number), 2)))
"""What a client sends."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
def message(name: str) -> Callable[[type[SomeRecord]], type[SomeRecord]]:
    """Define a line that the server sends."""
    return lambda kind: MESSAGES.add(name, kind)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def command(name: str) -> Callable[[type[SomeRecord]], type[SomeRecord]]:
    """Define a line that a client sends."""
    return lambda kind: COMMANDS.add(name, kind)
