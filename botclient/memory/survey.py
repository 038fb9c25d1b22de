"""A map's nav points in the file: where they are, which are cover or open ground, and which see which."""

import hashlib
import sqlite3
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.world.navigation import Navigation

MARKED_SHARE = 0.25  # of the roamable points, the least exposed are cover, and as many of the most exposed are open


class Survey(NamedTuple):
    """Points that see the same points form a patch, and sight is a row of bits for each patch."""

    patches: list[int]
    sight: list[bytes]

    @classmethod
    def take(cls, navigation: Navigation) -> "Survey":
        patch_by_view: dict[bytes, int] = {}
        patches: list[int] = []
        first_points: list[int] = []
        for point in range(len(navigation.points)):
            view = np.packbits(navigation.visible_from(point)).tobytes()
            if view not in patch_by_view:
                patch_by_view[view] = len(first_points)
                first_points.append(point)
            patches.append(patch_by_view[view])
        columns = np.array(first_points, np.intp)
        rows = (np.unpackbits(np.frombuffer(view, np.uint8))[columns] for view in patch_by_view)
        return cls(patches, [np.packbits(row).tobytes() for row in rows])


def digest_of(navigation: Navigation) -> str:
    """One name may stand for several graphs: a map has versions, and modes change its doors and items."""
    return hashlib.sha256(navigation.points.tobytes()).hexdigest()[:16]


def find_survey(database: sqlite3.Connection, map_name: str, digest: str) -> int | None:
    query = "SELECT surveys.id FROM surveys JOIN maps ON maps.id = map_id WHERE name = ? AND digest = ?"
    return next((int(number) for (number,) in database.execute(query, (map_name, digest)).fetchall()), None)


def write_survey(database: sqlite3.Connection, map_id: int, navigation: Navigation, survey: Survey) -> None:
    added = database.execute("INSERT OR IGNORE INTO surveys VALUES (NULL, ?, ?)", (map_id, digest_of(navigation)))
    if not added.rowcount:
        return
    places, exposure = navigation.points.tolist(), navigation.exposure.tolist()
    points = zip(places, exposure, _marks(navigation), survey.patches, strict=True)
    database.executemany(
        "INSERT INTO nav_points VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((added.lastrowid, point, *place, *rest) for point, (place, *rest) in enumerate(points)),
    )
    database.executemany(
        "INSERT INTO sight VALUES (?, ?, ?)", ((added.lastrowid, *row) for row in enumerate(survey.sight))
    )


def _marks(navigation: Navigation) -> list[str | None]:
    exposure, roamable = navigation.exposure, navigation.roamable
    marks: NDArray[np.object_] = np.full(len(exposure), None)
    if roamable.any():
        low, high = np.quantile(exposure[roamable], [MARKED_SHARE, 1 - MARKED_SHARE])
        marks[roamable & (exposure <= low) & (exposure < high)] = "cover"
        marks[roamable & (exposure >= high) & (exposure > low)] = "open"
    return list(marks)
