"""Packs convex pieces into bounding-box trees. All nodes of one depth are split at once, by surface area."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.bsp import spread
from botclient.games.quake3.maps.layout import CONTENTS, EFFECT, IS_FACET, NEXT, NODE, PLANE, PLANE_COUNT, Floats

Ints = NDArray[np.int64]

_MAX_UNEVEN_DEPTH = 40  # from here on nodes are halved, which bounds the depth
_BOX = 6  # numbers: the lowest corner, then the highest
_NEGATE_LOW_CORNER = np.array([-1, -1, -1, 1, 1, 1])
_BEYOND_ANY_COORDINATE = 2.0**23
_SWEPT_WIDTH = 16.0  # added to a node's, as most sweeps are of boxes


@dataclass
class Pieces:
    """Convex pieces, one a row, except that `planes` holds the planes of all of them in order."""

    tree: Ints
    """The number of the model that it belongs to."""
    bounds: Floats
    """Its lowest and highest corner, in units."""
    contents: Ints
    """The bits that `layout` names."""
    is_facet: Ints
    """1 for a facet of a patch, 0 for a brush."""
    effect: Ints
    """The number of its trigger's effect, counted from 1, or 0."""
    plane_count: Ints
    """How many rows of `planes` are its own."""
    planes: Floats
    """Rows as `layout` describes a plane."""

    @staticmethod
    def join(parts: "list[Pieces]") -> "Pieces":
        """Return the pieces of all parts, in order."""
        names = [field.name for field in fields(Pieces)]
        return Pieces(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})


def pack(pieces: Pieces, effects: Floats) -> tuple[Floats, dict[int, int], Ints]:
    """Return the `shapes` array, the offset of each tree, and the offset of each effect."""
    sizes = 2 * NODE + PLANE * pieces.plane_count  # a leaf and its share of the inner nodes
    members = np.argsort(pieces.tree, kind="stable")
    trees, counts = np.unique(pieces.tree, return_counts=True)
    spans = np.add.reduceat(sizes[members], _starts(counts)) - NODE
    offsets = _starts(spans)
    roots = dict(zip(trees.tolist(), offsets.tolist(), strict=True))
    shapes = np.concatenate([np.zeros(spans.sum()), effects.ravel()])
    effect_offsets = spans.sum() + effects.shape[1] * np.arange(len(effects))
    leaf_offsets = np.zeros(len(members), np.int64)
    # With the low corner negated, one maximum grows both corners.
    reach = pieces.bounds * _NEGATE_LOW_CORNER
    depth = 0
    while True:
        starts = _starts(counts)
        shapes[offsets[:, None] + np.arange(_BOX)] = np.maximum.reduceat(reach[members], starts) * _NEGATE_LOW_CORNER
        shapes[offsets + CONTENTS] = np.bitwise_or.reduceat(pieces.contents[members], starts)
        shapes[offsets + NEXT] = offsets + np.add.reduceat(sizes[members], starts) - NODE
        inner = counts > 1
        leaf_offsets[members[starts[~inner]]] = offsets[~inner]
        if not inner.any():
            break
        members, counts, offsets = members[np.repeat(inner, counts)], counts[inner], offsets[inner]
        left = counts // 2
        if depth < _MAX_UNEVEN_DEPTH:
            order, left = _split(reach[members], counts)
            members = members[order]
        counts = np.column_stack([left, counts - left]).ravel()
        left_sizes = np.add.reduceat(sizes[members], _starts(counts))[::2]
        offsets = np.column_stack([offsets + NODE, offsets + left_sizes]).ravel()
        depth += 1
    shapes[leaf_offsets + PLANE_COUNT] = pieces.plane_count
    shapes[leaf_offsets + IS_FACET] = pieces.is_facet
    shapes[leaf_offsets + EFFECT] = np.concatenate([[0], effect_offsets])[pieces.effect]
    shapes[spread(np.column_stack([leaf_offsets + NODE, PLANE * pieces.plane_count]))] = pieces.planes.ravel()
    return shapes, roots, effect_offsets


def _starts(lengths: Ints) -> Ints:
    """Return where each of a series of runs with these lengths begins."""
    return np.cumsum(lengths) - lengths


def _split(reach: Floats, counts: Ints) -> tuple[Ints, Ints]:
    """Return the best order of the pieces within their nodes, and how many of each node go to the left."""
    node = np.repeat(np.arange(len(counts)), counts)
    starts = _starts(counts)
    left_count = np.arange(len(node)) - starts[node] + 1
    right_count = counts[node] - left_count
    # This lifts each node above all before it, so that one sort or running maximum serves all.
    apart = node * _BEYOND_ANY_COORDINATE
    # The pieces are tried in four orders: by their middles along each axis, and by size.
    keys = [*(reach[:, 3:] - reach[:, :3]).T, _area(reach.T) ** 0.5]
    orders = np.argsort(np.array(keys) + apart, axis=1)
    ordered = np.ascontiguousarray(reach.T)[:, orders]
    left = _area(np.maximum.accumulate(ordered + apart, axis=2) - apart)
    right = _area(np.maximum.accumulate((ordered - apart)[..., ::-1], axis=2)[..., ::-1] + apart)
    costs = np.where(right_count > 0, left * left_count + np.roll(right, -1, axis=1) * right_count, np.inf)
    best_key = np.minimum.reduceat(costs, starts, axis=1).argmin(axis=0)[node]
    everyone = np.arange(len(node))
    cheapest = np.lexsort((np.abs(left_count - right_count), costs[best_key, everyone], node))[starts]
    return orders[best_key, everyone], left_count[cheapest]


def _area(reach: Floats) -> Floats:
    x, y, z = np.abs(reach[3:] + reach[:3]) + _SWEPT_WIDTH
    area: Floats = x * y + y * z + z * x
    return area
