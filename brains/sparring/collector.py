"""A fixed round of items."""

import random
from collections.abc import Sequence

from botclient import Character, Display, Item, ItemKind, Navigation, World
from brains.destinations import trip_has_ended
from brains.game_time import life_started, map_started
from brains.plans import Plan
from brains.sparring.habit import Habit, must_restock
from brains.sparring.landmarks import landmarks, lasting_items
from brains.sparring.settings import SparringSettings

_WEAPON_STOPS = 2  # the character's favourite, and one more
_OTHER_STOPS = 3
_LEAST_STOPS = 2
_AT_STOP_DISTANCE = 40.0
_DETOUR_S = 0.7  # it steps aside for an item that is this near
_LEAST_URGENCY = 0.4


class Collector(Habit):
    """Runs one round of items, always in the same order, whether or not they are there."""

    def __init__(self, settings: SparringSettings, seed: str, character: Character) -> None:
        self._character = character
        self._given = settings.round
        self._seed = seed
        self.stops: list[Item] = []
        """The round. Empty until the map is known, and on a map with too few items."""
        self._next: int | None = None  # None until a new life has joined the round
        self._items_known = 0

    def observe(self, world: World) -> None:
        """Choose the round on each new map. Some games tell of their items only bit by bit."""
        if map_started(world):
            self.stops = []
            self._items_known = 0
        if life_started(world):
            self._next = None
        if not self.stops and world.navigation and len(world.items_by_id) > self._items_known:
            self._items_known = len(world.items_by_id)
            stops = self._choose_round(world, world.navigation)
            self.stops = stops if len(stops) >= _LEAST_STOPS else []

    def plan(self, world: World, navigation: Navigation, usual: Plan) -> Plan:
        """Go to the next stop, unless an item is needed or lies by the way."""
        if not self.stops:
            return usual
        here = world.me.position
        if self._next is None:
            self._next = self.stops.index(_soonest(navigation, world, self.stops))
        place = self.stops[self._next].position
        if here.distance_to(place) < _AT_STOP_DISTANCE or trip_has_ended(world, place) or navigation.is_taboo(place):
            self._next = (self._next + 1) % len(self.stops)
        if must_restock(world, usual, self._character):
            return usual
        detour = usual.goal
        if (
            isinstance(detour, Item)
            and detour.available
            and navigation.travel_seconds(here, detour.position) < _DETOUR_S
        ):
            return usual
        stop = self.stops[self._next]
        return Plan(stop, f"on its round to {stop.name}", max(usual.urgency, _LEAST_URGENCY))

    def show(self, world: World, display: Display) -> None:
        """Mark the stops."""
        for number, stop in enumerate(self.stops, start=1):
            display.mark(stop.position, f"stop {number}")

    def _choose_round(self, world: World, navigation: Navigation) -> list[Item]:
        rng = random.Random(f"{self._seed}/{world.map_name.lower()}")
        if self._given:
            by_name = _one_of_each(lasting_items(world, navigation), rng)
            return [by_name[name.lower()] for name in self._given if name.lower() in by_name]
        items = list(_one_of_each(landmarks(world, navigation), rng).values())
        weapons = [item for item in items if item.kind is ItemKind.WEAPON]
        if weapons:
            favourite = max(weapons, key=lambda item: self._character.preference_for(_role(world, item)))
            weapons.sort(key=lambda item: item is not favourite)
        others = [item for item in items if item.kind is not ItemKind.WEAPON]
        return _in_walking_order(navigation, weapons[:_WEAPON_STOPS] + others[:_OTHER_STOPS])


def _role(world: World, item: Item) -> str:
    return world.weapons[item.weapon].role if item.weapon else ""


def _one_of_each(items: Sequence[Item], rng: random.Random) -> dict[str, Item]:
    """Draw one item of each name, and return them in a random order."""
    return {item.name: item for item in rng.sample(items, len(items))}


def _soonest(navigation: Navigation, world: World, items: Sequence[Item]) -> Item:
    return min(items, key=lambda item: navigation.travel_seconds(world.me.position, item.position))


def _in_walking_order(navigation: Navigation, items: Sequence[Item]) -> list[Item]:
    """Begin with the first, and always go on to the nearest that is left."""
    ordered, left = list(items[:1]), list(items[1:])
    while left:
        seconds = navigation.seconds_from(ordered[-1].position)
        nearest = min(left, key=lambda item: seconds[navigation.nearest(item.position)])
        left.remove(nearest)
        ordered.append(nearest)
    return ordered
