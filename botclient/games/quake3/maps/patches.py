"""Curved patches as the flat, one-sided facets that the server collides with."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from botclient.games.quake3.maps.layout import Floats

_MAX_SAG = 16.0  # the server's collision mesh is this much coarser than the drawn one
_MAX_COLUMNS = 129
_ON_PLANE = 0.1
_AXES = np.concatenate([np.eye(3), -np.eye(3)])
_CORNERS = 4
_SLANTED_COUNT = _CORNERS * len(_AXES)  # bevels that might be needed: one for each edge and axis
_SLANTED = slice(1 + len(_AXES), -1)  # where they stand: after the front and the axial bevels, before the back
_MIN_SINE = 0.5  # between an edge and an axis that give a bevel
_SAME_NORMAL = 1e-4
_AXIAL = 1 - 1e-9  # a unit vector with a component this large lies along an axis


def grid_cells(controls: Floats) -> Floats:
    """Flatten a (height, width, 3) control grid into (n, 4, 3) cell corners."""
    grid = _flatten(_flatten(controls.swapaxes(0, 1)).swapaxes(0, 1))
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(-1, 4, 3)


def facets(cells: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """Return flat polygons and the cell of each. A bent cell gives two triangles, each with a doubled corner."""
    first, second = cells[:, [0, 1, 2, 2]], cells[:, [2, 3, 0, 0]]
    first_normal, second_normal = _normals(first), _normals(second)
    off_plane = np.abs(((cells[:, 3] - cells[:, 0]) * first_normal).sum(axis=1))
    flat = (off_plane <= _ON_PLANE) & ((first_normal * second_normal).sum(axis=1) > 0)
    keep = (flat, ~flat & first_normal.any(axis=1), ~flat & second_normal.any(axis=1))
    polygons = np.concatenate([cells[keep[0]], first[keep[1]], second[keep[2]]])
    return polygons, np.concatenate([np.flatnonzero(mask) for mask in keep])


def facet_planes(polygons: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """Return the planes of all polygons in a row, and how many each has: its front, its bevels, then its back.

    The bevels are the separating axes between a polygon and a box, so pushing the planes out sweeps a box exactly.
    """
    count = len(polygons)
    front = _normals(polygons)[:, None]
    edges = _unit(np.roll(polygons, -1, axis=1) - polygons)
    slanted = _unit(np.cross(edges[:, :, None], _AXES), _MIN_SINE).reshape(count, _SLANTED_COUNT, 3)
    axial = np.broadcast_to(_AXES, (count, *_AXES.shape))
    normals = np.concatenate([front, axial, slanted, -front], axis=1)
    heights = normals @ polygons.swapaxes(1, 2)
    distances = heights.max(axis=2)
    edge_heights = heights[:, _SLANTED][:, np.arange(_SLANTED_COUNT), np.repeat(np.arange(_CORNERS), len(_AXES))]
    keep = np.minimum(np.abs(normals - front).max(axis=2), np.abs(normals + front).max(axis=2)) > _SAME_NORMAL
    # A slanted bevel counts only if the whole polygon lies behind its edge.
    keep[:, _SLANTED] &= (distances[:, _SLANTED] - edge_heights <= _ON_PLANE) & slanted.any(axis=2)
    keep[:, _SLANTED] &= np.abs(slanted).max(axis=2) < _AXIAL
    keep[:, [0, -1]] = True
    distances[:, 0], distances[:, -1] = heights[:, 0, 0], heights[:, -1, 0]
    return np.concatenate([normals, distances[..., None]], axis=2)[keep], keep.sum(axis=1)


def _flatten(grid: Floats) -> Floats:
    """Halve the curves along the first axis until each is nearly straight, and drop repeated columns."""
    columns = [grid[0]]
    pending = [(grid[at], grid[at + 1], grid[at + 2]) for at in range(len(grid) - 3, -1, -2)]
    while pending:
        start, control, end = pending.pop()
        sag = (2 * control - start - end) / 4
        if (sag * sag).sum(axis=1).max() < _MAX_SAG**2 or len(columns) + len(pending) >= _MAX_COLUMNS:
            columns.append(end)
        else:
            before, after = (start + control) / 2, (control + end) / 2
            middle = (before + after) / 2
            pending += [(middle, after, end), (start, before, middle)]
    distinct = [new for old, new in pairwise(columns) if np.abs(new - old).max() > _ON_PLANE]
    return np.array([columns[0], *distinct])


def _normals(polygons: Floats) -> Floats:
    return _unit(np.cross(polygons[:, 2] - polygons[:, 0], polygons[:, 1] - polygons[:, 0]))


def _unit(vectors: Floats, shortest: float = 1e-6) -> Floats:
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(length >= shortest, vectors / np.maximum(length, shortest), 0.0)
