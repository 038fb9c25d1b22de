"""One part swapped: botclient match --bot adaptive --set weapons=examples/thrifty_selector.py:Thrifty"""

from collections.abc import Collection

from botclient import World
from brains import Aiming, WeaponSelector

HORIZON_S = 3.0
MISSILE_HIT_SHARE = 0.5


class Thrifty(WeaponSelector):
    """Takes the weapon that does the most damage in the next three seconds, with the ammunition that it has."""

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        ratings = {}
        for name in weapons:
            weapon = world.weapons[name]
            seconds_of_fire = min(HORIZON_S, world.me.ammo[name] * weapon.refire_ms / 1000)
            hit_share = 1.0 if weapon.is_hitscan else MISSILE_HIT_SHARE
            ratings[name] = weapon.damage_per_second * seconds_of_fire * hit_share
        return ratings
