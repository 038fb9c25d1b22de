"""When to use the item that is kept for the right moment."""

from botclient import World
from brains.odds import effective_health

_MEDKIT_HEALTH = 45
_DOOMED_HEALTH = 40  # with armour, about what one more hit takes
_HARD_PRESSED_HEALTH = 90
_KAMIKAZE_REACH = 600.0  # its blast kills within 720, and pushes further


def should_use_holdable(world: World) -> bool:
    """Tell whether this is the moment for what we hold."""
    me = world.me
    if me.holdable is None:
        return False
    enemies, health = world.enemies.visible(), effective_health(me.health, me.armor)
    match me.holdable:
        case "medkit":
            return me.health < _MEDKIT_HEALTH
        case "teleporter":  # which drops all that we carry
            return bool(enemies) and health < _DOOMED_HEALTH and not me.carrying
        case "invulnerability":  # which roots us to the spot
            return bool(enemies) and health < _HARD_PRESSED_HEALTH and not me.carrying
        case "kamikaze":
            victims = len(enemies.within(_KAMIKAZE_REACH)) - len(world.teammates.visible().within(_KAMIKAZE_REACH))
            return not me.carrying and victims >= (1 if health < _DOOMED_HEALTH else 3)
    return bool(enemies) and health < _DOOMED_HEALTH
