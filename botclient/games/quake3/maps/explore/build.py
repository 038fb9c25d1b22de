"""From a map to its finished nav graph: explore, weigh the links, wire up the switches, prune, survey."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.explorer import Explorer
from botclient.games.quake3.maps.explore.machinery import Box, Control, Machinery
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.movement.player import SUBMERGED, SWIMMING
from botclient.games.quake3.maps.movement.velocity import JUMP_SPEED
from botclient.navigation.graph import COST, LINK, POINT, SWITCH, NavGraph
from botclient.navigation.survey import find_zones, survey
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.things import EYE_HEIGHT
from botclient.world.vector import Vec3

_EDGE_FACTOR = 1.25  # keeps routes a step away from ledges and lava
_UNSTEADY_SECONDS = 0.25  # for each link on or under something that moves
_SWITCH_SECONDS = 1.0
_BODY = Vec3(15.0, 15.0, 28.0)  # half a player
_SPEED_SQUARED_PER_IMPACT = 10_000.0
_LANDING_DAMAGE = ((40.0, 5.0), (60.0, 10.0))  # above this impact, a landing costs this much health
_WAIST_DEEP_SHARE = 0.25


def build_graph(
    geometry: Geometry,
    machinery: Machinery,
    spawns: Sequence[Vec3],
    items: Sequence[Vec3],
    progress: Callable[[str, float], None],
) -> NavGraph | None:
    """Return the graph of all that can be reached from the spawns, or None if there is nowhere to stand."""
    graph = PartialGraph(geometry, machinery)
    explorer = Explorer(graph, lambda done: progress("Exploring the map", done))
    explorer.explore(spawns, items)
    progress("Exploring the map", 1.0)
    points = np.array(
        [(p.position, p.footing, p.arrangement is not machinery.at_rest, 0, p.launch) for p in graph.places], POINT
    )
    links = np.array([(*ends, *step) for ends, step in graph.steps.items()], LINK)
    _weigh(graph, points, links)
    links, switches = _wire_switches(graph, points, links, partial(progress, "Wiring switches"))
    progress("Wiring switches", 1.0)
    if not explorer.spawns:
        return None
    keep = np.isfinite(dijkstra(_matrix(links, len(points)), indices=explorer.spawns, min_only=True))
    if not (points["footing"][keep] <= Footing.WATER).any():
        return None
    numbers = np.cumsum(keep) - 1
    points, links = points[keep], links[keep[links["start"]]]
    for table, column in ((links, "start"), (links, "end"), (switches, "point")):
        table[column] = numbers[table[column]].clip(0)
    points["zone"] = find_zones(len(points), links)
    sight = survey(
        machinery.at_rest.sees_each, points["position"], points["zone"], lambda done: progress("Surveying", done)
    )
    progress("Surveying", 1.0)
    landmarks = [numbers[place] for place in explorer.landmarks if keep[place]]
    return NavGraph(points, links, sight, switches, landmarks, costs=_landing_costs(machinery.at_rest, points, links))


def _landing_costs(arrangement: Arrangement, points: NDArray[Any], links: NDArray[Any]) -> NDArray[Any]:
    """Return the health that each link's landing takes, from its speed of takeoff and the height that it falls."""
    starts, ends = points[links["start"]], points[links["end"]]
    takeoff_speed = np.where(links["way"] == Way.JUMP, JUMP_SPEED, starts["launch"][:, 2])
    fall = starts["position"][:, 2] - ends["position"][:, 2]
    impact = (takeoff_speed**2 + 2 * arrangement.gravity * fall) / _SPEED_SQUARED_PER_IMPACT
    lands = np.isin(links["way"], (Way.DROP, Way.JUMP, Way.FLY)) & (ends["footing"] <= Footing.WATER)
    for row in np.flatnonzero(lands):
        impact[row] *= _impact_share(arrangement, Vec3(*ends["position"][row].tolist()))
    costs = np.zeros(len(links), COST)
    for threshold, damage in _LANDING_DAMAGE:
        costs["health"][lands & (impact > threshold)] = damage
    return costs


