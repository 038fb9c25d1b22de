"""Spreads over a map from its spawns, then finds a way to each item that was passed by."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.explore.arrangement import standing_at
from botclient.games.quake3.maps.explore.landings import Landing
from botclient.games.quake3.maps.explore.leaping import LEAP_STYLES, fly, fly_from, leap, leap_around
from botclient.games.quake3.maps.explore.partial_graph import CELL, PartialGraph, Place
from botclient.games.quake3.maps.explore.riding import link_rides
from botclient.games.quake3.maps.explore.rocket_jumping import RocketJumpFinder
from botclient.games.quake3.maps.explore.swimming import swim_around, swim_between
from botclient.games.quake3.maps.explore.walking import walk_around, walk_between
from botclient.games.quake3.maps.movement.player import HAZARD, SWIMMING, Player
from botclient.games.quake3.maps.rehearsal import ITEM_REACH
from botclient.games.quake3.maps.strides import ARRIVED
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

_NEAR_DOOR = 80.0
_NEIGHBOUR_CELLS = 2
_LIFT_WAIT_SECONDS = 1.0
_MIN_FLIGHT = 128.0

# Where a player is tried around a spawn and an item, in order.
_SPAWN_HEIGHTS = (0.0, 8.0, -8.0)
_ITEM_HEIGHTS = (10.0, 20.0, ITEM_REACH, -10.0)
_ITEM_OFFSETS = sorted(itertools.product((0, 12, -12, 28, -28), repeat=2), key=lambda offset: math.hypot(*offset))
_MAX_SPAWN_FALL = 4096.0
_MAX_FLOOR_DEPTH = ITEM_REACH + 2.0  # below an item

# Where a leap to an item may start.
_TAKEOFF_CELLS = 12
_MAX_TAKEOFF_DEPTH = 96.0
_NEAREST_TAKEOFFS = 20
_EDGE_TAKEOFFS = 150
_RUN_UP_DISTANCE = 192.0  # from which a jump comes through an item at full speed

_MIDAIR_SECONDS = 1.0  # keeps routes from passing through an item in the air for no reason
_MIDAIR_WAYS_WANTED = 3

# For the progress shown, a guess at the places still to be found.
_PLACES_PER_UNEXPLORED = 4
_PLACES_UNFORESEEN = 1000


class Explorer:
    """Finds the places and links of a map. `report` gets the share of the work that is done."""

    def __init__(self, graph: PartialGraph, report: Callable[[float], None]) -> None:
        self.spawns: list[int] = []
        """The numbers of the places at which players spawn."""
        self.landmarks: list[int] = []
        """Those, and the numbers of the places at items."""
        self._graph = graph
        self._machinery = graph.machinery
        self._at_rest = graph.machinery.at_rest
        self._report = report
        self._done = 0.0

    def explore(self, spawns: Sequence[Vec3], items: Sequence[Vec3]) -> None:
        """Add all that can be reached from the spawns."""
        spawn_places = self._add_spawns(spawns)
        self._explore_queued()
        place_by_item = {item: self._add_place_at_item(item) for item in items}
        item_places = [place for place in place_by_item.values() if place]
        for place in (*spawn_places, *item_places, *self._add_lifts()):
            self._join_neighbours(place)
        self._explore_queued()
        for platform in self._machinery.platforms:
            self._report(self._done)
            link_rides(self._graph, platform)
            self._explore_queued()
        self._fly_to(item_places)
        reached, out_of_reach = self._reached(), []
        for item, item_place in place_by_item.items():
            self._report(self._done)
            if item_place and (reached[item_place.number] or self._leap_to(item_place, reached)):
                continue
            midair = self._graph.add(item, Footing.AIR, self._at_rest)
            if not self._pass_through(midair, reached) and not item_place:
                out_of_reach.append(midair)
        self._explore_queued()
        if self.spawns:
            self._add_rocket_jumps(item_places, out_of_reach)
        self.landmarks = self.spawns + [place.number for place in item_places]

    def _add_rocket_jumps(self, item_places: list[Place], in_the_air: list[Place]) -> None:
        finder = RocketJumpFinder(self._graph, self.spawns)
        for place in item_places:
            self._report(self._done)
            finder.link_to(place)
        for place in in_the_air:
            finder.link_through(place)
        self._explore_queued()

    def _reached(self) -> NDArray[np.bool_]:
        """Return which places a player can get to from a spawn."""
        count = len(self._graph.places)
        if not self.spawns:
            return np.zeros(count, np.bool_)
        starts, ends = np.array(list(self._graph.steps), np.int32).reshape(-1, 2).T
        matrix = csr_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
        return np.isfinite(dijkstra(matrix, indices=self.spawns, min_only=True))

    def _explore_queued(self) -> None:
        graph = self._graph
        while graph.unexplored:
            place = graph.unexplored.popleft()
            if place.entry:
                fly_from(graph, place, place.entry)
            elif place.footing <= Footing.WATER:
                self._link_outward(place)
            expected = len(graph.places) + _PLACES_PER_UNEXPLORED * len(graph.unexplored) + _PLACES_UNFORESEEN
            self._done = max(self._done, place.number / expected)
            self._report(self._done)

    def _link_outward(self, place: Place) -> None:
        graph, machinery = self._graph, self._machinery
        arrangements = [place.arrangement]
        is_near_door = any(door.box.distance_to(place.position) < _NEAR_DOOR for door in machinery.doors)
        if is_near_door and place.arrangement is machinery.at_rest:
            arrangements.append(machinery.opened)
        for arrangement in arrangements:
            graph.needs_door = arrangement is not place.arrangement
            if place.footing == Footing.FLOOR:
                walk_around(graph, arrangement, place)
            else:
                swim_around(graph, arrangement, place)
            leap_around(graph, arrangement, place)
        graph.needs_door = False

    def _join_neighbours(self, place: Place) -> None:
        """Link a place that lies off the grid with those around it, both ways."""
        link = swim_between if place.footing == Footing.WATER else walk_between
        for other in self._graph.around(place.position, _NEIGHBOUR_CELLS):
            if other.footing == place.footing and math.dist(place.position, other.position) <= _NEIGHBOUR_CELLS * CELL:
                link(self._graph, place.arrangement, place, other)
                link(self._graph, place.arrangement, other, place)

    def _add_spawns(self, spawns: Sequence[Vec3]) -> list[Place]:
        """Add where players come down from the spawns. Return those places that are no pad or teleporter."""
        places = [place for place in map(self._add_place_below, spawns) if place]
        launchers = [place for place in places if place.entry]
        others = [place for place in places if not place.entry]
        self.spawns = [place.number for place in launchers + others]
        return others

    def _add_place_below(self, spawn: Vec3) -> Place | None:
        for height in _SPAWN_HEIGHTS:
            ending, spot, effect = self._at_rest.floor_below(spawn.raised(height), _MAX_SPAWN_FALL)
            if effect:
                return self._graph.launcher(effect, spot)
            if ending == ARRIVED:
                return self._graph.add(spot, Footing.FLOOR, self._at_rest)
            if _swims_safely(self._at_rest.flags_at(spot)):
                return self._graph.add(spot, Footing.WATER, self._at_rest)
        return None

    def _add_lifts(self) -> list[Place]:
        machinery, added = self._machinery, []
        for lift in machinery.lifts:
            down, up = (machinery.opened, self._at_rest) if lift.is_called else (self._at_rest, machinery.raised)
            if down.fits(lift.bottom) and up.fits(lift.top):
                bottom = self._graph.add(lift.bottom, Footing.FLOOR, down)
                top = self._graph.add(lift.top, Footing.FLOOR, up)
                self._graph.link(bottom, top, Way.LIFT, lift.seconds + _LIFT_WAIT_SECONDS)
                added += [bottom, top]
        return added

    def _add_place_at_item(self, item: Vec3) -> Place | None:
        """Add the place nearest to an item from which a player touches it."""
        at_rest = self._at_rest
        for (dx, dy), height in itertools.product(_ITEM_OFFSETS, _ITEM_HEIGHTS):
            start = (item.x + dx, item.y + dy, item.z + height)
            if not at_rest.fits(start):
                continue
            flags, effect = at_rest.touch(start)
            if _swims_safely(flags) and not effect:
                return self._graph.add(start, Footing.WATER, at_rest)
            ending, spot, _ = at_rest.floor_below(start, height + _MAX_FLOOR_DEPTH)
            if ending == ARRIVED and at_rest.is_firm(spot):
                return self._graph.add(spot, Footing.FLOOR, at_rest)
        return None

    def _fly_to(self, targets: list[Place]) -> None:
        """Link each pad and teleporter to those of the targets that its flight can be steered to."""
        launches = [(place, place.entry) for place in self._graph.places if place.entry]
        for launcher, entry in launches:
            self._report(self._done)
            for target in targets:
                if math.dist(launcher.position, target.position) > _MIN_FLIGHT:
                    fly(self._graph, launcher, entry, Landing.on(target))

    def _takeoffs(self, position: Vec3, reached: NDArray[np.bool_]) -> list[Place]:
        """Return a sample of the places from which a leap might get to a position, the nearest first."""
        lowest = position.z - _MAX_TAKEOFF_DEPTH
        places = [
            place
            for place in self._graph.around(position, _TAKEOFF_CELLS)
            if place.number < len(reached) and reached[place.number] and place.position[2] > lowest
        ]
        places.sort(key=lambda place: math.dist(place.position[:2], position[:2]))
        at_edges = [place for place in places[_NEAREST_TAKEOFFS:] if place.at_edge]
        run_ups = [place for place in places if math.dist(place.position[:2], position[:2]) > _RUN_UP_DISTANCE]
        return places[:_NEAREST_TAKEOFFS] + at_edges[:_EDGE_TAKEOFFS] + run_ups[:_NEAREST_TAKEOFFS]

    def _leap_to(self, target: Place, reached: NDArray[np.bool_]) -> bool:
        found = False
        for place in self._takeoffs(Vec3(*target.position), reached):
            found |= leap(self._graph, place.arrangement, place, Landing.on(target))
        return found

    def _pass_through(self, midair: Place, reached: NDArray[np.bool_]) -> bool:
        """Find flights and jumps that touch an item in the air and still land safely. Tell whether there are any."""
        graph, item = self._graph, Vec3(*midair.position)
        launchers = [place for place in graph.places[: len(reached)] if place.entry and reached[place.number]]
        found = 0
        starts = [(place, Way.FLY) for place in launchers]
        starts += [(place, way) for place in self._takeoffs(item, reached) for way in LEAP_STYLES]
        for place, way in starts:
            at_item = self._link_to_midair(place, midair, way)
            if at_item is None:
                continue
            step = graph.steps.pop((place.number, midair.number))
            if fly_from(graph, midair, at_item):
                graph.steps[place.number, midair.number] = step._replace(seconds=step.seconds + _MIDAIR_SECONDS)
                found += 1
            if found == _MIDAIR_WAYS_WANTED:
                break
        return found > 0

    def _link_to_midair(self, place: Place, midair: Place, way: Way) -> Player | None:
        """Link a place to one in the air if they have no link yet, and return the player as it gets there."""
        if (place.number, midair.number) in self._graph.steps:
            return None
        if place.entry:
            return fly(self._graph, place, place.entry, Landing.on(midair))
        if not leap(self._graph, place.arrangement, place, Landing.on(midair), ways=(way,)):
            return None
        style = LEAP_STYLES[way]
        _, after = place.arrangement.rehearse(standing_at(place.position), midair.position, style, Footing.AIR)
        return after


def _swims_safely(flags: int) -> bool:
    return flags & SWIMMING != 0 and not flags & HAZARD
