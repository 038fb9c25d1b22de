"""Simple wayfinders, which draw a goal and keep it until the trip ends."""

import random

from botclient import RUN_SPEED, Character, Item, Navigation, World, item_worth
from brains.destinations import USELESS_ITEM_TABOO_MS, draw_place, is_worth_a_trip, trip_has_ended
from brains.game_time import is_recent, life_started
from brains.navigation.hotspots import HotspotPicker
from brains.navigation.settings import HotspotSettings
from brains.parts import Wayfinder
from brains.plans import Plan

_LOOK_AROUND_MS = 400
_TIME_OFFSET_S = 1  # added to every trip's time, so that a trifle close by does not beat everything


class RoamingWayfinder(Wayfinder):
    """Goes to one random place after another, and on its way steps aside for useful items close by."""

    settings: HotspotSettings
    """Its own."""

    def __init__(self, settings: HotspotSettings, character: Character, rng: random.Random) -> None:
        self.settings = settings
        self.character = character
        self.rng = rng
        self._plan: Plan | None = None
        self._detour: Plan | None = None
        self._looked_ms = 0
        self.setup()

    def draw(self, world: World, navigation: Navigation) -> Plan:
        """Choose the next goal."""
        return Plan(draw_place(navigation, self.rng), "roaming")

    def observe(self, world: World) -> None:
        """Forget the goal when a new life begins."""
        if life_started(world):
            self._plan = self._detour = None

    def plan(self, world: World) -> Plan:
        """Return the detour if there is one, and otherwise the goal that was drawn."""
        navigation = world.navigation
        if navigation is None:
            return Plan(None, "there is no map to go by")
        if self._detour and _close_if_over(world, navigation, self._detour):
            self._detour = None
        if self._plan is None or _close_if_over(world, navigation, self._plan):
            self._plan = self.draw(world, navigation)
        if self._detour is None and not is_recent(world, self._looked_ms, _LOOK_AROUND_MS):
            self._looked_ms = world.time_ms
            self._detour = self._find_detour(world, navigation)
        return self._detour or self._plan

    def _find_detour(self, world: World, navigation: Navigation) -> Plan | None:
        settings = self.settings
        for item in world.items.available().within(settings.detour_s * RUN_SPEED):
            is_useful = item_worth(world, item, self.character) >= settings.detour_worth
            if is_useful and navigation.travel_seconds(world.me.position, item.position) <= settings.detour_s:
                return Plan(item, f"picking up {item.name}")
        return None


class ItemWayfinder(RoamingWayfinder):
    """Goes for the item that is worth most for the time that it takes."""

    def draw(self, world: World, navigation: Navigation) -> Plan:
        """Choose the best item, or a random place if none is of use."""

        def merit(item: Item) -> float:
            worth = item_worth(world, item, self.character)
            if not worth:
                return 0.0
            return worth / (_TIME_OFFSET_S + navigation.travel_seconds(world.me.position, item.position))

        items = world.items.available().where(lambda item: is_worth_a_trip(world, navigation, item.position))
        best = max(items, key=merit, default=None)
        if best and merit(best):
            return Plan(best, f"fetching {best.name}")
        return super().draw(world, navigation)


class HotspotWayfinder(RoamingWayfinder):
    """Goes where the fighting is, or used to be."""

    def __init__(
        self, settings: HotspotSettings, character: Character, rng: random.Random, hotspots: HotspotPicker
    ) -> None:
        self._hotspots = hotspots
        super().__init__(settings, character, rng)

    def draw(self, world: World, navigation: Navigation) -> Plan:
        """Choose a hotspot, or a random place if none is known."""
        return self._hotspots.draw(world, navigation, "going to") or super().draw(world, navigation)


def _close_if_over(world: World, navigation: Navigation, plan: Plan) -> bool:
    """Tell whether a plan is over. An item that is still there at the end is of no use, and is made taboo."""
    if isinstance(plan.goal, Item) and not plan.goal.available:
        return True
    if not trip_has_ended(world, plan.place):
        return False
    if isinstance(plan.goal, Item):
        navigation.make_taboo(plan.goal.position, USELESS_ITEM_TABOO_MS)
    return True
