"""Finds the switch for each link through a door, and the point to work it from."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.machinery import Box, Control
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph
from botclient.navigation.graph import SWITCH
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.things import EYE_HEIGHT
from botclient.world.vector import Vec3

MAX_SWITCH_CHAIN = 4
"""The most doors in a row of which each bars the way to the next one's switch."""

_SWITCH_SECONDS = 1.0
_SPARE_SECONDS = 0.5  # between reaching a door and its closing
_BODY = Vec3(15.0, 15.0, 28.0)  # half a player
_SHOOTING_RANGE, _PUSHING_RANGE = 1000.0, 40.0
_PUSHING_HEIGHT_WEIGHT = 8.0
_STANDS_TRIED = 200


def link_matrix(links: NDArray[Any], count: int) -> "csr_array[np.float64]":
    """Return the seconds of the links between so many points."""
    return csr_array((links["seconds"].astype(np.float64), (links["start"], links["end"])), shape=(count, count))


def wire_switches(
    graph: PartialGraph, points: NDArray[Any], links: NDArray[Any], report: Callable[[float], None]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Give each link through a switched door the handiest switch, and drop the link if none is near enough.

    Until now the column `switch` has held the number of the door.
    """
    doors = links["switch"].copy()
    usable = doors < 0
    switches: list[tuple[int, Vec3, bool, float]] = []
    stands = [
        [(control, point) for control in door.controls for point in _stands(graph, points, control, door.box)]
        for door in graph.machinery.doors
    ]
    for turn in range(MAX_SWITCH_CHAIN):  # each turn may use the doors that those before it have opened
        free, was_usable = link_matrix(links[usable & (links["way"] != Way.ROCKET_JUMP)], len(points)), usable.copy()
        for number, door in enumerate(graph.machinery.doors):
            rows = np.flatnonzero((doors == number) & ~usable)
            starts, best = links["start"][rows], np.full(len(rows), math.inf)
            for control, point in stands[number] if len(rows) else ():
                report(turn / MAX_SWITCH_CHAIN)
                back = dijkstra(free, indices=[point])[0, starts]
                is_in_time = back < door.travel_seconds + door.wait_seconds - _SPARE_SECONDS
                detour = np.where(is_in_time, back + dijkstra(free.T, indices=[point])[0, starts], np.inf)
                links["switch"][rows[detour < best]] = len(switches)
                best = np.minimum(best, detour)
                switches.append((point, control.box.centre, control.shoot, door.travel_seconds))
            wired = np.isfinite(best)
            usable[rows[wired]] = True
            links["seconds"][rows[wired]] += best[wired] + door.travel_seconds + _SWITCH_SECONDS
        if np.array_equal(usable, was_usable):
            break
    return links[usable], np.array(switches, SWITCH)


def _can_work(arrangement: Arrangement, position: Vec3, control: Control) -> bool:
    box, eye = control.box, position.raised(EYE_HEIGHT)
    if control.shoot:
        return arrangement.sees(eye, box.centre, eye.distance_to(box.centre) - box.distance_to(eye) + 4.0)
    touching = Box(box.low - _BODY, box.high + _BODY)
    return any(touching.distance_to(place) < 2.0 for place in (position, arrangement.walk(position, box.centre)[1]))


def _stands(graph: PartialGraph, points: NDArray[Any], control: Control, door: Box) -> list[int]:
    """Return points from which a control can be worked: the nearest on each side, and for a shot those by the door."""
    if control.shoot:
        near = [_nearest(points, box, _SHOOTING_RANGE, 1.0) for box in (control.box, door)]
    else:
        near = [_nearest(points, control.box, _PUSHING_RANGE, _PUSHING_HEIGHT_WEIGHT)]
    centre = control.box.centre
    stands: dict[tuple[int, bool, bool], int] = {}
    for group, candidates in enumerate(near):
        for point in candidates:
            position = Vec3(*points["position"][point].tolist())
            side = (group, position.x > centre.x, position.y > centre.y)
            is_in_range = control.box.distance_to(position) < _SHOOTING_RANGE
            if side not in stands and is_in_range and _can_work(graph.machinery.at_rest, position, control):
                stands[side] = point
    return list(stands.values())


def _nearest(points: NDArray[Any], box: Box, within: float, height_weight: float) -> list[int]:
    """Return the points where a player can stay that are nearest to a box."""
    positions = points["position"]
    gaps = np.maximum(np.maximum(np.array(box.low) - positions, positions - box.high) - _BODY, 0.0)
    distances = np.linalg.norm(gaps * [1.0, 1.0, height_weight], axis=1)
    distances[(points["footing"] > Footing.WATER) | points["transient"]] = math.inf
    return [
        point for point in np.argsort(distances, kind="stable")[:_STANDS_TRIED].tolist() if distances[point] <= within
    ]
