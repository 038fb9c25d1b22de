"""The baseline."""

from collections.abc import Collection

from botclient import Character, World
from brains.parts import Aiming, WeaponSelector


class FixedSelector(WeaponSelector):
    """Rates weapons by the character's preferences, and learns nothing."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.setup()

    def rate(self, world: World, aiming: Aiming, weapons: Collection[str]) -> dict[str, float]:
        """Return the preference for each weapon."""
        return {name: self.character.preference_for(world.weapons[name].role) for name in weapons}