def _impact_share(arrangement: Arrangement, position: Vec3) -> float:
    """Return how much of a landing's impact is left after any water at this place."""
    flags, _ = arrangement.touch(position)
    if flags & SUBMERGED:
        return 0.0
    return _WAIST_DEEP_SHARE if flags & SWIMMING else 1.0


def _matrix(links: NDArray[Any], count: int) -> "csr_array[np.float64]":
    return csr_array((links["seconds"].astype(np.float64), (links["start"], links["end"])), shape=(count, count))


def _weigh(graph: PartialGraph, points: NDArray[Any], links: NDArray[Any]) -> None:
    at_edge = np.array([place.at_edge for place in graph.places], np.bool_)
    links["seconds"][at_edge[links["end"]] & (links["way"] == Way.WALK)] *= _EDGE_FACTOR
    ends = points["position"][links["end"]]
    for low, high in graph.machinery.unsteady:
        inside = ((ends > low - Vec3(16, 16, 32)) & (ends < high + Vec3(16, 16, 32))).all(axis=1)
        links["seconds"][inside] += _UNSTEADY_SECONDS


def _wire_switches(
    graph: PartialGraph, points: NDArray[Any], links: NDArray[Any], report: Callable[[float], None]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Give each link through a switched door the handiest switch, and drop the link if none is near enough.

    Until now the column `switch` has held the number of the door.
    """
    free = _matrix(links[links["switch"] < 0], len(points))
    doors = links["switch"].copy()
    usable = doors < 0
    switches: list[tuple[int, Vec3, bool, float]] = []
    for number, door in enumerate(graph.machinery.doors):
        rows = np.flatnonzero(doors == number)
        starts = links["start"][rows]
        best = np.full(len(rows), math.inf)
        for control in door.controls:
            report(number / len(graph.machinery.doors))
            for point in _stands(graph, points, control):
                back = dijkstra(free, indices=[point])[0, starts]
                detour = np.where(
                    back < door.travel_seconds + door.wait_seconds - 0.5,
                    back + dijkstra(free.T, indices=[point])[0, starts],
                    np.inf,
                )
                links["switch"][rows[detour < best]] = len(switches)
                best = np.minimum(best, detour)
                switches.append((point, control.box.centre, control.shoot, door.travel_seconds))
        usable[rows] = np.isfinite(best)
        links["seconds"][rows] += best + door.travel_seconds + _SWITCH_SECONDS
    return links[usable], np.array(switches, SWITCH)


def _can_work(arrangement: Arrangement, position: Vec3, control: Control) -> bool:
    box, eye = control.box, position.raised(EYE_HEIGHT)
    if control.shoot:
        return arrangement.sees(eye, box.centre, eye.distance_to(box.centre) - box.distance_to(eye) + 4.0)
    touching = Box(box.low - _BODY, box.high + _BODY)
    return any(touching.distance_to(place) < 2.0 for place in (position, arrangement.walk(position, box.centre)[1]))


def _stands(graph: PartialGraph, points: NDArray[Any], control: Control) -> list[int]:
    """Return points from which a control can be worked: the nearest on each side of it."""
    box, arrangement = control.box, graph.machinery.at_rest
    positions = points["position"]
    gaps = np.maximum(np.maximum(np.array(box.low) - positions, positions - box.high) - _BODY, 0.0)
    distances = np.linalg.norm(gaps * [1.0, 1.0, 1.0 if control.shoot else 8.0], axis=1)
    distances[(points["footing"] > Footing.WATER) | points["transient"]] = math.inf
    stands: dict[tuple[bool, ...], int] = {}
    for point in np.argsort(distances, kind="stable")[:200].tolist():
        if distances[point] > (1000.0 if control.shoot else 40.0):
            break
        position = Vec3(*positions[point].tolist())
        if _can_work(arrangement, position, control):
            stands.setdefault((position.x > box.centre.x, position.y > box.centre.y), point)
    return list(stands.values())
