"""Choosing a place by the fights that were there."""

import random
from collections.abc import Sequence

from botclient import Hotspot, Memory, Navigation, Vec3, World
from brains.destinations import is_worth_a_trip
from brains.navigation.settings import HotspotSettings
from brains.plans import Plan

_HOTTEST = 12  # how many of a map's old hotspots are drawn from
_LEAST_WEIGHT = 1e-9


class HotspotPicker:
    """Draws places where the memory says that there has been fighting."""

    def __init__(self, settings: HotspotSettings, memory: Memory, rng: random.Random) -> None:
        self._settings = settings
        self._memory = memory
        self._rng = rng

    def draw(self, world: World, navigation: Navigation, doing: str) -> Plan | None:
        """Plan a trip to one of the newest fights, or else to a place drawn by its long-term heat.

        The plan's reason begins with `doing`, such as "going to". Without `learn` there are no hotspots.
        """
        if not self._settings.learn:
            return None
        recent = self._memory.recent_hotspots(world, self._settings.newest, self._settings.recent_ms)
        if place := self._draw_from(world, navigation, recent):
            return Plan(place, f"{doing} a recent fight")
        old = self._memory.heat(world.map_name)[:_HOTTEST] if self._settings.long_term else ()
        if place := self._draw_from(world, navigation, old):
            return Plan(place, f"{doing} an old hotspot")
        return None

    def _draw_from(self, world: World, navigation: Navigation, hotspots: Sequence[Hotspot]) -> Vec3 | None:
        # A draw by weight without replacement, so that only the places tried cost a search.
        for hotspot in sorted(hotspots, key=lambda each: self._rng.expovariate(max(each.weight, _LEAST_WEIGHT))):
            point = navigation.nearest(hotspot.position)
            place = navigation.position(point)
            if navigation.roamable[point] and is_worth_a_trip(world, navigation, place):
                return place
        return None
