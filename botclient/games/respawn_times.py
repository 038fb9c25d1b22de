"""Learning how long items take to return, which servers can set and do not tell."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import pairwise

from botclient.world.things import Item, ItemKind

_KEPT = 8  # of each kind of evidence, so that a mistake is forgotten
_SLACK_MS = 500


def _recent() -> deque[int]:
    return deque(maxlen=_KEPT)


@dataclass
class _Evidence:
    """Times since a pickup that we witnessed."""

    back_by_ms: deque[int] = field(default_factory=_recent)
    returned_at_ms: deque[int] = field(default_factory=_recent)
    overdue_at_ms: deque[int] = field(default_factory=_recent)


@dataclass
class _Absence:
    taken_ms: int
    missing_after_ms: int = 0


class RespawnTimes:
    """Sets `respawn_ms` of the items that it is given. All weapons share one time, and other items one for each name.

    An item can return and be taken again unnoticed, so a wait may look longer than it is, but not shorter. It takes
    two observations to change a time, as one pickup may have been put down to the wrong item.
    """

    def __init__(self) -> None:
        self._usual_ms: dict[Item, int] = {}
        self._absences: dict[Item, _Absence] = {}
        self._evidence: defaultdict[str, _Evidence] = defaultdict(_Evidence)

    def add(self, item: Item) -> None:
        """Follow an item whose `respawn_ms` is the usual one for its kind."""
        self._usual_ms[item] = item.respawn_ms
        self._update(item)

    def restart(self) -> None:
        self._absences.clear()

    def taken(self, item: Item, time_ms: int) -> None:
        if item in self._usual_ms:
            self.present(item, time_ms)
            self._absences[item] = _Absence(time_ms)

    def missing(self, item: Item, time_ms: int) -> None:
        if absence := self._absences.get(item):
            absence.missing_after_ms = time_ms - absence.taken_ms

    def present(self, item: Item, time_ms: int, has_just_returned: bool = False) -> None:
        absence = self._absences.pop(item, None)
        if absence is None:
            return
        evidence, waited_ms = self._evidence[_group_of(item)], time_ms - absence.taken_ms
        if waited_ms < _SLACK_MS:  # one pickup, noticed twice
            self._absences[item] = absence
            return
        _keep_shortest(evidence.back_by_ms, waited_ms)
        if has_just_returned or waited_ms - absence.missing_after_ms <= _SLACK_MS:
            evidence.returned_at_ms.append(waited_ms)
        if item.kind is ItemKind.WEAPON and absence.missing_after_ms > item.respawn_ms + _SLACK_MS:
            evidence.overdue_at_ms.append(absence.missing_after_ms)
        for other in self._usual_ms:
            if _group_of(other) == _group_of(item):
                self._update(other)

    def _update(self, item: Item) -> None:
        respawn_ms = _estimate_ms(self._evidence[_group_of(item)], self._usual_ms[item])
        if item.timed and not item.available:
            item.returns_at_ms += respawn_ms - item.respawn_ms
        item.respawn_ms = respawn_ms


def _group_of(item: Item) -> str:
    return item.kind if item.kind is ItemKind.WEAPON else item.name


def _keep_shortest(waits_ms: deque[int], waited_ms: int) -> None:
    """A long wait says nothing, and must not push the short ones out."""
    if len(waits_ms) < _KEPT:
        waits_ms.append(waited_ms)
    elif waited_ms <= max(waits_ms) + _SLACK_MS:
        waits_ms.remove(max(waits_ms))
        waits_ms.append(waited_ms)


def _estimate_ms(evidence: _Evidence, usual_ms: int) -> int:
    """Servers set whole seconds."""
    if len(evidence.back_by_ms) < 2:
        return usual_ms
    at_most_ms = sorted(evidence.back_by_ms)[1]
    for first_ms, second_ms in pairwise(sorted(evidence.returned_at_ms)):
        if second_ms - first_ms <= _SLACK_MS and first_ms <= at_most_ms + _SLACK_MS:
            return _whole_seconds(first_ms)
    overdue_ms = sorted(each for each in evidence.overdue_at_ms if each < at_most_ms)
    at_least_ms = overdue_ms[-2] if len(overdue_ms) >= 2 else 0
    return _whole_seconds(min(max(usual_ms, at_least_ms), at_most_ms))


def _whole_seconds(duration_ms: int) -> int:
    return max(1, round(duration_ms / 1000)) * 1000
