"""Links between neighbouring places in water."""

import math

from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.partial_graph import CELL, PartialGraph, Place, cell_of
from botclient.games.quake3.maps.explore.walking import STRAIGHT_HEADINGS
from botclient.games.quake3.maps.movement.player import HAZARD, SUBMERGED, SWIMMING
from botclient.games.quake3.maps.movement.velocity import SWIMMING_SHARE
from botclient.games.quake3.maps.triples import Triple
from botclient.world.navigation import Way
from botclient.world.terrain import Footing

_DIVE = 64.0
_MIN_SWIM = 8.0
_SINKING_STEP = 8.0
_LAYER_HEIGHT = 40.0  # places of one cell that are no further apart count as one
_SURFACE_LAYER_HEIGHT = 7.0
_LAUNCHER_SECONDS = 0.3
_SUBMERGED_FACTOR = 1.3  # so that routes keep to where a player can breathe


def swim_around(graph: PartialGraph, arrangement: Arrangement, place: Place) -> None:
    """Link a place in water to the cells beside, above and below it."""
    x, y, z = place.position
    column, row = cell_of(place.position)
    for dx, dy in STRAIGHT_HEADINGS:
        _swim_toward(graph, arrangement, place, ((column + dx) * CELL, (row + dy) * CELL, z))
    for rise in (_DIVE, -_DIVE):
        _swim_toward(graph, arrangement, place, (x, y, z + rise))


def swim_between(
    graph: PartialGraph, arrangement: Arrangement, start: Place, end: Place, cost_factor: float = 1.0
) -> None:
    """Link one place in water to another, if the straight way is free."""
    if arrangement.is_free(start.position, end.position):
        speed = arrangement.speed * SWIMMING_SHARE
        graph.link(start, end, Way.SWIM, cost_factor * math.dist(start.position, end.position) / speed)


def _swim_toward(graph: PartialGraph, arrangement: Arrangement, place: Place, aim: Triple) -> None:
    start = place.position
    stop = _back_in_water(arrangement, arrangement.furthest(start, aim), lowest=start[2])
    flags, effect = arrangement.touch(stop)
    if effect:
        graph.link(place, graph.launcher(effect, stop), Way.DROP, _LAUNCHER_SECONDS, stop)
        return
    if flags & HAZARD or not flags & SWIMMING or math.dist(start, stop) < _MIN_SWIM:
        return

    rise = stop[2] - start[2]
    surfaces = rise > 0.0 and not flags & SUBMERGED and arrangement.flags_at(start) & SUBMERGED != 0
    layer_height = _SURFACE_LAYER_HEIGHT if surfaces else _LAYER_HEIGHT
    ends = [other for other in graph.in_cell(cell_of(stop), Footing.WATER, stop[2], layer_height) if other is not place]
    is_level = aim[2] == start[2]
    leaves_layer = surfaces or abs(rise) > _LAYER_HEIGHT
    gets_elsewhere = cell_of(stop) != cell_of(start) if is_level else leaves_layer
    if not ends and gets_elsewhere:
        ends = [graph.add(stop, Footing.WATER, arrangement)]
    for end in ends:
        swim_between(graph, arrangement, place, end, _SUBMERGED_FACTOR if flags & SUBMERGED else 1.0)


def _back_in_water(arrangement: Arrangement, position: Triple, lowest: float) -> Triple:
    """Lower a position until a player swims there, or it is down at the height `lowest`."""
    x, y, z = position
    while z > lowest and not arrangement.flags_at((x, y, z)) & SWIMMING:
        z -= _SINKING_STEP
    return x, y, z
