"""Groups points into zones, and finds which zones see each other."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.explore.probe import Probe
from botclient.games.quake3.maps.layout import Floats
from botclient.world.navigation import Way
from botclient.world.things import EYE_HEIGHT

_ZONES_WANTED = 1500  # zones widen until there are no more than this, as the survey is quadratic in them
_MAX_HOPS, _MAX_ZONES = 6, 8192


def find_zones(count: int, links: NDArray[Any]) -> NDArray[np.int32]:
    """Return each point's zone. A zone is its lowest-numbered point and all within a few steps of that."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for start, end in links[links["way"] <= Way.SWIM][["start", "end"]].tolist():
        neighbours[start].append(end)
    for hops in range(1, _MAX_HOPS + 1):
        zones, total = [-1] * count, 0
        for head in range(count):
            if zones[head] < 0:
                zones[head], ring = total, {head}
                for _ in range(hops):
                    ring = {other for point in ring for other in neighbours[point] if zones[other] < 0}
                    for point in ring:
                        zones[point] = total
                total += 1
        if total <= _ZONES_WANTED:
            break
    return np.array(zones, np.int32).clip(max=_MAX_ZONES - 1)


def survey(
    probe: Probe, positions: Floats, zones: NDArray[np.int32], report: Callable[[float], None]
) -> NDArray[np.bool_]:
    """Look from eye to eye between the middle points of all zones."""
    sizes = np.bincount(zones)
    middles = np.column_stack([np.bincount(zones, column) / sizes for column in positions.T])
    by_zone = np.lexsort((np.linalg.norm(positions - middles[zones], axis=1), zones))
    eyes = positions[by_zone[np.cumsum(sizes) - sizes]] + np.array([0.0, 0.0, EYE_HEIGHT])
    sight = np.eye(len(eyes), dtype=np.bool_)
    for zone, (x, y, z) in enumerate(eyes.tolist()):
        sight[zone, :zone] = probe.sees_each((x, y, z), eyes[:zone])
        report((zone / len(eyes)) ** 2)
    return sight | sight.T
