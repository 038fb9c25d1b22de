"""Divides a nav graph into a few hundred cells, and finds the quickest ways between all of them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from botclient.world.navigation import MAX_CELLS, Cells

_LEAST_WIDTH = 128.0  # game units
_WIDENING = 1.2
_MOST_WIDENINGS = 24
_SLIVER_SHARE = 0.3  # a patch with fewer points than this share of the usual joins its neighbours


def find_cells(positions: NDArray[np.float64], forward: csr_array[np.float64], can_stay: NDArray[np.bool_]) -> Cells:
    """Return the cells of a graph. `forward` holds its links' seconds, and middles are among the `can_stay` points."""
    links = forward.tocoo()
    middles = _choose_middles(positions, links, can_stay)
    numbers = np.zeros(len(positions), np.intp)
    numbers[middles] = np.arange(len(middles))
    from_middle_s, _, left = dijkstra(forward, indices=middles, min_only=True, return_predecessors=True)
    to_middle_s, _, reached = dijkstra(forward.T.tocsr(), indices=middles, min_only=True, return_predecessors=True)

    # Each link lies on a real way from one middle to another, so no cell gets a way back up a ledge.
    way_s = from_middle_s[links.row] + links.data + to_middle_s[links.col]
    exists = np.isfinite(way_s)
    direct_s = np.full((len(middles), len(middles)), np.inf)
    ends = numbers[reached[links.col[exists]]], numbers[left[links.row[exists]]]
    np.minimum.at(direct_s, ends, way_s[exists])
    backward_s, following = dijkstra(csr_array(np.where(np.isfinite(direct_s), direct_s, 0)), return_predecessors=True)
    staying = np.arange(len(middles))

    of_point = numbers[reached.clip(0)]
    for point in np.flatnonzero(reached < 0):
        of_point[point] = np.square(positions[middles] - positions[point]).sum(axis=1).argmin()
    cells = Cells(
        of_point=of_point,
        middles=middles,
        seconds=np.ascontiguousarray(backward_s.T, np.float32),
        following=np.ascontiguousarray(np.where(following < 0, staying, following).T, np.int16),
    )
    for array in cells:
        array.flags.writeable = False
    return cells


def _choose_middles(
    positions: NDArray[np.float64], links: coo_array[np.float64], can_stay: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Return the middle points of the patches of a grid, which widens until there are few enough."""
    for widenings in range(_MOST_WIDENINGS):
        middles = _middles_of_patches(positions, links, can_stay, _LEAST_WIDTH * _WIDENING**widenings)
        if len(middles) <= MAX_CELLS:
            break
    return middles[:MAX_CELLS]


def _middles_of_patches(
    positions: NDArray[np.float64], links: coo_array[np.float64], can_stay: NDArray[np.bool_], width: float
) -> NDArray[np.intp]:
    """A patch is the points in one cube of the grid that reach each other within it."""
    cubes = np.unique(positions // width, axis=0, return_inverse=True)[1].ravel()
    inside = (cubes[links.row] == cubes[links.col]) & can_stay[links.row] & can_stay[links.col]
    inner_links = csr_array((links.data[inside], (links.row[inside], links.col[inside])), shape=links.shape)
    points = np.flatnonzero(can_stay)
    labels = connected_components(inner_links, connection="strong")[1][points]
    _, patches, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres = np.column_stack([np.bincount(patches, column) / sizes for column in positions[points].T])
    by_patch_and_distance = np.lexsort((np.linalg.norm(positions[points] - centres[patches], axis=1), patches))
    middles: NDArray[np.intp] = points[by_patch_and_distance[np.cumsum(sizes) - sizes]]
    return middles[sizes >= _SLIVER_SHARE * np.median(sizes[patches])]
