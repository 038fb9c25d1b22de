"""Lists of things that can be narrowed down: `world.items.of_kind("health").available().nearest()`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from botclient.world.things import Item, ItemKind, Player, Projectile
from botclient.world.vector import Vec3

Thing = TypeVar("Thing", bound=Player | Item | Projectile)


class Selection(list[Thing]):
    """A list whose filters return new lists. Distances are straight lines from the bot, unless a point is given."""

    __slots__ = ("_origin",)

    def __init__(self, things: Iterable[Thing], origin: Vec3) -> None:
        self.extend(things)
        self._origin = origin

    def where(self, condition: Callable[[Thing], object]) -> Self:
        return type(self)(filter(condition, self), self._origin)

    def within(self, distance: float, of: Vec3 | None = None) -> Self:
        origin = of or self._origin
        return self._placed().where(lambda thing: math.dist(thing.position, origin) <= distance)

    def nearest(self, to: Vec3 | None = None) -> Thing | None:
        origin = to or self._origin
        return min(self._placed(), key=lambda thing: math.dist(thing.position, origin), default=None)

    def _placed(self) -> Self:
        return self


class Players(Selection[Player]):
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
    __slots__ = ()

    def visible(self) -> Self:
        return type(self)([item for item in self if item.visible], self._origin)

    def available(self) -> Self:
        return self.where(lambda item: item.available)

    def of_kind(self, *kinds: ItemKind | str) -> Self:
        wanted = [ItemKind(kind) for kind in kinds]
        return self.where(lambda item: item.kind in wanted)
