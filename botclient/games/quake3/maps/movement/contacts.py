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
from protocol.kernels import kernel

REBOUND = 0.001  # the share of the speed into a surface with which the server lets a player come off it
_MAX_STRETCHES = 4  # straight ones in a command; the server drops any time that is left after them
_ROUNDING_SPEED = 1e-8
_PARALLEL = 1e-12  # the squared sine below which two planes share no line

# The normals of the support and of one contact for each stretch. A zero normal forbids nothing.
Normals = tuple[Triple, Triple, Triple, Triple, Triple]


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


@kernel
def slide(solids: Solids, position: Triple, course: Course) -> Arrival:
    """Follow a course from a position, along whatever is in the way."""
    velocity, final_velocity = course.mean_velocity, course.final_velocity
    touched = (course.support, NOTHING, NOTHING, NOTHING, NOTHING)
    seconds_left = course.seconds
    for _ in range(_MAX_STRETCHES):
        hit = sweep_player(solids, position, along(position, velocity, seconds_left), course.top)
        if hit.surface == TRAPPED:
            return Arrival(position, flat(course.final_velocity))
        position = hit.end
        if hit.fraction == 1.0:
            break
        seconds_left *= 1.0 - hit.fraction
        touched = (hit.normal, touched[0], touched[1], touched[2], touched[3])
        velocity = deflected(velocity, touched)
        if not course.keeps_velocity:
            final_velocity = deflected(final_velocity, touched)
    return Arrival(position, final_velocity)
