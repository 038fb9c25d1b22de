"""Groups the points of a nav graph into zones, and finds which zones see each other."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botclient.world.navigation import Way
from botclient.world.things import EYE_HEIGHT
from botclient.world.vector import Vec3

LinesOfSight = Callable[[Vec3, NDArray[np.float64]], ArrayLike]
"""Takes an eye and n targets, shaped (n, 3), and tells for each target whether the eye sees it."""

_ZONES_WANTED = 1500  # zones widen until there are no more than this, as the survey is quadratic in them
_MAX_HOPS = 6
_MAX_ZONES = 8192
_NO_ZONE = -1


def find_zones(count: int, links: NDArray[Any]) -> NDArray[np.int32]:
    """Return the zone of each of `count` points. A zone is its lowest-numbered point and all a few links from that."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for start, end in links[links["way"] <= Way.SWIM][["start", "end"]].tolist():
        neighbours[start].append(end)
    for hops in range(1, _MAX_HOPS + 1):
        zones = _zones_within(hops, neighbours)
        if max(zones, default=0) < _ZONES_WANTED:
            break
    return np.array(zones, np.int32).clip(max=_MAX_ZONES - 1)


def survey(
    lines_of_sight: LinesOfSight,
    positions: NDArray[np.float64],
    zones: NDArray[np.int32],
    report: Callable[[float], None],
) -> NDArray[np.bool_]:
    """Return which zones see which, from eye to eye at their middle points. `report` gets the share that is done."""
    eyes = positions[_middle_points(positions, zones)] + np.array([0.0, 0.0, EYE_HEIGHT])
    sight = np.eye(len(eyes), dtype=np.bool_)
    for zone, eye in enumerate(eyes.tolist()):
        sight[zone, :zone] = lines_of_sight(Vec3(*eye), eyes[:zone])
        report((zone / len(eyes)) ** 2)
    return sight | sight.T


def _zones_within(hops: int, neighbours: list[list[int]]) -> list[int]:
    zones = [_NO_ZONE] * len(neighbours)
    zone = 0
    for first in range(len(neighbours)):
        if zones[first] != _NO_ZONE:
            continue
        zones[first] = zone
        ring = {first}
        for _ in range(hops):
            ring = {other for point in ring for other in neighbours[point] if zones[other] == _NO_ZONE}
            for point in ring:
                zones[point] = zone
        zone += 1
    return zones


def _middle_points(positions: NDArray[np.float64], zones: NDArray[np.int32]) -> NDArray[np.intp]:
    """Return the point of each zone that is nearest to the zone's centre."""
    sizes = np.bincount(zones)
    centres = np.column_stack([np.bincount(zones, column) / sizes for column in positions.T])
    by_zone_and_distance = np.lexsort((np.linalg.norm(positions - centres[zones], axis=1), zones))
    middles: NDArray[np.intp] = by_zone_and_distance[np.cumsum(sizes) - sizes]
    return middles
