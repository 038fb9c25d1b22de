"""Judging a fight before it starts, by health, armour and weapons."""

from collections.abc import Collection, Iterable

from botclient import World
from brains.contacts import Contact
from characteristics import Character

_USABLE_ARMOR_PER_HEALTH = 2.0  # a player dies before it has used more
_USUAL_TASTES = Character()  # a weapon's firepower is judged by how much a player with no tastes of its own likes it
_USUAL_PREFERENCE = 200.0
_LEAST_FIREPOWER = 0.5
_LEAST_FIRE_MS = 1500  # a weapon with ammunition for less does not count
_RESTOCK_MS = 20_000  # an enemy out of sight this long is taken to be healed, armed and armoured
_TYPICAL_STRENGTH = 140.0
# Our estimates, for the powerups that help in other ways than by multiplying damage.
_POWERUP_ADVANTAGES = {
    "battle_suit": 2.0,
    "regeneration": 1.5,
    "haste": 1.3,
    "doubler": 2.0,
    "guard": 1.3,
    "scout": 1.3,
    "invisibility": 1.3,
}


def effective_health(health: float, armor: float) -> float:
    """Return how many points of damage a player can take."""
    return max(1.0, health + min(armor, _USABLE_ARMOR_PER_HEALTH * health))


def odds_against(world: World, contact: Contact | None) -> float:
    """Return our strength over the enemy's, where strength is effective health times firepower. Above 1 favours us."""
    me = world.me
    loaded = (name for name, ammo in me.ammo.items() if ammo * world.weapons[name].refire_ms >= _LEAST_FIRE_MS)
    ours = effective_health(me.health, me.armor) * _firepower(world, loaded, me.powerups)
    if contact is None:
        return ours / _TYPICAL_STRENGTH
    enemy = contact.player
    known = effective_health(enemy.health, enemy.armor) * _firepower(world, contact.weapons, enemy.powerups)
    doubt = min(1.0, (world.time_ms - contact.time_ms) / _RESTOCK_MS)
    return ours / (known + doubt * max(0.0, _TYPICAL_STRENGTH - known))


def _firepower(world: World, weapons: Iterable[str], powerups: Collection[str]) -> float:
    """Return about 1 for a good weapon and no powerup."""
    best = max((_USUAL_TASTES.preference_for(world.weapons[name].role) for name in weapons), default=0)
    firepower = max(_LEAST_FIREPOWER, best / _USUAL_PREFERENCE)
    if powerups:
        firepower *= max((weapon.damage_factor(powerups) for weapon in world.weapons.values()), default=1.0)
    for powerup in powerups:
        firepower *= _POWERUP_ADVANTAGES.get(powerup, 1.0)
    return firepower
