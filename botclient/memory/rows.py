"""Fights, heat and learned values, to rows and back. Callers hold the transaction."""

import sqlite3
import time
from collections.abc import Mapping, Sequence
from typing import Any

from botclient.world.plain_memory import CELL_SIZE, SAME_FIGHT_MS, Cell, CellKey, Fight, HeatMap, ValueKey, cell_of
from botclient.world.vector import Vec3

_SELECT_FIGHTS = """SELECT map, match, wall_s, game_ms, x, y, z, weight,
    killer, victim, victim_slot, weapon, means, witness FROM deaths"""
_INSERT_FIGHT = """INSERT INTO fights VALUES (NULL, :wall_s, :game_ms, :match_id, :cell_id, :survey_id, :nav_point,
    :x, :y, :z, :weight, :killer, :victim, :victim_slot, :weapon, :means, :witness)"""


def read_fights(database: sqlite3.Connection, clause: str, values: Sequence[object]) -> list[Fight]:
    """Return the fights that `clause` picks from the view `deaths`. It is our own SQL: other text goes in `values`."""
    return [_fight_of(row) for row in database.execute(f"{_SELECT_FIGHTS} {clause}", values)]


def newest_fights(database: sqlite3.Connection, map_name: str, match: str, count: int) -> list[Fight]:
    """Return a match's latest fights, the newest first."""
    return read_fights(database, "WHERE map = ? AND match = ? ORDER BY game_ms DESC LIMIT ?", (map_name, match, count))


def fights_after(database: sqlite3.Connection, fight_id: int, count: int) -> list[Fight]:
    """Return the fights that have one of the next `count` ids, in the order of writing."""
    return read_fights(database, "WHERE id > ? AND id <= ? ORDER BY id", (fight_id, fight_id + count))


def last_fight_id(database: sqlite3.Connection) -> int:
    """Return the id of the fight that was written last, or 0."""
    return int(database.execute("SELECT coalesce(max(id), 0) FROM fights").fetchone()[0])


def read_heat(database: sqlite3.Connection, map_name: str | None = None) -> dict[str, HeatMap]:
    """Return the heat of one map, or of all, by the map's name."""
    heat_maps = {}
    maps = database.execute("SELECT id, name, fights FROM maps WHERE name = coalesce(?, name)", (map_name,)).fetchall()
    for map_id, name, fight_count in maps:
        heat_maps[name] = HeatMap(fight_count)
        rows = database.execute("SELECT i, j, k, x, y, z, heat, as_of FROM cells WHERE map_id = ?", (map_id,))
        for i, j, k, x, y, z, heat, as_of in rows:
            heat_maps[name].cells[i, j, k] = Cell(Vec3(x, y, z), heat, as_of)
    return heat_maps


def find_or_add_map(database: sqlite3.Connection, map_name: str) -> int:
    """Return the map's id."""
    found = database.execute("SELECT id FROM maps WHERE name = ?", (map_name,)).fetchone()
    if found:
        return int(found[0])
    return _insert(database, "maps (name)", [map_name])


def write_fight(database: sqlite3.Connection, fight: Fight, graph_id: int | None, nav_point: int | None) -> None:
    """Add a fight and its heat, unless another witness has. `nav_point` is the nearest point of that nav graph."""
    map_id = find_or_add_map(database, fight.map_name)
    match_id = _find_or_add_match(database, map_id, fight.match)
    if _is_recorded(database, match_id, fight):
        return
    cell_id = _add_heat(database, map_id, fight)
    references = {"match_id": match_id, "cell_id": cell_id, "survey_id": graph_id, "nav_point": nav_point}
    database.execute(_INSERT_FIGHT, fight._asdict() | fight.position._asdict() | references)


def read_values(database: sqlite3.Connection, after_revision: int) -> list[tuple[ValueKey, str]]:
    """Return the key and the JSON of each learned value that was written after a revision, the oldest first."""
    query = "SELECT topic, map, opponent, value FROM learned WHERE revision > ? ORDER BY revision"
    rows = database.execute(query, (after_revision,))
    return [((topic, map_name, opponent), encoded) for topic, map_name, opponent, encoded in rows]


def last_revision(database: sqlite3.Connection) -> int:
    """Return the revision of the learned value that was written last, or 0."""
    return int(database.execute("SELECT coalesce(max(revision), 0) FROM learned").fetchone()[0])


def write_values(database: sqlite3.Connection, values: Mapping[ValueKey, str]) -> None:
    """Store learned values, given as JSON, each under a new revision and in place of the one before."""
    rows = ((*key, time.time(), encoded) for key, encoded in values.items())
    database.executemany("REPLACE INTO learned VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def _fight_of(row: tuple[Any, ...]) -> Fight:
    map_name, match, wall_s, game_ms, x, y, z, *outcome = row
    return Fight(map_name, match, wall_s, game_ms, Vec3(x, y, z), *outcome)


def _find_or_add_match(database: sqlite3.Connection, map_id: int, match: str) -> int:
    found = database.execute("SELECT id FROM matches WHERE name = ? AND map_id = ?", (match, map_id)).fetchone()
    if found:
        return int(found[0])
    return _insert(database, "matches (map_id, name)", [map_id, match])


def _is_recorded(database: sqlite3.Connection, match_id: int, fight: Fight) -> bool:
    query = "SELECT 1 FROM fights WHERE match_id = ? AND game_ms > ? AND game_ms < ? AND victim_slot = ?"
    after_ms, before_ms = fight.game_ms - SAME_FIGHT_MS, fight.game_ms + SAME_FIGHT_MS
    return bool(database.execute(query, (match_id, after_ms, before_ms, fight.victim_slot)).fetchall())


def _add_heat(database: sqlite3.Connection, map_id: int, fight: Fight) -> int:
    """Count the fight on its map and in its cell, and return the cell's id."""
    database.execute("UPDATE maps SET fights = fights + 1 WHERE id = ?", (map_id,))
    (fight_count,) = database.execute("SELECT fights FROM maps WHERE id = ?", (map_id,)).fetchone()
    key = cell_of(fight.position)
    query = "SELECT id, x, y, z, heat, as_of FROM cells WHERE (map_id, i, j, k) = (?, ?, ?, ?)"
    found = database.execute(query, (map_id, *key)).fetchone()
    if found is None:
        return _add_cell(database, map_id, key, Cell(fight.position, fight.weight, fight_count))
    cell_id, x, y, z, heat, as_of = found
    cell = Cell(Vec3(x, y, z), heat, as_of).after(fight, fight_count)
    update = "UPDATE cells SET x = ?, y = ?, z = ?, heat = ?, as_of = ? WHERE id = ?"
    database.execute(update, (*cell.position, cell.heat, cell.as_of, cell_id))
    return int(cell_id)


def _add_cell(database: sqlite3.Connection, map_id: int, key: CellKey, cell: Cell) -> int:
    table = "cells (map_id, i, j, k, x, y, z, heat, as_of)"
    cell_id = _insert(database, table, [map_id, *key, *cell.position, cell.heat, cell.as_of])
    bounds = []
    for index, size in zip(key, CELL_SIZE, strict=True):
        bounds += [index * size, (index + 1) * size]
    _insert(database, "cell_boxes (id, min_x, max_x, min_y, max_y, min_z, max_z)", [cell_id, *bounds])
    return cell_id


def _insert(database: sqlite3.Connection, table: str, values: Sequence[object]) -> int:
    """Add a row, and return its id."""
    placeholders = ", ".join("?" * len(values))
    return database.execute(f"INSERT INTO {table} VALUES ({placeholders})", values).lastrowid or 0
