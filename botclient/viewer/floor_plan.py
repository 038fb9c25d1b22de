"""A map from above, as plain data: every floor where a player can stand, with its height."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from botclient.errors import GameDataError
from botclient.games.library import GameMap, Progress
from botclient.games.registry import game_named
from botclient.logs import log
from botclient.viewer.page_data import rounded
from botclient.world.mode import Mode
from botclient.world.navigation import Way
from botclient.world.terrain import ORIGIN_HEIGHT, Footing, Terrain
from botclient.world.vector import Vec3

Plan = dict[str, Any]
"""`runs` holds row, column, length, height and wetness of each stretch of cells, lowest first, in one flat list."""

MAX_SAMPLES = 150_000  # a larger map gets larger cells
MAX_CELLS_ACROSS = 1200
_POINT_AREA = 32.0**2  # of floor, for each point of a nav graph
_REACH = 44.0  # how far a floor is followed from a point: to the wall, or to the next point
_SPARE_SAMPLES = 1.5  # for the cells beyond the outermost points
_SMALLEST_CELL = 4.0  # this and all other lengths are in game units
_SMALLEST_WALKED_CELL = 8.0
_FURTHEST_PLACE = 1e6  # one beyond this comes from a damaged recording
_LOOK_ABOVE = 4.0
_LOWEST_DIP = 30.0
_SAME_FLOOR = 48.0
_STANDABLE = 0.65  # the upward part of a surface's normal
_HEIGHT_STEP = 4


def has_map_files(game_name: str) -> bool:
    game = game_named(game_name)
    return game is not None and game.has_map_files


def plan_of_map(
    game_name: str, map_name: str, mode: Mode, data: Path | None = None, progress: Progress | None = None
) -> Plan | None:
    """Survey an installed map, which blocks for about a second; return None if there is no such map."""
    game = game_named(game_name)
    if game is None:
        return None
    try:
        game_map = game.library(data).load_map(map_name, mode, progress)
    except GameDataError as error:
        log.info("no floor plan", cause=str(error))
        return None
    graph = game_map.graph()
    footings = graph.point_table["footing"]
    stays = footings <= Footing.LAUNCHER
    points = graph.points[stays]
    wet = footings[stays] == Footing.WATER
    cell_area = _SPARE_SAMPLES * len(points) * _POINT_AREA / MAX_SAMPLES
    cell = _cell_size(points, max(_SMALLEST_CELL, cell_area**0.5))
    samples = list(_survey(game_map.terrain(), points, wet, cell))
    if not samples:
        return None
    return _pack(np.array(samples, np.int64), cell) | {"leaps": list(_leaps(game_map))}


def plan_of_places(places: Iterable[tuple[float, float, float]]) -> Plan | None:
    """With no geometry, take the ground around the places where players stood."""
    points = np.array(list(places), np.float64).reshape(-1, 3)
    points = points[(np.abs(points) < _FURTHEST_PLACE).all(axis=1)]
    if not len(points):
        return None
    cell = _cell_size(points, _SMALLEST_WALKED_CELL)
    cells, owners = _cells_around(points, cell)
    heights = (points[owners, 2] - ORIGIN_HEIGHT).astype(np.int64)
    wet = np.zeros_like(heights)
    return _pack(np.column_stack([cells, heights, wet]), cell) | {"leaps": [], "from_footsteps": True}


def _cell_size(points: NDArray[np.float64], least: float) -> int:
    return int(np.ceil(max(least, np.ptp(points[:, :2], axis=0).max() / MAX_CELLS_ACROSS)))


def _cells_around(points: NDArray[np.float64], cell: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the (column, row) of the cells near points, and the nearest point of each: once for every floor."""
    reach = int(np.ceil(_REACH / cell))
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    cells, owners = [], []
    bands = np.floor(points[:, 2] / _SAME_FLOOR)
    for band in np.unique(bands):
        members = np.flatnonzero(bands == band)
        homes = np.unique(np.floor(points[members, :2] / cell).astype(np.int64), axis=0)
        low = homes.min(axis=0) - reach
        is_near = np.zeros(homes.max(axis=0) + reach + 1 - low, np.bool_)
        for offset in offsets:
            is_near[tuple((homes + offset - low).T)] = True
        near = np.argwhere(is_near) + low
        distances, nearest = KDTree(points[members, :2]).query((near + 0.5) * cell)
        within = np.asarray(distances) <= max(_REACH, cell)
        cells.append(near[within])
        owners.append(members[nearest][within])
    return np.concatenate(cells), np.concatenate(owners)


def _survey(
    terrain: Terrain, points: NDArray[np.float64], wet: NDArray[np.bool_], cell: int
) -> Iterator[tuple[int, int, int, bool]]:
    """From each point, look sideways to the cells around it, and then down for their floor."""
    cells, owners = _cells_around(points, cell)
    origins = [Vec3(*point) for point in points.tolist()]
    is_wet = wet.tolist()
    for (column, row), owner in zip(cells.tolist(), owners.tolist(), strict=True):
        origin = origins[owner]
        above = Vec3((column + 0.5) * cell, (row + 0.5) * cell, origin.z + _LOOK_ABOVE)
        if not terrain.line_of_sight(origin, above):
            continue
        ground = terrain.trace(above, above.raised(-ORIGIN_HEIGHT - _LOWEST_DIP))
        if is_wet[owner] or (ground.blocked and ground.normal.z >= _STANDABLE):
            yield column, row, round(ground.end.z), is_wet[owner]


def _pack(samples: NDArray[np.int64], cell: int) -> Plan:
    """Turn rows of (column, row, height, wetness) into runs. The picture's rows go from north to south."""
    columns, rows, heights, wet = samples.T
    west, north = int(columns.min()), int(rows.max())
    heights = np.rint(heights / _HEIGHT_STEP).astype(np.int64) * _HEIGHT_STEP
    cells = np.unique(np.column_stack([heights, wet, north - rows, columns - west]), axis=0)  # which sorts them
    heights, wet, rows, columns = cells.T
    continues_run = (np.diff(heights) == 0) & (np.diff(wet) == 0) & (np.diff(rows) == 0) & (np.diff(columns) == 1)
    starts = np.flatnonzero(np.r_[True, ~continues_run])
    lengths = np.diff(starts, append=len(cells))
    runs = np.column_stack([rows[starts], columns[starts], lengths, heights[starts], wet[starts]])
    return {
        "cell": cell,
        "west": west * cell,
        "north": (north + 1) * cell,
        "columns": int(columns.max()) + 1,
        "rows": int(rows.max()) + 1,
        "runs": runs.ravel().tolist(),
    }


def _leaps(game_map: GameMap) -> Iterator[dict[str, Any]]:
    graph = game_map.graph()
    for entrance, destination in game_map.fixtures().teleporters:
        yield {"kind": "teleporter", "from": rounded(entrance), "to": rounded(destination)}
    for start in np.unique(graph.link_table["start"][graph.link_table["way"] == Way.FLY]).tolist():
        pad = graph.positions[start]
        _, _, upward_speed = graph.point_table["launch"][start]
        if upward_speed > 0:  # a teleporter throws a player out on the level
            landings = sorted((link.aim for link in graph.links_from(start)), key=pad.distance_to)
            yield {"kind": "pad", "from": rounded(pad), "to": rounded(landings[len(landings) // 2])}
