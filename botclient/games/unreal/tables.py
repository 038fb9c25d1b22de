"""UT2004's weapons and pickups (the class defaults of version 3369), and how to tell them from a class's name."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from botclient.games.unreal import units
from botclient.world.things import ItemKind
from botclient.world.weapon import Weapon
from protocol.gamebots.exports import ItemClass

SPAWN_HEALTH = 100
"""The health that a life starts with."""
MELEE = "shield_gun"
"""The weapon that needs no ammunition, and strikes when the trigger is let go."""
DOUBLE_DAMAGE = "double_damage"
"""The name of the power-up."""
PRIMARY_AMMO_PER_SHOT = {"link_gun": 2}
"""For the weapons that take more than one."""
OWN_ALTERNATE_AMMO = frozenset({"assault_rifle"})
"""The weapons whose alternate fire has ammunition of its own."""


def _mode(
    damage: float,
    refire_ms: int,
    *,
    speed: float = 0,
    radius: float = 0,
    reach: float = 10_000,
    lobbed: bool = False,
    **traits: Any,
) -> Weapon:
    """Describe one way of firing, as yet without a name. Lengths are Unreal's."""
    return Weapon(
        name="",
        role="",
        damage=damage,
        refire_ms=refire_ms,
        speed=units.length(speed),
        reach=units.length(reach),
        splash_damage=damage if radius else 0,
        splash_radius=units.length(radius),
        gravity=units.GRAVITY if lobbed else 0,
        damage_powerup=DOUBLE_DAMAGE,
        powerup_factor=2.0,
        **traits,
    )


class _Ammo(NamedTuple):
    pickup: int
    most: int


def _weapon(name: str, role: str, ammo: _Ammo, primary: Weapon, alternate: Weapon | None = None) -> Weapon:
    shared: dict[str, Any] = {"name": name, "role": role, "pickup_ammo": ammo.pickup, "max_ammo": ammo.most}
    return replace(primary, alternate=alternate and replace(alternate, **shared), **shared)


_ROCKET = _mode(90, 900, speed=1350, radius=220)
_GLOB = _mode(39, 330, speed=2000, radius=120, lobbed=True, reach=1500, fuse_ms=3000)
WEAPONS = {
    weapon.name: weapon
    for weapon in (
        _weapon(MELEE, "gauntlet", _Ammo(0, 100), _mode(40, 600, reach=112)),
        _weapon(
            "assault_rifle",
            "machinegun",
            _Ammo(100, 200),
            _mode(7, 160, spread_deg=2.5),
            _mode(70, 1000, speed=700, radius=220, lobbed=True, reach=1000, fuse_ms=3000),
        ),
        _weapon("bio_rifle", "grenade", _Ammo(20, 50), _GLOB, _GLOB),
        _weapon("shock_rifle", "lightning", _Ammo(20, 50), _mode(45, 700), _mode(45, 600, speed=1150, radius=150)),
        # Its bolts speed up from 1000 to 4000; this is their mean over a usual fight's distance.
        _weapon("link_gun", "plasma", _Ammo(70, 220), _mode(30, 200, speed=1800), _mode(9, 120, reach=1100)),
        _weapon("minigun", "chaingun", _Ammo(150, 300), _mode(7.5, 67, spread_deg=2.5), _mode(15, 200, spread_deg=1.0)),
        _weapon(
            "flak_cannon",
            "shotgun",
            _Ammo(15, 35),
            _mode(13, 890, speed=2500, pellets=9, spread_deg=3.8),
            _mode(90, 1110, speed=1200, radius=220, lobbed=True, reach=1500),
        ),
        _weapon("rocket_launcher", "rocket", _Ammo(12, 30), _ROCKET, replace(_ROCKET, refire_ms=950)),
        _weapon("lightning_gun", "railgun", _Ammo(15, 40), _mode(70, 1600)),
        _weapon("sniper_rifle", "railgun", _Ammo(15, 35), _mode(60, 1330)),
        _weapon("redeemer", "bfg", _Ammo(1, 1), _mode(250, 1000, speed=1000, radius=2000)),
    )
}
"""UT2004's, by name."""

