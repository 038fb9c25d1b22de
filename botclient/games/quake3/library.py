"""Quake III's files and maps, behind the interfaces that all games share."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.library import Fixtures, GameMap, Library, MapInfo, Progress, Teleporter
from botclient.games.quake3.files import bots
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.sources import fold
from botclient.games.quake3.maps.level import Level, load_level
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.navigation.graph import NavGraph
from botclient.world.mode import Mode
from botclient.world.navigation import Navigation
from botclient.world.terrain import Terrain
from botclient.world.vector import Vec3
from characteristics.toml_files import nearest_name


class Quake3Library(Library):
    def __init__(self, data: GameData) -> None:
        self._data = data
        self.folder = data.folder

    def describe(self) -> str:
        return f"{len(self.maps())} maps in {len(self._data.paks)} pk3 files, in {self.folder}"

    def maps(self) -> list[MapInfo]:
        return self._data.maps()

    def map_info(self, name: str) -> MapInfo:
        maps = {info.name: info for info in self.maps()}
        if fold(name) not in maps:
            raise UsageError(f"The map {name!r} is in no pk3 file in {self.folder}. {nearest_name(name, list(maps))}")
        return maps[fold(name)]

    def load_map(self, name: str, mode: Mode, progress: Progress | None = None) -> GameMap:
        return _Map(load_level(self._data, name, GAME_TYPES[mode], progress))

    def built_in_bots(self) -> list[str]:
        return bots.built_in_bots(self._data)

    def bot_files(self) -> dict[str, str]:
        return bots.bot_files(self._data)


class _Map(GameMap):
    def __init__(self, level: Level) -> None:
        self._level = level
        self.name = level.name
        self.item_spawns = level.item_spawns

    def graph(self) -> NavGraph:
        return self._level.graph()

    def navigation(self) -> Navigation:
        return self._level.navigation()

    def terrain(self) -> Terrain:
        return self._level.terrain()

    def fixtures(self) -> Fixtures:
        geometry = self._level.geometry
        triggers = geometry.triggers.values()
        return Fixtures(
            spawns=len(self._level.spawn_points),
            jump_pads=sum(each.velocity is not None and each.destination is None for each in triggers),
            teleporters=[Teleporter(each.centre, each.destination) for each in triggers if each.destination],
            movers=dict(Counter(mover.kind for mover in geometry.movers)),
        )

    def draw(self, path: Path, hotspots: Sequence[tuple[Vec3, float]], missed: Sequence[Vec3]) -> None:
        from botclient.games.quake3.maps.picture import draw_map  # a bot that joins need not wait for Pillow

        draw_map(self._level, path, hotspots, missed)
