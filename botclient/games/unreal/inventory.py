"""Our weapons and ammunition. The server counts only the weapon in hand, so the rest is followed by events."""

import math

from botclient.games.unreal.tables import MELEE, OWN_ALTERNATE_AMMO, PRIMARY_AMMO_PER_SHOT, item_type_of, weapon_of
from botclient.world.state import World
from botclient.world.things import UNLIMITED, ItemKind
from protocol.gamebots import messages

_MOST_SHOTS_IN_A_BATCH = 40


class Inventory:
    """Follows our weapons and ammunition through one life, and counts our shots by them."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.ids: dict[str, str] = {}
        """The server's id of each weapon that we own, by name."""
        self._ammo: dict[str, int] = {}  # also of weapons that we have yet to find
        self._last_weapon_taken = "", 0
        self._before: messages.Myself | None = None

    def add(self, added: messages.InventoryAdded) -> None:
        """Take note of something new in the inventory, if it is a weapon."""
        item_type = item_type_of(added.type)
        if item_type and item_type.kind is ItemKind.WEAPON:
            self.ids[item_type.name] = added.id

    def lose(self, server_id: str) -> None:
        """Forget a weapon that is gone."""
        self.ids = {name: each for name, each in self.ids.items() if each != server_id}

    def pick_up(self, pickup: messages.PickedUp) -> bool:
        """Tell whether it is news. UT3 reports a weapon twice: from its place, and as it enters the inventory."""
        item_type = item_type_of(pickup.type)
        if item_type and item_type.kind is ItemKind.WEAPON:
            taken = item_type.name, self._world.time_ms
            if taken == self._last_weapon_taken:
                return False
            self._last_weapon_taken = taken
        if item_type and item_type.weapon:
            name = item_type.weapon
            self._ammo[name] = min(self._ammo.get(name, 0) + pickup.amount, self._world.weapons[name].max_ammo)
        return True

    def count(self, report: messages.WeaponRaised | messages.WeaponLowered) -> None:
        """Take the server's count of the ammunition of a weapon that is raised or put away."""
        name = self._name_of(report.id)
        if name and name != self._world.me.weapon:  # a fall in the one in hand is yet to be counted as shots
            self._ammo[name] = report.primary_ammo

    def update(self, now: messages.Myself) -> tuple[int, bool]:
        """Bring `world.me` up to date. Return how many shots we have fired since, and whether by alternate fire."""
        me, before, name = self._world.me, self._before, self._name_of(now.weapon)
        self._before, me.weapon = now, name or ""
        just_released_alternate = before is not None and before.alt_firing and not now.shooting
        shots, is_alternate = 0, now.alt_firing or just_released_alternate
        if name and before and before.weapon == now.weapon:
            shots, is_alternate = self._shots_between(before, now, name, is_alternate)
        if name:
            self.ids.setdefault(name, now.weapon)
            self._ammo[name] = now.primary_ammo
        me.ammo = {owned: self._usable_ammo(owned) for owned in self.ids}
        if not 0 < shots <= _MOST_SHOTS_IN_A_BATCH:
            shots = 0
        return shots, is_alternate

    def _shots_between(
        self, before: messages.Myself, now: messages.Myself, name: str, is_alternate: bool
    ) -> tuple[int, bool]:
        if name == MELEE:
            struck = before.shooting and not now.shooting and not is_alternate
            return int(struck), is_alternate
        if name in OWN_ALTERNATE_AMMO and now.secondary_ammo < before.secondary_ammo:
            return before.secondary_ammo - now.secondary_ammo, True
        # A pickup raises the count that we expect. Without any shooting, a shortfall is no shot.
        expected = self._ammo.get(name, 0) if now.shooting or before.shooting else before.primary_ammo
        per_shot = 1 if is_alternate else PRIMARY_AMMO_PER_SHOT.get(name, 1)
        return math.ceil((expected - now.primary_ammo) / per_shot), is_alternate

    def _usable_ammo(self, name: str) -> int:
        if name == MELEE:
            return UNLIMITED
        ammo = self._ammo.get(name, 0)
        return ammo if ammo >= PRIMARY_AMMO_PER_SHOT.get(name, 1) else 0

    def _name_of(self, server_id: str) -> str | None:
        """A recording may start after the weapon was announced; its id then still holds its class."""
        known = next((name for name, each in self.ids.items() if each == server_id), None)
        return known or weapon_of(server_id.rpartition(".")[2])
