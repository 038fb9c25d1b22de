"""Knowing who is on the server: through a bot's eyes if one is there, and otherwise by asking it."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from botclient.errors import Unreachable, UsageError
from botclient.fill.head_count import Census, Other
from botclient.fill.seat import Seat
from botclient.games.address import Address
from botclient.games.game import ServerStatus
from botclient.games.link import FillingLink
from botclient.games.party import Party
from botclient.games.registry import game_at
from botclient.logs import log
from botclient.world.things import Team

ASKING_INTERVAL_S = 2.0  # a server answers one question a second, and each bot that joins asks one
LONGEST_PAUSE_S = 5.0  # between two questions to a server that is down

_ANSWER_TIMEOUT_S = 1.9
_FIRST_PAUSE_S = 0.5
_MISSES_TO_BE_DOWN = 2


class Sighting(NamedTuple):
    """The server at one moment."""

    census: Census
    map_name: str
    names: frozenset[str]
    """Those of the others, in lower case."""
    is_from_inside: bool
    """From outside, nobody's team shows, nor who only watches."""


class Lookout:
    """Watches one server, and waits for ever while it is down."""

    def __init__(self, address: Address, party: Party) -> None:
        self.is_up: bool | None = None
        """None until it has been asked."""
        self._address = address
        self._party = party
        self._game = game_at(address)
        self._next_question_s = 0.0
        self._misses = 0
        self._counted_names: list[str] = []
        self._humans = 0

    async def look(self, seats: Sequence[Seat], needs_people: bool) -> Sighting | None:
        """Return how things stand, or None if there is no news. `needs_people` is worth a second question."""
        if link := next((seat.link for seat in seats if seat.link), None):
            self._note_answer()
            return self._from_inside(link, seats)
        if time.monotonic() < self._next_question_s:
            return None
        try:
            status = await self._game.status(self._address, _ANSWER_TIMEOUT_S)
            if needs_people:
                await self._count_humans(status)
        except Unreachable as error:
            self._note_silence(error)
            return None
        self._note_answer()
        self._next_question_s = time.monotonic() + ASKING_INTERVAL_S
        return self._from_outside(status, seats, needs_people)

    def _from_inside(self, link: FillingLink, seats: Sequence[Seat]) -> Sighting:
        world, room, party = link.world, link.room, self._party
        others = [player for player in world.players if not party.holds(player)]
        listed = [Other(each.team, not each.is_bot, each.id < room.private_slots) for each in others]
        own_clients = len(world.players) - len(others) + 1
        census = Census(world.mode, room, listed, [seat.seated for seat in seats], max(0, own_clients - len(seats)))
        return Sighting(census, world.map_name, frozenset(each.name.lower() for each in others), True)

    def _from_outside(self, status: ServerStatus, seats: Sequence[Seat], has_counted: bool) -> Sighting:
        if status.room is None:
            raise UsageError(f"botclient fill cannot tell how many a server of {self._game.title} takes.")
        names = Counter(player.name for player in status.players)
        if not seats:
            self._party.keep_only(names)
        other_names = list((names - Counter(self._party.names())).elements())
        own_clients = names.total() - len(other_names)
        if has_counted:
            people = self._humans - own_clients
        else:
            people = sum(player.ping_ms > 0 for player in status.players if player.name in other_names)
        others = [Other(Team.FREE, is_person=index < people) for index in range(len(other_names))]
        ours = [seat.seated for seat in seats]
        census = Census(status.mode, status.room, others, ours, max(0, own_clients - len(seats)))
        return Sighting(census, status.map_name, frozenset(name.lower() for name in other_names), False)

    async def _count_humans(self, status: ServerStatus) -> None:
        """A built-in bot has no ping, but neither has a person on the server's own machine."""
        names = sorted(player.name for player in status.players)
        if names != self._counted_names:
            told = await self._game.count_humans(self._address, _ANSWER_TIMEOUT_S)
            self._humans = sum(player.ping_ms > 0 for player in status.players) if told is None else told
            self._counted_names = names

    def _note_answer(self) -> None:
        if not self.is_up:
            log.info("the server is up", address=str(self._address))
        self.is_up, self._misses = True, 0

    def _note_silence(self, error: Unreachable) -> None:
        self._misses += 1
        if self.is_up is None or (self.is_up and self._misses >= _MISSES_TO_BE_DOWN):
            log.warning("waiting for the server", cause=str(error))
            self.is_up = False
        self._next_question_s = time.monotonic() + min(_FIRST_PAUSE_S * 2 ** min(self._misses, 8), LONGEST_PAUSE_S)
