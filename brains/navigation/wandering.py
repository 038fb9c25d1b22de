"""Simple wayfinders, which draw a goal and keep it until the trip ends."""

from abc import abstractmethod

from botclient import RUN_SPEED, Item, MapStarted, Navigation, Spawned, TripStatus, World, item_worth
from brains.navigation.places import draw_hotspot, draw_place, is_worth_a_trip
from brains.parts import Plan, Wayfinder

_LOOK_AROUND_MS = 400


class WanderingWayfinder(Wayfinder):
    """On its way it steps aside for useful items close by."""

    def setup(self) -> None:
        self._plan: Plan | None = None
        self._detour: Plan | None = None
        self._looked_ms = 0

    @abstractmethod
    def draw(self, world: World, navigation: Navigation) -> Plan: ...

    def observe(self, world: World) -> None:
        if any(isinstance(event, (Spawned, MapStarted)) for event in world.events):
            self._plan = self._detour = None

    def plan(self, world: World) -> Plan:
        navigation = world.navigation
        if navigation is None:
            return Plan(None, "there is no map to go by")
        if self._detour and _has_ended(world, self._detour):
            self._detour = None
        if self._plan is None or _has_ended(world, self._plan):
            self._plan = self.draw(world, navigation)
        if self._detour is None and not 0 <= world.time_ms - self._looked_ms < _LOOK_AROUND_MS:
            self._looked_ms, self._detour = world.time_ms, self._find_detour(world, navigation)
        return self._detour or self._plan

    def _find_detour(self, world: World, navigation: Navigation) -> Plan | None:
        settings = self.settings.hotspots
        for item in world.items.available().within(settings.detour_s * RUN_SPEED):
            is_useful = item_worth(world, item, self.character) >= settings.detour_worth
            if is_useful and navigation.travel_seconds(world.me.position, item.position) <= settings.detour_s:
                return Plan(item, f"picking up {item.name}")
        return None


class RoamingWayfinder(WanderingWayfinder):
    """Goes to one random place after another."""

    def draw(self, world: World, navigation: Navigation) -> Plan:
        return Plan(draw_place(navigation, self.rng), "roaming")


class ItemWayfinder(RoamingWayfinder):
    """Goes for the item that is worth most for the time that it takes."""

    def draw(self, world: World, navigation: Navigation) -> Plan:
        def merit(item: Item) -> float:
            worth = item_worth(world, item, self.character)
            return worth and worth / (1 + navigation.travel_seconds(world.me.position, item.position))

        items = world.items.available().where(lambda item: is_worth_a_trip(world, navigation, item.position))
        best = max(items, key=merit, default=None)
        return Plan(best, f"fetching {best.name}") if best and merit(best) else super().draw(world, navigation)


class HotspotWayfinder(RoamingWayfinder):
    """Goes where the fighting is, or used to be."""

    def draw(self, world: World, navigation: Navigation) -> Plan:
        drawn = draw_hotspot(world, navigation, self.memory, self.settings.hotspots, self.rng)
        return Plan(drawn[0], f"going to {drawn[1]}") if drawn else super().draw(world, navigation)


def _has_ended(world: World, plan: Plan) -> bool:
    if isinstance(plan.goal, Item) and not plan.goal.available:
        return True
    trip = world.trip
    if trip is None or trip.goal != plan.place or trip.status is TripStatus.MOVING:
        return False
    if isinstance(plan.goal, Item) and world.navigation:  # we stand on it, and it did nothing for us
        world.navigation.make_taboo(plan.goal.position, 3000)
    return True
