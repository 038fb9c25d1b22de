"""Kernels that sweep rays and boxes through a map, and say what a box overlaps."""

from typing import NamedTuple

from botclient.games.quake3.maps.convex import MISS, TRAPPED, Hit, Sweep, is_inside, number_at, sweep_piece
from botclient.games.quake3.maps.layout import (
    AXES,
    BLOCKS_PLAYER,
    CONTENTS,
    EFFECT,
    HIGH_CORNER,
    IS_FACET,
    LOW_CORNER,
    NEXT,
    NODE,
    ORIGIN,
    PLANE_COUNT,
    ROOT,
    SOLID,
    WORLD_ROOT,
    Floats,
)
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, dot, minus, raised, scaled
from protocol.kernels import inlined_kernel, kernel

HALF_WIDTH = 15.0  # of a player
# Heights above a player's origin: of its feet, and of its head in each posture.
FEET = -24.0
STANDING = 32.0
CROUCHING = 16.0

_SHORT_TRAVEL = 64.0  # below this, the box around a sweep finds its pieces sooner than its path does
_SEARCH_MARGIN = 0.25  # more than the gap at which a sweep stops
_NEVER_ZERO = 1e-30  # added to a divisor


class Solids(NamedTuple):
    """A map with its movers in one arrangement, as the two arrays that `layout` describes."""

    shapes: Floats
    """The pieces of all models."""
    movers: Floats
    """Where each moving model is."""


class PlayerHit(NamedTuple):
    """What the sweep of a player met first."""

    fraction: float
    """The share of the travel made: 1 if nothing was in the way."""
    normal: Triple
    """Of the surface met, or zero."""
    surface: int
    """The flags of that surface, or TRAPPED."""
    end: Triple
    """Where the player's origin stopped, in units."""


@kernel
def _is_touched(shapes: Floats, node: int, low: Triple, high: Triple) -> bool:
    """Tell whether a box overlaps a node's. It has no branches, which would mostly be guessed wrong."""
    touched = True
    for axis in range(3):
        touched &= number_at(shapes, node + LOW_CORNER + axis) <= high[axis]
        touched &= number_at(shapes, node + HIGH_CORNER + axis) >= low[axis]
    return touched


@kernel
def _is_crossed(shapes: Floats, node: int, low: Triple, high: Triple, per_unit: Triple, within: float) -> bool:
    """Tell whether a box meets a node's within a fraction of its travel. `per_unit` is one over that travel."""
    enter, leave = 0.0, within
    for axis in range(3):
        first = (number_at(shapes, node + LOW_CORNER + axis) - high[axis]) * per_unit[axis]
        second = (number_at(shapes, node + HIGH_CORNER + axis) - low[axis]) * per_unit[axis]
        enter = max(enter, min(first, second))
        leave = min(leave, max(first, second))
    return enter <= leave


@inlined_kernel
def _is_leaf(shapes: Floats, node: int) -> bool:
    return number_at(shapes, node + PLANE_COUNT) != 0.0


@kernel
def _sweep_tree(shapes: Floats, root: int, box: Sweep, mask: int) -> Hit:
    x, y, z = box.travel
    per_unit = (1.0 / (x + _NEVER_ZERO), 1.0 / (y + _NEVER_ZERO), 1.0 / (z + _NEVER_ZERO))
    reach = along(box.half, (1.0, 1.0, 1.0), _SEARCH_MARGIN)
    low, high = minus(box.start, reach), along(box.start, reach, 1.0)
    is_short = dot(box.travel, box.travel) < _SHORT_TRAVEL**2
    around_low = (low[0] + min(x, 0.0), low[1] + min(y, 0.0), low[2] + min(z, 0.0))
    around_high = (high[0] + max(x, 0.0), high[1] + max(y, 0.0), high[2] + max(z, 0.0))
    nearest = MISS
    node, end = int(root), int(number_at(shapes, root + NEXT))
    while node < end:
        if is_short:
            is_met = _is_touched(shapes, node, around_low, around_high)
        else:
            is_met = _is_crossed(shapes, node, low, high, per_unit, nearest.fraction)
        if is_met and int(number_at(shapes, node + CONTENTS)) & mask:
            if not _is_leaf(shapes, node):
                node += NODE
                continue
            if _is_crossed(shapes, node, low, high, per_unit, nearest.fraction):
                hit = sweep_piece(shapes, node, box)
                if hit.surface == TRAPPED:
                    return hit
                if hit.fraction < nearest.fraction:
                    nearest = hit
        node = int(number_at(shapes, node + NEXT))
    return nearest


@inlined_kernel
def _mover_triple(movers: Floats, row: int, column: int) -> Triple:
    return movers[row, column], movers[row, column + 1], movers[row, column + 2]


