"""The game's weapons and items (`g_weapon.c`, `g_missile.c`, `bg_misc.c`), by their numbers on the wire."""

from typing import Any

from botclient.games.library import ItemType
from botclient.world.things import ItemKind
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon

FULL_HEALTH = 100
SPAWN_HEALTH = 125
ARMOR_SHARE = 0.66
QUAD_FACTOR = 3
SELF_DAMAGE_SHARE = 0.5
MUZZLE_AHEAD = 14.0
_BOX_HALF_WIDTH, _BOX_HALF_HEIGHT, _BOX_CENTRE_Z = 16, 29, 4  # a standing player's, as the server pads it


def _weapon(name: str, damage: float, refire_ms: int, pickup_ammo: int, **traits: Any) -> Weapon:
    return Weapon(name, name, damage, refire_ms, pickup_ammo=pickup_ammo, **traits)


_THROWN = {"speed": 700, "gravity": 800, "lift": 0.2, "splash_damage": 100, "splash_radius": 150}
WEAPONS = {
    1: _weapon("gauntlet", 50, 400, 0, reach=46),
    2: _weapon("machinegun", 7, 100, 40, spread_deg=1.4),
    3: _weapon("shotgun", 10, 1000, 10, pellets=11, spread_deg=4.9),
    4: _weapon("grenade", 100, 800, 10, reach=750, fuse_ms=2500, **_THROWN),
    5: _weapon("rocket", 100, 800, 10, speed=900, splash_damage=100, splash_radius=120),
    6: _weapon("lightning", 8, 50, 100, reach=768),
    7: _weapon("railgun", 100, 1500, 10),
    8: _weapon("plasma", 20, 100, 50, speed=2000, splash_damage=15, splash_radius=20),
    9: _weapon("bfg", 100, 200, 20, speed=2000, splash_damage=100, splash_radius=120),
    11: _weapon("nailgun", 20, 1000, 10, pellets=15, speed=1450, spread_deg=3.5),
    12: _weapon("mines", 0, 800, 5, reach=750, fuse_ms=5000, **_THROWN),
    13: _weapon("chaingun", 7, 50, 80, spread_deg=4.2),  # its own 30 ms is capped by one shot for each command
}
WEAPON_NUMBERS = {weapon.name: number for number, weapon in WEAPONS.items()}
WEAPON_NAMES = {number: weapon.name for number, weapon in WEAPONS.items()}

_MEANS_ALIASES = {"nail": "nailgun", "proximity_mine": "mines", "juiced": "mines"}


def weapon_of_means(means: str) -> str | None:
    name = means.removeprefix("MOD_").removesuffix("_SPLASH").lower()
    return name if name in WEAPON_NUMBERS else _MEANS_ALIASES.get(name)


def _armor(suffix: str, name: str, amount: int) -> ItemType:
    return ItemType(f"item_armor_{suffix}", name, ItemKind.ARMOR, amount, 25)


def _health(suffix: str, name: str, amount: int) -> ItemType:
    return ItemType(f"item_health{suffix}", name, ItemKind.HEALTH, amount, 35, exceeds_max=amount in (5, 100))


def _gun(suffix: str, weapon: str) -> ItemType:
    return ItemType(f"weapon_{suffix}", weapon, ItemKind.WEAPON, WEAPONS[WEAPON_NUMBERS[weapon]].pickup_ammo, 5, weapon)


def _ammo(suffix: str, weapon: str, amount: int) -> ItemType:
    return ItemType(f"ammo_{suffix}", f"{weapon}_ammo", ItemKind.AMMO, amount, 40, weapon)


def _holdable(name: str) -> ItemType:
    return ItemType(f"holdable_{name}", name, ItemKind.HOLDABLE, 1, 60)


def _powerup(suffix: str, name: str) -> ItemType:
    return ItemType(f"item_{suffix}", name, ItemKind.POWERUP, 30, 120)


def _rune(suffix: str, name: str) -> ItemType:
    """It returns when its taker dies, so the time is a guess."""
    return ItemType(f"item_{suffix}", name, ItemKind.RUNE, 1, 30)


def _skull(colour: str) -> ItemType:
    return ItemType(f"item_{colour}cube", f"{colour}_skull", ItemKind.OBJECTIVE, 1, 0)


def _flag(colour: str) -> ItemType:
    return ItemType(f"team_ctf_{colour}flag", f"{colour}_flag", ItemKind.OBJECTIVE, 1, 0)


ITEMS = {
    1: _armor("shard", "armor_shard", 5),
    2: _armor("combat", "yellow_armor", 50),
    3: _armor("body", "red_armor", 100),
    4: _health("_small", "small_health", 5),
    5: _health("", "health", 25),
    6: _health("_large", "large_health", 50),
    7: _health("_mega", "mega_health", 100),
    8: _gun("gauntlet", "gauntlet"),
    9: _gun("shotgun", "shotgun"),
    10: _gun("machinegun", "machinegun"),
    11: _gun("grenadelauncher", "grenade"),
    12: _gun("rocketlauncher", "rocket"),
    13: _gun("lightning", "lightning"),
    14: _gun("railgun", "railgun"),
    15: _gun("plasmagun", "plasma"),
    16: _gun("bfg", "bfg"),
    18: _ammo("shells", "shotgun", 10),
    19: _ammo("bullets", "machinegun", 50),
    20: _ammo("grenades", "grenade", 5),
    21: _ammo("cells", "plasma", 30),
    22: _ammo("lightning", "lightning", 60),
    23: _ammo("rockets", "rocket", 5),
    24: _ammo("slugs", "railgun", 10),
    25: _ammo("bfg", "bfg", 15),
    26: _holdable("teleporter"),
    27: _holdable("medkit"),
    28: _powerup("quad", "quad"),
    29: _powerup("enviro", "battle_suit"),
    30: _powerup("haste", "haste"),
    31: _powerup("invis", "invisibility"),
    32: _powerup("regen", "regeneration"),
    33: _powerup("flight", "flight"),
    34: _flag("red"),
    35: _flag("blue"),
    36: _holdable("kamikaze"),
    38: _holdable("invulnerability"),
    39: _ammo("nails", "nailgun", 20),
    40: _ammo("mines", "mines", 10),
    41: _ammo("belt", "chaingun", 100),
    42: _rune("scout", "scout"),
    43: _rune("guard", "guard"),
    44: _rune("doubler", "doubler"),
    45: _rune("ammoregen", "ammo_regen"),
    46: _flag("neutral"),
    47: _skull("red"),
    48: _skull("blue"),
    49: _gun("nailgun", "nailgun"),
    50: _gun("prox_launcher", "mines"),
    51: _gun("chaingun", "chaingun"),
}


def box_distance(point: Vec3, player_position: Vec3) -> float:
    """Return how far a point is from a standing player's box, which is what splash damage falls off with."""
    x, y, z = point - player_position
    beside_x, beside_y = max(abs(x) - _BOX_HALF_WIDTH, 0), max(abs(y) - _BOX_HALF_WIDTH, 0)
    return Vec3(beside_x, beside_y, max(abs(z - _BOX_CENTRE_Z) - _BOX_HALF_HEIGHT, 0)).length
