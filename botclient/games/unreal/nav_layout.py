"""The server's nav points and edges, as our nav graph and as the lanes, leaps and lifts that the terrain trusts."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from botclient.games.unreal import units
from botclient.navigation.graph import LINK, POINT, NavGraph
from botclient.world.navigation import Way
from botclient.world.terrain import RUN_SPEED
from botclient.world.vector import Vec3
from protocol.gamebots.exports import Edge, NavPoint
from protocol.gamebots.stream import Handshake

MAX_NAV_POINTS = 8192
"""How many of the server's nav points are read."""
MAX_POINTS = 60_000
"""The most points of the graph, with those that are put in along the edges."""
MAX_EDGE_LENGTH = 8192.0
"""In game units. A longer edge is left out, unless it is a teleporter's."""
MAX_ZONES = 80
"""The survey costs a trace for each pair of zones."""

# An edge's flags.
_FLY, _SWIM, _JUMP, _SPECIAL, _LADDER, _PROSCRIBED, _PLAYERS_ONLY = 2, 4, 8, 32, 64, 128, 512
_UNUSABLE = _FLY | _LADDER | _PROSCRIBED | _PLAYERS_ONLY

_HIGHEST_JUMP = 680.0  # upward speed, in Unreal's units, that a double jump stands in for
_STANDING_HALF_HEIGHT = 44
_SPACING = 80.0
_ZONE_RADIUS = 96.0
_LIFT_SHORTFALL = 12.0  # a lift counts as up this far below its exit, as the two are never quite level
_SLOWNESS = {Way.WALK: 1.0, Way.CROUCH: 2.5, Way.SWIM: 3.0, Way.DROP: 1.2, Way.JUMP: 1.5, Way.LIFT: 3.0}
_LIFT_WAIT_S, _TELEPORT_S, _SHORTEST_S = 1.0, 0.3, 0.01
_NO_SWITCH = -1
_CROSSING_NEIGHBOURS = 4
# Height counts several times over in these distances, to keep storeys apart.
_CROSSING_SCALE, _ZONE_SCALE = (1, 1, 3), (1, 1, 2)


class LeapEdge(NamedTuple):
    """An edge of the server's that leads through the air."""

    start: Vec3
    """Where it takes off."""
    is_launcher: bool = False
    """Whether it starts at a jump pad or a teleporter, so that stepping on `start` is enough."""
    is_double: bool = False
    """Whether it needs a double jump."""


