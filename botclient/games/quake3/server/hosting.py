"""Running ioquake3's dedicated server, behind the interface that all games share."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from botclient.errors import UsageError
from botclient.games.hosting import Hosting, Server, ServerOptions, ShotCount, Start
from botclient.games.library import Progress
from botclient.games.link import GameLink
from botclient.games.quake3.files.bots import built_in_bots
from botclient.games.quake3.files.gamedata import GameData, map_path
from botclient.games.quake3.link import Quake3Link
from botclient.games.quake3.maps.bsp import read_bsp
from botclient.games.quake3.maps.compiled import compile_kernels
from botclient.games.quake3.maps.entities import read_entities
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.maps.objective_spots import missing_objective
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.install import find_server, install_server
from botclient.games.quake3.server.live_log import Quake3LiveLog
from botclient.games.quake3.server.lockstep import Lockstep
from botclient.games.quake3.server.match_log import Quake3MatchLog
from botclient.games.quake3.server.options import check_map_name, configuration, console_word, mod_of
from botclient.games.quake3.server.process import LocalServer
from botclient.games.quake3.server.staging import stage
from botclient.games.quake3.warm_up import warm_up
from botclient.navigation.point_index import compile_search
from botclient.world.mode import Mode
from botclient.world.things import ItemKind, Team
from botclient.world.vector import Vec3
from characteristics.toml_files import nearest_name

MAX_BUILT_IN_BOTS = 25  # OpenArena has no memory for more
MIN_SKILL, MAX_SKILL = 1, 5

_DEFAULT_MAPS = dict.fromkeys(Mode, "oasago2") | {
    **dict.fromkeys((Mode.FFA, Mode.DUEL, Mode.LAST_MAN_STANDING), "aggressor"),
    **dict.fromkeys((Mode.TDM, Mode.ELIMINATION, Mode.DOMINATION), "mlca1"),
}
_KINDS_BY_PREFIX = {"weapon_": ItemKind.WEAPON, "item_armor": ItemKind.ARMOR, "item_health": ItemKind.HEALTH}
# The box around an item in which a player picks it up, in units. It is not centred on the x axis.
_PICKUP_MIN_X, _PICKUP_MAX_X, _PICKUP_REACH = -50.0, 44.0, 36.0


class _Contents:
    """What an installation offers a match. Each list is read once, as a tournament checks thousands of plans."""

    def __init__(self, folder: Path | None, mod: str) -> None:
        self.data = GameData.find(folder, mod)

    @cached_property
    def bots(self) -> dict[str, str]:
        """The built-in bots' names, by their lower case."""
        return {name.lower(): name for name in built_in_bots(self.data)}


