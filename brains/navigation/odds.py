"""Judging a fight before it starts, by health, armour and weapons."""

from collections.abc import Iterable

from botclient import World
from brains.contacts import Contact
from characteristics.character import DEFAULT_PREFERENCES

_ARMOR_FOR_HEALTH = 2.0  # armour absorbs two thirds, so more than this much for each point of health is never used
_WEAKEST_ARMS, _USUAL_PREFERENCE = 0.5, 200.0
_RESTOCK_MS = 20_000  # an enemy out of sight this long is taken to be healed, armed and armoured
_TYPICAL_STACK = 140.0
_POWERUP_FACTORS = {"quad": 3.0, "battle_suit": 2.0, "regeneration": 1.5, "haste": 1.3}


def stack(health: float, armor: float) -> float:
    """Return how much damage a player can take."""
    return max(1.0, health + min(armor, _ARMOR_FOR_HEALTH * health))


def odds_against(world: World, contact: Contact | None) -> float:
    """Return our stack times our firepower, over the enemy's. Above 1 favours us."""
    me = world.me
    loaded = (name for name, ammo in me.ammo.items() if ammo * world.weapons[name].refire_ms >= 1500)
    ours = stack(me.health, me.armor) * _arms(world, loaded, me.powerups)
    if contact is None:
        return ours / _TYPICAL_STACK
    enemy, doubt = contact.player, min(1.0, (world.time_ms - contact.time_ms) / _RESTOCK_MS)
    known = stack(enemy.health, enemy.armor) * _arms(world, contact.weapons, enemy.powerups)
    return ours / (known + doubt * max(0.0, _TYPICAL_STACK - known))


def _arms(world: World, weapons: Iterable[str], powerups: Iterable[str]) -> float:
    best = max((DEFAULT_PREFERENCES.get(world.weapons[name].role, 0) for name in weapons), default=0)
    firepower = max(_WEAKEST_ARMS, best / _USUAL_PREFERENCE)
    for powerup in powerups:
        firepower *= _POWERUP_FACTORS.get(powerup, 1.0)
    return firepower
