"""Links that board a moving platform at one of its stops, and leave it at another."""

import itertools
import math
from typing import NamedTuple

from botclient.games.quake3.maps.collision import FEET
from botclient.games.quake3.maps.explore.arrangement import Arrangement, standing_at
from botclient.games.quake3.maps.explore.landings import HEADINGS, Landing, snapped, stretches_ahead
from botclient.games.quake3.maps.explore.machinery import Platform
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph, Place
from botclient.games.quake3.maps.geometry import placed_point
from botclient.games.quake3.maps.rehearsal import FAILED
from botclient.games.quake3.maps.strides import ARRIVED
from botclient.games.quake3.maps.timetables import Stop
from botclient.games.quake3.maps.triples import Triple
from botclient.world.navigation import Way
from botclient.world.terrain import Footing, Style
from botclient.world.vector import Vec3

_DECK_SHARES = ((0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.25), (0.5, 0.75))  # across a model, around any arm
_DECK_SEARCH_HEIGHT = 64.0
_NEARBY_CELLS = 8
_PLACES_TRIED = 40
_SECTORS = 8  # one way on and one way off is kept for each
_RISK_SECONDS = 1.0


class _Crossing(NamedTuple):
    """A way between firm floor and a platform at a stop."""

    place: Place
    seconds: float


class _Station(NamedTuple):
    deck: Vec3
    ways_on: list[_Crossing]
    ways_off: list[_Crossing]


def link_rides(graph: PartialGraph, platform: Platform) -> None:
    """Link the floors at each stop of a platform to those at its other stops. New floors are queued."""
    stations = [_station(graph, platform, stop) for stop in platform.stops]
    legs_seconds = [stop.seconds_to_next for stop in platform.stops]
    mean_wait_seconds = sum(legs_seconds) / 2
    for (first, start), (last, end) in itertools.permutations(enumerate(stations), 2):
        if start is None or end is None:
            continue
        ride_seconds = sum((legs_seconds[first:] + legs_seconds)[: (last - first) % len(stations)])
        for on, off in itertools.product(start.ways_on, end.ways_off):
            seconds = mean_wait_seconds + on.seconds + ride_seconds + off.seconds + _RISK_SECONDS
            graph.link(on.place, off.place, Way.RIDE, seconds, start.deck)


def _station(graph: PartialGraph, platform: Platform, stop: Stop) -> _Station | None:
    arrangement = graph.machinery.with_platform_at(platform, stop)
    deck = _deck(graph.machinery.at_rest, arrangement, platform, stop)
    if deck is None:
        return None
    ways_on: dict[int, _Crossing] = {}
    ways_off: dict[int, _Crossing] = {}
    for place in _floors_around(graph, arrangement, deck):
        sector = round((Vec3(*place.position) - deck).yaw_deg * _SECTORS / 360) % _SECTORS
        for ways, start, end in ((ways_on, place.position, deck), (ways_off, deck, place.position)):
            if sector not in ways and (seconds := _crossing_seconds(arrangement, start, end)) != FAILED:
                ways[sector] = _Crossing(place, seconds)
    return _Station(deck, list(ways_on.values()), list(ways_off.values()))


def _deck(without: Arrangement, arrangement: Arrangement, platform: Platform, stop: Stop) -> Vec3 | None:
    """Return where a player stands on a platform at a stop."""
    low, high = platform.mover.low, platform.mover.high
    for height, (share_x, share_y) in itertools.product((high.z, low.z + _DECK_SEARCH_HEIGHT), _DECK_SHARES):
        in_model = Vec3(low.x + share_x * (high.x - low.x), low.y + share_y * (high.y - low.y), height)
        above = placed_point(in_model, stop.origin, stop.angles).raised(-FEET + 16.0)
        ending, spot, _ = arrangement.floor_below(above, 2 * _DECK_SEARCH_HEIGHT)
        if ending == ARRIVED and arrangement.is_firm(spot) and not without.is_firm(spot):
            return Vec3(*spot)
    return None


def _floors_around(graph: PartialGraph, arrangement: Arrangement, deck: Vec3) -> list[Place]:
    """Return places on firm floor near a deck, the nearest first. Floors that only the platform leads to are added."""
    at_rest = graph.machinery.at_rest
    for heading in HEADINGS[::2]:
        for stretch in stretches_ahead(arrangement, deck, heading, from_water=False):
            firm = [landing for landing in stretch if _is_on_firm_floor(at_rest, landing)]
            if firm and (landing := snapped(graph, at_rest, firm[:2][-1])).place is None:
                graph.add(landing.position, Footing.FLOOR, at_rest)
    places = [
        place
        for place in graph.around(deck, _NEARBY_CELLS)
        if place.footing == Footing.FLOOR and place.arrangement is at_rest and arrangement.fits(place.position)
    ]
    return sorted(places, key=lambda place: math.dist(place.position, deck))[:_PLACES_TRIED]


def _is_on_firm_floor(at_rest: Arrangement, landing: Landing) -> bool:
    return landing.footing == Footing.FLOOR and at_rest.is_firm(landing.position)


def _crossing_seconds(arrangement: Arrangement, start: Triple, end: Triple) -> float:
    for style in (Style.JUMP, Style.ARRIVE):
        seconds, _ = arrangement.rehearse(standing_at(start), end, style, Footing.FLOOR)
        if seconds != FAILED:
            return seconds
    return FAILED
