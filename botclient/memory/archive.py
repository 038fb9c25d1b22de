"""Looking into a memory file, and clearing it, outside a match. These calls wait for the disk."""

import heapq
import json
import math
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from botclient.memory import rows
from botclient.memory.database import connect, transaction
from botclient.memory.errors import as_usage_errors
from botclient.world.memory import Hotspot
from botclient.world.plain_memory import Fight, HeatMap, map_key, storable
from botclient.world.vector import Vec3

_MAP_COUNTS = """SELECT name, (SELECT count(*) FROM matches WHERE map_id = maps.id), fights,
    (SELECT count(*) FROM nav_points WHERE survey_id = (SELECT max(id) FROM surveys WHERE map_id = maps.id))
    FROM maps WHERE name = coalesce(:map, name) ORDER BY name"""
_CELLS_NEAR = """SELECT id FROM cell_boxes CROSS JOIN cells USING (id)
    WHERE max_x >= :x - :radius AND min_x <= :x + :radius AND max_y >= :y - :radius AND min_y <= :y + :radius
    AND max_z >= :z - :radius AND min_z <= :z + :radius AND map_id = (SELECT id FROM maps WHERE name = :map)"""
_FIGHTS_OF_CELL = "SELECT id, x, y, z FROM fights WHERE cell_id = ? ORDER BY id DESC"
_NEWEST_ON_MAP = """SELECT fights.id FROM matches CROSS JOIN fights ON match_id = matches.id
    WHERE map_id = (SELECT id FROM maps WHERE name = ?) ORDER BY matches.id DESC, game_ms DESC LIMIT ?"""
_IS_CHOSEN_VALUE = """(:map IS NULL OR map = :map COLLATE NOCASE)
    AND (:opponent IS NULL OR opponent = :opponent COLLATE NOCASE)
    AND (:topic IS NULL OR substr(topic || '/', 1, length(:topic) + 1) COLLATE NOCASE
        IN (:topic || '/', :topic || '.'))"""
_IS_ON_CHOSEN_MAP = "map_id IN (SELECT id FROM maps WHERE name = coalesce(:map, name))"


class Choice(NamedTuple):
    """Narrows what is shown or reset. None takes all, and letter case does not matter."""

    map: str | None = None
    """Only this map."""
    opponent: str | None = None
    """Only what was learned against this player."""
    topic: str | None = None
    """Only this topic and those below it: "weapons" covers "weapons.fuzzy", and that covers "weapons.fuzzy/human"."""

    @property
    def takes_fights(self) -> bool:
        """Whether it covers fights, which belong to a map, and to no opponent or topic."""
        return self.opponent is None and self.topic is None

    def as_parameters(self) -> dict[str, str | None]:
        """Return it as a query's named parameters, spelled as the file spells them."""
        return {
            "map": None if self.map is None else map_key(self.map),
            "opponent": None if self.opponent is None else storable(self.opponent),
            "topic": None if self.topic is None else storable(self.topic),
        }


class MapSummary(NamedTuple):
    """What a memory file holds about one map. `botclient memory --json` prints these fields by name."""

    name: str
    """In lower case."""
    matches: int
    """How many matches have left a fight."""
    fights: int
    """How many deaths are recorded."""
    nav_points: int
    """How many points its newest nav graph has."""
    hottest: Vec3 | None
    """The place with the most heat, in game units."""


class Learned(NamedTuple):
    """One value that a brain has stored. `botclient memory --json` prints these fields by name."""

    topic: str
    """What kind of value it is, such as "weapons.fuzzy/human"."""
    map: str
    """The map that it is for, or ""."""
    opponent: str
    """The player that it is for, or ""."""
    wall_s: float
    """When it was written, in seconds of Unix time."""
    value: Any
    """Decoded from its JSON."""


EVERYTHING = Choice()
"""The choice that narrows nothing."""


