"""The senses that say where routes lead: to chosen items, to the best ones at present, and to an enemy."""

import heapq
import math
from collections.abc import Sequence
from itertools import takewhile
from operator import itemgetter
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from botclient.navigation.navigator import Navigator
from botclient.policy.observations import View, padded
from botclient.world.navigation import Link, Navigation, Way
from botclient.world.state import World
from botclient.world.terrain import Style
from botclient.world.things import Item, ItemKind
from botclient.world.vector import Vec3
from botclient.world.worth import item_worth
from characteristics import Character

WAY = ("known", "ahead", "left", "up", "seconds")
ROUTE = (*WAY, "jump", "wait_for_ride", "then_ahead", "then_left")
_PRIZE_KINDS = (ItemKind.HEALTH, ItemKind.ARMOR, ItemKind.WEAPON)
PRIZE = (*ROUTE, "worth", "wait", *_PRIZE_KINDS)
PRIZES = 2

# What counts as 1.
_LONG_WAY_S = 15.0
_HIGH_WORTH = 300.0

_AHEAD_DISTANCE, _AT_POINT, _ON_POINT, _STEP_HEIGHT = 64.0, 48.0, 16.0, 18.0
_STALLED_SPEED = 40.0
_AHEAD_LINKS, _THEN_LINKS, _WALKS_CUT = 4, 4, 2
_TIME_OFFSET_S = 2.0  # added to each trip, or a trifle at our feet would beat everything
_LONGEST_WAIT_S, _LONGEST_TRIP_S = 3.0, 30.0
_USUAL_TASTES = Character()
_MOST_FIELDS = 512

_Field = NDArray[np.float32]
_fields: WeakKeyDictionary[Navigation, dict[Vec3, _Field | None]] = WeakKeyDictionary()  # by an item's place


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
    navigation = _easiest(world)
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
    navigation, here = _easiest(world), world.me.position
    if navigation is None:
        return [0.0] * len(ROUTE)
    point, goal = navigation.nearest(here), navigation.nearest(place)
    seconds = navigation.seconds_to(place).item(point)
    if seconds == math.inf:
        return [0.0] * len(ROUTE)
    links: list[Link] = []
    while len(links) < _THEN_LINKS and point != goal and (exits := navigation.exits(point, goal)):
        links.append(exits[0])
        point = exits[0].end
    then = place if point == goal or not links else links[-1].aim
    ahead, link = _next_aim(world, navigation, links, place)
    return [
        1.0,
        *view.relative((ahead - here).unit()),
        seconds / _LONG_WAY_S,
        _needs_jump(world, ahead, link),
        link is not None and link.way in (Way.LIFT, Way.RIDE),
        *view.relative((then - here).flat().unit())[:2],
    ]


def _easiest(world: World) -> Navigation | None:
    """A policy steers by itself, so it is shown the routes that need the fewest jumps and rides."""
    return world.navigation.easiest() if isinstance(world.navigation, Navigator) else world.navigation


def _next_aim(world: World, navigation: Navigation, links: list[Link], place: Vec3) -> tuple[Vec3, Link | None]:
    """Return the place to head for, and its link if that is more than a walk."""
    me, terrain = world.me, world.terrain
    if not links:
        return place, None
    walks = list(takewhile(lambda link: link.way is Way.WALK, links[:_WALKS_CUT]))
    start = navigation.position(links[0].start)
    if not walks:
        is_there = not me.on_ground or math.dist(start, me.position) < _AT_POINT
        return (links[0].aim, links[0]) if is_there else (start, None)
    for link in reversed(walks):
        if not me.on_ground or terrain.can_walk(me.position, link.aim):
            return link.aim, None
    return (walks[0].aim if math.dist(start, me.position) < _ON_POINT else start), None


def _needs_jump(world: World, aim: Vec3, link: Link | None) -> bool:
    me = world.me
    if not me.on_ground:
        return aim.z > me.position.z and world.terrain.is_swimming(me.position)
    if link is None or link.way is not Way.JUMP:
        is_step = (link is not None and link.way is Way.DROP) or aim.z - me.position.z > _STEP_HEIGHT
        return is_step and math.hypot(me.velocity.x, me.velocity.y) < _STALLED_SPEED
    _, is_the_moment = world.terrain.steer(world.motion, aim, Style.JUMP, link.arrival)
    return is_the_moment


def _offers(world: World, navigation: Navigation) -> list[tuple[float, Item, float, float]]:
    """Return for each useful item on firm floor: its worth for the time, itself, its worth, and the wait there."""
    here = navigation.nearest(world.me.position)
    worths: dict[str, float] = {}
    fields, offers = _fields.setdefault(navigation, {}), []
    if len(fields) > _MOST_FIELDS:  # dropped items are ever new
        fields.clear()
    for item in world.items_by_id.values():
        if item.name not in worths:
            worths[item.name] = item_worth(world, item, _USUAL_TASTES)
        worth = worths[item.name]
        if not worth or not (item.available or item.timed):
            continue
        if item.position not in fields:
            fields[item.position] = _seconds_to_item(navigation, item.position)
        if (seconds := fields[item.position]) is None:
            continue
        travel_s = seconds.item(here)
        wait_s = 0.0 if item.available else max(0.0, (item.returns_at_ms - world.time_ms) / 1000 - travel_s)
        if wait_s <= _LONGEST_WAIT_S and travel_s < _LONGEST_TRIP_S:
            offers.append((worth / (travel_s + wait_s + _TIME_OFFSET_S), item, worth, wait_s))
    return offers


def _seconds_to_item(navigation: Navigation, position: Vec3) -> _Field | None:
    point = navigation.nearest(position)
    is_firm = navigation.roamable.item(point) and math.dist(navigation.position(point), position) <= _AT_POINT
    return navigation.seconds_to(position) if is_firm else None
