"""How surfaces bend a move.

The surfaces that a player has touched allow a cone of velocities: those that enter none of them. The player goes on
at the velocity in that cone that is nearest to the one it had.
"""

from typing import NamedTuple

from botclient.games.quake3.maps.collision import Solids, sweep_player
from botclient.games.quake3.maps.convex import TRAPPED
from botclient.games.quake3.maps.triples import (
    NOTHING,
    Triple,
    along,
    cross,
    dot,
    flat,
    minus,
    norm,
    resized,
    scaled,
)
from protocol.kernels import inlined_kernel, kernel

REBOUND = 0.001  # the share of the speed into a surface with which the server lets a player come off it
_ROUNDING_SPEED = 1e-8
_PARALLEL = 1e-12  # the squared sine below which two planes share no line

# The normals of the support and of a path's corners. A zero normal forbids nothing.
Normals = tuple[Triple, Triple, Triple, Triple, Triple]
# The normals at a path's corners, oldest first, after a zero for each corner that it does not have. A path has a
# straight segment before each corner, and the server drops any time that is left when the last place is taken.
Corners = tuple[Triple, Triple, Triple, Triple]
_NO_CORNERS = (NOTHING, NOTHING, NOTHING, NOTHING)


class Course(NamedTuple):
    """How a player would move through one command if nothing were in the way."""

    mean_velocity: Triple
    """What carries it, in units a second."""
    final_velocity: Triple
    """What it has at the end. The two differ under gravity."""
    support: Triple
    """The normal of the surface that bears it, or zero."""
    top: float
    """The height of its head above its origin, in units."""
    seconds: float
    """The length of the command."""
    keeps_velocity: bool
    """Whether contacts leave the final velocity alone."""


class Arrival(NamedTuple):
    """Where a course ended."""

    position: Triple
    """Of the player's origin, in units."""
    velocity: Triple
    """In units a second."""


class _Path(NamedTuple):
    """The polyline that a player's box follows in a command, as far as it is known."""

    end: Triple
    """Of the player's origin, in units."""
    corners: Corners
    """What it has touched."""
    seconds_left: float
    """The part of the command that it does not cover."""
    is_embedded: bool
    """Whether it ends wholly inside a solid."""


@kernel
def _tangent_part(vector: Triple, normal: Triple) -> Triple:
    # A map's normals are of single precision, so their length is not quite 1.
    return along(vector, normal, -dot(vector, normal) / max(dot(normal, normal), _PARALLEL))


@kernel
def laid_on(vector: Triple, normal: Triple) -> Triple:
    """Return a vector without its part along a normal, but for the rebound."""
    return along(_tangent_part(vector, normal), normal, REBOUND * abs(dot(vector, normal)))


@kernel
def turned_along(vector: Triple, normal: Triple) -> Triple:
    """Return a vector laid on a plane, with its length kept."""
    return resized(laid_on(vector, normal), norm(vector))


@kernel
def _is_allowed(velocity: Triple, normals: Normals) -> bool:
    allowed = True
    for normal in normals:
        allowed &= dot(velocity, normal) >= -_ROUNDING_SPEED
    return allowed


@kernel
def nearest_allowed(velocity: Triple, normals: Normals) -> Triple:
    """Project a velocity onto the cone that the planes allow: it lands inside, on a face, on an edge or at the tip."""
    if _is_allowed(velocity, normals):
        return velocity
    for normal in normals:
        if dot(velocity, normal) < 0.0:
            on_face = _tangent_part(velocity, normal)
            if _is_allowed(on_face, normals):
                return on_face
    nearest = NOTHING
    for first in range(len(normals)):
        for second in range(first):
            edge = cross(normals[first], normals[second])
            if dot(edge, edge) < _PARALLEL:
                continue
            on_edge = scaled(edge, dot(velocity, edge) / dot(edge, edge))
            # Of two projections, the longer has lost less.
            if dot(on_edge, on_edge) > dot(nearest, nearest) and _is_allowed(on_edge, normals):
                nearest = on_edge
    return nearest


@kernel
def deflected(velocity: Triple, normals: Normals) -> Triple:
    """Return what touching these planes leaves of a velocity, with the rebound if there is room for it."""
    allowed = nearest_allowed(velocity, normals)
    rebounding = along(allowed, minus(allowed, velocity), REBOUND)
    return rebounding if _is_allowed(rebounding, normals) else allowed


@inlined_kernel
def _with_corner(corners: Corners, normal: Triple) -> Corners:
    return corners[1], corners[2], corners[3], normal


@inlined_kernel
def _past_corners(velocity: Triple, support: Triple, corners: Corners) -> Triple:
    """Return what is left of a velocity after each of these corners in turn."""
    passed = _NO_CORNERS
    for normal in corners:
        if normal != NOTHING:
            passed = _with_corner(passed, normal)
            velocity = deflected(velocity, (support, passed[0], passed[1], passed[2], passed[3]))
    return velocity


@inlined_kernel
def _can_grow(path: _Path) -> bool:
    has_room = path.corners[0] == NOTHING
    return has_room and path.seconds_left > 0.0 and not path.is_embedded


@inlined_kernel
def _grown(solids: Solids, path: _Path, course: Course) -> _Path:
    """Return a path with one more segment, whose direction follows from the corners so far."""
    velocity = _past_corners(course.mean_velocity, course.support, path.corners)
    hit = sweep_player(solids, path.end, along(path.end, velocity, path.seconds_left), course.top)
    return _Path(
        end=hit.end,
        corners=_with_corner(path.corners, hit.normal) if hit.fraction < 1.0 else path.corners,
        seconds_left=path.seconds_left * (1.0 - hit.fraction),
        is_embedded=hit.surface == TRAPPED,
    )


@inlined_kernel
def _final_velocity(path: _Path, course: Course) -> Triple:
    if path.is_embedded:
        return flat(course.final_velocity)
    if course.keeps_velocity:
        return course.final_velocity
    return _past_corners(course.final_velocity, course.support, path.corners)


@kernel
def slide(solids: Solids, position: Triple, course: Course) -> Arrival:
    """Follow a course along whatever is in the way. The path is found first, and the velocity is read from it."""
    path = _Path(end=position, corners=_NO_CORNERS, seconds_left=course.seconds, is_embedded=False)
    while _can_grow(path):
        path = _grown(solids, path, course)
    return Arrival(path.end, _final_velocity(path, course))
