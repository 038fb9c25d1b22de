"""A game's installed files, as far as they concern others: its maps and its built-in bots."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from botclient.world.mode import Mode
from botclient.world.navigation import Navigation
from botclient.world.terrain import Terrain
from botclient.world.things import ItemKind, Team
from botclient.world.vector import Vec3

if TYPE_CHECKING:  # it brings in numba and scipy, which finding a game's files must not wait for
    from botclient.navigation.graph import NavGraph

Progress = Callable[[str, float], None]
"""Told the name of a stage, and how much of it is done, from 0 to 1."""


class MapInfo(NamedTuple):
    """A map, and the modes that its author lists it for."""

    name: str
    title: str
    modes: tuple[str, ...]


class ItemType(NamedTuple):
    """A kind of item. `classname` is what maps and the server's log call it, and `name` is as in `Item.name`."""

    classname: str
    name: str
    kind: ItemKind
    amount: int
    respawn_s: int
    weapon: str | None = None
    exceeds_max: bool = False


class ItemSpawn(NamedTuple):
    """Where an item appears. `wait` and `random` are the map's own respawn seconds, 0 if it sets none.

    Items with the same `team` take turns, so only one of them is there at a time.
    """

    classname: str
    position: Vec3
    wait: float
    random: float
    team: str = ""
    only_for: Team | None = None


class Teleporter(NamedTuple):
    entrance: Vec3
    destination: Vec3


class Fixtures(NamedTuple):
    """What a map has besides walls and items. `movers` counts doors, lifts and the like by their kind."""

    spawns: int
    jump_pads: int
    teleporters: Sequence[Teleporter]
    movers: dict[str, int]


class GameMap(ABC):
    """A loaded map in one mode."""

    name: str
    item_spawns: Sequence[ItemSpawn]

    @abstractmethod
    def graph(self) -> NavGraph:
        """Return the nav graph, which all who use the map share."""

    @abstractmethod
    def navigation(self) -> Navigation:
        """Return a new view of the nav graph."""

    @abstractmethod
    def terrain(self) -> Terrain:
        """Return a new view of the geometry."""

    @abstractmethod
    def fixtures(self) -> Fixtures: ...

    @abstractmethod
    def draw(self, path: Path, hotspots: Sequence[tuple[Vec3, float]], missed: Sequence[Vec3]) -> None:
        """Write a PNG, seen from above. `hotspots` are weighted positions; `missed` ones are crossed out."""


class Library(ABC):
    """One installation of a game. Its methods read the disk, and raise GameDataError."""

    folder: Path

    @abstractmethod
    def describe(self) -> str:
        """Say in a line what was found, and where."""

    @abstractmethod
    def maps(self) -> list[MapInfo]: ...

    @abstractmethod
    def map_info(self, name: str) -> MapInfo:
        """Return the map that a user names, in any letter case. Raises UsageError, with the nearest name."""

    @abstractmethod
    def load_map(self, name: str, mode: Mode, progress: Progress | None = None) -> GameMap:
        """Load a map with its nav graph, which the first use builds. It blocks, and any thread may call it."""

    @abstractmethod
    def built_in_bots(self) -> list[str]:
        """Return the names of the bots that a server can add."""

    @abstractmethod
    def bot_files(self) -> dict[str, str]:
        """Return the file of each bot that `Game.bot_character` knows, by the bot's name."""
