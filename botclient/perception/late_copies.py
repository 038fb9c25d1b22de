"""Copies of things that a game updates in place, which take on each change only when it falls due."""

from collections import deque
from collections.abc import Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

Key = TypeVar("Key")
Thing = TypeVar("Thing")


class _Change(NamedTuple):
    noted_ms: int
    key: Any
    original: Any
    values: tuple[Any, ...] | None  # None when it is gone


class LateCopies(Generic[Key, Thing]):
    """`copies` follows a dictionary of dataclass objects. A copy stays one object for as long as its original does."""

    def __init__(self, kind: type[Thing]) -> None:
        self.copies: dict[Key, Thing] = {}
        self._kind = kind
        self._names = [each.name for each in fields(kind)]  # type: ignore[arg-type]
        self._values_of = attrgetter(*self._names)
        self._noted: dict[Key, tuple[Any, ...] | None] = {}
        self._copied_from: dict[Key, Thing] = {}
        self._changes: deque[_Change] = deque()

    def note(self, originals: Mapping[Key, Thing], time_ms: int) -> None:
        """Queue what has changed since the last call."""
        noted, values_of = self._noted, self._values_of
        for key, original in originals.items():
            values = values_of(original)
            if values != noted.get(key):
                noted[key] = values
                self._changes.append(_Change(time_ms, key, original, values))
        if len(noted) > len(originals):
            for key in noted.keys() - originals.keys():
                del noted[key]
                self._changes.append(_Change(time_ms, key, None, None))

    def release(self, until_ms: float) -> dict[Thing, int]:
        """Apply the changes that were noted up to a time. Return the copies that changed, each with that time."""
        changed = {}
        while self._changes and self._changes[0].noted_ms <= until_ms:
            change = self._changes.popleft()
            if copy := self._apply(change):
                changed[copy] = change.noted_ms
        return changed

    def release_one(self, key: Key) -> None:
        """Apply all the changes of one thing at once."""
        for change in self._changes:
            if change.key == key:
                self._apply(change)
        self._changes = deque(change for change in self._changes if change.key != key)

    def forget_noted(self) -> None:
        """Make the next `note` queue everything, changed or not."""
        self._noted = dict.fromkeys(self._noted)

    def _apply(self, change: _Change) -> Thing | None:
        _, key, original, values = change
        if values is None:
            self.copies.pop(key, None)
            self._copied_from.pop(key, None)
            return None
        if self._copied_from.get(key) is not original:
            self._copied_from[key] = original
            self.copies[key] = self._kind(*values)
            return self.copies[key]
        copy = self.copies[key]
        for name, value in zip(self._names, values, strict=True):
            setattr(copy, name, value)
        return copy
