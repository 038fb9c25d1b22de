"""Finds where a jump, a fall or a flight might end. Whether it does is for a rehearsal to show."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.partial_graph import CELL, PartialGraph, Place, cell_of
from botclient.games.quake3.maps.movement.player import COMMAND_SECONDS, HAZARD, KNOCKED, ON_GROUND, SWIMMING, Player
from botclient.games.quake3.maps.movement.velocity import JUMP_SPEED
from botclient.games.quake3.maps.strides import ARRIVED, DEEP_WATER, LAUNCHER
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

Heading = tuple[float, float]

# Sixteen level unit vectors. The even ones are the main headings: along the axes and the diagonals.
HEADINGS = [(math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(16)]
RUN_UP = 48.0

_MAX_LEAP = 512.0
_MAX_LEAP_FROM_WATER = 128.0
_MAX_FALL = 2048.0
_RISES = (62.0, 40.0, 18.0)  # at which a way is sought; a jump and a step together gain 63
_RISES_FROM_WATER = (96.0, *_RISES)
_MIN_FAR_WALL_DISTANCE = 16.0
_MIN_FAR_WALL_MARGIN = 6.0  # beyond the last whole cell
_SAME_FLOOR_HEIGHT = 24.0
_MAX_SNAP_RISE = 20.0
_FOOTINGS = {ARRIVED: Footing.FLOOR, DEEP_WATER: Footing.WATER, LAUNCHER: Footing.LAUNCHER}
# How hard to steer in a flight, and whether only once it falls.
_FLIGHT_STEERING = ((0.35, False), (0.85, False), (0.85, True))
_COMMANDS_PER_SECOND = 1 / COMMAND_SECONDS


class Landing(NamedTuple):
    """Where a leap might end."""

    position: Triple
    """Of a player's origin, in units."""
    footing: Footing
    """What holds a player there."""
    effect: int = 0
    """That of the pad or teleporter there, or 0."""
    place: Place | None = None
    """The graph's place there, if it already has one."""

    @staticmethod
    def on(place: Place) -> "Landing":
        """Return the landing on a place of the graph."""
        return Landing(place.position, place.footing, 0, place)


def snapped(graph: PartialGraph, arrangement: Arrangement, landing: Landing) -> Landing:
    """Move a landing to the place in its cell, or else to the cell's centre if one can stand there."""
    if landing.footing == Footing.LAUNCHER:
        return landing
    column, row = cell_of(landing.position)
    height = landing.position[2]
    for place in graph.in_cell((column, row), landing.footing, height, _SAME_FLOOR_HEIGHT):
        if place.arrangement in (arrangement, graph.machinery.at_rest):
            return Landing.on(place)
    if landing.footing == Footing.FLOOR:
        ending, stop, _ = arrangement.walk(landing.position, (column * CELL, row * CELL, 0.0))
        if ending == ARRIVED and arrangement.is_firm(stop) and abs(stop[2] - height) < _MAX_SNAP_RISE:
            return Landing(stop, Footing.FLOOR)
    return landing


def stretches_ahead(arrangement: Arrangement, start: Triple, heading: Heading, from_water: bool) -> list[list[Landing]]:
    """Return the landings within a jump along one heading, grouped into stretches of unbroken floor."""
    stretches: list[list[Landing]] = []
    previous: Landing | None = None
    for distance, overhead in _spots_ahead(arrangement, start, heading, from_water):
        ending, spot, effect = arrangement.floor_below(overhead, _MAX_FALL)
        footing = _FOOTINGS.get(ending)
        stays_in_water = from_water and footing == Footing.WATER
        if footing is None or stays_in_water or distance > _jump_length(start[2] - spot[2], arrangement):
            previous = None
            continue
        if footing == Footing.FLOOR:
            if not arrangement.is_firm(spot):
                continue
            if not from_water and distance < 2 * CELL and arrangement.walks_to(start, spot):
                continue
        landing = Landing(spot, footing, effect)
        if previous is None or not _is_same_floor(previous, landing):
            stretches.append([])
        stretches[-1].append(landing)
        previous = landing
    return stretches


def flight_landings(arrangement: Arrangement, entry: Player) -> Iterator[Landing]:
    """Yield where a player in the air comes down if it does not steer, and if it steers along each main heading."""
    moves = [(NOTHING, False)]
    for dx, dy in HEADINGS[::2]:
        moves += [((dx * strength, dy * strength, 0.0), late) for strength, late in _FLIGHT_STEERING]
    for move, late in moves:
        landing = _end_of_flight(arrangement, entry, move, late)
        if landing:
            yield landing


def _spots_ahead(
    arrangement: Arrangement, start: Triple, heading: Heading, from_water: bool
) -> Iterator[tuple[float, Triple]]:
    """Yield distances a cell apart along a heading, each with the highest position there that has a free way to it."""
    (x, y, z), (dx, dy) = start, heading
    limit = _MAX_LEAP_FROM_WATER if from_water else _MAX_LEAP
    lanes = []  # the height of each, and how far it is free
    for rise in _RISES_FROM_WATER if from_water else _RISES:
        _, _, height = arrangement.furthest(start, (x, y, z + rise))
        lanes.append((height, limit * arrangement.free_share((x, y, height), (x + dx * limit, y + dy * limit, height))))
    longest = max(free for _, free in lanes)
    distances = [CELL * step for step in range(1, int(longest / CELL) + 1)]
    if _MIN_FAR_WALL_DISTANCE < longest < limit and longest % CELL > _MIN_FAR_WALL_MARGIN:
        distances.append(longest - 1.0)  # against the far wall, for shafts and shelves
    for distance in distances:
        height = next(height for height, free in lanes if free >= distance)
        yield distance, (x + dx * distance, y + dy * distance, height)


def _jump_length(fall: float, arrangement: Arrangement) -> float:
    """Return how far a running jump can get that ends this much lower, with a run before and after."""
    landing_speed = math.sqrt(max(0.0, JUMP_SPEED**2 + 2 * arrangement.gravity * fall))
    seconds = (JUMP_SPEED + landing_speed) / arrangement.gravity
    return arrangement.speed * seconds + 2 * RUN_UP


def _is_same_floor(one: Landing, other: Landing) -> bool:
    is_same_kind = one.footing == other.footing and one.effect == other.effect
    return is_same_kind and abs(one.position[2] - other.position[2]) <= _SAME_FLOOR_HEIGHT


def _end_of_flight(arrangement: Arrangement, entry: Player, move: Triple, late: bool) -> Landing | None:
    before = entry
    for player in arrangement.fly(entry, move, late):
        position, velocity, flags, _, effect, _ = player
        if flags & HAZARD:
            break
        if effect and effect != entry.effect:
            # A teleporter has already moved the player on, so work out where it was entered.
            contact = Vec3(*before.position) + Vec3(*before.velocity) / _COMMANDS_PER_SECOND
            return Landing(contact, Footing.LAUNCHER, effect)
        if flags & SWIMMING and math.hypot(*velocity) < JUMP_SPEED:
            return Landing(position, Footing.WATER)
        if flags & ON_GROUND and not effect and not flags & KNOCKED and arrangement.is_firm(position):
            return Landing(position, Footing.FLOOR)
        before = player
    return None
