"""What team-mates tell each other: directly within a process, and orders also by team chat."""

import re
import weakref
from dataclasses import dataclass, field
from typing import NamedTuple

from botclient import Chat, Vec3, World
from brains.contacts import Contact, Contacts
from brains.teams.personality import Personality

STRATEGIES = ("hunting attack", "critical attack", "flanking attack", "all defence", "attack and defend")

_SHORT_NAMES = dict(zip(("hunt", "attack", "flank", "defend", "split"), STRATEGIES, strict=True))
_NAMES = {name: name for name in STRATEGIES} | _SHORT_NAMES | {"all defense": "all defence"}
_ORDER = re.compile(r"order:?\s+([a-z ]+?)(?:, squad ([0-9]{1,2}))?( \(sap\))?[.!]?")
_SILENT_MS = 1000


class Order(NamedTuple):
    strategy: str
    giver: int
    time_ms: int
    squad: int | None = None  # None for the whole team
    is_from_person: bool = False

    def as_chat(self) -> str:
        return f"order: {self.strategy}{'' if self.squad is None else f', squad {self.squad}'} (sap)"


def read_order(chat: Chat) -> Order | None:
    found = _ORDER.fullmatch(" ".join(chat.text.lower().split()))
    if not (found and found[1] in _NAMES and chat.team_only and chat.player is not None):
        return None
    return Order(_NAMES[found[1]], chat.player, chat.time_ms, int(found[2]) if found[2] else None, not found[3])


@dataclass(slots=True)
class Report:
    """What one bot says of itself."""

    time_ms: int
    position: Vec3
    sightings: list[Contact]
    personality: Personality | None = None
    order: Order | None = None


@dataclass
class _Channel:
    reports: dict[int, Report] = field(default_factory=dict)


_channels: weakref.WeakValueDictionary[tuple[str, str], _Channel] = weakref.WeakValueDictionary()


class Radio:
    """One bot's end. `mates` holds the latest reports of the team-mates in this process, by player id."""

    def __init__(self, contacts: Contacts) -> None:
        self._contacts = contacts
        self._channel = _Channel()
        self._tuned_to: tuple[str, str] | None = None
        self.mates: dict[int, Report] = {}
        self.personality: Personality | None = None
        self.order: Order | None = None

    def exchange(self, world: World) -> None:
        key, now = (world.match_id, world.me.team), world.time_ms
        if key != self._tuned_to:
            self._tuned_to, self._channel = key, _channels.setdefault(key, _Channel())
        seen = [contact for contact in self._contacts.by_id.values() if contact.player.visible]
        self._channel.reports[world.me.id] = Report(now, world.me.position, seen, self.personality, self.order)
        self.mates = {
            number: report
            for number, report in list(self._channel.reports.items())
            if number in world.players_by_id and abs(now - report.time_ms) < _SILENT_MS
        }
        for report in self.mates.values():
            for sighting in report.sightings:
                self._contacts.hear_of(world, sighting)

    def hang_up(self) -> None:
        self._channel, self._tuned_to = _Channel(), None

    def orders(self, world: World) -> list[Order]:
        """Return the orders that stand on the radio, and those that came by chat in this step."""
        by_chat = (read_order(chat) for chat in world.events_of(Chat) if chat.player != world.me.id)
        by_radio = (report.order for report in self.mates.values())
        heard = [order for order in by_chat if order and order.giver not in self.mates]
        return [*heard, *filter(None, by_radio)]

    def needs_chat(self, world: World) -> bool:
        return any(not mate.is_bot and mate.id not in self.mates for mate in world.teammates)
