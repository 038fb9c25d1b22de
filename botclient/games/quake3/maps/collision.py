"""Kernels that sweep rays and boxes through a map, and say what a box overlaps."""

from botclient.games.quake3.maps.layout import (
    AXES,
    BLOCKS_PLAYER,
    CONTENTS,
    EFFECT,
    IS_FACET,
    NEXT,
    NODE,
    ORIGIN,
    PLANE,
    PLANE_COUNT,
    ROOT,
    SOLID,
    SURFACE,
    WORLD_ROOT,
    Floats,
)
from botclient.games.quake3.maps.triples import NOTHING, Triple, along, dot
from protocol.kernels import kernel, unsigned

GAP = 0.125  # a sweep stops this far from a surface, as on the server
HALF_WIDTH, FEET, STANDING, CROUCHING = 15.0, -24.0, 32.0, 16.0  # the last three are heights above the origin
TRAPPED = -1  # in place of surface flags: the sweep never left a solid
_SHORT_TRAVEL = 64.0  # below this, the box around a sweep finds its pieces sooner than its path does

# The fraction travelled, the normal of what was hit, and its surface flags.
Hit = tuple[float, Triple, int]


@kernel
def _number(shapes: Floats, node: int, field: int) -> float:
    return float(shapes[unsigned(node + field)])


@kernel
def _hit_piece(shapes: Floats, node: int, start: Triple, travel: Triple, half: Triple) -> Hit:
    """Clip a sweep against one convex piece. A facet has no inside, and is open from behind."""
    is_facet = shapes[node + IS_FACET] != 0.0
    first = node + NODE
    last = first + PLANE * (int(shapes[node + PLANE_COUNT]) - 1)
    ray_on_facet = is_facet and half[0] == 0.0
    enter, leave, entered = -1.0, 1.0, -1
    ends_outside = False
    crossing = 0.0
    for at in range(first, last + 1, PLANE):
        normal = (_number(shapes, at, 0), _number(shapes, at, 1), _number(shapes, at, 2))
        reach = abs(normal[0]) * half[0] + abs(normal[1]) * half[1] + abs(normal[2]) * half[2]
        before = dot(normal, start) - _number(shapes, at, 3) - reach
        approach = -dot(normal, travel)
        after = before - approach
        if ray_on_facet:
            if at == first:
                if before <= 0.0 or after > 0.0:
                    return 1.0, NOTHING, 0
                crossing, enter, entered = before / approach, max(0.0, (before - GAP) / approach), at
            elif at != last and before - approach * crossing > 0.01:
                return 1.0, NOTHING, 0
        elif before > 0.0:
            # The allowance keeps a slide along a surface from catching on it through rounding.
            if after >= GAP - 1e-9 or approach <= 1e-9:
                return 1.0, NOTHING, 0
            ends_outside |= after > 0.0
            fraction = max(0.0, (before - GAP) / approach)
            if fraction > enter:
                enter, entered = fraction, at
        elif after > 0.0:
            ends_outside = True
            leave = min(leave, (before + GAP) / approach)
    if entered < 0:
        if ends_outside or (is_facet and dot(travel, travel) > 0.0):
            return 1.0, NOTHING, 0
        return 0.0, NOTHING, TRAPPED
    if enter >= leave or (is_facet and entered == last):
        return 1.0, NOTHING, 0
    return enter, (shapes[entered], shapes[entered + 1], shapes[entered + 2]), int(shapes[entered + SURFACE]) & 0xFFFF


@kernel
def _is_touched(shapes: Floats, node: int, low: Triple, high: Triple) -> bool:
    """Tell whether a box overlaps a node's. It has no branches, which would mostly be guessed wrong."""
    touched = True
    for axis in range(3):
        touched &= (_number(shapes, node, axis) <= high[axis]) & (_number(shapes, node, 3 + axis) >= low[axis])
    return touched


@kernel
def _is_crossed(shapes: Floats, node: int, low: Triple, high: Triple, per: Triple, within: float) -> bool:
    """Tell whether a box meets a node's within a part of its travel. `per` is one over that travel."""
    enter, leave = 0.0, within
    for axis in range(3):
        first = (_number(shapes, node, axis) - high[axis]) * per[axis]
        second = (_number(shapes, node, 3 + axis) - low[axis]) * per[axis]
        enter, leave = max(enter, min(first, second)), min(leave, max(first, second))
    return enter <= leave


