"""The senses that say where routes lead: to chosen items, to the best ones at present, and to an enemy."""

import heapq
import math
from collections.abc import Sequence
from operator import itemgetter

from botclient.policy.observations import View, padded
from botclient.world.navigation import Navigation, Way
from botclient.world.state import World
from botclient.world.things import Item, ItemKind
from botclient.world.vector import Vec3
from botclient.world.worth import item_worth
from characteristics import Character

WAY = ("known", "ahead", "left", "up", "seconds")
ROUTE = (*WAY, "jump", "wait_for_ride", "then_ahead", "then_left")
_PRIZE_KINDS = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON)
PRIZE = (*ROUTE, "worth", "wait", *_PRIZE_KINDS)
PRIZES = 3

# What counts as 1.
_LONG_WAY_S = 15.0
_HIGH_WORTH = 300.0

_AHEAD_DISTANCE, _THEN_DISTANCE = 64.0, 200.0
_AHEAD_LINKS, _THEN_LINKS = 4, 6
_TIME_OFFSET_S = 2.0  # added to each trip, or a trifle at our feet would beat everything
_LONGEST_WAIT_S = 3.0
_USUAL_TASTES = Character()


def way_to_nearest(world: World, view: View, places: Sequence[Vec3]) -> list[float]:
    """Return the numbers of WAY, for the place that is reached soonest."""
    navigation, here = world.navigation, world.me.position
    if navigation is None or not places:
        return [0.0] * len(WAY)
    seconds, place = min((navigation.travel_seconds(here, place), place) for place in places)
    if seconds == math.inf:
        return [0.0] * len(WAY)
    point, goal, ahead = navigation.nearest(here), navigation.nearest(place), place
    for _ in range(_AHEAD_LINKS):
        if point == goal or not (exits := navigation.exits(point, goal)):
            ahead = place
            break
        point, ahead = exits[0].end, exits[0].aim
        if (ahead - here).flat().length >= _AHEAD_DISTANCE:
            break
    return [1.0, *view.relative((ahead - here).unit()), seconds / _LONG_WAY_S]


def prizes(world: World, view: View) -> list[float]:
    """Return the numbers of PRIZE for the items that are worth the most for the time that they take."""
    navigation = world.navigation
    values: list[float] = []
    if navigation:
        for _, item, worth, wait_s in heapq.nlargest(PRIZES, _offers(world, navigation), key=itemgetter(0)):
            values += route_to(world, view, item.position)
            values += (worth / _HIGH_WORTH, wait_s / _LONGEST_WAIT_S, *(item.kind is kind for kind in _PRIZE_KINDS))
    return padded(values, PRIZES * len(PRIZE))


def chase(world: World, view: View) -> list[float]:
    """Return the numbers of ROUTE to the first enemy. It leads to the middle of its cell, as that search is kept."""
    navigation, enemies = world.navigation, view.ranked(world.enemies)
    if navigation is None or not enemies:
        return [0.0] * len(ROUTE)
    cells = navigation.cells
    middle = cells.middles.item(cells.of_point.item(navigation.nearest(enemies[0].position)))
    return route_to(world, view, navigation.position(middle))


def route_to(world: World, view: View, place: Vec3) -> list[float]:
    """Return the numbers of ROUTE: where to head now, how, and where the route goes on to."""
    navigation, here = world.navigation, world.me.position
    if navigation is None:
        return [0.0] * len(ROUTE)
    point, goal = navigation.nearest(here), navigation.nearest(place)
    seconds = navigation.seconds_to(place).item(point)
    if seconds == math.inf:
        return [0.0] * len(ROUTE)
    ahead, then, way = None, place, Way.WALK
    for _ in range(_THEN_LINKS):
        if point == goal or not (exits := navigation.exits(point, goal)):
            then = place
            break
        point, then = exits[0].end, exits[0].aim
        distance = math.hypot(then.x - here.x, then.y - here.y)
        if ahead is None and (distance >= _AHEAD_DISTANCE or exits[0].way is not Way.WALK):
            ahead, way = then, exits[0].way
        if distance >= _THEN_DISTANCE:
            break
    return [
        1.0,
        *view.relative(((ahead or then) - here).unit()),
        seconds / _LONG_WAY_S,
        way is Way.JUMP,
        way in (Way.LIFT, Way.RIDE),
        *view.relative((then - here).flat().unit())[:2],
    ]


def _offers(world: World, navigation: Navigation) -> list[tuple[float, Item, float, float]]:
    """Return for each item of use its worth for the time, the item, its worth, and the wait for it on arrival."""
    here = world.me.position
    worths: dict[str, float] = {}
    offers = []
    for item in world.items_by_id.values():
        if item.name not in worths:
            worths[item.name] = item_worth(world, item, _USUAL_TASTES)
        worth = worths[item.name]
        if not worth or not (item.available or item.timed):
            continue
        travel_s = navigation.travel_seconds(here, item.position)
        wait_s = 0.0 if item.available else max(0.0, (item.returns_at_ms - world.time_ms) / 1000 - travel_s)
        if wait_s <= _LONGEST_WAIT_S and travel_s < math.inf:
            offers.append((worth / (travel_s + wait_s + _TIME_OFFSET_S), item, worth, wait_s))
    return offers
