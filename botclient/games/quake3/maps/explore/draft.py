"""A nav graph while it is being built: places, links, and the places still to be explored."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from botclient.games.quake3.maps.collision import CROUCHING
from botclient.games.quake3.maps.explore.machinery import Machinery
from botclient.games.quake3.maps.explore.probe import Probe
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.movement.player import KNOCKED, Player
from botclient.games.quake3.maps.strides import ARRIVED
from botclient.games.quake3.maps.triples import NOTHING, Triple
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

CELL = 32.0
MAX_PLACES = 60_000  # exploring stops here


def cell_of(position: Triple) -> tuple[int, int]:
    return round(position[0] / CELL), round(position[1] / CELL)


@dataclass(slots=True, eq=False)
class Place:
    """A point to be. `probe` is the arrangement of movers in which it exists; `entry` is a player just launched."""

    number: int
    position: Triple
    footing: Footing
    probe: Probe
    entry: Player | None = None
    at_edge: bool = False
    launch: Triple = NOTHING


class Step(NamedTuple):
    """A link to be. `door` indexes the doors of the machinery, or is -1."""

    way: Way
    seconds: float
    aim: Triple
    door: int


class Draft:
    def __init__(self, geometry: Geometry, machinery: Machinery) -> None:
        self.machinery = machinery
        self.places: list[Place] = []
        self.steps: dict[tuple[int, int], Step] = {}
        self.unexplored: deque[Place] = deque()
        self.needs_door = False  # whether the links now being added need a switched door to be open
        self._triggers = geometry.triggers
        self._cells: defaultdict[tuple[int, int], list[Place]] = defaultdict(list)
        self._launchers: dict[int, Place] = {}

    def add(self, position: Triple, footing: Footing, probe: Probe, entry: Player | None = None) -> Place:
        at_rest = self.machinery.at_rest
        if probe is not at_rest and at_rest.fits(position, CROUCHING):
            on_floor = at_rest.floor_below(position, 2.0)[0] == ARRIVED
            probe = at_rest if on_floor or footing != Footing.FLOOR else probe
        place = Place(len(self.places), position, footing, probe, entry)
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
            entry = Player(contact, velocity, 0, 0.0, effect)
            if trigger.destination:
                entry = Player(trigger.destination, velocity, KNOCKED, 0.16, 0)
            self._launchers[effect] = self.add(entry[0], Footing.LAUNCHER, self.machinery.at_rest, entry)
            self._launchers[effect].launch = velocity
        return self._launchers[effect]

    def in_cell(self, cell: tuple[int, int], footing: Footing, height: float, within: float) -> list[Place]:
        return [
            place
            for place in self._cells.get(cell, ())
            if place.footing == footing and abs(place.position[2] - height) <= within
        ]

    def around(self, position: Triple, cells: int) -> Iterator[Place]:
        column, row = cell_of(position)
        for x in range(column - cells, column + cells + 1):
            for y in range(row - cells, row + cells + 1):
                yield from self._cells.get((x, y), ())

    def link(self, start: Place, end: Place, way: Way, seconds: float, aim: Triple | None = None) -> None:
        """Add a link, unless these places already have one that is as good."""
        known = self.steps.get((start.number, end.number))
        if start is end or (known and ((known.door >= 0) != self.needs_door or seconds >= known.seconds)):
            return
        aim, door = aim or end.position, -1
        if self.needs_door:
            crux = aim if end.probe is self.machinery.opened else (Vec3(*start.position) + Vec3(*aim)) / 2
            door = min((each.box.distance_to(crux), number) for number, each in enumerate(self.machinery.doors))[1]
        self.steps[start.number, end.number] = Step(way, max(seconds, 0.01), aim, door)
