"""One part swapped: botclient match --bot adaptive --set weapons=examples/thrifty_selector.py:Thrifty"""

from collections.abc import Collection

from botclient import World
from brains import Aiming, WeaponSelector


class Thrifty(WeaponSelector):
    """Takes the weapon that does the most damage in the next three seconds, with the ammunition that it has."""

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        ratings = {}
        for name in weapons:
            weapon = world.weapons[name]
            seconds_of_fire = min(3.0, world.me.ammo[name] * weapon.refire_ms / 1000)
            ratings[name] = weapon.damage_per_second * seconds_of_fire * (1.0 if weapon.is_hitscan else 0.5)
        return ratings
