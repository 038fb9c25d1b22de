"""Links that leave the ground or the water. Each is rehearsed with the steering that bots use live."""

import math
from collections.abc import Sequence

from botclient.games.quake3.maps.explore.arrangement import Arrangement, standing_at
from botclient.games.quake3.maps.explore.landings import (
    HEADINGS,
    RUN_UP,
    Heading,
    Landing,
    flight_landings,
    snapped,
    stretches_ahead,
)
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph, Place
from botclient.games.quake3.maps.movement.player import SUBMERGED, SWIMMING, Player
from botclient.games.quake3.maps.rehearsal import FAILED
from botclient.games.quake3.maps.strides import ARRIVED, DEEP_WATER, LAUNCHER, WALL
from botclient.games.quake3.maps.triples import Triple
from botclient.world.navigation import Way
from botclient.world.terrain import FLIGHT_STYLES, Footing, Style

LEAP_STYLES = {Way.DROP: Style.ARRIVE, Way.JUMP: Style.JUMP}
_RISK_SECONDS = {Way.DROP: 0.1, Way.JUMP: 0.3}  # so that a leap must save something to be chosen
_STARTING_SECONDS = 0.1  # a rehearsal starts from rest, and a bot seldom does
_START_ERRORS = ((2.0, 1.4), (-2.0, -1.4))  # in x and y; a leap must work in spite of each
_INTO_LAUNCHER = 8.0
_LONG_FALL = 64.0
_PLAIN_DROP_DISTANCE = 100.0
_FALL_REACH_MARGIN = 24.0


def leap_around(graph: PartialGraph, arrangement: Arrangement, place: Place) -> None:
    """Look for landings in each direction in which walking or swimming soon ends."""
    if place.footing == Footing.WATER:
        _leap_from_water(graph, arrangement, place)
    else:
        _leap_from_floor(graph, arrangement, place)


def leap(
    graph: PartialGraph,
    arrangement: Arrangement,
    place: Place,
    landing: Landing,
    ways: Sequence[Way] = tuple(LEAP_STYLES),
) -> bool:
    """Link a place to a landing in the first way that works. Tell whether they are linked."""
    if landing.place is place or (landing.place and (place.number, landing.place.number) in graph.steps):
        return True
    for way in ways:
        if way is Way.JUMP and place.footing == Footing.WATER:
            continue
        style = LEAP_STYLES[way]
        seconds, after = _rehearse(arrangement, standing_at(place.position), landing, style)
        if seconds != FAILED and _works_from_nearby(arrangement, place.position, landing, style):
            seconds = max(seconds - _STARTING_SECONDS, _level_distance(place.position, landing) / arrangement.speed)
            end = _place_of(graph, arrangement, landing, after)
            graph.link(place, end, way, seconds + _RISK_SECONDS[way], landing.position)
            return True
    return False


def fly_from(graph: PartialGraph, place: Place, entry: Player) -> bool:
    """Link a launcher, or a place in the air, to wherever steering can bring a player. Tell if anywhere."""
    found = False
    for landing in flight_landings(place.arrangement, entry):
        found |= fly(graph, place, entry, snapped(graph, place.arrangement, landing)) is not None
    return found


def fly(graph: PartialGraph, place: Place, entry: Player, landing: Landing) -> Player | None:
    """Link a flight to a landing if any style gets there, and return the player on arrival."""
    for style in FLIGHT_STYLES:
        seconds, after = _rehearse(place.arrangement, entry, landing, style)
        if seconds != FAILED:
            graph.link(place, _place_of(graph, place.arrangement, landing, after), Way.FLY, seconds, landing.position)
            return after
    return None


def _leap_from_water(graph: PartialGraph, arrangement: Arrangement, place: Place) -> None:
    x, y, z = start = place.position
    if arrangement.flags_at(start) & SUBMERGED:
        return
    for dx, dy in HEADINGS[::2]:
        ahead = (x + dx * RUN_UP, y + dy * RUN_UP, z)
        is_open_water = arrangement.is_free(start, ahead) and arrangement.flags_at(ahead) & SWIMMING
        if not is_open_water:
            _leap_along(graph, arrangement, place, (dx, dy), is_main_heading=True)


def _leap_from_floor(graph: PartialGraph, arrangement: Arrangement, place: Place) -> None:
    x, y, z = start = place.position
    for turn, (dx, dy) in enumerate(HEADINGS):
        is_main_heading = turn % 2 == 0
        ending, stop, effect = arrangement.walk(start, (x + dx * RUN_UP, y + dy * RUN_UP, z))
        if ending == ARRIVED or (not is_main_heading and ending in (WALL, LAUNCHER, DEEP_WATER)):
            continue
        if ending == LAUNCHER:
            inside = (stop[0] + dx * _INTO_LAUNCHER, stop[1] + dy * _INTO_LAUNCHER, stop[2])
            leap(graph, arrangement, place, Landing(inside, Footing.LAUNCHER, effect))
        else:
            _leap_along(graph, arrangement, place, (dx, dy), is_main_heading)


def _leap_along(
    graph: PartialGraph, arrangement: Arrangement, place: Place, heading: Heading, is_main_heading: bool
) -> None:
    """Try each stretch of floor ahead: near its edge, and as far as a running fall carries."""
    start = place.position
    for stretch in stretches_ahead(arrangement, start, heading, from_water=place.footing == Footing.WATER):
        nearest, furthest = stretch[0], stretch[-1]
        is_far_below = nearest.position[2] < start[2] - _LONG_FALL
        if not is_main_heading and is_far_below and _level_distance(start, nearest) < _PLAIN_DROP_DISTANCE:
            continue  # a plain drop, which the main headings cover
        for landing in reversed(stretch[:2]):  # well inside the edge, if that works
            if leap(graph, arrangement, place, snapped(graph, arrangement, landing)):
                break
        fall = start[2] - furthest.position[2]
        if is_main_heading and fall > _LONG_FALL:
            reach = arrangement.speed * math.sqrt(2 * fall / arrangement.gravity) + _FALL_REACH_MARGIN
            in_reach = [landing for landing in stretch[2:] if _level_distance(start, landing) <= reach]
            if in_reach:
                leap(graph, arrangement, place, snapped(graph, arrangement, in_reach[-1]))


def _level_distance(start: Triple, landing: Landing) -> float:
    return math.dist(start[:2], landing.position[:2])


def _works_from_nearby(arrangement: Arrangement, start: Triple, landing: Landing, style: Style) -> bool:
    x, y, z = start
    for dx, dy in _START_ERRORS:
        nearby = arrangement.furthest(start, (x + dx, y + dy, z))
        seconds, _ = _rehearse(arrangement, standing_at(nearby), landing, style)
        if seconds == FAILED:
            return False
    return True


def _rehearse(arrangement: Arrangement, player: Player, landing: Landing, style: Style) -> tuple[float, Player]:
    seconds, after = arrangement.rehearse(player, landing.position, style, landing.footing)
    if landing.footing == Footing.LAUNCHER and after.effect != landing.effect:
        return FAILED, after
    return seconds, after


def _place_of(graph: PartialGraph, arrangement: Arrangement, landing: Landing, after: Player) -> Place:
    if landing.footing == Footing.LAUNCHER:
        return graph.launcher(landing.effect, after.position)
    return landing.place or graph.add(landing.position, landing.footing, arrangement)