# The classes of a weapon, its pickups, its missiles and its damage all share a word. The first that matches counts.
_WEAPON_WORDS = (
    (MELEE, ("shieldgun", "shieldimpact", "impacthammer")),
    ("assault_rifle", ("assault", "xweapons.grenade", "enforcer")),
    ("bio_rifle", ("bio",)),
    ("shock_rifle", ("shock",)),
    ("link_gun", ("link",)),
    ("minigun", ("minigun", "stinger")),
    ("flak_cannon", ("flak",)),
    ("rocket_launcher", ("rocket",)),
    ("sniper_rifle", ("classic",)),
    ("lightning_gun", ("sniper",)),
    ("redeemer", ("redeemer",)),
)


class ItemType(NamedTuple):
    """What a class of pickup is to us."""

    name: str
    """As in `Item.name`."""
    kind: ItemKind
    """What it gives."""
    respawn_s: int = 30
    """How long after being taken it is back."""
    weapon: str | None = None
    """The weapon that it is, or is ammunition for."""
    exceeds_max: bool = False
    """Whether it heals beyond the usual limit."""


_ITEM_WORDS = (
    (ItemType("small_health", ItemKind.HEALTH, exceeds_max=True), ("minihealth", "healthvial")),
    (ItemType("mega_health", ItemKind.HEALTH, respawn_s=60, exceeds_max=True), ("superhealth",)),
    (ItemType("health", ItemKind.HEALTH), ("healthpack", "mediumhealth")),
    (ItemType("super_shield", ItemKind.ARMOR, respawn_s=60), ("supershield", "shieldbelt")),
    (ItemType("shield", ItemKind.ARMOR), ("shieldpack", "vest", "thighpads", "helmet")),
    (ItemType(DOUBLE_DAMAGE, ItemKind.POWERUP, respawn_s=90), ("udamage",)),
)


@lru_cache(maxsize=1024)
def weapon_of(class_name: str) -> str | None:
    """Return the weapon that a class belongs to, be it of a pickup, a missile or a kind of damage."""
    lowered = class_name.lower()
    return next((name for name, words in _WEAPON_WORDS if any(word in lowered for word in words)), None)


@lru_cache(maxsize=1024)
def item_type_of(class_name: str) -> ItemType | None:
    """Return None for what a bot has no use for, such as adrenaline and the pickups of mods."""
    lowered = class_name.lower()
    if weapon := weapon_of(lowered):
        if "ammo" in lowered:
            return ItemType(f"{weapon}_ammo", ItemKind.AMMO, weapon=weapon)
        return ItemType(weapon, ItemKind.WEAPON, weapon=weapon)
    return next((item for item, words in _ITEM_WORDS if any(word in lowered for word in words)), None)


def ut3_weapons(classes: Iterable[ItemClass]) -> dict[str, Weapon]:
    """Each takes the name of its UT2004 counterpart, and whatever numbers the server reports."""
    table = dict(WEAPONS)
    for reported in classes:
        item_type = item_type_of(reported.pickup_type)
        if item_type and item_type.kind is ItemKind.WEAPON and item_type.name != MELEE:
            table[item_type.name] = _as_reported(table[item_type.name], reported)
    return table


def _as_reported(known: Weapon, reported: ItemClass) -> Weapon:
    """A number that is missing or impossible leaves ours, and a weapon gains no missile or splash that it lacks."""
    damage = reported.pri_damage_max if known.is_hitscan else reported.pri_damage
    damage = damage or known.damage
    speed = max(0.0, units.length(reported.pri_speed)) or known.speed
    return replace(
        known,
        damage=damage,
        refire_ms=max(0, units.milliseconds(reported.pri_fire_rate)) or known.refire_ms,
        speed=0.0 if known.is_hitscan else speed,
        splash_damage=damage if known.splash_damage else 0,
        pickup_ammo=max(0, reported.pri_initial_amount) or known.pickup_ammo,
        max_ammo=max(0, reported.pri_max_amount) or known.max_ammo,
    )
