"""From a selector's ratings to a steady choice. A switch costs nearly half a second of fire."""

from collections.abc import Callable, Collection

from botclient import World
from brains.parts import Aiming, WeaponSelector
from brains.settings import AssembledSettings

Veto = Callable[[World, Aiming], Collection[str]]

_RECONSIDER_MS = 150
_REACH_MARGIN = 1.1  # the held weapon may be a little short, as the gap is probably closing


class Holster:
    def __init__(self, selector: WeaponSelector, settings: AssembledSettings) -> None:
        self._selector = selector
        self._settings = settings
        self.ratings: dict[str, float] = {}
        """The latest, before the held weapon's bonus."""
        self._choice: str | None = None
        self._challenger: str | None = None
        self._rated_ms = self._chosen_ms = self._challenged_ms = 0

    def choose(self, world: World, aiming: Aiming, find_unsuited: Veto | None = None) -> str | None:
        now, settings = world.time_ms, self._settings
        if self._choice and not world.me.can_fire(self._choice):
            self._choice = None
        if self._choice and 0 <= now - self._rated_ms < _RECONSIDER_MS:
            return self._choice
        self._rated_ms = now
        loaded = [name for name, ammo in world.me.ammo.items() if ammo > 0 and name in world.weapons]
        reaching = [name for name in loaded if self._reaches(world, name, aiming.distance)]
        unsuited = find_unsuited(world, aiming) if find_unsuited else ()
        weapons = [name for name in reaching if name not in unsuited] or reaching or loaded
        ratings = self.ratings = self._selector.rate(world, aiming, weapons)
        best = max(
            ratings, key=lambda name: ratings[name] * (settings.held_bonus if name == self._choice else 1), default=None
        )
        if best != self._challenger:
            self._challenger, self._challenged_ms = best, now
        is_held = 0 <= now - self._chosen_ms < settings.weapon_hold_ms
        is_delayed = 0 <= now - self._challenged_ms < settings.switch_delay_ms
        if best != self._choice and (self._choice is None or not (is_held or is_delayed)):
            self._choice, self._chosen_ms = best, now
        return self._choice

    def _reaches(self, world: World, name: str, distance: float) -> bool:
        return distance <= world.weapons[name].reach * (_REACH_MARGIN if name == self._choice else 1)
