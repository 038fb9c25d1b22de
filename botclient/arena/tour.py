"""Walks a bot to every item of a map on a real server, and reports what it reached."""

import asyncio
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from botclient.arena.solo import Solo
from botclient.body.body import Body
from botclient.games.hosting import ServerOptions
from botclient.games.library import ItemSpawn, Progress
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.world.events import Kill
from botclient.world.intent import Controls, Intent
from botclient.world.state import STEP_MS
from botclient.world.vector import Vec3
from characteristics import load_character

REACHED, DIED, TOO_SLOW = "reached", "died", "too slow"
MAX_TRIP_MS = 90_000
_MAX_WAIT_STEPS = 200
_ESSENTIAL = ("weapon_", "item_armor", "item_health")

Watcher = Callable[[Solo, Controls], None]


class Visit(NamedTuple):
    """One trip. `outcome` is REACHED, DIED, TOO_SLOW, or the value of a failed trip's status."""

    classname: str
    position: Vec3
    outcome: str
    seconds: float

    @property
    def essential(self) -> bool:
        """Whether the item is a weapon, armour or health."""
        return self.classname.startswith(_ESSENTIAL)


@dataclass
class TourResult:
    visits: list[Visit]
    deaths: list[str]
    """The means of each."""
    minutes: float

    @property
    def missed(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.outcome != REACHED]

    @property
    def essentials(self) -> tuple[int, int]:
        """How many of the weapons, armour and health were reached, and how many there are."""
        outcomes = [visit.outcome for visit in self.visits if visit.essential]
        return outcomes.count(REACHED), len(outcomes)


async def tour(
    options: ServerOptions, seed: int = 0, progress: Progress | None = None, watcher: Watcher | None = None
) -> TourResult:
    """Make one trip to each item, in a shuffled order. `watcher` sees each step just before it is sent.

    An item is reached when the bot stands within the box in which the game would hand it over.
    """
    data = GameData.find(options.data)
    level = await asyncio.to_thread(load_level, data, options.map, GAME_TYPES[options.mode], progress)
    items = random.Random(seed).sample(level.item_spawns, len(level.item_spawns))
    async with Solo(options) as solo:
        tourist = _Tourist(solo, seed, watcher)
        for done, item in enumerate(items):
            if progress:
                progress("Touring", done / len(items))
            await tourist.visit(item)
        await tourist.get_ready()
    if progress:
        progress("Touring", 1.0)
    return tourist.result


class _Tourist:
    def __init__(self, solo: Solo, seed: int, watcher: Watcher | None) -> None:
        self.result = TourResult([], [], 0.0)
        self._solo, self._world = solo, solo.world
        self._body = Body(load_character(), seed)
        self._watcher = watcher

    async def visit(self, item: ItemSpawn) -> None:
        await self.get_ready()
        world, started_ms = self._world, self._world.time_ms
        outcome = None
        while outcome is None:
            await self._step(Intent(goal=item.position))
            if not world.me.alive:
                outcome = DIED
            elif _touches(world.me.position, item.position):
                outcome = REACHED
            elif world.trip and world.trip.failed:
                outcome = world.trip.status.value
            elif world.time_ms - started_ms > MAX_TRIP_MS:
                outcome = TOO_SLOW
        self.result.visits.append(Visit(item.classname, item.position, outcome, (world.time_ms - started_ms) / 1000))

    async def get_ready(self) -> None:
        """Land, and come back to life. A bot that is trapped for good takes its life, which counts as a death."""
        world = self._world
        for _ in range(_MAX_WAIT_STEPS):
            me, navigation = world.me, world.navigation
            if me.alive and (me.on_ground or world.terrain.is_swimming(me.position)):
                if navigation is None or np.isfinite(navigation.seconds_from(me.position)[navigation.roamable]).any():
                    return
                await self._step(Intent(respawn=True))
            else:
                await self._step(Intent())

    async def _step(self, intent: Intent) -> None:
        controls = self._body.drive(self._world, intent)
        if self._watcher:
            self._watcher(self._solo, controls)
        before_ms = self._world.time_ms
        await self._solo.step(controls)
        self.result.minutes += max(STEP_MS, self._world.time_ms - before_ms) / 60_000
        self.result.deaths += [kill.means for kill in self._world.events_of(Kill)]


def _touches(player: Vec3, item: Vec3) -> bool:
    x, y, z = player - item
    return -50.0 <= x <= 44.0 and math.fabs(y) <= 36.0 and math.fabs(z) <= 36.0
