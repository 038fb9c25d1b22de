"""Fights, heat and learned values, to rows and back. Callers hold the transaction."""

import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence

from botclient.world.plain_memory import CELL_SIZE, SAME_FIGHT_MS, Cell, Fight, HeatMap, ValueKey, cell_of
from botclient.world.vector import Vec3

_FIGHTS = """SELECT map, match, wall_s, game_ms, x, y, z, weight, killer, victim, victim_slot, weapon, means, witness
    FROM deaths"""


def read_fights(
    database: sqlite3.Connection, clause: str, values: Sequence[object] | Mapping[str, object]
) -> list[Fight]:
    """`clause` is our own SQL over the view `deaths`; whatever others wrote goes in `values`."""
    rows = database.execute(f"{_FIGHTS} {clause}", values)
    return [Fight._make((*row[:4], Vec3(*row[4:7]), *row[7:])) for row in rows]


def newest_fights(database: sqlite3.Connection, map_name: str, match: str, count: int) -> list[Fight]:
    return read_fights(database, "WHERE map = ? AND match = ? ORDER BY game_ms DESC LIMIT ?", (map_name, match, count))


def last_fight_id(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(id), 0) FROM fights").fetchone()[0])


def read_heat(database: sqlite3.Connection, map_name: str | None = None) -> dict[str, HeatMap]:
    heat_maps = {}
    query = "SELECT id, name, fights FROM maps WHERE name = coalesce(?, name)"
    for map_id, name, fights in database.execute(query, (map_name,)).fetchall():
        heat_maps[name] = HeatMap(fights)
        rows = database.execute("SELECT i, j, k, x, y, z, heat, as_of FROM cells WHERE map_id = ?", (map_id,))
        heat_maps[name].cells = {row[:3]: Cell(Vec3(*row[3:6]), *row[6:]) for row in rows}
    return heat_maps


def map_id_of(database: sqlite3.Connection, map_name: str) -> int:
    found = database.execute("SELECT id FROM maps WHERE name = ?", (map_name,)).fetchone()
    return int(found[0] if found else _insert(database, "maps (name)", [map_name]))


def write_fight(database: sqlite3.Connection, fight: Fight, survey_id: int | None, nav_point: int | None) -> None:
    """Add a fight, unless another witness has."""
    map_id = map_id_of(database, fight.map_name)
    found = database.execute("SELECT id FROM matches WHERE name = ? AND map_id = ?", (fight.match, map_id)).fetchone()
    match_id = found[0] if found else _insert(database, "matches", [None, map_id, fight.match])
    if database.execute(
        "SELECT 1 FROM fights WHERE match_id = ? AND game_ms > ? AND game_ms < ? AND victim_slot = ?",
        (match_id, fight.game_ms - SAME_FIGHT_MS, fight.game_ms + SAME_FIGHT_MS, fight.victim_slot),
    ).fetchall():
        return
    where = [match_id, _heat_cell(database, map_id, fight), survey_id, nav_point, *fight.position]
    who = [fight.killer, fight.victim, fight.victim_slot, fight.weapon, fight.means, fight.witness]
    _insert(database, "fights", [None, fight.wall_s, fight.game_ms, *where, fight.weight, *who])


def read_values(database: sqlite3.Connection, after_revision: int) -> list[tuple[ValueKey, str]]:
    rows = database.execute(
        "SELECT topic, map, opponent, value FROM learned WHERE revision > ? ORDER BY revision", (after_revision,)
    )
    return [(row[:3], row[3]) for row in rows]


def last_revision(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(revision), 0) FROM learned").fetchone()[0])


def write_values(database: sqlite3.Connection, values: Mapping[ValueKey, str]) -> None:
    rows = ((*key, time.time(), encoded) for key, encoded in values.items())
    database.executemany("REPLACE INTO learned VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def _heat_cell(database: sqlite3.Connection, map_id: int, fight: Fight) -> int:
    database.execute("UPDATE maps SET fights = fights + 1 WHERE id = ?", (map_id,))
    (fights,) = database.execute("SELECT fights FROM maps WHERE id = ?", (map_id,)).fetchone()
    key = cell_of(fight.position)
    found = database.execute(
        "SELECT id, x, y, z, heat, as_of FROM cells WHERE (map_id, i, j, k) = (?, ?, ?, ?)", (map_id, *key)
    ).fetchone()
    if found is None:
        cell_id = _insert(database, "cells", [None, map_id, *key, *fight.position, fight.weight, fights])
        edges = [(index + side) * size for index, size in zip(key, CELL_SIZE, strict=True) for side in (0, 1)]
        _insert(database, "cell_boxes", [cell_id, *edges])
        return cell_id
    cell = Cell(Vec3(*found[1:4]), *found[4:]).after(fight, fights)
    database.execute(
        "UPDATE cells SET x = ?, y = ?, z = ?, heat = ?, as_of = ? WHERE id = ?",
        (*cell.position, cell.heat, cell.as_of, found[0]),
    )
    return int(found[0])


def _insert(database: sqlite3.Connection, table: str, values: Iterable[object]) -> int:
    row = tuple(values)
    return database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row).lastrowid or 0