class Quake3Hosting(Hosting):
    """Gets and runs the dedicated server of OpenArena or Quake III Arena."""

    recording_suffix = ".dm_71"
    default_opponents = ("Sarge:3", "Major:3", "Grunt:3")
    major_items = MappingProxyType(
        {"item_armor_body": "Red armour", "item_armor_combat": "Yellow armour", "item_health_mega": "Mega"}
    )
    limit_settings = ("fraglimit", "timelimit", "capturelimit")

    def __init__(self) -> None:
        self._contents: dict[tuple[Path | None, str], _Contents] = {}

    def find_program(self, named: Path | None = None) -> Path:
        return find_server(named).path

    def install(self, report: Callable[[str], None]) -> Path:
        return install_server(report)

    def default_map(self, mode: Mode) -> str:
        return _DEFAULT_MAPS[mode]

    def check_settings(self, options: ServerOptions) -> None:
        configuration(options)

    def check_map(self, options: ServerOptions) -> None:
        check_map_name(options.map)
        data = self._contents_for(options).data
        if data.file(map_path(options.map)) is None:
            advice = nearest_name(options.map, data.map_names())
            raise UsageError(f"The map {options.map!r} is in no pk3 file in {data.folder}. {advice}")

    def missing_objective(self, options: ServerOptions) -> str | None:
        if not options.mode.has_objectives:
            return None
        bsp = read_bsp(self._contents_for(options).data.read(map_path(options.map)), options.map)
        return missing_objective(options.mode, read_entities(bsp.entities, GAME_TYPES[options.mode]))

    def check_built_in_count(self, count: int) -> None:
        if count > MAX_BUILT_IN_BOTS:
            raise UsageError(f"A match takes at most {MAX_BUILT_IN_BOTS} built-in bots, not {count}.")

    def check_built_in_bot(self, bot: str, skill: float, options: ServerOptions) -> str:
        contents = self._contents_for(options)
        if bot.lower() not in contents.bots:
            raise UsageError(f"There is no built-in bot {bot!r}. {nearest_name(bot, list(contents.bots.values()))}")
        if not MIN_SKILL <= skill <= MAX_SKILL:
            raise UsageError(f"The skill of {bot} must be from {MIN_SKILL} to {MAX_SKILL}, not {skill:g}.")
        if not contents.data.file(f"maps/{options.map}.aas"):
            raise UsageError(
                f"Built-in bots cannot play {options.map}, which has no .aas file; use only our own bots there."
            )
        console_word(bot)
        return contents.bots[bot.lower()]

    def settings_for_guests(self, settings: Mapping[str, object], password: str) -> dict[str, object]:
        # A pure server would hold people to its own few pk3 files, and the bots have only a digest of those.
        cvars = {"sv_pure": "0", **settings}
        if password:
            cvars["g_password"] = password
        return cvars

    def prepare(self, options: ServerOptions, progress: Progress | None = None) -> None:
        warm_up()
        data = GameData.find(options.data, mod_of(options))  # anew, as a file may have changed since the checks
        load_level(data, options.map, GAME_TYPES[options.mode], progress)

    def make_server(self, options: ServerOptions) -> LocalServer:
        return LocalServer(options)

    def lockstep(self, server: Server) -> Lockstep:
        return Lockstep(server)

    def add_bot_command(self, bot: str, skill: float, name: str, team: Team | None) -> str:
        return f"addbot {console_word(bot)} {skill:g} {team or 'free'} 0 {console_word(name)}"

    def restart_map(self, server: Server) -> None:
        server.command("map_restart 0")
        for name, value in server.options.cvars.items():
            if name.lower() == "g_gravity":  # which each start of a map sets to the map's own
                server.command(f'set g_gravity "{value}"')

    def rotate(self, server: Server, stops: Sequence[ServerOptions]) -> None:
        for number, stop in enumerate(stops):
            following = f"set nextmap vstr stop{(number + 1) % len(stops)}"
            server.command(f'set stop{number} "g_gametype {GAME_TYPES[stop.mode]}; map {stop.map}; {following}"')
        server.command(f"set nextmap vstr stop{1 % len(stops)}")

    def stage(self, link: GameLink, start: Start) -> Iterator[None]:
        assert isinstance(link, Quake3Link)
        return stage(link, start)

    def compilations(self) -> Sequence[Callable[[], object]]:
        return compile_kernels, warm_up, compile_search

    def unknown_settings(self, server: Server) -> Sequence[str]:
        return server.unknown_settings if isinstance(server, LocalServer) else ()

    def settings_for_the_public(self, minutes: float, slots: int) -> dict[str, object]:
        limits = {"timelimit": math.ceil(minutes), "sv_maxclients": slots}
        return {**limits, "sv_floodProtect": 1, "sv_timeout": 60, "g_teamAutoJoin": 1}

    def server_log(self, server: Server) -> Quake3LiveLog:
        return Quake3LiveLog(server)

    def match_log(self, path: Path, length_s: float) -> Quake3MatchLog:
        return Quake3MatchLog(path, length_s)

    def request_shot_counts(self, link: GameLink) -> None:
        if isinstance(link, Quake3Link):
            link.request_accuracy()

    def shot_counts(self, link: GameLink) -> dict[str, ShotCount]:
        if not isinstance(link, Quake3Link) or link.accuracy is None:
            return {}
        return {weapon: ShotCount(*counts) for weapon, counts in link.accuracy.items()}

    def item_kind(self, classname: str) -> ItemKind | None:
        for prefix, kind in _KINDS_BY_PREFIX.items():
            if classname.startswith(prefix):
                return kind
        return None

    def is_touching(self, player: Vec3, item: Vec3) -> bool:
        x, y, z = player - item
        return _PICKUP_MIN_X <= x <= _PICKUP_MAX_X and abs(y) <= _PICKUP_REACH and abs(z) <= _PICKUP_REACH

    def _contents_for(self, options: ServerOptions) -> _Contents:
        key = (options.data, mod_of(options))
        if key not in self._contents:
            self._contents[key] = _Contents(*key)
        return self._contents[key]
