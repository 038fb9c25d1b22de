"""Telling another player's attack from other damage."""

from botclient import DamageTaken, Event, Player, Vec3, World

_HARDEST_BLOW = 200  # points; more is a telefrag or a crusher, which says nothing of anyone's aim


def attack_direction(world: World, event: Event) -> Vec3 | None:
    """Return the unit vector toward where we were hit from, if the event is damage by another player and tells that."""
    if isinstance(event, DamageTaken) and event.attacker not in (None, world.me.id):
        return event.direction
    return None


def damage_from(world: World, enemy: Player) -> int:
    """Return the points that an enemy's weapons took from us in this step."""
    if not world.events:
        return 0
    blows = (each.amount for each in world.events_of(DamageTaken) if each.attacker == enemy.id)
    return sum(amount for amount in blows if amount <= _HARDEST_BLOW)
