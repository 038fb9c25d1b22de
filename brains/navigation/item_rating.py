"""Rating the items of a map by their worth for the time that they take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from botclient import AgileNavigation, Character, Item, ItemKind, Navigation, Vec3, World, item_worth
from brains.navigation.settings import ControlSettings
from brains.places.prospects import Prospects

_BIG_ITEM = 50  # health or armour from this amount up is worth taking from the enemy
_SECOND_STOP_SHARE = 0.7  # of its worth, for an item that is taken after the first
_ROCKET_JUMP_HEALTH = 45.0
_LONGLIST, _SHORTLIST = 9, 6
_SLOW_RESPAWN_MS = 15_000
_LONGEST_EXPOSURE_S = 2.0
_HOPELESS_CONFIDENCE = 0.5
_UNSAFE_SHARE = 0.15  # of its worth, for an item that the enemy is sure to reach first
_SAFETY_SLOPE = 2  # a second, of the logistic curve from there to full worth
_DECISIVE_HEAD_START_S = 5.0


class Rated(NamedTuple):
    """An item, and how good it is to go for."""

    item: Item
    """The item to go for first."""
    merit: float
    """In points of health a second."""


class Outlook(NamedTuple):
    """What bears on an item's worth, besides the world."""

    tastes: Character
    """Whose wishes and preferences count."""
    confidence: float
    """The odds over those that the character needs for a fight."""
    danger_at: Vec3 | None
    """The place of an enemy to keep away from."""
    prospects: Prospects | None
    """Where enemies are expected."""


class _Offer(NamedTuple):
    item: Item
    worth: float
    seconds: float


