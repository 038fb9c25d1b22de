"""Telling another player's attack from other damage."""

from botclient import DamageTaken, Event, Vec3, World


def attack_direction(world: World, event: Event) -> Vec3 | None:
    """Return the unit vector toward where we were hit from, if the event is damage by another player and tells that."""
    if isinstance(event, DamageTaken) and event.attacker not in (None, world.me.id):
        return event.direction
    return None
