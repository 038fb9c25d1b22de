"""What team-mates tell each other: directly within a process, and orders also by team chat."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from botclient import Chat, Vec3, World
from brains.contacts import Contact, Contacts
from brains.game_time import is_recent
from brains.teams.personality import Personality

STRATEGIES = ("hunting attack", "critical attack", "flanking attack", "all defence", "attack and defend")
"""What a team can be ordered to do."""

_SHORT_NAMES = dict(zip(("hunt", "attack", "flank", "defend", "split"), STRATEGIES, strict=True))
_NAMES = {name: name for name in STRATEGIES} | _SHORT_NAMES | {"all defense": "all defence"}
_ORDER = re.compile(r"order:?\s+(?P<name>[a-z ]+?)(?:, squad (?P<squad>[0-9]{1,2}))?(?P<bot_mark> \(sap\))?[.!]?")
_SILENT_MS = 1000  # a team-mate whose last report is older has left
_NOTICED_MS = 3000


class Order(NamedTuple):
    """An order to follow a strategy."""

    strategy: str
    """One of `STRATEGIES`."""
    giver: int
    """The id of who gave it."""
    time_ms: int
    """The game time at which it was given."""
    squad: int | None = None
    """The number of the squad that it is for, from 1; None for the whole team."""
    is_from_person: bool = False
    """Whether it came by chat without the mark that bots add."""

    def as_chat(self) -> str:
        """Return the line that `read_order` reads."""
        squad = "" if self.squad is None else f", squad {self.squad}"
        return f"order: {self.strategy}{squad} (sap)"


def read_order(chat: Chat) -> Order | None:
    """Return the order in a line of team chat, if it is one."""
    if not chat.team_only or chat.player is None:
        return None
    found = _ORDER.fullmatch(" ".join(chat.text.lower().split()))
    if found is None or found["name"] not in _NAMES:
        return None
    squad = int(found["squad"]) if found["squad"] else None
    return Order(_NAMES[found["name"]], chat.player, chat.time_ms, squad, is_from_person=not found["bot_mark"])


@dataclass(slots=True)
class Report:
    """What one bot says of itself."""

    time_ms: int
    """The game time at which it said so."""
    position: Vec3
    """Where it is."""
    sightings: list[Contact]
    """The enemies that it sees."""
    personality: Personality | None = None
    """Its own, if it has one."""
    order: Order | None = None
    """The order that it has given, if any."""


class Radio:
    """One bot's end of the line to its team-mates."""

    def __init__(self, contacts: Contacts) -> None:
        self._contacts = contacts
        self._channel: dict[int, Any] | None = None  # kept, as the network forgets a channel that nobody holds
        self.mates: dict[int, Report] = {}
        """The latest reports of the team-mates that share our channel, by player id."""
        self.personality: Personality | None = None
        """What our next report tells as our personality."""
        self.order: Order | None = None
        """What our next report tells as our order."""

    def exchange(self, world: World, channel: dict[int, Any]) -> None:
        """Put our report into the team's channel, and take in those of the others."""
        self._channel = channel
        seen = [contact for contact in self._contacts.by_id.values() if contact.player.visible]
        channel[world.me.id] = Report(world.time_ms, world.me.position, seen, self.personality, self.order)
        # A copy, since a slow team-mate is stepped in a thread of its own.
        messages = list(channel.items())
        self.mates = {sender: message for sender, message in messages if _is_live_report(world, sender, message)}
        for report in self.mates.values():
            for sighting in report.sightings:
                self._contacts.hear_of(world, sighting)

    def leave(self) -> None:
        """Let go of the channel."""
        self._channel = None

    def orders(self, world: World) -> list[Order]:
        """Return the orders that came by chat in this step, and those that stand on the radio."""
        orders = []
        for chat in world.events_of(Chat):
            if chat.player != world.me.id and chat.player not in self.mates and (order := read_order(chat)):
                orders.append(order)
        return orders + [report.order for report in self.mates.values() if report.order]

    def sightings(self) -> list[Contact]:
        """Return the enemies that team-mates see now."""
        return [sighting for report in self.mates.values() for sighting in report.sightings]

    def places_of_mates(self, world: World) -> dict[int, Vec3]:
        """Return where the living team-mates are, by id: those on the radio, and others that were lately noticed."""
        places = {}
        for mate in world.teammates:
            if mate.alive and mate.id in self.mates:
                places[mate.id] = self.mates[mate.id].position
            elif mate.alive and is_recent(world, mate.last_sensed_ms, _NOTICED_MS):
                places[mate.id] = mate.position
        return places

    def needs_chat(self, world: World) -> bool:
        """Tell whether any team-mate that could follow an order does not share our channel."""
        return any(not mate.is_bot and mate.id not in self.mates for mate in world.teammates)


def _is_live_report(world: World, sender: int, message: object) -> bool:
    """Other kinds of brain may use the same channel for messages of their own."""
    if not isinstance(message, Report) or sender not in world.players_by_id:
        return False
    return abs(world.time_ms - message.time_ms) < _SILENT_MS
