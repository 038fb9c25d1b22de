"""Updates from the protocol in, a `World` out. Live play and replay both go through here."""

from botclient.games.unreal import units
from botclient.games.unreal.map_state import MapState
from botclient.games.unreal.roster import TEAMS, clean_name
from botclient.games.unreal.tables import WEAPONS, ut3_weapons
from botclient.logs import log
from botclient.navigation.navigator import Navigator
from botclient.world.events import MapStarted
from botclient.world.mode import Mode
from botclient.world.state import STEP_MS, Latency, World
from botclient.world.things import Me
from protocol.gamebots import exports, messages
from protocol.gamebots.stream import Batch, Dialect, Handshake, Update

GAME = "unreal"
"""The value of `World.game`."""
_MODES = {
    "botdeathmatch": Mode.FFA,
    "botscenario": Mode.FFA,
    "botctfgame": Mode.CTF,
    "botteamgame": Mode.TDM,
    "botdoubledomination": Mode.DOUBLE_DOMINATION,
    "botdomination": Mode.DOMINATION,
}
_TEAM_COUNT = len(TEAMS)
_STEP_SLACK_MS = 10  # times come in hundredths of a second


class Observer:
    """Keeps one bot's `World` current from a server's updates, and tells when its brain is to step."""

    def __init__(self, with_navigation: bool = True, omniscient: bool = False) -> None:
        self.world = World(game=GAME, playing=False, latency=Latency(STEP_MS, STEP_MS, STEP_MS))
        """The same object from map to map."""
        self.map_state: MapState | None = None
        """None until a map has started."""
        self.is_paused = False
        """Whether the server has paused the game or its bots."""
        self._with_navigation = with_navigation
        self._omniscient = omniscient
        self._is_announced = self._follows_batch = False
        self._pose_interval_ms = STEP_MS
        self._last_step_ms: int | None = None

    def apply(self, update: Update) -> bool:
        """Bring the world up to date, and tell whether a brain's step falls due with this update."""
        if isinstance(update, Handshake):
            self.start_map(update)
            return False
        if self.map_state is None and isinstance(update, Batch):
            self._start_without_handshake(update)
        if self.map_state is None:
            return False
        if isinstance(update, Batch):
            return self._see(self.map_state, update)
        awaits_last_trace = self._is_announced and len(self.map_state.zone_sight.unanswered) == 1
        if awaits_last_trace and isinstance(update, messages.Traced):
            self.map_state.take(update)  # UT3 answers traces only once we play
            if not self.map_state.zone_sight.unanswered:
                self.build_navigation()
            return False
        self.map_state.take(update)
        return self._follow_clock(update)

    def start_map(self, handshake: Handshake) -> None:
        """Forget the last map, and start the one that a handshake describes."""
        world, info = self.world, handshake.info
        world.map_name = clean_name(info.level)
        has_teams = info.max_teams is not None
        world.mode = _MODES.get(info.gametype.lower(), Mode.TDM if has_teams else Mode.FFA)
        if has_teams and not world.mode.has_teams:  # UT3's team deathmatch goes by the name of its parent
            world.mode = Mode.TDM
        if info.gametype and info.gametype.lower() not in _MODES:
            log.warning(f"game type {clean_name(info.gametype)} is unknown, so it is played as {world.mode}")
        classes = (each for each in handshake.others if isinstance(each, exports.ItemClass))
        world.weapons = ut3_weapons(classes) if handshake.dialect is Dialect.UT3 else WEAPONS
        world.me = Me(alive=False, eye_height=units.EYE_HEIGHT)
        world.navigation = world.trip = world.exact_motion = None
        world.team_scores, world.projectiles_by_id, world.playing = {}, {}, False
        self.is_paused = info.game_paused or info.bots_paused
        self._is_announced, self._last_step_ms = False, None
        self.map_state = MapState(world, handshake, self._omniscient)

    def build_navigation(self) -> None:
        """Make the nav graph, with as much of the survey as is in. The first call compiles a kernel."""
        if not (self.map_state and self._with_navigation):
            return
        graph = self.map_state.layout.graph(self.map_state.zone_sight.sight)
        if graph:
            self.world.navigation = Navigator(graph, self.map_state.terrain.is_unwalled)

    def _start_without_handshake(self, batch: Batch) -> None:
        """A capture may begin in mid-game. Every id starts with the map's name."""
        for own in batch.messages:
            if isinstance(own, messages.Myself):
                level = own.id.removeprefix("SELF_").rpartition(".")[0]
                max_teams = _TEAM_COUNT if own.team < _TEAM_COUNT else None
                self.start_map(Handshake(exports.GameInfo(level=level, max_teams=max_teams)))

    def _see(self, map_state: MapState, batch: Batch) -> bool:
        world = self.world
        world.time_ms, world.playing = units.milliseconds(batch.time_s), not self.is_paused
        if not self._is_announced:
            self._is_announced = True
            world.events.append(MapStarted(world.time_ms, world.map_name))
            if world.navigation is None:
                self.build_navigation()
        map_state.see(batch)
        self._follows_batch = True
        return self._is_step_due()

    def _follow_clock(self, update: Update) -> bool:
        """Only batches carry the time, and none comes while we are dead or the game is paused."""
        world = self.world
        match update:
            case messages.Pose() if self._follows_batch:
                self._follows_batch = False  # it is of the batch's own moment
            case messages.Pose() if world.me.alive:
                world.time_ms += self._pose_interval_ms
                for player in world.players.visible():
                    player.position += player.velocity.flat() * (self._pose_interval_ms / 1000)
                return self._is_step_due()
            case messages.Configured():
                interval_s = update.vision_time / max(1, update.loc_update_multiplier)
                self._pose_interval_ms = max(STEP_MS, units.milliseconds(interval_s))
            case messages.Paused() | messages.Resumed():
                self.is_paused = isinstance(update, messages.Paused)
                world.playing = not self.is_paused
            case messages.Pong(time=float(time_s)) if self._is_announced and not world.me.alive:
                world.time_ms = units.milliseconds(time_s)
                return self._is_step_due()
            case messages.Died():
                return self._is_announced
            case messages.GameRestart(finished=True):
                self._is_announced = False
            case messages.Finished():
                world.playing = False
        return False

    def _is_step_due(self) -> bool:
        now, last = self.world.time_ms, self._last_step_ms
        if self.is_paused or (last is not None and abs(now - last) < STEP_MS - _STEP_SLACK_MS):
            return False
        self._last_step_ms = now
        return True
