"""What an item is worth to us now, in points of health."""

from botclient.world.state import World
from botclient.world.things import UNLIMITED, Item, ItemKind
from characteristics import Character

_USUAL_PREFERENCE = 200.0  # of a weapon that a character likes
_NEW_WEAPON, _SECOND_BEST_SHARE = 110.0, 0.45
_FULL_REFILL = 70.0
_PLENTY = 2.5  # times the ammunition that a weapon comes with
_FADING_SHARE = 0.8  # health above the maximum ticks away
_POWERUPS = {"quad": 200.0, "flight": 0.0}  # flight changes how a player moves, and paths are made for walking
_OTHER_POWERUP, _HOLDABLE = 90.0, 20.0


def item_worth(world: World, item: Item, character: Character) -> float:
    """Return what taking an item would do for us, times the character's wish for its kind. 0 if it is of no use."""
    me, wishes = world.me, character.items
    match item.kind:
        case ItemKind.HEALTH:
            missing = max(0, me.max_health - me.health)
            healed = min(item.amount, missing)
            extra = min(item.amount - healed, max(0, 2 * me.max_health - me.health - healed)) * item.exceeds_max
            return (healed * (1 + 2 * missing / max(me.max_health, 1)) + extra * _FADING_SHARE) * wishes.health
        case ItemKind.ARMOR:
            return max(0, min(item.amount, 2 * me.max_health - me.armor)) * wishes.armor
        case ItemKind.WEAPON | ItemKind.AMMO if item.weapon and item.weapon in world.weapons:
            wish = wishes.weapon if item.kind is ItemKind.WEAPON else wishes.ammo
            return _firepower_worth(world, item, item.weapon, character) * wish
        case ItemKind.POWERUP:
            return _POWERUPS.get(item.name, _OTHER_POWERUP) * wishes.powerup
        case ItemKind.HOLDABLE if me.holdable is None:
            return _HOLDABLE * wishes.powerup
    return 0.0


def _firepower_worth(world: World, item: Item, name: str, character: Character) -> float:
    weapon, held = world.weapons[name], world.me.ammo.get(name)
    if held is None and item.kind is ItemKind.AMMO:
        return 0.0
    liking = character.preference_for(weapon.role) / _USUAL_PREFERENCE
    if not held:
        best = max(
            (character.preference_for(world.weapons[own].role) for own, ammo in world.me.ammo.items() if ammo > 0),
            default=0.0,
        )
        return _NEW_WEAPON * (liking * _SECOND_BEST_SHARE * liking + 2 * max(0.0, liking - best / _USUAL_PREFERENCE))
    # A weapon on the floor only tops its ammunition up to what it comes with.
    enough = weapon.pickup_ammo * (1 if item.kind is ItemKind.WEAPON else _PLENTY)
    return 0.0 if held == UNLIMITED or held >= enough else _FULL_REFILL * liking * (1 - held / enough) ** 2
