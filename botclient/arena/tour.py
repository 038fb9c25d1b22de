"""Walks a bot to every item of a map on a real server, and reports what it reached."""

import asyncio
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from botclient.arena.driving import alone, drive
from botclient.arena.match import Match
from botclient.arena.seats.driven import DrivenSeat
from botclient.body.body import Body
from botclient.games.hosting import ServerOptions
from botclient.games.library import ItemSpawn, Progress
from botclient.games.registry import default_game
from botclient.world.events import Kill
from botclient.world.intent import Intent
from botclient.world.things import ItemKind
from botclient.world.vector import Vec3

REACHED, DIED, TOO_SLOW = "reached", "died", "too slow"
MAX_TRIP_MS = 90_000
_MAX_WAIT_STEPS = 200
_ESSENTIAL = (ItemKind.WEAPON, ItemKind.ARMOR, ItemKind.HEALTH)


class Visit(NamedTuple):
    """One trip to an item."""

    classname: str
    """What the map calls the item."""
    position: Vec3
    """Where it is."""
    outcome: str
    """REACHED, DIED, TOO_SLOW, or the value of a failed trip's status."""
    seconds: float
    """The game time that the trip took."""

    @property
    def essential(self) -> bool:
        """Whether the item is a weapon, armour or health."""
        return default_game().hosting().item_kind(self.classname) in _ESSENTIAL


@dataclass
class TourResult:
    """What happened on a tour."""

    visits: list[Visit]
    """One for each item, in the order of the trips."""
    deaths: list[str]
    """The means of each."""
    minutes: float
    """The game time that it took."""

    @property
    def missed(self) -> list[Visit]:
        """The trips that did not reach their item."""
        return [visit for visit in self.visits if visit.outcome != REACHED]

    @property
    def essentials(self) -> tuple[int, int]:
        """How many of the weapons, armour and health were reached, and how many there are."""
        outcomes = [visit.outcome for visit in self.visits if visit.essential]
        return outcomes.count(REACHED), len(outcomes)


async def tour(options: ServerOptions, seed: int = 0, progress: Progress | None = None) -> TourResult:
    """Make one trip to each item, in a shuffled order.

    An item is reached when the bot stands within the box in which the game would hand it over.
    """
    library = default_game().library(options.data)
    game_map = await asyncio.to_thread(library.load_map, options.map, options.mode, progress)
    items = random.Random(seed).sample(game_map.item_spawns, len(game_map.item_spawns))
    async with alone(options) as (match, seat):
        tourist = _Tourist(match, seat, seed)
        for done, item in enumerate(items):
            if progress:
                progress("Touring", done / len(items))
            await tourist.visit(item)
        await tourist.get_ready()
    if progress:
        progress("Touring", 1.0)
    return tourist.result


class _Tourist:
    """Drives the seat from item to item, and keeps the result."""

    def __init__(self, match: Match, seat: DrivenSeat, seed: int) -> None:
        self.result = TourResult(visits=[], deaths=[], minutes=0.0)
        self._match = match
        self._world = seat.world
        self._body = Body(seat.character, seed)
        self._hosting = default_game().hosting()

    async def visit(self, item: ItemSpawn) -> None:
        await self.get_ready()
        started_ms = self._world.time_ms
        outcome = None
        while outcome is None:
            await self._step(Intent(goal=item.position))
            outcome = self._outcome(item, started_ms)
        seconds = (self._world.time_ms - started_ms) / 1000
        self.result.visits.append(Visit(item.classname, item.position, outcome, seconds))

    async def get_ready(self) -> None:
        """Land, and come back to life. A bot that is trapped for good takes its life, which counts as a death."""
        for _ in range(_MAX_WAIT_STEPS):
            if not self._has_footing():
                await self._step(Intent())
            elif self._is_trapped():
                await self._step(Intent(respawn=True))
            else:
                return

    def _outcome(self, item: ItemSpawn, started_ms: int) -> str | None:
        world = self._world
        if not world.me.alive:
            return DIED
        if self._hosting.is_touching(world.me.position, item.position):
            return REACHED
        if world.trip and world.trip.failed:
            return world.trip.status.value
        if world.time_ms - started_ms > MAX_TRIP_MS:
            return TOO_SLOW
        return None

    def _has_footing(self) -> bool:
        me = self._world.me
        return me.alive and (me.on_ground or self._world.terrain.is_swimming(me.position))

    def _is_trapped(self) -> bool:
        navigation = self._world.navigation
        if navigation is None:
            return False
        seconds = navigation.seconds_from(self._world.me.position)
        return not np.isfinite(seconds[navigation.roamable]).any()

    async def _step(self, intent: Intent) -> None:
        before_ms = self._world.time_ms
        await drive(self._match, self._body.drive(self._world, intent))
        self.result.minutes += max(0, self._world.time_ms - before_ms) / 60_000
        self.result.deaths += [kill.means for kill in self._world.events_of(Kill)]
