"""Kernels that draw a map's depth as a camera sees it, piece by piece, many times sooner than a ray for each pixel.

They work in nearness, one over the distance ahead. Across the picture that changes evenly on any plane. A look enters
a convex piece at the least nearness of the planes that face the camera, unless it has passed another plane by then.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.collision import Solids
from botclient.games.quake3.maps.convex import number_at, triple_at
from botclient.games.quake3.maps.layout import (
    AXES,
    CONTENTS,
    DISTANCE,
    HIGH_CORNER,
    IS_FACET,
    LOW_CORNER,
    NEXT,
    NODE,
    ORIGIN,
    PLANE,
    PLANE_COUNT,
    ROOT,
    SOLID,
    WORLD_ROOT,
    Floats,
)
from botclient.games.quake3.maps.triples import Triple, along, dot, minus, scaled
from protocol.kernels import kernel, unsigned

Pixels = NDArray[np.float32]
Patch = tuple[int, int, int, int]  # of the picture: the first column and the one after the last; the same for rows

SCRATCH_ROWS = 3
_ENTERS, _LEAVES, _COLUMNS = range(SCRATCH_ROWS)
_NEAR = 300.0  # what is nearer is drawn first, and then hides most of the rest
_NEAREST = 0.01
_EDGE_TOLERANCE = 0.01  # so that no look slips between two facets


class Lens(NamedTuple):
    eye: Triple
    ahead: Triple
    right: Triple
    down: Triple


@kernel
def _reach(half: Triple, direction: Triple) -> float:
    return half[0] * abs(direction[0]) + half[1] * abs(direction[1]) + half[2] * abs(direction[2])


@kernel
def _span(middle: float, reach: float, nearest: float, furthest: float, focus: float, size: int) -> tuple[int, int]:
    """Return the pixels along one side of the picture whose centres a box may cover."""
    low, high = middle - reach, middle + reach
    first = min(low / nearest, low / furthest) * focus + size / 2
    last = max(high / nearest, high / furthest) * focus + size / 2
    return int(min(max(first + 0.5, 0.0), size)), int(min(max(last + 0.5, 0.0), size))


@kernel
def _shows(picture: Pixels, patch: Patch, nearness: float) -> bool:
    left, right, top, bottom = patch
    for row in range(top, bottom):
        for column in range(left, right):
            if picture[unsigned(row), unsigned(column)] < nearness:
                return True
    return False


@kernel
def _draw_piece(shapes: Floats, piece: int, lens: Lens, patch: Patch, picture: Pixels, scratch: Pixels) -> None:
    height, width = picture.shape
    left, right, top, bottom = patch
    columns = range(unsigned(left), unsigned(right))
    is_facet = number_at(shapes, piece + IS_FACET) != 0.0
    first = piece + NODE
    last = first + PLANE * (int(number_at(shapes, piece + PLANE_COUNT)) - 1 - is_facet)
    if is_facet and dot(triple_at(shapes, first), lens.eye) <= number_at(shapes, first + DISTANCE):
        return
    for row in range(top, bottom):
        look = along(along(lens.ahead, lens.down, (2 * row + 1 - height) / width), lens.right, 1 / width - 1)
        for column in columns:
            scratch[_ENTERS, column], scratch[_LEAVES, column] = math.inf, picture[unsigned(row), column]
        for plane in range(first, last + 1, PLANE):
            normal = triple_at(shapes, plane)
            clearance = dot(normal, lens.eye) - number_at(shapes, plane + DISTANCE) - _EDGE_TOLERANCE
            scale = -1 / math.copysign(max(abs(clearance), _NEAREST), clearance)
            start, slope = (
                np.float32(dot(normal, look) * scale),
                np.float32(dot(normal, lens.right) * scale * 2 / width),
            )
            if clearance > 0.0:
                for column in columns:
                    scratch[_ENTERS, column] = min(scratch[_ENTERS, column], start + slope * scratch[_COLUMNS, column])
            if clearance <= 0.0 or (is_facet and plane == first):  # a facet is left where it is entered
                thickness = np.float32(1 - 1e-4 * (clearance > 0.0))
                for column in columns:
                    leaves = (start + slope * scratch[_COLUMNS, column]) * thickness
                    scratch[_LEAVES, column] = max(scratch[_LEAVES, column], leaves)
        for column in columns:
            if scratch[_LEAVES, column] < scratch[_ENTERS, column] < math.inf:
                picture[unsigned(row), column] = scratch[_ENTERS, column]


@kernel
def _draw_tree(shapes: Floats, root: int, lens: Lens, is_near: bool, picture: Pixels, scratch: Pixels) -> None:
    height, width = picture.shape
    node, end = int(root), int(number_at(shapes, root + NEXT))
    while node < end:
        following = int(number_at(shapes, node + NEXT))
        low, high = triple_at(shapes, node + LOW_CORNER), triple_at(shapes, node + HIGH_CORNER)
        half = scaled(minus(high, low), 0.5)
        middle = minus(along(low, half, 1.0), lens.eye)
        depth, depth_reach = dot(middle, lens.ahead), _reach(half, lens.ahead)
        nearest, furthest = max(depth - depth_reach, _NEAREST), depth + depth_reach
        is_leaf = number_at(shapes, node + PLANE_COUNT) != 0.0
        is_due = nearest < _NEAR if is_near else not is_leaf or nearest >= _NEAR
        if is_due and furthest > _NEAREST and int(number_at(shapes, node + CONTENTS)) & SOLID:
            left, right = _span(dot(middle, lens.right), _reach(half, lens.right), nearest, furthest, width / 2, width)
            top, bottom = _span(dot(middle, lens.down), _reach(half, lens.down), nearest, furthest, width / 2, height)
            if _shows(picture, (left, right, top, bottom), 1 / nearest):
                if is_leaf:
                    _draw_piece(shapes, node, lens, (left, right, top, bottom), picture, scratch)
                else:
                    following = node + NODE
        node = following


@kernel
def _in_model(movers: Floats, row: int, vector: Triple) -> Triple:
    axes = movers[row]
    return (
        dot(vector, triple_at(axes, AXES)),
        dot(vector, triple_at(axes, AXES + 3)),
        dot(vector, triple_at(axes, AXES + 6)),
    )


@kernel
def draw_nearness(solids: Solids, lens: Lens, picture: Pixels, scratch: Pixels) -> None:
    """Fill a picture of zeros. `scratch` has SCRATCH_ROWS rows of its width."""
    for column in range(picture.shape[1]):
        scratch[_COLUMNS, column] = column
    shapes, movers = solids
    for is_near in (True, False):
        _draw_tree(shapes, WORLD_ROOT, lens, is_near, picture, scratch)
        for row in range(len(movers)):
            eye = _in_model(movers, row, minus(lens.eye, triple_at(movers[row], ORIGIN)))
            ahead, right = _in_model(movers, row, lens.ahead), _in_model(movers, row, lens.right)
            turned = Lens(eye, ahead, right, _in_model(movers, row, lens.down))
            _draw_tree(shapes, int(movers[row, ROOT]), turned, is_near, picture, scratch)
