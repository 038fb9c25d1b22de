"""Worlds and kills for tests of the memory."""

import sqlite3
from contextlib import closing

from botclient import Kill, Me, Player, Vec3, World


def match(name="one", map_name="arena", me=0):
    world = World(map_name=map_name, match_id=name, me=Me(me, f"bot{me}"))
    world.players_by_id = {slot: Player(slot, f"bot{slot}") for slot in range(10) if slot != me}
    return world


def fight(memory, world, time_s, x=0.0, killer=0, victim=1):
    world.time_ms = int(time_s * 1000)
    memory.record_fight(world, Kill(world.time_ms, killer, victim, "MOD_ROCKET", "rocket", Vec3(x, 0.0, 24.0)))


def xs(spots):
    return [spot.position.x for spot in spots]


def sql(path, query):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()
