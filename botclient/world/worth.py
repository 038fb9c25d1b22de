"""What an item is worth to us now, in points of health."""

from botclient.world.objectives import Mutator
from botclient.world.state import World
from botclient.world.things import UNLIMITED, Item, ItemKind, Me
from botclient.world.weapon import Weapon
from characteristics import Character

_CEILING_FACTOR = 2  # health and armour can be collected up to this many times `Me.max_health`
_NEED_WEIGHT = 2  # how much more a point of health is worth with none left
_FADING_SHARE = 0.8  # health above the maximum ticks away

_USUAL_PREFERENCE = 200.0  # of a weapon that a character likes
_NEW_WEAPON_WORTH = 110.0
_SECOND_BEST_SHARE = 0.45  # of that worth, for a liked weapon that is no better than one we have
_UPGRADE_WEIGHT = 2
_FULL_REFILL_WORTH = 70.0
_PLENTY_FACTOR = 2.5  # times the ammunition that a weapon comes with

_POWERUP_WORTHS = {"quad": 200.0, "flight": 0.0}  # flight changes how a player moves, and paths are made for walking
_OTHER_POWERUP_WORTH = 90.0
_RUNE_WORTHS = {"guard": 300.0, "doubler": 260.0, "ammo_regen": 110.0, "scout": 90.0}
_HOLDABLE_WORTHS = {"medkit": 70.0, "invulnerability": 80.0, "kamikaze": 40.0}
_OTHER_HOLDABLE_WORTH = 20.0
_HEALING_ANYWAY_SHARE = 0.6


def item_worth(world: World, item: Item, character: Character) -> float:
    """Return what taking an item would do for us, in points of health, times the character's wish for its kind.

    It is 0 if the item is of no use.
    """
    me, wishes = world.me, character.items
    match item.kind:
        case ItemKind.HEALTH:
            heals_anyway = Mutator.REGENERATION in world.mutators and not item.exceeds_max
            return _health_worth(me, item) * wishes.health * (_HEALING_ANYWAY_SHARE if heals_anyway else 1.0)
        case ItemKind.ARMOR:
            room = 0 if "scout" in me.powerups else max(0, _ceiling(me) - me.armor)
            return min(item.amount, room) * wishes.armor
        case ItemKind.WEAPON | ItemKind.AMMO if item.weapon and item.weapon in world.weapons:
            wish = wishes.weapon if item.kind is ItemKind.WEAPON else wishes.ammo
            return _firepower_worth(world, item, world.weapons[item.weapon], character) * wish
        case ItemKind.POWERUP:
            return _POWERUP_WORTHS.get(item.name, _OTHER_POWERUP_WORTH) * wishes.powerup
        case ItemKind.HOLDABLE if me.holdable is None:
            return _HOLDABLE_WORTHS.get(item.name, _OTHER_HOLDABLE_WORTH) * wishes.powerup
        case ItemKind.RUNE if item.only_for in (None, me.team) and me.powerups.isdisjoint(_RUNE_WORTHS):
            return _RUNE_WORTHS.get(item.name, 0.0) * wishes.powerup
    return 0.0


def _ceiling(me: Me) -> int:
    """The guard has doubled the maximum already."""
    return me.max_health if "guard" in me.powerups else _CEILING_FACTOR * me.max_health


def _health_worth(me: Me, item: Item) -> float:
    missing = max(0, me.max_health - me.health)
    healed = min(item.amount, missing)
    worth = healed * (1 + _NEED_WEIGHT * missing / max(me.max_health, 1))
    if item.exceeds_max:
        room = max(0, _ceiling(me) - me.health - healed)
        worth += min(item.amount - healed, room) * _FADING_SHARE
    return worth


def _firepower_worth(world: World, item: Item, weapon: Weapon, character: Character) -> float:
    held = world.me.ammo.get(weapon.name)
    if held is None and item.kind is ItemKind.AMMO:
        return 0.0
    liking = character.preference_for(weapon.role) / _USUAL_PREFERENCE
    if not held:
        upgrade = max(0.0, liking - _best_preference(world, character) / _USUAL_PREFERENCE)
        return _NEW_WEAPON_WORTH * (liking * _SECOND_BEST_SHARE * liking + _UPGRADE_WEIGHT * upgrade)
    # A weapon on the floor only tops its ammunition up to what it comes with.
    enough = weapon.pickup_ammo * (1 if item.kind is ItemKind.WEAPON else _PLENTY_FACTOR)
    if held == UNLIMITED or held >= enough:
        return 0.0
    return _FULL_REFILL_WORTH * liking * (1 - held / enough) ** 2


def _best_preference(world: World, character: Character) -> float:
    """Return the preference for the best weapon that we can fire."""
    roles = (world.weapons[name].role for name, ammo in world.me.ammo.items() if ammo > 0)
    return max(map(character.preference_for, roles), default=0.0)
