"""Kernels that test a box or a ray against one convex piece of a map: a brush, or a facet of a curved surface.

A box's clearance from a plane changes evenly along a sweep. So each plane admits contact during one interval of the
sweep, and the box meets the piece where all these intervals first overlap.
"""

import math
from typing import NamedTuple

from botclient.games.quake3.maps.layout import DISTANCE, IS_FACET, NODE, PLANE, PLANE_COUNT, SURFACE, Floats
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, dot
from protocol.kernels import inlined_kernel, kernel, unsigned

GAP = 0.125  # a sweep stops this far from a surface, as on the server
TRAPPED = -1  # in place of surface flags: the sweep never left a solid
_ROUNDING = 1e-9  # so that a slide along a face does not catch on it
_EDGE_TOLERANCE = 0.01  # so that no ray slips between two facets
_SURFACE_FLAGS = 0xFFFF


class Sweep(NamedTuple):
    """A box that moves in a straight line. All is in units."""

    start: Triple
    """Where its centre begins."""
    travel: Triple
    """How far it moves."""
    half: Triple
    """Its half sizes, which are zero for a ray."""


class Hit(NamedTuple):
    """What a sweep met first."""

    fraction: float
    """The share of the travel made: 1 if nothing was in the way."""
    normal: Triple
    """Of the surface met, or zero."""
    surface: int
    """The flags of that surface, or TRAPPED."""


MISS = Hit(1.0, NOTHING, 0)
_STUCK = Hit(0.0, NOTHING, TRAPPED)


@kernel
def number_at(shapes: Floats, offset: int) -> float:
    """Read one number of `shapes`."""
    return float(shapes[unsigned(offset)])


@kernel
def triple_at(shapes: Floats, offset: int) -> Triple:
    """Read three numbers of `shapes`."""
    return number_at(shapes, offset), number_at(shapes, offset + 1), number_at(shapes, offset + 2)


@inlined_kernel
def _clearance(shapes: Floats, plane: int, centre: Triple, half: Triple) -> float:
    """Return how far a box is in front of a plane."""
    normal = triple_at(shapes, plane)
    reach = abs(normal[0]) * half[0] + abs(normal[1]) * half[1] + abs(normal[2]) * half[2]
    return dot(normal, centre) - (number_at(shapes, plane + DISTANCE) + reach)


@inlined_kernel
def _plane_span(shapes: Floats, piece: int) -> tuple[int, int]:
    """Return the offsets of a piece's first and last plane."""
    first = piece + NODE
    return first, first + PLANE * (int(number_at(shapes, piece + PLANE_COUNT)) - 1)


@inlined_kernel
def _hit_on(shapes: Floats, plane: int, fraction: float) -> Hit:
    return Hit(fraction, triple_at(shapes, plane), int(number_at(shapes, plane + SURFACE)) & _SURFACE_FLAGS)


@inlined_kernel
def is_inside(shapes: Floats, piece: int, centre: Triple, half: Triple) -> bool:
    """Tell whether a box touches or overlaps a piece."""
    first, last = _plane_span(shapes, piece)
    for plane in range(first, last + 1, PLANE):  # noqa: SIM110, as numba compiles no generator expression
        if _clearance(shapes, plane, centre, half) > 0.0:
            return False
    return True


@inlined_kernel
def _contact_interval(clearance: float, approach: float) -> tuple[float, float]:
    """Return the fractions of a sweep between which a plane admits contact.

    The box starts `clearance` in front of the plane, and the whole sweep brings it `approach` nearer.
    """
    final_clearance = clearance - approach
    if clearance > 0.0:
        if approach > _ROUNDING and final_clearance < GAP - _ROUNDING:
            return max(0.0, (clearance - GAP) / approach), math.inf
        return math.inf, -math.inf
    if final_clearance > 0.0:
        return -math.inf, (clearance + GAP) / approach
    return -math.inf, math.inf


@inlined_kernel
def _ray_against_facet(shapes: Floats, piece: int, ray: Sweep) -> Hit:
    front, back = _plane_span(shapes, piece)
    height = _clearance(shapes, front, ray.start, NOTHING)
    approach = -dot(triple_at(shapes, front), ray.travel)
    if height <= 0.0 or approach < height:
        return MISS
    crossing = along(ray.start, ray.travel, height / approach)
    for edge in range(front + PLANE, back, PLANE):
        if _clearance(shapes, edge, crossing, NOTHING) > _EDGE_TOLERANCE:
            return MISS
    return _hit_on(shapes, front, max(0.0, (height - GAP) / approach))


@inlined_kernel
def sweep_piece(shapes: Floats, piece: int, sweep: Sweep) -> Hit:
    """Sweep a box or a ray against the piece at this offset. A facet is solid from its front only."""
    is_facet = number_at(shapes, piece + IS_FACET) != 0.0
    if is_facet and sweep.half == NOTHING:
        return _ray_against_facet(shapes, piece, sweep)

    first, last = _plane_span(shapes, piece)
    begins, ends, met = -math.inf, math.inf, first
    for plane in range(first, last + 1, PLANE):
        approach = -dot(triple_at(shapes, plane), sweep.travel)
        earliest, latest = _contact_interval(_clearance(shapes, plane, sweep.start, sweep.half), approach)
        if earliest > begins:
            begins, met = earliest, plane
        ends = min(ends, latest)
        if begins >= ends:
            return MISS

    if begins == -math.inf:  # the box starts inside
        gets_out = ends < math.inf or (is_facet and sweep.travel != NOTHING)
        return MISS if gets_out else _STUCK
    if is_facet and met == last:
        return MISS
    return _hit_on(shapes, met, begins)
