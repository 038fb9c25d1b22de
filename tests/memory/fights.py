"""Worlds and kills for tests of the memory."""

import sqlite3
from contextlib import closing

from botclient import Kill, Me, Player, Vec3, World


def world_in_match(name="one", map_name="arena", me=0):
    """Return the world of player `me` in a match of ten, named bot0 to bot9."""
    world = World(map_name=map_name, match_id=name, me=Me(me, f"bot{me}"))
    world.players_by_id = {slot: Player(slot, f"bot{slot}") for slot in range(10) if slot != me}
    return world


def record_fight(memory, world, time_s, x=0.0, killer=0, victim=1):
    """Move the world's clock to `time_s`, and record a kill at `x` on a line across the floor."""
    world.time_ms = int(time_s * 1000)
    memory.record_fight(world, Kill(world.time_ms, killer, victim, "MOD_ROCKET", "rocket", Vec3(x, 0.0, 24.0)))


def x_of_each(spots):
    return [spot.position.x for spot in spots]


def sql(path, query):
    """Run one statement on the file, as another program would."""
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()
