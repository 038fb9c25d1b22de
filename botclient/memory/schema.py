"""The tables of a memory file. docs/reference/formats.md describes each column."""

import sqlite3

FORMAT_VERSION = 1
"""The newest format that this code reads, and the one that it writes: the file's `PRAGMA user_version`."""
APPLICATION_ID = int.from_bytes(b"BOTM")
"""Tells a memory file from other SQLite files: the file's `PRAGMA application_id`."""

_SCHEMA = """
CREATE TABLE maps (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, fights INTEGER NOT NULL DEFAULT 0);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps, name TEXT NOT NULL, UNIQUE (name, map_id)
);
CREATE TABLE fights (
    id INTEGER PRIMARY KEY AUTOINCREMENT, wall_s REAL NOT NULL, game_ms INTEGER NOT NULL,
    match_id INTEGER NOT NULL REFERENCES matches, cell_id INTEGER NOT NULL REFERENCES cells,
    survey_id INTEGER REFERENCES surveys, nav_point INTEGER,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, weight REAL NOT NULL,
    killer TEXT, victim TEXT NOT NULL, victim_slot INTEGER NOT NULL, weapon TEXT, means TEXT NOT NULL,
    witness TEXT NOT NULL
);
CREATE INDEX fights_by_time ON fights (match_id, game_ms);
CREATE INDEX fights_by_cell ON fights (cell_id);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps,
    i INTEGER NOT NULL, j INTEGER NOT NULL, k INTEGER NOT NULL, x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    heat REAL NOT NULL, as_of INTEGER NOT NULL, UNIQUE (map_id, i, j, k)
);
CREATE VIRTUAL TABLE cell_boxes USING rtree (id, min_x, max_x, min_y, max_y, min_z, max_z);
CREATE TABLE surveys (
    id INTEGER PRIMARY KEY, map_id INTEGER NOT NULL REFERENCES maps, digest TEXT NOT NULL, UNIQUE (map_id, digest)
);
CREATE TABLE nav_points (
    survey_id INTEGER NOT NULL REFERENCES surveys, point INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, exposure REAL NOT NULL, mark TEXT, patch INTEGER NOT NULL,
    PRIMARY KEY (survey_id, point)
) WITHOUT ROWID;
CREATE TABLE sight (
    survey_id INTEGER NOT NULL REFERENCES surveys, patch INTEGER NOT NULL, sees BLOB NOT NULL,
    PRIMARY KEY (survey_id, patch)
);
CREATE TABLE learned (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, map TEXT NOT NULL, opponent TEXT NOT NULL,
    wall_s REAL NOT NULL, value TEXT NOT NULL, UNIQUE (topic, map, opponent)
);
CREATE VIEW deaths AS
    SELECT fights.id, maps.name AS map, matches.name AS match, wall_s, game_ms, x, y, z, weight,
        killer, victim, victim_slot, weapon, means, witness, survey_id, nav_point
    FROM fights JOIN matches ON matches.id = match_id JOIN maps ON maps.id = matches.map_id
"""


def create_tables(database: sqlite3.Connection) -> None:
    """Make an empty database a memory. The caller holds the transaction."""
    for statement in _SCHEMA.split(";"):
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