class NavLayout:
    """What a handshake tells of the ways through a map, in our units."""

    def __init__(self, handshake: Handshake) -> None:
        self.positions: list[Vec3] = []
        """Of each point of the graph."""
        self.lanes: list[tuple[Vec3, Vec3]] = []
        """Straight lines that can be walked."""
        self.leaps: dict[Vec3, list[LeapEdge]] = {}
        """By where they land."""
        self.launchers: list[Vec3] = []
        """Where jump pads and teleporters are entered."""
        self.lifts: dict[str, Vec3] = {}
        """Where a player would stand on each, as last seen."""
        self._links: dict[tuple[int, int], tuple[Way, float]] = {}
        self._transient: set[int] = set()
        self._chains: dict[tuple[int, int], list[int]] = {}
        self._numbers: dict[str, int] = {}
        self._landmarks: list[int] = []
        self._read(handshake)
        self._join_crossings()
        centres, self._zones = self._divide_into_zones()
        self.zone_centres = centres
        """The middle of each zone: a patch of the map that is surveyed as one."""
        self._centres = np.array(centres)

    def zone_at(self, position: Vec3) -> int | None:
        """Return the zone whose centre is nearest."""
        if not self.zone_centres:
            return None
        squared_distances = ((self._centres - position) ** 2).sum(axis=1)
        return int(squared_distances.argmin())

    def graph(self, sight: NDArray[np.bool_]) -> NavGraph | None:
        """Make the nav graph, given which zones see each other. Return None if the server sent no usable edge."""
        if not self._links:
            return None
        points = np.zeros(len(self.positions), POINT)
        points["position"], points["zone"] = self.positions, self._zones
        points["transient"][list(self._transient)] = True
        rows = [
            (start, end, way, seconds, self.positions[end], _NO_SWITCH)
            for (start, end), (way, seconds) in self._links.items()
        ]
        return NavGraph(points, np.array(rows, LINK), sight, landmarks=self._landmarks)

    def _read(self, handshake: Handshake) -> None:
        points = dict(itertools.islice(handshake.nav_points.items(), MAX_NAV_POINTS))
        for point in points.values():
            if point.location and point.lift_center:
                self.lifts[point.id] = units.origin(point.location)
            elif point.location:
                number = self._numbers[point.id] = self._add(units.origin(point.location))
                if point.player_start or point.inv_spot:
                    self._landmarks.append(number)
        ways_on: dict[str, list[int]] = {lift: [] for lift in self.lifts}
        ways_off: dict[str, list[int]] = {lift: [] for lift in self.lifts}
        for start, edge in handshake.edges:
            if not _is_usable(edge):
                continue
            if start in self._numbers and edge.id in self._numbers:
                self._add_edge(points[start], points[edge.id], edge)
            elif start in self._numbers and edge.id in self.lifts:
                ways_on[edge.id].append(self._numbers[start])
            elif start in self.lifts and edge.id in self._numbers and not points[edge.id].lift_jump_exit:
                ways_off[start].append(self._numbers[edge.id])
        for lift, position in self.lifts.items():
            self._add_lift(position, ways_on[lift], ways_off[lift])

    def _add(self, position: Vec3, transient: bool = False) -> int:
        self.positions.append(Vec3(*np.array(position, np.float32).tolist()))  # as a link's aim will have it
        if transient:
            self._transient.add(len(self.positions) - 1)
        return len(self.positions) - 1

    def _link(self, start: int, end: int, way: Way, seconds: float | None = None) -> None:
        if seconds is None:
            seconds = math.dist(self.positions[start], self.positions[end]) / RUN_SPEED * _SLOWNESS[way]
        seconds = max(seconds, _SHORTEST_S)
        if way is Way.LIFT:
            seconds += _LIFT_WAIT_S
        if start != end:
            self._links.setdefault((start, end), (way, seconds))

    def _add_edge(self, start: NavPoint, end: NavPoint, edge: Edge) -> None:
        first, last = self._numbers[start.id], self._numbers[end.id]
        here, there = self.positions[first], self.positions[last]
        teleports = start.teleporter and end.teleporter and bool(edge.flags & _SPECIAL)
        if not teleports and math.dist(here, there) > MAX_EDGE_LENGTH:
            return
        if teleports or _is_jump_pad(start):
            if first not in self._transient:
                self._transient.add(first)
                self.launchers.append(here)
            self._add_leap(first, last, LeapEdge(here, is_launcher=True), _TELEPORT_S if teleports else None)
        elif edge.flags & _SWIM:
            self._link(first, last, Way.SWIM)
        elif edge.flags & _JUMP or edge.needed_jump or edge.force_double_jump:
            too_high = edge.needed_jump is not None and units.length(edge.needed_jump.z) > units.JUMP_SPEED
            self._add_leap(first, last, LeapEdge(here, is_double=too_high or bool(edge.force_double_jump)))
        else:
            self._add_lane(first, last, Way.CROUCH if 0 < edge.collision_h < _STANDING_HALF_HEIGHT else Way.WALK)

    def _add_leap(self, first: int, last: int, leap: LeapEdge, seconds: float | None = None) -> None:
        there = self.positions[last]
        self.leaps.setdefault(there, []).append(leap)
        self._link(first, last, Way.DROP if there.z < leap.start.z - units.STEP_HEIGHT else Way.JUMP, seconds)

    def _add_lane(self, first: int, last: int, way: Way) -> None:
        """Edges can be a room long, so points are put in between. Both directions share them."""
        low, high = sorted((first, last))
        if (low, high) not in self._chains:
            start, end = self.positions[low], self.positions[high]
            pieces = round(math.dist(start, end) / _SPACING) if len(self.positions) < MAX_POINTS else 1
            between = [self._add(start + (end - start) * (piece / pieces)) for piece in range(1, pieces)]
            self._chains[low, high] = [low, *between, high]
            if way is Way.WALK and len(self.positions) < MAX_POINTS:
                self.lanes.append((start, end))
        chain = self._chains[low, high]
        for ends in itertools.pairwise(chain if first == low else reversed(chain)):
            self._link(*ends, way)

    def _add_lift(self, position: Vec3, ways_on: list[int], ways_off: list[int]) -> None:
        """A lift gets a point at its lowest exit, and one for each exit above. The way down is to drop."""
        if not ways_on or not ways_off:
            return
        lowest = min(self.positions[way].z for way in (*ways_on, *ways_off))
        bottom = self._add(position._replace(z=lowest), transient=True)
        for way in dict.fromkeys((*ways_on, *ways_off)):
            place = self.positions[way]
            is_low = place.z < lowest + 2 * units.STEP_HEIGHT
            if way in ways_on and is_low:
                self._add_lane(way, bottom, Way.WALK)
            elif way in ways_on:  # past the lift, which would take us up again
                lowest_exit = min(ways_off, key=lambda each: self.positions[each].z)
                self._add_leap(way, lowest_exit, LeapEdge(place))
            if way in ways_off and is_low:
                self._add_lane(bottom, way, Way.WALK)
            elif way in ways_off:
                top = self._add(position._replace(z=place.z - _LIFT_SHORTFALL), transient=True)
                self._link(bottom, top, Way.LIFT)
                self._link(top, way, Way.WALK)
                self.lanes.append((self.positions[top], place))

    def _join_crossings(self) -> None:
        """Where two lanes pass within a player's width there is no room for a wall, so one can change lanes."""
        ends = {point for pair, (way, _) in self._links.items() if way is Way.WALK for point in pair}
        numbers = sorted(ends - self._transient)
        if len(numbers) < 2:
            return
        places = np.array([self.positions[number] for number in numbers]) * _CROSSING_SCALE
        distances, nearest = KDTree(places).query(places, k=_CROSSING_NEIGHBOURS, distance_upper_bound=2 * units.RADIUS)
        for row, column in np.argwhere(np.isfinite(distances)).tolist():
            self._link(numbers[row], numbers[np.asarray(nearest)[row, column]], Way.WALK)

    def _divide_into_zones(self) -> tuple[list[Vec3], NDArray[np.intp]]:
        """Spread the zones' centres as far apart as they go."""
        places = np.array(self.positions).reshape(-1, 3) * _ZONE_SCALE
        distances, zones = np.full(len(places), np.inf), np.zeros(len(places), np.intp)
        centres: list[Vec3] = []
        while len(centres) < MAX_ZONES and distances.max(initial=0) > _ZONE_RADIUS:
            furthest = int(distances.argmax())
            from_here = np.linalg.norm(places - places[furthest], axis=1)
            zones[from_here < distances] = len(centres)
            distances = np.minimum(distances, from_here)
            centres.append(self.positions[furthest])
        return centres, zones


def _is_jump_pad(point: NavPoint) -> bool:
    """UT3 marks a pad as a mere jump spot, but its id gives it away."""
    return point.jump_pad or "jumppad" in point.id.rpartition(".")[2].lower()


def _is_usable(edge: Edge) -> bool:
    too_high = edge.needed_jump is not None and edge.needed_jump.z > _HIGHEST_JUMP
    return not (edge.flags & _UNUSABLE or edge.only_translocator or too_high)
