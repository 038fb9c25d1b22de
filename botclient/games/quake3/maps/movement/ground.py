"""What bears a player, and how it climbs steps."""

from typing import NamedTuple

from botclient.games.quake3.maps.collision import Solids, sweep_player
from botclient.games.quake3.maps.convex import TRAPPED
from botclient.games.quake3.maps.layout import SLICK
from botclient.games.quake3.maps.movement.contacts import Arrival, Course, laid_on, slide
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, dot, raised
from protocol.kernels import kernel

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


@kernel
def slide_or_climb(solids: Solids, start: Triple, course: Course) -> Arrival:
    """Follow a course. If anything is in the way, take it a step higher instead, and come down at the end."""
    direct = sweep_player(solids, start, along(start, course.mean_velocity, course.seconds), course.top)
    if direct.fraction == 1.0:
        return Arrival(direct.end, course.final_velocity)
    if not is_floor(course.support):
        # A player on its way up gets no step out of thin air.
        low = slide(solids, start, course)
        if low.velocity[2] > 0.0 and not _has_floor_within_a_step(solids, start, course.top):
            return low
    return _over_a_step(solids, start, course)


@kernel
def _has_floor_within_a_step(solids: Solids, position: Triple, top: float) -> bool:
    return is_floor(sweep_player(solids, position, raised(position, -STEP_HEIGHT), top).normal)


@kernel
def _over_a_step(solids: Solids, start: Triple, course: Course) -> Arrival:
    above = sweep_player(solids, start, raised(start, STEP_HEIGHT), course.top).end
    across = slide(solids, above, course)
    height_gained = above[2] - start[2]
    down = sweep_player(solids, across.position, raised(across.position, -height_gained), course.top)
    return Arrival(down.end, laid_on(across.velocity, down.normal))
