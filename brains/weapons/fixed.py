"""The baseline."""

from collections.abc import Collection

from botclient import World
from brains.parts import Aiming, WeaponSelector


class FixedSelector(WeaponSelector):
    """The character's preferences, and no learning."""

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        return {name: self.character.preference_for(world.weapons[name].role) for name in weapons}
