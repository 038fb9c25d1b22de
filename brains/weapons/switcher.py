"""From a selector's ratings to a steady choice. A switch costs nearly half a second of fire."""

from collections.abc import Callable, Collection

from botclient import World
from brains.game_time import is_recent
from brains.parts import Aiming, WeaponSelector

_FindUnsuited = Callable[[World, Aiming], Collection[str]]

_RECONSIDER_MS, _CALM_RECONSIDER_MS = 250, 750
_REACH_MARGIN = 1.1  # the held weapon may be a little short, as the gap is probably closing


class WeaponSwitcher:
    """Chooses the weapon that a selector rates best, without switching back and forth.

    The held weapon's rating is multiplied by `held_bonus`. Another is taken only `hold_ms` after the last switch, and
    once it has been the best for `delay_ms`.
    """

    def __init__(self, selector: WeaponSelector, *, held_bonus: float, hold_ms: int, delay_ms: int) -> None:
        self._selector = selector
        self._held_bonus = held_bonus
        self._hold_ms = hold_ms
        self._delay_ms = delay_ms
        self.ratings: dict[str, float] = {}
        """The latest, before the held weapon's bonus."""
        self._rated_ms = self._weapons_owned = 0
        self._choice: str | None = None
        self._chosen_ms = 0
        self._best: str | None = None
        self._best_since_ms = 0

    def choose(self, world: World, aiming: Aiming, find_unsuited: _FindUnsuited | None = None) -> str | None:
        """Return the weapon to hold, or None if none has ammunition."""
        if self._choice and not world.me.can_fire(self._choice):
            self._choice = None
        is_fighting = aiming.enemy is not None and aiming.enemy.visible
        is_calm = not is_fighting and self._best == self._choice and len(world.me.ammo) == self._weapons_owned
        if self._choice and is_recent(world, self._rated_ms, _CALM_RECONSIDER_MS if is_calm else _RECONSIDER_MS):
            return self._choice
        self._rated_ms, self._weapons_owned = world.time_ms, len(world.me.ammo)
        self.ratings = self._selector.rate(world, aiming, self._candidates(world, aiming, find_unsuited))
        best = max(self.ratings, key=self._rating_with_bonus, default=None)
        if best != self._best:
            self._best, self._best_since_ms = best, world.time_ms
        if best != self._choice and self._may_switch(world):
            self._choice, self._chosen_ms = best, world.time_ms
        return self._choice

    def _candidates(self, world: World, aiming: Aiming, find_unsuited: _FindUnsuited | None) -> list[str]:
        """Return the weapons that suit; failing those, the ones that reach; failing those, any that can fire."""
        loaded = [name for name, ammo in world.me.ammo.items() if ammo > 0 and name in world.weapons]
        reaching = [name for name in loaded if self._reaches(world, name, aiming.distance)]
        unsuited = find_unsuited(world, aiming) if find_unsuited else ()
        suited = [name for name in reaching if name not in unsuited]
        return suited or reaching or loaded

    def _reaches(self, world: World, name: str, distance: float) -> bool:
        margin = _REACH_MARGIN if name == self._choice else 1
        return distance <= world.weapons[name].reach * margin

    def _rating_with_bonus(self, name: str) -> float:
        bonus = self._held_bonus if name == self._choice else 1
        return self.ratings[name] * bonus

    def _may_switch(self, world: World) -> bool:
        if self._choice is None:
            return True
        is_held = is_recent(world, self._chosen_ms, self._hold_ms)
        is_delayed = is_recent(world, self._best_since_ms, self._delay_ms)
        return not is_held and not is_delayed
