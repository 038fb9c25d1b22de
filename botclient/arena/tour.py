"""Walks a bot to every item of a map on a real server, and reports what it reached."""

import asyncio
import math
import random
from dataclasses import dataclass
from typing import NamedTuple

from botclient.arena.driving import alone, drive
from botclient.arena.match import Match
from botclient.arena.seats.driven import DrivenSeat
from botclient.body.body import Body
from botclient.body.manner import affordable_launcher
from botclient.body.stranding import has_no_way_back
from botclient.games.hosting import ServerOptions
from botclient.games.library import ItemSpawn, Progress
from botclient.games.registry import default_game
from botclient.world.agility import AgileNavigation
from botclient.world.events import Kill
from botclient.world.intent import Intent
from botclient.world.navigation import Navigation
from botclient.world.state import World
from botclient.world.things import Item, ItemKind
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
        self._supply: Item | None = None
        self._hosting = default_game().hosting()

    async def visit(self, item: ItemSpawn) -> None:
        await self.get_ready()
        started_ms = self._world.time_ms
        outcome = None
        while outcome is None:
            await self._step(Intent(goal=self._supply_for(item) or item.position))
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

    def _supply_for(self, item: ItemSpawn) -> Item | None:
        """Return what to fetch first, if only a rocket jump leads to an item and the bot cannot afford one."""
        world, navigation = self._world, self._world.navigation
        if world.me.on_ground and isinstance(navigation, AgileNavigation):
            is_short = not affordable_launcher(world) and navigation.needs_rocket_jump(world.me.position, item.position)
            self._supply = _next_supply(world, navigation) if is_short else None
        return self._supply

    def _outcome(self, item: ItemSpawn, started_ms: int) -> str | None:
        world = self._world
        if not world.me.alive:
            return DIED
        if self._hosting.is_touching(world.me.position, item.position):
            return REACHED
        if world.trip and world.trip.failed and world.trip.goal == item.position:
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
        return has_no_way_back(self._world, navigation)

    async def _step(self, intent: Intent) -> None:
        before_ms = self._world.time_ms
        await drive(self._match, self._body.drive(self._world, intent))
        self.result.minutes += max(0, self._world.time_ms - before_ms) / 60_000
        self.result.deaths += [kill.means for kill in self._world.events_of(Kill)]


def _next_supply(world: World, navigation: Navigation) -> Item | None:
    """Return the rocket launcher that can be had soonest, or for a bot that has one, the health."""
    launchers = [name for name, weapon in world.weapons.items() if weapon.role == "rocket"]
    if any(map(world.me.can_fire, launchers)):
        supplies = [item for item in world.items_by_id.values() if item.kind is ItemKind.HEALTH]
    else:
        weapons = (item for item in world.items_by_id.values() if item.kind is ItemKind.WEAPON)
        supplies = [item for item in weapons if item.weapon in launchers]

    def seconds_to_take(item: Item) -> float:
        wait_seconds = 0.0 if item.available else (item.returns_at_ms - world.time_ms) / 1000
        return max(navigation.travel_seconds(world.me.position, item.position), wait_seconds)

    return min((item for item in supplies if seconds_to_take(item) < math.inf), key=seconds_to_take, default=None)
