"""What bears a player, and how it climbs steps.

Steps are not looked for. An obstructed move is given a lane, a height above its start at which all of it is made, and
so passes over whatever is lower than that.
"""

from typing import NamedTuple

from botclient.games.quake3.maps.collision import Solids, sweep_player
from botclient.games.quake3.maps.convex import TRAPPED
from botclient.games.quake3.maps.layout import SLICK
from botclient.games.quake3.maps.movement.contacts import Arrival, Course, laid_on, slide
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, dot, raised
from protocol.kernels import inlined_kernel, kernel

STEP_HEIGHT = 18.0
_MIN_FLOOR_NORMAL_Z = 0.7
_SUPPORT_REACH = 0.25  # how far below the feet a surface still bears a player
_TAKEOFF_SPEED = 10.0  # rising away from a surface faster than this, a player has left it


class Underfoot(NamedTuple):
    """The surface just under a player. One command hands it to the next, which saves that one a sweep."""

    normal: Triple
    """Zero if there is no surface."""
    is_slick: bool
    """Whether it gives no grip."""
    top: float
    """The height of the head for which this holds, in units above the origin."""


UNKNOWN_UNDERFOOT = Underfoot(NOTHING, False, 0.0)


@kernel
def is_floor(normal: Triple) -> bool:
    """Tell whether a surface is level enough to stand on."""
    return normal[2] >= _MIN_FLOOR_NORMAL_Z


@kernel
def find_underfoot(solids: Solids, position: Triple, top: float) -> Underfoot:
    """Return the surface just under a player whose head is `top` above its origin."""
    hit = sweep_player(solids, position, raised(position, -_SUPPORT_REACH), top)
    return Underfoot(hit.normal, hit.surface != TRAPPED and hit.surface & SLICK != 0, top)


@kernel
def support_of(underfoot: Underfoot, velocity: Triple) -> Triple:
    """Return the normal of the surface that bears a player, or zero in the air."""
    if velocity[2] > 0.0 and dot(velocity, underfoot.normal) > _TAKEOFF_SPEED:
        return NOTHING
    return underfoot.normal


@inlined_kernel
def _may_climb(solids: Solids, start: Triple, course: Course) -> bool:
    """Tell whether a player may take a raised lane. All may but one who is far from a floor and would go on rising."""
    if is_floor(course.support):
        return True
    below = sweep_player(solids, start, raised(start, -STEP_HEIGHT), course.top)
    return is_floor(below.normal) or slide(solids, start, course).velocity[2] <= 0.0


@inlined_kernel
def _lane_height(solids: Solids, start: Triple, course: Course) -> float:
    """Return how far above its start an obstructed move is made, in units."""
    if not _may_climb(solids, start, course):
        return 0.0
    headroom = sweep_player(solids, start, raised(start, STEP_HEIGHT), course.top)
    return STEP_HEIGHT * headroom.fraction


@inlined_kernel
def _move_in_lane(solids: Solids, start: Triple, course: Course, height: float) -> Arrival:
    """Follow a course this much above its start, and give back as much of that height as there is room for."""
    in_lane = slide(solids, raised(start, height), course)
    landing = sweep_player(solids, in_lane.position, raised(in_lane.position, -height), course.top)
    return Arrival(landing.end, laid_on(in_lane.velocity, landing.normal))


@kernel
def slide_or_climb(solids: Solids, start: Triple, course: Course) -> Arrival:
    """Follow a course over what is no higher than a step, and along the rest of what is in the way."""
    straight = sweep_player(solids, start, along(start, course.mean_velocity, course.seconds), course.top)
    if straight.fraction == 1.0:
        return Arrival(straight.end, course.final_velocity)
    return _move_in_lane(solids, start, course, _lane_height(solids, start, course))
