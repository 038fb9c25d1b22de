"""Lists of things that can be narrowed down: `world.items.of_kind("health").available().nearest()`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from botclient.world.objectives import Objective
from botclient.world.things import Item, ItemKind, Player, Projectile
from botclient.world.vector import Vec3

Thing = TypeVar("Thing", bound=Player | Item | Projectile | Objective)
"""What a `Selection` holds."""


class Selection(list[Thing]):
    """A list whose filters return new lists. Distances are straight lines from the bot, unless a point is given."""

    __slots__ = ("_origin",)

    def __init__(self, things: Iterable[Thing], origin: Vec3) -> None:
        self.extend(things)
        self._origin = origin

    def where(self, condition: Callable[[Thing], object]) -> Self:
        """Keep those for which `condition` is true."""
        return type(self)(filter(condition, self), self._origin)

    def within(self, distance: float, of: Vec3 | None = None) -> Self:
        """Keep those within `distance` game units."""
        origin = of or self._origin
        return self._placed().where(lambda thing: math.dist(thing.position, origin) <= distance)

    def nearest(self, to: Vec3 | None = None) -> Thing | None:
        """Return the nearest, or None if there is none."""
        origin = to or self._origin
        return min(self._placed(), key=lambda thing: math.dist(thing.position, origin), default=None)

    def _placed(self) -> Self:
        """Keep those whose position means something."""
        return self


class Players(Selection[Player]):
    """A selection of players. `within` and `nearest` pass over those that are not `located`."""

    __slots__ = ()

    def visible(self) -> Self:
        """Keep the living players in view."""
        return type(self)([player for player in self if player.visible], self._origin)

    def sensed_since(self, time_ms: int) -> Self:
        """Keep those seen or heard, in their present life, at or after a game time."""
        return self._placed().where(lambda player: player.last_sensed_ms >= time_ms)

    def _placed(self) -> Self:
        return self.where(lambda player: player.located)


class Items(Selection[Item]):
    """A selection of items."""

    __slots__ = ()

    def visible(self) -> Self:
        """Keep those that are there, and in view."""
        return type(self)([item for item in self if item.visible], self._origin)

    def available(self) -> Self:
        """Keep those that are there, as far as we know."""
        return self.where(lambda item: item.available)

    def of_kind(self, *kinds: ItemKind | str) -> Self:
        """Keep those of any of these kinds. Raises ValueError for a name that is no `ItemKind`."""
        wanted = [ItemKind(kind) for kind in kinds]
        return self.where(lambda item: item.kind in wanted)
