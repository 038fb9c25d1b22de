"""A loaded map: its geometry, where things spawn, and its nav graph."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator

from botclient import process_tuning
from botclient.errors import GameDataError
from botclient.games.library import ItemSpawn, Progress
from botclient.games.quake3.files.gamedata import GameData, map_path
from botclient.games.quake3.files.sources import GameFile
from botclient.games.quake3.maps.bsp import read_bsp
from botclient.games.quake3.maps.collision import Solids
from botclient.games.quake3.maps.compiled import compile_kernels, kernels
from botclient.games.quake3.maps.convex import TRAPPED
from botclient.games.quake3.maps.entities import KNOWN_GAME_TYPES, read_entities
from botclient.games.quake3.maps.explore.build import build_graph
from botclient.games.quake3.maps.explore.machinery import Machinery
from botclient.games.quake3.maps.geometry import Geometry
from botclient.games.quake3.maps.layout import SOLID
from botclient.games.quake3.maps.objective_spots import Spot, find_spots
from botclient.games.quake3.maps.terrain import MapTerrain
from botclient.games.quake3.numbering import MODES
from botclient.navigation.cache import cache_path, read_graph, write_graph
from botclient.navigation.graph import NavGraph
from botclient.navigation.navigator import Navigator
from botclient.world.mode import Mode
from botclient.world.things import Team
from botclient.world.vector import Vec3

MAX_LEVELS_KEPT = 4
MAX_BUILD_S = 600.0  # of CPU time
_REPORT_INTERVAL_S = 0.05
_CHECKSUM_DIGITS = 16
_ITEM_PREFIXES = ("weapon_", "ammo_", "item_", "holdable_", "team_ctf_redflag", "team_ctf_blueflag")
_SPAWN_CLASSES = ("info_player_deathmatch", "info_player_start")
_TEAM_SPAWN_CLASSES = (
    "team_ctf_redspawn",
    "team_ctf_bluespawn",
    "team_ctf_redplayer",
    "team_ctf_blueplayer",
    "info_player_dd",
    "info_player_dd_red",
    "info_player_dd_blue",
)
_ITEM_HALF_SIZE = (15.0, 15.0, 15.0)
_MAX_ITEM_FALL = 4096.0
_TEAM_FLAGS = {2: Team.RED, 4: Team.BLUE}  # a rune's spawn flags
_SPOT_RISES = (0.0, 16.0, 32.0)  # the origin of an obelisk is at its foot
_SAME_PLACE = 16.0
_SUSPENDED = 1  # an item's spawn flag, which keeps it in the air
_SPAWN_HEIGHT = 9.0  # at which the game puts a player above a spawn point


class Level:
    """One map in one game type, shared by the bots of a process."""

    def __init__(self, name: str, data: bytes, game_type: int = 0) -> None:
        self.name = name
        """As the game calls it, such as oa_dm1."""
        self.game_type = game_type
        """The game's number for the mode, which decides what entities exist."""
        self.checksum = hashlib.sha256(data).hexdigest()[:_CHECKSUM_DIGITS]
        """A hash of the BSP file."""
        bsp = read_bsp(data, name)
        self._models = bsp.models.copy()
        self.entities = read_entities(bsp.entities, game_type)
        """Those of this game type."""
        self.geometry = Geometry(bsp, self.entities, name)
        """All that a player or a shot can touch."""
        self.item_spawns = list(self._drop_items())
        """The items, where they come to rest."""
        self.objective_spots = list(self._drop_spots())
        """Those of this game type."""
        self.spawn_points = [
            entity.origin.raised(_SPAWN_HEIGHT)
            for entity in self.entities
            if entity.classname in _SPAWN_CLASSES + _TEAM_SPAWN_CLASSES
        ]
        """Where players of any team appear, in units."""
        self._graph: NavGraph | None = None
        self._graph_lock = threading.Lock()

    @property
    def has_graph(self) -> bool:
        """Whether the nav graph is in memory, so that `navigation` will not block."""
        return self._graph is not None

    def terrain(self) -> MapTerrain:
        """Return a new view of the geometry for one bot."""
        return MapTerrain(self.geometry)

    def navigation(self) -> Navigator:
        """Return a new view of the nav graph for one bot. It blocks if the level was loaded without navigation."""
        return Navigator(self.graph(), self.terrain().line_of_sight)

    def graph(self, progress: Progress | None = None) -> NavGraph:
        """Return the nav graph: from memory, from the cache on disk, or else newly built."""
        with self._graph_lock:
            path = cache_path(self.checksum, self.game_type)
            self._graph = self._graph or read_graph(path)
            if self._graph is None:
                self._graph = self.build_graph(progress)
                write_graph(path, self._graph)
            return self._graph

    def build_graph(self, progress: Progress | None = None, geometry: Geometry | None = None) -> NavGraph:
        """Build the nav graph anew, whatever is cached. `geometry` is this map's under other conditions."""
        geometry = geometry or self.geometry
        machinery = Machinery(self._models, self.entities, geometry)
        items = [item.position for item in self.item_spawns]
        spots = [spot.position for spot in self.objective_spots]
        items += [spot for spot in spots if all(spot.distance_to(item) > _SAME_PLACE for item in items)]
        graph = build_graph(geometry, machinery, self.spawn_points, items, self._timed(progress or _ignore))
        if graph is None:
            raise GameDataError(f"Map {self.name!a} has no spawn point over a floor in this mode: choose another mode")
        return graph

    def _timed(self, progress: Progress) -> Progress:
        """Pass progress on now and then, and end a build that a hostile map would make endless."""
        started_s = reported_s = time.thread_time()

        def report(stage: str, done: float) -> None:
            nonlocal reported_s
            now_s = time.thread_time()
            if now_s - started_s > MAX_BUILD_S:
                raise GameDataError(f"Map {self.name!a} takes over {MAX_BUILD_S:g} s to explore: choose another map")
            if done in (0.0, 1.0) or now_s - reported_s > _REPORT_INTERVAL_S:
                reported_s = now_s
                progress(stage, done)

        return report

    def _drop_items(self) -> Iterator[ItemSpawn]:
        solids = Solids(self.geometry.shapes, self.geometry.movers_at_rest())
        for entity in self.entities:
            # An item that has a name is hidden until something gives it away.
            hidden = "targetname" in entity or entity.classname == "item_botroam"
            if hidden or not entity.classname.startswith(_ITEM_PREFIXES):
                continue
            position = entity.origin if entity.flag(_SUSPENDED) else _dropped(solids, entity.origin)
            if position is not None:
                wait, random = entity.number("wait"), entity.number("random")
                only_for = next((team for flag, team in _TEAM_FLAGS.items() if entity.flag(flag)), None)
                yield ItemSpawn(entity["classname"], position, wait, random, entity.get("team", ""), only_for)

    def _drop_spots(self) -> Iterator[Spot]:
        """Yield the objectives where a player stands to touch them."""
        solids = Solids(self.geometry.shapes, self.geometry.movers_at_rest())
        for spot, entity in find_spots(MODES.get(self.game_type, Mode.FFA), self.entities):
            floors = (_dropped(solids, spot.position.raised(rise)) for rise in _SPOT_RISES)
            floor = None if entity.flag(_SUSPENDED) else next(filter(None, floors), None)
            yield spot._replace(position=floor.raised(_SPAWN_HEIGHT)) if floor else spot


