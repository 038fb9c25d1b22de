"""Updates from the protocol in, a `World` out. Live play and replay both go through here."""

from typing import NamedTuple

from botclient.games.quake3.maps.level import Level
from botclient.games.quake3.maps.terrain import MapTerrain
from botclient.games.quake3.movement_settings import MovementSettings
from botclient.games.quake3.mutators import published_mutators
from botclient.games.quake3.rules.choice import RulesetChoice
from botclient.games.quake3.scene import Scene, SceneSetup
from botclient.games.quake3.step_clock import StepClock
from botclient.logs import log
from botclient.text import printable
from botclient.world.state import World
from protocol.quake3.fields import PLAYER
from protocol.quake3.server_message import Gamestate, Snapshot
from protocol.quake3.stream import SERVER_INFO, SYSTEM_INFO, ConfigstringChanged, ServerCommand
from protocol.quake3.text import parse_info, to_int

_CS_MATCH_START = 21


class MapChoice(NamedTuple):
    name: str
    game_type: int


def map_of(gamestate: Gamestate) -> MapChoice:
    """Return which level the caller should load for a gamestate."""
    info = parse_info(gamestate.configstrings.get(SERVER_INFO, ""))
    return MapChoice(printable(info.get("mapname", "")), to_int(info.get("g_gametype")))


class Observer:
    """Feed it each gamestate through `start_map`, and every other update through `apply`."""

    def __init__(self, omniscient: bool = False, ruleset: str | None = None, becomes_followed: bool = False) -> None:
        self.world = World(game="quake3", playing=False)
        self.server_info: dict[str, str] = {}
        self.scene: Scene | None = None
        self.clock = StepClock()
        self.movement: MovementSettings | None = None
        self.rules = RulesetChoice(ruleset)
        self._omniscient = omniscient
        self._becomes_followed = becomes_followed
        self._game_type = self._match_start_ms = 0
        self._map_load_id = ""

    def start_map(self, gamestate: Gamestate, level: Level | None) -> None:
        """Without the level nothing blocks the view, so all that is sent and lies ahead counts as seen."""
        world = self.world
        world.map_name, game_type = map_of(gamestate)
        server_info = gamestate.configstrings.get(SERVER_INFO, "")
        self.rules.start_map(parse_info(server_info))
        ruleset = self.rules.ruleset
        self._game_type = game_type
        self._read_server_info(server_info)
        world.mode, world.mutators = ruleset.mode_of(game_type), published_mutators(self.server_info)
        if game_type not in ruleset.modes:
            log.warning(f"game type {game_type} of {ruleset.name} is unknown, so it is played as {world.mode}")
        # The server draws this number afresh each time that it loads a map, and sends the same to every client.
        world.match_id = self._map_load_id = f"{gamestate.checksum_feed & 0xFFFFFFFF:08x}"
        world.team_scores = {}
        world.playing = world.me.alive = False
        world.me.id = gamestate.client_number
        weapon_respawn_s = ruleset.weapon_respawn_s(game_type, self.server_info)
        setup = SceneSetup(self.rules, self._omniscient, self._becomes_followed, weapon_respawn_s, self.server_info)
        self.scene = Scene(world, gamestate, level, setup)
        self.clock.restart()
        self.movement = None
        if level and isinstance(world.terrain, MapTerrain):
            self.movement = MovementSettings(world, level, world.terrain, gamestate.baselines)
        earlier_events = len(world.events)
        for number, value in gamestate.configstrings.items():
            self.apply(ConfigstringChanged(number, value))
        del world.events[earlier_events:]  # those already there did not just join

    def apply(self, update: Snapshot | ServerCommand | ConfigstringChanged) -> bool:
        """Bring the world up to date, and tell whether a brain's step falls due with this update."""
        if self.scene is None:
            return False
        if isinstance(update, Snapshot):
            if not update.active:
                return False
            self.scene.see(update, self._match_start_ms)
            state = self.scene.myself.state
            if self.movement:
                self.movement.read_state(state)
            return self.clock.tick(update.time_ms, state[PLAYER["commandTime"]])
        if isinstance(update, ServerCommand):
            self.scene.roster.read_command(update.words)
            self.scene.flags.read_command(update.words)
            self.scene.objectives.read_command(update.words)
        elif update.number == SERVER_INFO:
            self._read_server_info(update.value)
            if self.movement:
                self.movement.read_server_info(self.server_info)
        elif update.number == SYSTEM_INFO and self.movement:
            self.movement.read_system_info(parse_info(update.value))
        elif update.number == _CS_MATCH_START:
            self._match_start_ms = to_int(update.value)
            self.world.match_id = f"{self._map_load_id}-{self._match_start_ms}"
        else:
            self.scene.roster.read_configstring(update.number, update.value)
            self.scene.flags.read_configstring(update.number, update.value)
            self.scene.objectives.read_configstring(update.number, update.value)
        return False

    def _read_server_info(self, configstring: str) -> None:
        self.server_info = parse_info(configstring)
        self.world.weapons = self.rules.ruleset.weapon_table(self._game_type, self.server_info)
