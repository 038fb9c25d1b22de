"""Links between neighbouring cells: on foot, crouching and swimming."""

import math

from botclient.games.quake3.maps.collision import CROUCHING, STANDING
from botclient.games.quake3.maps.explore.draft import CELL, Draft, Place, cell_of
from botclient.games.quake3.maps.explore.probe import Probe
from botclient.games.quake3.maps.movement.player import HAZARD, SUBMERGED, SWIMMING
from botclient.games.quake3.maps.strides import ARRIVED, DANGER, LEDGE, WALL
from botclient.games.quake3.maps.triples import Triple
from botclient.world.navigation import Way
from botclient.world.terrain import RUN_SPEED, Footing

_STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_SIDESTEPS = (0.0, 8.0, -8.0, 15.0, -15.0)  # to find doorways and beams that lie between the cell centres
_DIVE = 64.0
_POSTURES = {STANDING: (Way.WALK, RUN_SPEED), CROUCHING: (Way.CROUCH, RUN_SPEED / 4)}
_AWKWARD_SECONDS = 0.3  # for a link that scrapes along a wall or crosses a crack


def walk_around(draft: Draft, probe: Probe, place: Place) -> None:
    """Link a place on the floor to the eight cells around it, adding places where there are none."""
    column, row = cell_of(place.position)
    for dx, dy in _STRAIGHT + _DIAGONAL:
        for top in _POSTURES:
            ending, end = _walk_into(draft, probe, place, (column + dx, row + dy), (dx, dy), top)
            if end:
                _link_on_foot(draft, probe, place, end, top)
            place.at_edge |= ending in (LEDGE, DANGER)
            if ending != WALL:
                break


def join_neighbours(draft: Draft, probe: Probe, place: Place) -> None:
    """Link a place that lies off the grid with those around it, both ways."""
    for other in draft.around(place.position, 2):
        distance = math.dist(place.position, other.position)
        if other.footing != place.footing or distance > 2 * CELL:
            continue
        for start, end in ((place, other), (other, place)):
            if place.footing == Footing.WATER:
                if probe.sweep(start.position, end.position)[0] == 1.0:
                    draft.link(start, end, Way.SWIM, distance / (RUN_SPEED / 2))
                continue
            for top in _POSTURES:
                if probe.walks_to(start.position, end.position, top):
                    _link_on_foot(draft, probe, start, end, top)
                    break


def swim_around(draft: Draft, probe: Probe, place: Place) -> None:
    """Link a place in water to the cells beside, above and below it."""
    start = place.position
    column, row = cell_of(start)
    aims = [((column + dx) * CELL, (row + dy) * CELL, start[2]) for dx, dy in _STRAIGHT]
    for aim in (*aims, (start[0], start[1], start[2] + _DIVE), (start[0], start[1], start[2] - _DIVE)):
        stop = probe.sweep(start, aim)[1]
        flags, effect = probe.touch(stop)
        while not flags & SWIMMING and stop[2] > start[2]:  # back under the surface
            stop = (stop[0], stop[1], stop[2] - 8.0)
            flags, effect = probe.touch(stop)
        if effect:
            draft.link(place, draft.launcher(effect, stop), Way.DROP, 0.3, stop)
        if effect or flags & HAZARD or not flags & SWIMMING or math.dist(start, stop) < 8.0:
            continue
        vertical = aim[2] != start[2]
        known = [
            other
            for other in draft.in_cell(
                cell_of(stop), Footing.WATER, stop[2], 7.0 if _surfaces(probe, start, stop) else 40.0
            )
            if other is not place
        ]
        if not known and (
            abs(stop[2] - start[2]) > 40.0 or _surfaces(probe, start, stop)
            if vertical
            else cell_of(stop) != (column, row)
        ):
            known = [draft.add(stop, Footing.WATER, probe)]
        for other in known:
            if probe.sweep(start, other.position)[0] == 1.0:
                breath = 1.3 if flags & SUBMERGED else 1.0
                draft.link(place, other, Way.SWIM, breath * math.dist(start, other.position) / (RUN_SPEED / 2))


def _link_on_foot(draft: Draft, probe: Probe, start: Place, end: Place, top: float) -> None:
    way, speed = _POSTURES[top]
    seconds = math.dist(start.position, end.position) / speed
    if probe.walks_straight_to(start.position, end.position, top):
        draft.link(start, end, way, seconds)
    elif not draft.needs_door:  # a bot tells an open door by the straight line through it
        draft.link(start, end, way, seconds + _AWKWARD_SECONDS)


def _surfaces(probe: Probe, start: Triple, stop: Triple) -> bool:
    return stop[2] > start[2] and bool(probe.touch(start)[0] & SUBMERGED) and not probe.touch(stop)[0] & SUBMERGED


def _walk_into(
    draft: Draft, probe: Probe, place: Place, cell: tuple[int, int], heading: tuple[int, int], top: float
) -> tuple[int, Place | None]:
    start = place.position
    known = draft.in_cell(cell, Footing.FLOOR, start[2], 72.0)
    for other in known:
        if probe.walks_to(start, other.position, top):
            return ARRIVED, other
    first_ending = None
    for sidestep in _SIDESTEPS if heading in _STRAIGHT else _SIDESTEPS[:1]:
        aim = (cell[0] * CELL + heading[1] * sidestep, cell[1] * CELL + heading[0] * sidestep, start[2])
        ending, stop, _ = probe.walk(start, aim, top)
        if ending == ARRIVED:
            if not probe.is_firm(stop):
                ending = LEDGE
            elif not any(math.dist(stop, other.position) < 4.0 for other in known):
                return ARRIVED, draft.add(stop, Footing.FLOOR, probe)
        first_ending = ending if first_ending is None else first_ending
    return first_ending or WALL, None
