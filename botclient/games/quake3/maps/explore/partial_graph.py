"""A nav graph while it is being built: places, links, and the places still to be explored."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from botclient.games.quake3.maps.collision import CROUCHING
from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.machinery import Machinery
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.movement.player import KNOCKED, Player
from botclient.games.quake3.maps.movement.triggers import TELEPORT_KNOCK_SECONDS
from botclient.games.quake3.maps.strides import ARRIVED
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

CELL = 32.0  # the spacing of the grid of places, in units
MAX_PLACES = 60_000  # exploring stops here
_NO_DOOR = -1
_MIN_LINK_SECONDS = 0.01
_ON_FLOOR_HEIGHT = 2.0

Cell = tuple[int, int]


def cell_of(position: Triple) -> Cell:
    """Return the column and row of the grid that are nearest to a position."""
    return round(position[0] / CELL), round(position[1] / CELL)


@dataclass(slots=True, eq=False)
class Place:
    """A point of the graph to be."""

    number: int
    """Its index among the places."""
    position: Triple
    """Of a player's origin, in units."""
    footing: Footing
    """What holds a player there."""
    arrangement: Arrangement
    """The arrangement of movers in which it exists."""
    entry: Player | None = None
    """At a pad or teleporter, a player just launched."""
    at_edge: bool = False
    """Whether a ledge or a hazard is next to it."""
    launch: Triple = NOTHING
    """The velocity that a pad or teleporter gives, in units a second."""


class Step(NamedTuple):
    """A link of the graph to be."""

    way: Way
    """How it is travelled."""
    seconds: float
    """What it costs."""
    aim: Triple
    """Where to steer, in units."""
    door: int
    """The index among the machinery's doors of one that must be open, or -1."""


class PartialGraph:
    """Collects the places and links that the explorer finds."""

    def __init__(self, geometry: Geometry, machinery: Machinery) -> None:
        self.machinery = machinery
        """The map's doors and lifts."""
        self.places: list[Place] = []
        """In the order found."""
        self.steps: dict[tuple[int, int], Step] = {}
        """By the numbers of their start and end."""
        self.unexplored: deque[Place] = deque()
        """The places from which no links have been sought yet."""
        self.needs_door = False
        """Whether the links now being added need a switched door to be open."""
        self._triggers = geometry.triggers
        self._cells: defaultdict[Cell, list[Place]] = defaultdict(list)
        self._launchers: dict[int, Place] = {}

    def add(self, position: Triple, footing: Footing, arrangement: Arrangement, entry: Player | None = None) -> Place:
        """Add a place, and queue it to be explored."""
        if arrangement is not self.machinery.at_rest and self._exists_at_rest(position, footing):
            arrangement = self.machinery.at_rest
        place = Place(len(self.places), position, footing, arrangement, entry)
        self.places.append(place)
        if footing <= Footing.WATER:
            self._cells[cell_of(position)].append(place)
        if len(self.places) <= MAX_PLACES:
            self.unexplored.append(place)
        return place

    def launcher(self, effect: int, contact: Triple) -> Place:
        """Return the place of a pad or teleporter, which a player touches at `contact`."""
        if effect not in self._launchers:
            trigger = self._triggers[effect]
            velocity = trigger.velocity or NOTHING
            if trigger.destination:
                entry = Player(trigger.destination, velocity, KNOCKED, TELEPORT_KNOCK_SECONDS, effect=0, overrun_ms=0)
            else:
                entry = Player(contact, velocity, flags=0, timer_seconds=0.0, effect=effect, overrun_ms=0)
            place = self.add(entry.position, Footing.LAUNCHER, self.machinery.at_rest, entry)
            place.launch = velocity
            self._launchers[effect] = place
        return self._launchers[effect]

    def in_cell(self, cell: Cell, footing: Footing, height: float, within: float) -> list[Place]:
        """Return a cell's places of one footing that are within so many units of a height."""
        return [
            place
            for place in self._cells.get(cell, ())
            if place.footing == footing and abs(place.position[2] - height) <= within
        ]

    def around(self, position: Triple, cells: int) -> Iterator[Place]:
        """Yield the places on floors and in water up to so many cells from a position, at any height."""
        column, row = cell_of(position)
        for x in range(column - cells, column + cells + 1):
            for y in range(row - cells, row + cells + 1):
                yield from self._cells.get((x, y), ())

    def link(self, start: Place, end: Place, way: Way, seconds: float, aim: Triple | None = None) -> None:
        """Add a link, unless these places already have one that is as good."""
        if start is end:
            return
        known = self.steps.get((start.number, end.number))
        if known:
            known_needs_door = known.door != _NO_DOOR
            if known_needs_door != self.needs_door or seconds >= known.seconds:
                return
        aim = aim or end.position
        door = self._door_on_the_way(start, end, aim) if self.needs_door else _NO_DOOR
        self.steps[start.number, end.number] = Step(way, max(seconds, _MIN_LINK_SECONDS), aim, door)

    def _exists_at_rest(self, position: Triple, footing: Footing) -> bool:
        at_rest = self.machinery.at_rest
        if not at_rest.fits(position, CROUCHING):
            return False
        ending, _, _ = at_rest.floor_below(position, _ON_FLOOR_HEIGHT)
        return ending == ARRIVED or footing != Footing.FLOOR

    def _door_on_the_way(self, start: Place, end: Place, aim: Triple) -> int:
        ends_in_doorway = end.arrangement is self.machinery.opened
        spot = aim if ends_in_doorway else (Vec3(*start.position) + Vec3(*aim)) / 2
        distances = [door.box.distance_to(spot) for door in self.machinery.doors]
        return distances.index(min(distances))
