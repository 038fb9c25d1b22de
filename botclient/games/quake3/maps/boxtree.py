"""Packs convex pieces into bounding-box trees. All nodes of one depth are split at once, by surface area."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.bsp import spread
from botclient.games.quake3.maps.layout import CONTENTS, EFFECT, IS_FACET, NEXT, NODE, PLANE, PLANE_COUNT, Floats

Ints = NDArray[np.int64]

_MAX_UNEVEN_DEPTH = 40  # from here on nodes are halved, which bounds the depth


@dataclass
class Pieces:
    """Convex pieces, one a row, except that `planes` holds the planes of all of them in order."""

    tree: Ints
    bounds: Floats
    contents: Ints
    is_facet: Ints
    effect: Ints  # counted from 1; 0 for none
    plane_count: Ints
    planes: Floats

    @staticmethod
    def join(parts: "list[Pieces]") -> "Pieces":
        return Pieces(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Pieces)))


def pack(pieces: Pieces, effects: Floats) -> tuple[Floats, dict[int, int], Ints]:
    """Return the `shapes` array, the offset of each tree, and the offset of each effect."""
    sizes = 2 * NODE + PLANE * pieces.plane_count  # a leaf and its share of the inner nodes
    members = np.argsort(pieces.tree, kind="stable")
    trees, counts = np.unique(pieces.tree, return_counts=True)
    spans = np.add.reduceat(sizes[members], np.cumsum(counts) - counts) - NODE
    offsets = np.cumsum(spans) - spans
    roots = dict(zip(trees.tolist(), offsets.tolist(), strict=True))
    shapes = np.concatenate([np.zeros(spans.sum()), effects.ravel()])
    effect_offsets = spans.sum() + effects.shape[1] * np.arange(len(effects))
    leaf_offsets = np.zeros(len(members), np.int64)
    # With the low corner negated, one maximum grows both corners.
    reach = pieces.bounds * [-1, -1, -1, 1, 1, 1]
    depth = 0
    while True:
        starts = np.cumsum(counts) - counts
        shapes[offsets[:, None] + np.arange(6)] = np.maximum.reduceat(reach[members], starts) * [-1, -1, -1, 1, 1, 1]
        shapes[offsets + CONTENTS] = np.bitwise_or.reduceat(pieces.contents[members], starts)
        shapes[offsets + NEXT] = offsets + np.add.reduceat(sizes[members], starts) - NODE
        inner = counts > 1
        leaf_offsets[members[starts[~inner]]] = offsets[~inner]
        if not inner.any():
            break
        members, counts, offsets = members[np.repeat(inner, counts)], counts[inner], offsets[inner]
        order, left = _split(reach[members], counts) if depth < _MAX_UNEVEN_DEPTH else (slice(None), counts // 2)
        members, counts = members[order], np.column_stack([left, counts - left]).ravel()
        left_sizes = np.add.reduceat(sizes[members], np.cumsum(counts) - counts)[::2]
        offsets = np.column_stack([offsets + NODE, offsets + left_sizes]).ravel()
        depth += 1
    shapes[leaf_offsets + PLANE_COUNT] = pieces.plane_count
    shapes[leaf_offsets + IS_FACET] = pieces.is_facet
    shapes[leaf_offsets + EFFECT] = np.concatenate([[0], effect_offsets])[pieces.effect]
    shapes[spread(np.column_stack([leaf_offsets + NODE, PLANE * pieces.plane_count]))] = pieces.planes.ravel()
    return shapes, roots, effect_offsets


def _split(reach: Floats, counts: Ints) -> tuple[Ints, Ints]:
    """Return the best order of the pieces within their nodes, and how many of each node go to the left."""
    node = np.repeat(np.arange(len(counts)), counts)
    starts = np.cumsum(counts) - counts
    left_count = np.arange(len(node)) - starts[node] + 1
    right_count = counts[node] - left_count
    apart = node * 2.0**23  # lifts each node above all before it, so that one sort or running maximum serves all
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
    x, y, z = np.abs(reach[3:] + reach[:3]) + 16.0  # widened, as most traces are of boxes
    area: Floats = x * y + y * z + z * x
    return area