class ItemRater:
    """Finds the item to go for, counting in the best one to take after it."""

    def __init__(self, settings: ControlSettings) -> None:
        self._settings = settings

    def best(self, world: World, navigation: Navigation, pursued: object, outlook: Outlook) -> Rated | None:
        """Return the best item, if any can be had. `pursued` is the present goal, which is favoured."""
        offers = self._offers(world, navigation, outlook.tastes)
        if outlook.prospects:
            offers = [self._discount_contested(outlook.prospects, offer, outlook.confidence) for offer in offers]
        if outlook.danger_at:
            offers = self._discount_unsafe(navigation, offers, outlook.danger_at)
        offers.sort(key=lambda offer: -self._merit(offer.worth, offer.seconds))
        shortlist = offers[:_SHORTLIST]
        best = None
        for offer in shortlist:
            commitment = self._settings.commitment if offer.item is pursued else 1.0
            second_stops = self._second_stops(offer, shortlist, commitment, best.merit if best else 0.0)
            merit = self._merit(offer.worth, offer.seconds)
            for second in second_stops:
                merit = max(merit, self._merit_of_both(world, navigation, offer, second))
            if best is None or merit * commitment > best.merit:
                best = Rated(offer.item, merit * commitment)
        return best

    def _merit(self, worth: float, seconds: float) -> float:
        return worth / (seconds + self._settings.time_offset_s)

    def _offers(self, world: World, navigation: Navigation, tastes: Character) -> list[_Offer]:
        """Return the most promising few. Only those are worth an exact time, which may cost a search."""
        offers = []
        for item, worth in self._roughly_ranked(world, navigation, tastes):
            seconds = self._seconds_to_take(world, item, navigation.travel_seconds(world.me.position, item.position))
            if seconds < math.inf and (net_worth := worth - _health_to_get(world, navigation, item)) > 0:
                offers.append(_Offer(item, net_worth, seconds))
                if len(offers) == _LONGLIST:
                    break
        return offers

    def _roughly_ranked(self, world: World, navigation: Navigation, tastes: Character) -> list[tuple[Item, float]]:
        """Return the items that are of any worth, with that worth, by their merit over the cells of the map."""
        cell_of = navigation.cells.of_point.item
        seconds_to = navigation.cells.seconds[cell_of(navigation.nearest(world.me.position))].item
        worths: dict[tuple[str, int], float] = {}  # a map has many items that are alike
        merits = {}
        for item in world.items_by_id.values():
            key = item.name, item.amount
            if key not in worths:
                worths[key] = self._worth(world, item, tastes)
            if worth := worths[key]:
                merits[item, worth] = self._merit(worth, seconds_to(cell_of(navigation.nearest(item.position))))
        return sorted(merits, key=merits.__getitem__, reverse=True)

    def _worth(self, world: World, item: Item, tastes: Character) -> float:
        worth = item_worth(world, item, tastes)
        is_big = item.amount >= _BIG_ITEM and (item.kind is ItemKind.ARMOR or item.exceeds_max)
        if is_big and worth > 0 and self._settings.timing:
            worth += self._settings.denial * item.amount
        return worth

    def _seconds_to_take(self, world: World, item: Item, travel_s: float) -> float:
        """Return the travel time with any wait for the item's return; infinite if that wait is too long."""
        if item.available:
            return travel_s
        due_s = (item.returns_at_ms - world.time_ms) / 1000
        patience_s = self._settings.longest_wait_s if item.timed else 0.0
        if self._settings.timing and due_s <= travel_s + patience_s:
            return max(travel_s, due_s)
        return math.inf

    def _discount_contested(self, prospects: Prospects, offer: _Offer, confidence: float) -> _Offer:
        """Lower the worth of an item that an enemy will take first, or on whose way a bad fight awaits."""
        item, worth, seconds = offer
        settings = self._settings
        if settings.racing and item.respawn_ms >= _SLOW_RESPAWN_MS and item.available:
            worth *= 1 - prospects.chance_forestalled(item, seconds)
        weakness = min(max((1 - confidence) / (1 - _HOPELESS_CONFIDENCE), 0.0), 1.0)
        fear = settings.shyness * weakness - settings.ground * prospects.edge_at(item.position)
        worth *= math.exp(-fear * min(prospects.exposed_s(item.position), _LONGEST_EXPOSURE_S))
        return _Offer(item, worth, seconds)

    def _discount_unsafe(self, navigation: Navigation, offers: Sequence[_Offer], enemy_at: Vec3) -> list[_Offer]:
        """Lower the worth of items that the enemy can reach first, or sees."""
        enemy_point = navigation.nearest(enemy_at)
        exposed = navigation.visible_from(enemy_point)
        discounted = []
        for item, worth, seconds in offers:
            head_start_s = navigation.seconds_to(item.position).item(enemy_point) - seconds
            if exposed[navigation.nearest(item.position)]:
                head_start_s -= self._settings.exposure_s / 2
            discounted.append(_Offer(item, worth * _safety(head_start_s), seconds))
        return discounted

    def _second_stops(
        self, first: _Offer, shortlist: Sequence[_Offer], commitment: float, merit_to_beat: float
    ) -> list[_Offer]:
        """Return the second stops that could win with no way to go between the two. Only those are worth a search."""
        worth_to_beat = merit_to_beat * (first.seconds + self._settings.time_offset_s)
        return [
            second
            for second in shortlist
            if commitment * _worth_of_both(first, second) > worth_to_beat and _is_useful_after(first.item, second.item)
        ]

    def _merit_of_both(self, world: World, navigation: Navigation, first: _Offer, second: _Offer) -> float:
        travel_s = first.seconds + navigation.travel_seconds(first.item.position, second.item.position)
        return self._merit(_worth_of_both(first, second), self._seconds_to_take(world, second.item, travel_s))


def _health_to_get(world: World, navigation: Navigation, item: Item) -> float:
    """Return what a rocket jump takes, for an item that cannot be had without one."""
    if not isinstance(navigation, AgileNavigation) or navigation.roamable.item(navigation.nearest(item.position)):
        return 0.0
    return _ROCKET_JUMP_HEALTH if navigation.needs_rocket_jump(world.me.position, item.position) else 0.0


def _worth_of_both(first: _Offer, second: _Offer) -> float:
    return first.worth + _SECOND_STOP_SHARE * second.worth


def _is_useful_after(first: Item, second: Item) -> bool:
    """Of two items that are alike, the second still helps only if they are small, and no weapon or ammunition."""
    if second.name != first.name:
        return True
    return second is not first and first.amount < _BIG_ITEM and not first.weapon


def _safety(head_start_s: float) -> float:
    """Return the share of its worth that an item keeps, by how long before the enemy we can be there."""
    head_start_s = min(max(head_start_s, -_DECISIVE_HEAD_START_S), _DECISIVE_HEAD_START_S)
    return _UNSAFE_SHARE + (1 - _UNSAFE_SHARE) / (1 + math.exp(-_SAFETY_SLOPE * head_start_s))
