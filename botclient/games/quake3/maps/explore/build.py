"""From a map to its finished nav graph: explore, weigh the links, wire up the switches, prune, survey."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra

from botclient.games.quake3.maps.blasts import BLAST_HEALTH
from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.explorer import Explorer
from botclient.games.quake3.maps.explore.machinery import Machinery
from botclient.games.quake3.maps.explore.partial_graph import PartialGraph
from botclient.games.quake3.maps.explore.switching import link_matrix, wire_switches
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.movement.player import SUBMERGED, SWIMMING
from botclient.games.quake3.maps.movement.velocity import JUMP_SPEED
from botclient.navigation.graph import COST, LINK, POINT, NavGraph
from botclient.navigation.survey import find_zones, survey
from botclient.world.navigation import Way
from botclient.world.terrain import Footing
from botclient.world.vector import Vec3

_EDGE_FACTOR = 1.25  # keeps routes a step away from ledges and lava
_UNSTEADY_SECONDS = 0.25  # for each link on or under something that moves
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
    links, switches = wire_switches(graph, points, links, partial(progress, "Wiring switches"))
    progress("Wiring switches", 1.0)
    if not explorer.spawns:
        return None
    keep = np.isfinite(dijkstra(link_matrix(links, len(points)), indices=explorer.spawns, min_only=True))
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
    costs["health"][links["way"] == Way.ROCKET_JUMP] += BLAST_HEALTH
    return costs


def _impact_share(arrangement: Arrangement, position: Vec3) -> float:
    """Return how much of a landing's impact is left after any water at this place."""
    flags, _ = arrangement.touch(position)
    if flags & SUBMERGED:
        return 0.0
    return _WAIST_DEEP_SHARE if flags & SWIMMING else 1.0


def _weigh(graph: PartialGraph, points: NDArray[Any], links: NDArray[Any]) -> None:
    at_edge = np.array([place.at_edge for place in graph.places], np.bool_)
    links["seconds"][at_edge[links["end"]] & (links["way"] == Way.WALK)] *= _EDGE_FACTOR
    ends = points["position"][links["end"]]
    for low, high in graph.machinery.unsteady:
        inside = ((ends > low - Vec3(16, 16, 32)) & (ends < high + Vec3(16, 16, 32))).all(axis=1)
        links["seconds"][inside] += _UNSTEADY_SECONDS
