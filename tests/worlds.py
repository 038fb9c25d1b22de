"""Small worlds on open ground, for tests of bodies and brains."""

from botclient import Me, Mode, Player, Vec3, World
from botclient.games.quake3.tables import weapon_table


def duel(weapon="machinegun", enemy_at=(500, 0, 0), ammo=None, **enemy):
    """We stand at the origin and look along +x, where an enemy has long been in view."""
    world = World("quake3", "flat", time_ms=10_000, weapons=weapon_table(Mode.FFA))
    world.me = Me(weapon=weapon, ammo=ammo or {weapon: 50})
    if enemy_at:
        seen = {"visible": True, "last_seen_ms": 10_000, "last_sensed_ms": 10_000, "in_view_since_ms": 0}
        world.players_by_id[1] = Player(1, "enemy", position=Vec3(*enemy_at), **(seen | enemy))
    return world
