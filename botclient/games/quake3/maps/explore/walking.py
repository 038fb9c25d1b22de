"""Links between neighbouring cells on foot, standing or crouching."""

import math

from botclient.games.quake3.maps.collision import CROUCHING, STANDING
from botclient.games.quake3.maps.explore.arrangement import Arrangement
from botclient.games.quake3.maps.explore.partial_graph import CELL, Cell, PartialGraph, Place, cell_of
from botclient.games.quake3.maps.movement.velocity import CROUCHING_SHARE
from botclient.games.quake3.maps.strides import ARRIVED, DANGER, LEDGE, WALL
from botclient.world.navigation import Way
from botclient.world.terrain import Footing

STRAIGHT_HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL_HEADINGS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_SIDESTEPS = (0.0, 8.0, -8.0, 15.0, -15.0)  # to find doorways and beams that lie between the cell centres
_POSTURES = {STANDING: (Way.WALK, 1.0), CROUCHING: (Way.CROUCH, CROUCHING_SHARE)}  # with shares of the top speed
_AWKWARD_SECONDS = 0.3  # for a link that scrapes along a wall or crosses a crack
_MAX_RISE = 72.0  # from one cell to the next
_SAME_PLACE_DISTANCE = 4.0


def walk_around(graph: PartialGraph, arrangement: Arrangement, place: Place) -> None:
    """Link a place on the floor to the eight cells around it, adding places where there are none."""
    column, row = cell_of(place.position)
    for dx, dy in STRAIGHT_HEADINGS + _DIAGONAL_HEADINGS:
        for top in _POSTURES:
            ending, end = _walk_into(graph, arrangement, place, (column + dx, row + dy), (dx, dy), top)
            if end:
                _link(graph, arrangement, place, end, top)
            place.at_edge |= ending in (LEDGE, DANGER)
            if ending != WALL:
                break


def walk_between(graph: PartialGraph, arrangement: Arrangement, start: Place, end: Place) -> None:
    """Link one place on the floor to another, if a player can walk or crouch there."""
    for top in _POSTURES:
        if arrangement.walks_to(start.position, end.position, top):
            _link(graph, arrangement, start, end, top)
            return


def _link(graph: PartialGraph, arrangement: Arrangement, start: Place, end: Place, top: float) -> None:
    way, share = _POSTURES[top]
    seconds = math.dist(start.position, end.position) / (arrangement.speed * share)
    if arrangement.walks_straight_to(start.position, end.position, top):
        graph.link(start, end, way, seconds)
    elif not graph.needs_door:  # a bot tells an open door by the straight line through it
        graph.link(start, end, way, seconds + _AWKWARD_SECONDS)


def _walk_into(
    graph: PartialGraph, arrangement: Arrangement, place: Place, cell: Cell, heading: tuple[int, int], top: float
) -> tuple[int, Place | None]:
    """Return how a walk into a cell ends, and the place there if it arrives."""
    start = place.position
    height = start[2]
    known = graph.in_cell(cell, Footing.FLOOR, height, _MAX_RISE)
    for other in known:
        if arrangement.walks_to(start, other.position, top):
            return ARRIVED, other
    (column, row), (dx, dy) = cell, heading
    endings = []
    for sidestep in _SIDESTEPS if heading in STRAIGHT_HEADINGS else (0.0,):
        aim = (column * CELL + dy * sidestep, row * CELL + dx * sidestep, height)
        ending, stop, _ = arrangement.walk(start, aim, top)
        if ending == ARRIVED:
            if not arrangement.is_firm(stop):
                ending = LEDGE
            elif any(math.dist(stop, other.position) < _SAME_PLACE_DISTANCE for other in known):
                ending = WALL  # the walk to that place has just failed
            else:
                return ARRIVED, graph.add(stop, Footing.FLOOR, arrangement)
        endings.append(ending)
    return endings[0], None
