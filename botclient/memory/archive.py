"""Looking into a memory file, and clearing it, outside a match. These calls wait for the disk."""

import heapq
import json
import math
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from botclient.memory import rows, schema
from botclient.world.memory import Hotspot
from botclient.world.plain_memory import Fight, HeatMap, map_key, storable
from botclient.world.vector import Vec3

_CELLS_NEAR = """SELECT id FROM cell_boxes CROSS JOIN cells USING (id)
    WHERE max_x >= :x - :r AND min_x <= :x + :r AND max_y >= :y - :r AND min_y <= :y + :r
    AND max_z >= :z - :r AND min_z <= :z + :r AND map_id = (SELECT id FROM maps WHERE name = :map)"""
_FIGHTS_OF_CELL = "SELECT id, x, y, z FROM fights WHERE cell_id = ? ORDER BY id DESC"
_NEWEST_ON_MAP = """SELECT fights.id FROM matches CROSS JOIN fights ON match_id = matches.id
    WHERE map_id = (SELECT id FROM maps WHERE name = ?) ORDER BY matches.id DESC, game_ms DESC LIMIT ?"""
# A topic takes in those below it: "weapons" covers "weapons.fuzzy", and that covers "weapons.fuzzy/human".
_CHOSEN = """(:map IS NULL OR map = :map COLLATE NOCASE) AND (:opponent IS NULL OR opponent = :opponent COLLATE NOCASE)
    AND (:topic IS NULL OR substr(topic || '/', 1, length(:topic) + 1) COLLATE NOCASE
        IN (:topic || '/', :topic || '.'))"""
_ON_MAP = "map_id IN (SELECT id FROM maps WHERE name = coalesce(:map, name))"


class Choice(NamedTuple):
    """Narrows what is shown or reset. Fights belong to a map, and to no opponent or topic."""

    map: str | None = None
    opponent: str | None = None
    topic: str | None = None

    @property
    def takes_fights(self) -> bool:
        return self.opponent is None and self.topic is None

    def as_parameters(self) -> dict[str, str | None]:
        values = {key: value and storable(value) for key, value in self._asdict().items()}
        return values | {"map": self.map and map_key(self.map)}


class MapSummary(NamedTuple):
    name: str
    matches: int
    fights: int
    nav_points: int
    hottest: Vec3 | None


class Learned(NamedTuple):
    topic: str
    map: str
    opponent: str
    wall_s: float
    value: Any


EVERYTHING = Choice()


class Archive:
    """`with Archive(path) as archive`. A file that does not exist reads as empty, and is not made."""

    def __init__(self, path: Path, *, writable: bool = False) -> None:
        self._path = path
        self._database = schema.connect(path, read_only=not (writable and path.exists()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def maps(self, choice: Choice = EVERYTHING) -> list[MapSummary]:
        query = """SELECT name, (SELECT count(*) FROM matches WHERE map_id = maps.id), fights,
            (SELECT count(*) FROM nav_points WHERE survey_id = (SELECT max(id) FROM surveys WHERE map_id = maps.id))
            FROM maps WHERE name = coalesce(:map, name) ORDER BY name"""
        with schema.explained(self._path):
            found = self._database.execute(query, choice.as_parameters()).fetchall()
        return [MapSummary._make((*row, next((spot.position for spot in self.heat(row[0])), None))) for row in found]

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        """As `Memory.heat`."""
        with schema.explained(self._path), schema.transaction(self._database, writes=False):
            return rows.read_heat(self._database, map_key(map_name)).get(map_key(map_name), HeatMap()).ranked()

    def deaths(self, map_name: str, count: int = 10_000) -> list[Fight]:
        """Return the fights of a map's newest matches, for a death map."""
        with schema.explained(self._path):
            clause = f"WHERE id IN ({_NEWEST_ON_MAP}) ORDER BY id DESC"
            return rows.read_fights(self._database, clause, (map_key(map_name), count))

    def fights_near(self, map_name: str, position: Vec3, radius: float, count: int = 100) -> list[Fight]:
        """Return the newest fights of all matches within a radius."""
        database, box = self._database, {**position._asdict(), "r": radius, "map": map_key(map_name)}
        with schema.explained(self._path), ExitStack() as cursors:
            cells = database.execute(_CELLS_NEAR, box).fetchall()
            lists = [cursors.enter_context(closing(database.execute(_FIGHTS_OF_CELL, cell))) for cell in cells]
            near = (row[0] for row in heapq.merge(*lists, reverse=True) if math.dist(row[1:], position) <= radius)
            clause = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC"
            return rows.read_fights(database, clause, [json.dumps(list(islice(near, count)))])

    def learned(self, choice: Choice = EVERYTHING) -> list[Learned]:
        query = f"SELECT topic, map, opponent, wall_s, value FROM learned WHERE {_CHOSEN} ORDER BY topic, map, opponent"
        with schema.explained(self._path):
            found = self._database.execute(query, choice.as_parameters()).fetchall()
        return [Learned._make((*row[:4], json.loads(row[4]))) for row in found]

    def reset(self, choice: Choice = EVERYTHING) -> tuple[int, int]:
        """Forget, all or nothing, and return how many fights and learned values that was."""
        database, chosen, fights = self._database, choice.as_parameters(), 0
        with schema.explained(self._path):
            with schema.transaction(database, writes=True):
                values = database.execute(f"DELETE FROM learned WHERE {_CHOSEN}", chosen).rowcount
                if choice.takes_fights:
                    fights = self._delete_maps(chosen)
            if choice == EVERYTHING:
                database.execute("VACUUM")
        return fights, values

    def _delete_maps(self, chosen: dict[str, str | None]) -> int:
        def delete(table: str, condition: str) -> int:
            return self._database.execute(f"DELETE FROM {table} WHERE {condition}", chosen).rowcount

        fights = delete("fights", f"match_id IN (SELECT id FROM matches WHERE {_ON_MAP})")
        delete("cell_boxes", f"id IN (SELECT id FROM cells WHERE {_ON_MAP})")
        for table in ("nav_points", "sight"):
            delete(table, f"survey_id IN (SELECT id FROM surveys WHERE {_ON_MAP})")
        for table in ("matches", "cells", "surveys"):
            delete(table, _ON_MAP)
        delete("maps", "name = coalesce(:map, name)")
        return fights