def _dropped(solids: Solids, origin: Vec3) -> Vec3 | None:
    """Return where an item comes to rest, or None if it starts in a wall, for then the game removes it."""
    in_place = kernels().sweep(solids, origin, origin, _ITEM_HALF_SIZE, SOLID)
    fall = kernels().sweep(solids, origin, origin.raised(-_MAX_ITEM_FALL), _ITEM_HALF_SIZE, SOLID)
    if TRAPPED in (in_place.surface, fall.surface):
        return None
    return origin.raised(-_MAX_ITEM_FALL * fall.fraction)


def _ignore(stage: str, done: float) -> None:
    pass


_lock = threading.Lock()
_levels: OrderedDict[tuple[GameFile, int], Level] = OrderedDict()


def _make_room() -> None:
    """Free what is held for the maps loaded so far, which have most likely been left."""
    if len(_levels) >= MAX_LEVELS_KEPT:
        _levels.popitem(last=False)
    for level in _levels.values():
        if level.has_graph:
            level.graph().forget_searches()
    if _levels:
        process_tuning.after_leaving_map()


def load_level(
    data: GameData, name: str, game_type: int = 0, progress: Progress | None = None, navigation: bool = True
) -> Level:
    """Load a map, or return the one that this process already has. It blocks, and any thread may call it.

    `progress` gets the name of each stage and how much of it is done, from 0 to 1.
    """
    report = progress or _ignore
    name = name.lower()
    game_type = min(max(game_type, -1), KNOWN_GAME_TYPES)  # bounded, as each has a graph of its own on disk
    file = data.file(map_path(name))
    if file is None:
        raise GameDataError(f"Map {name!a} is missing: put its pk3 in {data.folder}, or see `botclient list maps`")
    key = (file, game_type)
    with _lock:
        is_new = key not in _levels
        if navigation and (is_new or not _levels[key].has_graph):  # for a bot, which cannot wait in a game
            report("Loading kernels", 0.0)
            compile_kernels()
            report("Loading kernels", 1.0)
        if is_new:
            _make_room()
            _levels[key] = Level(name, file.read(), game_type)
        _levels.move_to_end(key)
        level = _levels[key]
    if navigation:
        level.graph(progress)
    if is_new:
        process_tuning.after_loading_map()
    return level
