"""A loaded map: its geometry, where things spawn, and its nav graph."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from botclient.errors import GameDataError
from botclient.maps.bsp import read_bsp
from botclient.maps.collision import TRAPPED
from botclient.maps.compiled import kernels
from botclient.maps.entities import read_entities
from botclient.maps.gamedata import GameData
from botclient.maps.geometry import Geometry
from botclient.maps.layout import SOLID
from botclient.maps.terrain import MapTerrain
from botclient.world.vector import Vec3

Progress = Callable[[str, float], None]

MAX_LEVELS_KEPT = 4
_ITEM_PREFIXES = ("weapon_", "ammo_", "item_", "holdable_", "team_ctf_redflag", "team_ctf_blueflag")
_SPAWN_CLASSES = ("info_player_deathmatch", "info_player_start")
_TEAM_SPAWN_CLASSES = ("team_ctf_redspawn", "team_ctf_bluespawn", "team_ctf_redplayer", "team_ctf_blueplayer")
_ITEM_HALF_SIZE = (15.0, 15.0, 15.0)


class ItemSpawn(NamedTuple):
    """Where an item appears. `wait` and `random` are the map's own respawn seconds, 0 if it sets none.

    Items with the same `team` take turns, so only one of them is there at a time.
    """

    classname: str
    position: Vec3
    wait: float
    random: float
    team: str = ""


class Level:
    """One map in one game type, shared by the bots of a process. `checksum` is a hash of the BSP file."""

    def __init__(self, name: str, data: bytes, game_type: int = 0) -> None:
        self.name = name
        self.game_type = game_type
        self.checksum = hashlib.sha256(data).hexdigest()[:16]
        self.bsp = read_bsp(data, name)
        self.entities = read_entities(self.bsp.entities, game_type)
        self.geometry = Geometry(self.bsp, self.entities, name)
        self.item_spawns = list(self._drop_items())
        self.spawn_points = [
            entity.origin.raised(9.0)
            for entity in self.entities
            if entity.classname in _SPAWN_CLASSES + _TEAM_SPAWN_CLASSES
        ]

    def terrain(self) -> MapTerrain:
        """Return a new view of the geometry for one bot."""
        return MapTerrain(self.geometry)

    def _drop_items(self) -> Iterator[ItemSpawn]:
        movers = self.geometry.movers_at_rest()
        for entity in self.entities:
            # An item that has a name is hidden until something gives it away.
            hidden = "targetname" in entity or entity.classname == "item_botroam"
            if hidden or not entity.classname.startswith(_ITEM_PREFIXES):
                continue
            position = entity.origin
            if not entity.flag(1):  # which keeps it in the air
                fraction, _, surface = kernels().sweep(
                    self.geometry.shapes, movers, position, position.raised(-4096.0), _ITEM_HALF_SIZE, SOLID
                )
                if TRAPPED in (
                    surface,
                    kernels().sweep(self.geometry.shapes, movers, position, position, _ITEM_HALF_SIZE, SOLID)[2],
                ):
                    continue  # the game removes it
                position = position.raised(-4096.0 * fraction)
            yield ItemSpawn(
                entity["classname"], position, entity.number("wait"), entity.number("random"), entity.get("team", "")
            )


_lock = threading.Lock()
_levels: OrderedDict[tuple[object, ...], Level] = OrderedDict()


def load_level(
    data: GameData, name: str, game_type: int = 0, progress: Progress | None = None, navigation: bool = True
) -> Level:
    """Load a map, or return the one that this process already has. It blocks, and any thread may call it.

    `progress` gets the name of each stage and how much of it is done, from 0 to 1.
    """
    report = progress or (lambda stage, done: None)
    name = name.lower()
    key = (*data.paks, name, game_type)
    with _lock:
        if key not in _levels:
            path = f"maps/{name}.bsp"
            if path not in data.names(path):
                raise GameDataError(
                    f"Map {name!a} is missing: put its pk3 in {data.folder}, or see `botclient list maps`"
                )
            report("Compiling kernels", 0.0)
            kernels()
            report("Compiling kernels", 1.0)
            _levels[key] = Level(name, data.read(path), game_type)
            if len(_levels) > MAX_LEVELS_KEPT:
                _levels.popitem(last=False)
        _levels.move_to_end(key)
        return _levels[key]
