"""Copies of things that a game updates in place, which take on each change only when it falls due."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Thing = TypeVar("Thing")


_Change = tuple[int, Any, Any, tuple[Any, ...] | None]  # when it was noted, the key, the original, its values if any


class LateCopies(Generic[Key, Thing]):
    """`copies` follows a dictionary of dataclass objects. A copy stays one object for as long as its original does."""

    def __init__(self, kind: type[Thing]) -> None:
        self.copies: dict[Key, Thing] = {}
        self._kind = kind
        self._values_of = attrgetter(*(each.name for each in fields(kind)))  # type: ignore[arg-type]
        self._noted: dict[Key, tuple[Any, ...] | None] = {}
        self._copied_from: dict[Key, Thing] = {}
        self.changes: deque[_Change] = deque()
        """Those that have yet to be released."""

    def note(self, originals: Mapping[Key, Thing], time_ms: int) -> None:
        """Queue what has changed since the last call."""
        noted = self._noted
        if originals:
            self.note_some(originals.items(), time_ms)
        if len(noted) > len(originals):
            for key in noted.keys() - originals.keys():
                del noted[key]
                self.changes.append((time_ms, key, None, None))

    def note_some(self, originals: Iterable[tuple[Key, Thing]], time_ms: int) -> None:
        """Queue what has changed in these."""
        noted, values_of = self._noted, self._values_of
        for key, original in originals:
            values = values_of(original)
            if values != noted.get(key):
                noted[key] = values
                self.changes.append((time_ms, key, original, values))

    def release(self, until_ms: float) -> dict[Thing, int]:
        """Apply the changes that were noted up to a time. Return the copies that changed, each with that time."""
        changed, changes = {}, self.changes
        while changes and changes[0][0] <= until_ms:
            noted_ms, key, original, values = changes.popleft()
            if copy := self._apply(key, original, values):
                changed[copy] = noted_ms
        return changed

    def release_one(self, key: Key) -> None:
        """Apply all the changes of one thing at once."""
        changes, self.changes = self.changes, deque()
        for noted_ms, changed_key, original, values in changes:
            if changed_key == key:
                self._apply(key, original, values)
            else:
                self.changes.append((noted_ms, changed_key, original, values))

    def forget_noted(self) -> None:
        """Make the next `note` queue everything, changed or not."""
        self._noted = dict.fromkeys(self._noted)

    def _apply(self, key: Key, original: Thing, values: tuple[Any, ...] | None) -> Thing | None:
        if values is None:
            self.copies.pop(key, None)
            self._copied_from.pop(key, None)
            return None
        if self._copied_from.get(key) is not original:
            self._copied_from[key] = original
            self.copies[key] = self._kind(*values)
            return self.copies[key]
        copy = self.copies[key]
        self._kind.__init__(copy, *values)  # which sets all fields sooner than a loop would
        return copy