class Archive:
    """Reads a memory file, and with `writable` clears it: `with Archive(path) as archive`.

    A file that does not exist reads as empty, and is not made. Every call raises UsageError if the file fails.
    """

    def __init__(self, path: Path, *, writable: bool = False) -> None:
        self._path = path
        self._database = connect(path, read_only=not (writable and path.exists()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def maps(self, choice: Choice = EVERYTHING) -> list[MapSummary]:
        """Return the chosen maps, in order of name."""
        with as_usage_errors(self._path):
            found = self._database.execute(_MAP_COUNTS, choice.as_parameters()).fetchall()
        summaries = []
        for name, matches, fights, nav_points in found:
            hotspots = self.heat(name)
            hottest = hotspots[0].position if hotspots else None
            summaries.append(MapSummary(name, matches, fights, nav_points, hottest))
        return summaries

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        """Return where the fighting has been in all matches, the hottest first."""
        name = map_key(map_name)
        with as_usage_errors(self._path), transaction(self._database, writes=False):
            return rows.read_heat(self._database, name).get(name, HeatMap()).ranked()

    def deaths(self, map_name: str, count: int = 10_000) -> list[Fight]:
        """Return up to `count` fights of a map's newest matches, the newest first, for a death map."""
        with as_usage_errors(self._path):
            clause = f"WHERE id IN ({_NEWEST_ON_MAP}) ORDER BY id DESC"
            return rows.read_fights(self._database, clause, (map_key(map_name), count))

    def fights_near(self, map_name: str, position: Vec3, radius: float, count: int = 100) -> list[Fight]:
        """Return up to `count` fights of all matches within `radius` game units of a place, the newest first."""
        with as_usage_errors(self._path):
            fight_ids = self._newest_ids_near(map_name, position, radius, count)
            clause = "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC"
            return rows.read_fights(self._database, clause, [json.dumps(fight_ids)])

    def learned(self, choice: Choice = EVERYTHING) -> list[Learned]:
        """Return the chosen values, in order of topic, map and opponent."""
        query = f"""SELECT topic, map, opponent, wall_s, value FROM learned WHERE {_IS_CHOSEN_VALUE}
            ORDER BY topic, map, opponent"""
        with as_usage_errors(self._path):
            found = self._database.execute(query, choice.as_parameters()).fetchall()
        return [
            Learned(topic, map_name, opponent, wall_s, json.loads(encoded))
            for topic, map_name, opponent, wall_s, encoded in found
        ]

    def reset(self, choice: Choice = EVERYTHING) -> tuple[int, int]:
        """Forget what is chosen, all or nothing, and return how many fights and how many learned values that was."""
        with as_usage_errors(self._path):
            with transaction(self._database, writes=True):
                value_count = self._delete("learned", _IS_CHOSEN_VALUE, choice)
                fight_count = self._delete_maps(choice) if choice.takes_fights else 0
            if choice == EVERYTHING:
                self._database.execute("VACUUM")
        return fight_count, value_count

    def _newest_ids_near(self, map_name: str, position: Vec3, radius: float, count: int) -> list[int]:
        """Merge the cells' fights as they are read, so that no more of a large file is read than is wanted."""
        box = {**position._asdict(), "radius": radius, "map": map_key(map_name)}
        with ExitStack() as open_cursors:
            fights_by_cell = []
            for (cell_id,) in self._database.execute(_CELLS_NEAR, box).fetchall():
                cursor = self._database.execute(_FIGHTS_OF_CELL, (cell_id,))
                fights_by_cell.append(open_cursors.enter_context(closing(cursor)))
            newest_first = heapq.merge(*fights_by_cell, reverse=True)
            near_ids = (fight_id for fight_id, *place in newest_first if math.dist(place, position) <= radius)
            return list(islice(near_ids, count))

    def _delete_maps(self, choice: Choice) -> int:
        """Delete the chosen maps with all that refers to them, and return how many fights that was."""
        fight_count = self._delete("fights", f"match_id IN (SELECT id FROM matches WHERE {_IS_ON_CHOSEN_MAP})", choice)
        self._delete("cell_boxes", f"id IN (SELECT id FROM cells WHERE {_IS_ON_CHOSEN_MAP})", choice)
        for table in ("nav_points", "sight"):
            self._delete(table, f"survey_id IN (SELECT id FROM surveys WHERE {_IS_ON_CHOSEN_MAP})", choice)
        for table in ("matches", "cells", "surveys"):
            self._delete(table, _IS_ON_CHOSEN_MAP, choice)
        self._delete("maps", "name = coalesce(:map, name)", choice)
        return fight_count

    def _delete(self, table: str, condition: str, choice: Choice) -> int:
        return self._database.execute(f"DELETE FROM {table} WHERE {condition}", choice.as_parameters()).rowcount
