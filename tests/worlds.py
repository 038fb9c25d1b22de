"""Small worlds on open ground, for tests of bodies and brains."""

from botclient import Player, Vec3, make_world


def duel(weapon="machinegun", enemy_at=(500, 0, 0), ammo=None, **enemy):
    """We stand at the origin and look along +x, where an enemy has long been in view."""
    world = make_world(ammo=ammo or {weapon: 50})
    world.map_name, world.me.weapon = "flat", weapon
    if enemy_at:
        seen = {"visible": True, "last_seen_ms": 10_000, "last_sensed_ms": 10_000, "in_view_since_ms": 0}
        world.players_by_id[1] = Player(1, "enemy", position=Vec3(*enemy_at), **(seen | enemy))
    return world
