"""A map's nav points in the file: where they are, which are cover or open ground, and which see which.

The file lists each nav graph that it has met as a row of the table `surveys`. Callers hold the transaction.
"""

import hashlib
import sqlite3
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from botclient.world.navigation import Navigation

MARKED_SHARE = 0.25
"""This share of the roamable points, the least exposed, is marked as cover; as many of the most exposed as open."""

_DIGEST_CHARS = 16


class Sight(NamedTuple):
    """Which nav points see which. Points that see the same points form a patch, and share one row."""

    patches: list[int]
    """The patch of each point."""
    rows: list[bytes]
    """For each patch, a bit for each patch that it sees, high bit first."""

    @classmethod
    def of(cls, navigation: Navigation) -> Self:
        """Work it out for a nav graph. That is slow, so do it before taking the file's write lock."""
        patch_by_view: dict[bytes, int] = {}
        patches: list[int] = []
        first_points: list[int] = []
        for point in range(len(navigation.points)):
            view = np.packbits(navigation.visible_from(point)).tobytes()
            if view not in patch_by_view:
                patch_by_view[view] = len(first_points)
                first_points.append(point)
            patches.append(patch_by_view[view])
        point_of_patch = np.array(first_points, np.intp)
        rows = []
        for view in patch_by_view:
            sees_point = np.unpackbits(np.frombuffer(view, np.uint8))
            rows.append(np.packbits(sees_point[point_of_patch]).tobytes())
        return cls(patches, rows)


def graph_digest(navigation: Navigation) -> str:
    """Return what tells a map's nav graphs apart: a map has versions, and modes change its doors and items."""
    return hashlib.sha256(navigation.points.tobytes()).hexdigest()[:_DIGEST_CHARS]


def find_graph_id(database: sqlite3.Connection, map_name: str, digest: str) -> int | None:
    """Return a nav graph's `survey_id`, or None if the file does not have its points."""
    query = "SELECT surveys.id FROM surveys JOIN maps ON maps.id = map_id WHERE name = ? AND digest = ?"
    found = database.execute(query, (map_name, digest)).fetchall()
    return int(found[0][0]) if found else None


def write_graph(database: sqlite3.Connection, map_id: int, navigation: Navigation, sight: Sight) -> None:
    """Add a nav graph's points and their sight, unless another process has."""
    added = database.execute("INSERT OR IGNORE INTO surveys VALUES (NULL, ?, ?)", (map_id, graph_digest(navigation)))
    if not added.rowcount:
        return
    graph_id = added.lastrowid
    positions, exposures, marks = navigation.points.tolist(), navigation.exposure.tolist(), _marks(navigation)
    point_rows = [
        (graph_id, point, *position, exposures[point], marks[point], sight.patches[point])
        for point, position in enumerate(positions)
    ]
    database.executemany("INSERT INTO nav_points VALUES (?, ?, ?, ?, ?, ?, ?, ?)", point_rows)
    sight_rows = [(graph_id, patch, row) for patch, row in enumerate(sight.rows)]
    database.executemany("INSERT INTO sight VALUES (?, ?, ?)", sight_rows)


def _marks(navigation: Navigation) -> list[str | None]:
    exposure, roamable = navigation.exposure, navigation.roamable
    marks: NDArray[np.object_] = np.full(len(exposure), None)
    if roamable.any():
        low, high = np.quantile(exposure[roamable], [MARKED_SHARE, 1 - MARKED_SHARE])
        is_low, is_high = exposure <= low, exposure >= high  # a point is both where all are about equally exposed
        marks[roamable & is_low & ~is_high] = "cover"
        marks[roamable & is_high & ~is_low] = "open"
    return list(marks)
