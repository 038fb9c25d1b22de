"""Rocket jumps: to items that there is no other way to or back from, and up to those that are a long way round."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.blasts import BLAST_SPEEDS
from botclient.games.quake3.maps.explore.arrangement import Arrangement, standing_at
from botclient.games.quake3.maps.explore.leaping import fly_from
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph, Place
from botclient.games.quake3.maps.movement.player import Player
from botclient.games.quake3.maps.rehearsal import FAILED
from botclient.world.navigation import Way
from botclient.world.terrain import FLIGHT_STYLES, Footing, Style
from botclient.world.vector import Vec3

_LEAST_RISE, _MOST_RISE = 56.0, 270.0
_MOST_DISTANCE = 480.0
_AIMING_SECONDS = 0.5
_LEAST_SAVING_SECONDS = 3.0
_FLIGHT_SECONDS = 2.0  # about, with the aiming
_NEAR_ITEM_SECONDS = 2.5  # from a landing
_SPACING = 192.0  # between the landings that are tried
_LANDINGS_TRIED, _JUMPS_WANTED = 10, 2
_TAKEOFF_RANKS = (0, 2, 5, 9, 14, 20, 28)  # the very nearest are often under the ledge, or leave no run-up
_MOST_CANDIDATES = 100
_BEST_DISTANCE = 96.0
_START_ERRORS = ((8.0, 6.0), (-8.0, -6.0))
_RUN_UPS_MS = (0, 200)
_RUNWAY = 88.0  # room for the run-up, and to stop after it
_MIDAIR_CELLS = 3


class RocketJumpFinder:
    """Adds rocket jumps to a graph that has all its other links."""

    def __init__(self, graph: PartialGraph, spawns: list[int]) -> None:
        self._graph, self._at_rest = graph, graph.machinery.at_rest
        count = len(graph.places)
        starts, ends = np.array(list(graph.steps), np.int32).reshape(-1, 2).T
        seconds = np.array([step.seconds for step in graph.steps.values()])
        self._forward = csr_array((seconds, (starts, ends)), shape=(count, count))
        self._backward = self._forward.T.tocsr()
        self._positions = np.array([place.position for place in graph.places])
        self._is_firm = np.array([p.footing == Footing.FLOOR and p.arrangement is self._at_rest for p in graph.places])
        self._is_reached = np.isfinite(dijkstra(self._forward, indices=spawns, min_only=True))
        self._seconds_to_spawn = dijkstra(self._backward, indices=spawns, min_only=True)

    def link_to(self, item: Place) -> None:
        """Add jumps up to the floor around an item where that saves time, and off it if it is a dead end."""
        seconds = dijkstra(self._backward, indices=[item.number])[0]
        landings = np.flatnonzero(self._is_firm & (seconds < _NEAR_ITEM_SECONDS))
        takeoffs = np.flatnonzero(self._is_firm & self._is_reached & (seconds > _LEAST_SAVING_SECONDS))
        self._link(takeoffs, landings[np.argsort(seconds[landings])], seconds)
        if self._seconds_to_spawn[item.number] == math.inf:
            dead_end = np.isfinite(dijkstra(self._forward, indices=[item.number])[0])
            takeoffs = np.flatnonzero(self._is_firm & dead_end)
            landings = np.flatnonzero(self._is_firm & np.isfinite(self._seconds_to_spawn))
            distances = np.linalg.norm(self._positions[landings] - item.position, axis=1)
            self._link(takeoffs, landings[np.argsort(distances)][:_MOST_CANDIDATES], self._seconds_to_spawn)

    def link_through(self, midair: Place) -> None:
        """Add a jump that touches an item in the air, and still lands safely."""
        below = self._graph.around(midair.position, _MIDAIR_CELLS)
        for place in sorted(below, key=lambda place: math.dist(place.position, midair.position))[: len(_TAKEOFF_RANKS)]:
            blasted = self._at_rest.after_blast(standing_at(place.position), min(BLAST_SPEEDS))
            seconds, at_item = self._at_rest.rehearse(blasted, midair.position, Style.ARRIVE, Footing.AIR)
            if seconds != FAILED and fly_from(self._graph, midair, at_item):
                self._graph.link(place, midair, Way.ROCKET_JUMP, seconds + _AIMING_SECONDS)
                return

    def _link(self, takeoffs: NDArray[Any], landings: NDArray[Any], seconds_left: NDArray[Any]) -> None:
        """Add a few jumps, to the first landings that have takeoffs within reach from which the way is far longer."""
        tried: list[Place] = []
        found = 0
        for number in landings.tolist():
            landing = self._graph.places[number]
            if _is_near_any(landing, tried):
                continue
            saves = seconds_left[takeoffs] > seconds_left[number] + _FLIGHT_SECONDS + _LEAST_SAVING_SECONDS
            within_reach = self._within_reach(takeoffs[saves], landing)
            if not within_reach:
                continue
            tried.append(landing)
            found += any(self._link_if_proven(takeoff, landing) for takeoff in within_reach)
            if found == _JUMPS_WANTED or len(tried) == _LANDINGS_TRIED:
                return

    def _within_reach(self, takeoffs: NDArray[Any], landing: Place) -> list[Place]:
        offsets = np.array(landing.position) - self._positions[takeoffs]
        distances, rises = np.hypot(offsets[:, 0], offsets[:, 1]), offsets[:, 2]
        fits = (distances < _MOST_DISTANCE) & (rises > _LEAST_RISE) & (rises < _MOST_RISE)
        best_first = takeoffs[fits][np.argsort(np.abs(distances[fits] - _BEST_DISTANCE))].tolist()
        places = [self._graph.places[number] for number in best_first[:_MOST_CANDIDATES]]
        open_above = [place for place in places if self._has_sky(place, landing)]
        return [open_above[rank] for rank in _TAKEOFF_RANKS if rank < len(open_above)]

    def _has_sky(self, takeoff: Place, landing: Place) -> bool:
        x, y, _ = takeoff.position
        return self._at_rest.is_free(takeoff.position, (x, y, landing.position[2]))

    def _link_if_proven(self, takeoff: Place, landing: Place) -> bool:
        if (takeoff.number, landing.number) in self._graph.steps:
            return True
        for run_up_ms in _RUN_UPS_MS:
            seconds = self._jump_seconds(takeoff, landing, run_up_ms)
            if seconds < math.inf:
                self._graph.link(takeoff, landing, Way.ROCKET_JUMP, seconds + run_up_ms / 1000 + _AIMING_SECONDS)
                return True
        return False

    def _jump_seconds(self, takeoff: Place, landing: Place, run_up_ms: int) -> float:
        """Return the time of the slowest jump, whatever the exact start and blast. It is infinite if any fails."""
        at_rest, (x, y, z) = self._at_rest, takeoff.position
        heading = (Vec3(*landing.position) - Vec3(x, y, z)).flat().unit()
        if run_up_ms and not at_rest.walks_straight_to(takeoff.position, (*(Vec3(x, y, z) + heading * _RUNWAY),)):
            return math.inf
        seconds = 0.0
        for (dx, dy), blast_speed in itertools.product(_START_ERRORS, BLAST_SPEEDS):
            runner = at_rest.after_run(at_rest.furthest(takeoff.position, (x + dx, y + dy, z)), (*heading,), run_up_ms)
            seconds = max(seconds, _flight_seconds(at_rest, at_rest.after_blast(runner, blast_speed), landing))
            if seconds == math.inf:
                break
        return seconds


def _flight_seconds(arrangement: Arrangement, blasted: Player, landing: Place) -> float:
    for style in FLIGHT_STYLES:
        seconds, _ = arrangement.rehearse(blasted, landing.position, style, Footing.FLOOR)
        if seconds != FAILED:
            return seconds
    return math.inf


def _is_near_any(place: Place, others: list[Place]) -> bool:
    return any(math.dist(place.position, other.position) < _SPACING for other in others)