@kernel
def _hit_tree(shapes: Floats, root: int, start: Triple, travel: Triple, half: Triple, mask: int) -> Hit:
    best, normal, surface = 1.0, NOTHING, 0
    per = (1.0 / (travel[0] + 1e-30), 1.0 / (travel[1] + 1e-30), 1.0 / (travel[2] + 1e-30))
    margin = (half[0] + 0.25, half[1] + 0.25, half[2] + 0.25)
    high, low = along(start, margin, 1.0), along(start, margin, -1.0)
    is_short = dot(travel, travel) < _SHORT_TRAVEL**2
    around_low = (low[0] + min(travel[0], 0.0), low[1] + min(travel[1], 0.0), low[2] + min(travel[2], 0.0))
    around_high = (high[0] + max(travel[0], 0.0), high[1] + max(travel[1], 0.0), high[2] + max(travel[2], 0.0))
    node, end = int(root), int(_number(shapes, root, NEXT))
    while node < end:
        if is_short:
            is_met = _is_touched(shapes, node, around_low, around_high)
        else:
            is_met = _is_crossed(shapes, node, low, high, per, best)
        if is_met and int(_number(shapes, node, CONTENTS)) & mask:
            if _number(shapes, node, PLANE_COUNT) == 0.0:
                node += NODE
                continue
            if _is_crossed(shapes, node, low, high, per, best):
                hit = _hit_piece(shapes, node, start, travel, half)
                if hit[2] == TRAPPED:
                    return hit
                if hit[0] < best:
                    best, normal, surface = hit
        node = int(_number(shapes, node, NEXT))
    return best, normal, surface


@kernel
def sweep(shapes: Floats, movers: Floats, start: Triple, end: Triple, half: Triple, mask: int) -> Hit:
    """Sweep a box with these half sizes, or a ray if they are zero, from centre to centre."""
    travel = along(end, start, -1.0)
    best = _hit_tree(shapes, WORLD_ROOT, start, travel, half, mask)
    for row in range(len(movers)):
        apart = False
        for axis in range(3):
            apart |= min(start[axis], end[axis]) - half[axis] > movers[row, 3 + axis]
            apart |= max(start[axis], end[axis]) + half[axis] < movers[row, axis]
        if apart:
            continue
        # As on the server, the path is turned into the model's frame and the box is not.
        x = (movers[row, AXES], movers[row, AXES + 1], movers[row, AXES + 2])
        y = (movers[row, AXES + 3], movers[row, AXES + 4], movers[row, AXES + 5])
        z = (movers[row, AXES + 6], movers[row, AXES + 7], movers[row, AXES + 8])
        offset = along(start, (movers[row, ORIGIN], movers[row, ORIGIN + 1], movers[row, ORIGIN + 2]), -1.0)
        local_start = (dot(offset, x), dot(offset, y), dot(offset, z))
        local_travel = (dot(travel, x), dot(travel, y), dot(travel, z))
        fraction, normal, surface = _hit_tree(shapes, int(movers[row, ROOT]), local_start, local_travel, half, mask)
        if fraction < best[0] or surface == TRAPPED:
            best = fraction, along(along(along(NOTHING, x, normal[0]), y, normal[1]), z, normal[2]), surface
    return best


@kernel
def sweep_player(
    shapes: Floats, movers: Floats, start: Triple, end: Triple, top: float
) -> tuple[float, Triple, int, Triple]:
    """Sweep a player whose head is `top` above its origin. Returns a Hit and where the origin stopped."""
    middle = (top + FEET) / 2
    half = (HALF_WIDTH, HALF_WIDTH, top - middle)
    fraction, normal, surface = sweep(
        shapes, movers, (start[0], start[1], start[2] + middle), (end[0], end[1], end[2] + middle), half, BLOCKS_PLAYER
    )
    return fraction, normal, surface, along(start, along(end, start, -1.0), fraction)


@kernel
def is_clear(shapes: Floats, movers: Floats, start: Triple, end: Triple) -> bool:
    return sweep(shapes, movers, start, end, NOTHING, SOLID)[0] == 1.0


@kernel
def sight_lines(shapes: Floats, movers: Floats, eye: Triple, targets: Floats, fractions: Floats) -> None:
    for index in range(len(targets)):
        target = (targets[index, 0], targets[index, 1], targets[index, 2])
        fractions[index] = sweep(shapes, movers, eye, target, NOTHING, SOLID)[0]


@kernel
def overlap(shapes: Floats, centre: Triple, half: Triple, mask: int) -> tuple[int, int]:
    """Return the contents among `mask` of the fixed brushes that a box overlaps, and the effect of one, or 0."""
    found, effect = 0, 0
    low, high = along(centre, half, -1.0), along(centre, half, 1.0)
    node, end = 0, int(shapes[NEXT])
    while node < end:
        contents = int(_number(shapes, node, CONTENTS)) & mask
        inside = contents != 0 and _is_touched(shapes, node, low, high)
        if inside and _number(shapes, node, PLANE_COUNT) == 0.0:
            node += NODE
            continue
        following = int(_number(shapes, node, NEXT))
        if inside and shapes[node + IS_FACET] == 0.0:
            for at in range(node + NODE, following, PLANE):
                reach = abs(shapes[at]) * half[0] + abs(shapes[at + 1]) * half[1] + abs(shapes[at + 2]) * half[2]
                inside &= dot((shapes[at], shapes[at + 1], shapes[at + 2]), centre) <= shapes[at + 3] + reach
            if inside:
                found |= contents
                effect = max(effect, int(shapes[node + EFFECT]))
        node = following
    return found, effect