@kernel
def _sweep_mover(solids: Solids, row: int, box: Sweep, mask: int) -> Hit:
    """As on the server, the path is turned into the model's frame and the box is not."""
    movers = solids.movers
    forward = _mover_triple(movers, row, AXES)
    left = _mover_triple(movers, row, AXES + 3)
    up = _mover_triple(movers, row, AXES + 6)
    offset = minus(box.start, _mover_triple(movers, row, ORIGIN))
    start = (dot(offset, forward), dot(offset, left), dot(offset, up))
    travel = (dot(box.travel, forward), dot(box.travel, left), dot(box.travel, up))
    hit = _sweep_tree(solids.shapes, int(movers[row, ROOT]), Sweep(start, travel, box.half), mask)
    x, y, z = hit.normal
    return Hit(hit.fraction, along(along(scaled(forward, x), left, y), up, z), hit.surface)


@kernel
def sweep(solids: Solids, start: Triple, end: Triple, half: Triple, mask: int) -> Hit:
    """Sweep a box with these half sizes, or a ray if they are zero, from centre to centre."""
    box = Sweep(start, minus(end, start), half)
    nearest = _sweep_tree(solids.shapes, WORLD_ROOT, box, mask)
    movers = solids.movers
    for row in range(len(movers)):
        apart = False
        for axis in range(3):
            apart |= min(start[axis], end[axis]) - half[axis] > movers[row, HIGH_CORNER + axis]
            apart |= max(start[axis], end[axis]) + half[axis] < movers[row, LOW_CORNER + axis]
        if not apart:
            hit = _sweep_mover(solids, row, box, mask)
            if hit.fraction < nearest.fraction or hit.surface == TRAPPED:
                nearest = hit
    return nearest


@kernel
def player_box(top: float) -> tuple[float, Triple]:
    """Return the height of a player's middle above its origin, and its half sizes."""
    middle = (top + FEET) / 2
    return middle, (HALF_WIDTH, HALF_WIDTH, top - middle)


@kernel
def sweep_player(solids: Solids, start: Triple, end: Triple, top: float) -> PlayerHit:
    """Sweep a player whose head is `top` above its origin."""
    middle, half = player_box(top)
    hit = sweep(solids, raised(start, middle), raised(end, middle), half, BLOCKS_PLAYER)
    return PlayerHit(hit.fraction, hit.normal, hit.surface, along(start, minus(end, start), hit.fraction))


@kernel
def fits(solids: Solids, position: Triple, top: float) -> bool:
    """Tell whether there is room here for a player whose head is `top` above its origin."""
    return sweep_player(solids, position, position, top).surface != TRAPPED


@kernel
def trace_ray(solids: Solids, start: Triple, end: Triple) -> tuple[float, Triple, Triple]:
    """Return a shot's fraction, end and normal. Python gets a plain tuple much sooner than a named one."""
    hit = sweep(solids, start, end, NOTHING, SOLID)
    return hit.fraction, along(start, minus(end, start), hit.fraction), hit.normal


@kernel
def trace_player(solids: Solids, start: Triple, end: Triple) -> tuple[float, Triple, Triple]:
    """Return what `trace_ray` does, for a standing player."""
    hit = sweep_player(solids, start, end, STANDING)
    return hit.fraction, hit.end, hit.normal


@kernel
def is_clear(shapes: Floats, movers: Floats, start: Triple, end: Triple) -> bool:
    """Tell whether nothing solid lies between two points."""
    return sweep(Solids(shapes, movers), start, end, NOTHING, SOLID).fraction == 1.0


@kernel
def sight_lines(solids: Solids, eye: Triple, targets: Floats, fractions: Floats) -> None:
    """Write to `fractions` how much of the way to each target a look gets."""
    for index in range(len(targets)):
        target = (targets[index, 0], targets[index, 1], targets[index, 2])
        fractions[index] = sweep(solids, eye, target, NOTHING, SOLID).fraction


@kernel
def overlap(shapes: Floats, centre: Triple, half: Triple, mask: int) -> tuple[int, int]:
    """Return the contents among `mask` of the fixed brushes that a box overlaps, and the effect of one, or 0."""
    found, effect = 0, 0
    low, high = minus(centre, half), along(centre, half, 1.0)
    node, end = int(WORLD_ROOT), int(number_at(shapes, WORLD_ROOT + NEXT))
    while node < end:
        contents = int(number_at(shapes, node + CONTENTS)) & mask
        if contents != 0 and _is_touched(shapes, node, low, high):
            if not _is_leaf(shapes, node):
                node += NODE
                continue
            if number_at(shapes, node + IS_FACET) == 0.0 and is_inside(shapes, node, centre, half):
                found |= contents
                effect = max(effect, int(number_at(shapes, node + EFFECT)))
        node = int(number_at(shapes, node + NEXT))
    return found, effect


@kernel
def contents_at(shapes: Floats, point: Triple, mask: int) -> int:
    """Return the contents among `mask` of the fixed brushes at a point."""
    contents, _ = overlap(shapes, point, NOTHING, mask)
    return contents
