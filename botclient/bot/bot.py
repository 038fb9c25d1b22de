"""A bot: one brain, playing on one server for as long as it is asked to."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from botclient.bot.brain_runner import BrainRunner
from botclient.bot.punctuality import Punctuality
from botclient.errors import Disconnected, Kicked, ServerFull, Unreachable
from botclient.games.address import Address
from botclient.games.link import GameLink, JoinOptions
from botclient.games.registry import game_at, parse_address
from botclient.logs import log
from botclient.perception.perception import Perception
from botclient.world.brain import Brain
from botclient.world.events import Kill
from botclient.world.intent import Controls, Intent
from botclient.world.radio import RadioNetwork
from botclient.world.state import STEP_MS, World
from characteristics import Character

REJOIN_TIMEOUT_S = 120.0
MAX_SESSIONS_WITHOUT_PLAY = 5
_REJOIN_PAUSE_S = 1.0
_REJOIN_ATTEMPT_S = 10.0  # each attempt looks the name up again, as a container may come back at another address
_LONGEST_STEP_MS = 60_000  # a longer jump of the clock is a new map, not time played
_MINUTE_MS = 60_000
_DEFAULT_RADIO_NETWORK = RadioNetwork()  # lets bots that were made separately find their team-mates

Listener = Callable[[World, Intent], None]


def connect(address: str | Address, options: JoinOptions | None = None) -> GameLink:
    """Return a session to use with `async with`, for a loop of your own. `Bot` is the ready-made loop."""
    address = parse_address(address) if isinstance(address, str) else address
    return game_at(address).join(address, options or JoinOptions())


class Bot:
    """Plays one brain on a server: `await Bot(MyBrain()).play("localhost", minutes=5)`.

    Cancel the task to leave early. `seed` is for the body's aim.
    """

    def __init__(self, brain: Brain, options: JoinOptions | None = None, *, seed: int = 0) -> None:
        if brain.radio_network is None:
            brain.radio_network = _DEFAULT_RADIO_NETWORK
        self.brain = brain
        """What decides each step."""
        self.options = options or JoinOptions()
        """How it joins."""
        self.link: GameLink | None = None
        """The session, while there is one."""
        self.listeners: list[Listener] = []
        """Called after each step has been sent, with the brain's world, while its `events` are still that step's."""
        self.hold: Callable[[World], bool] | None = None
        """While this returns True the bot stands still, and its brain is not stepped."""
        self.thinking = False
        """True while a step of the brain is under way."""
        self.played_ms = 0
        """Game time played, over all sessions and maps."""
        self.steps = 0
        """How many steps it has answered, held ones included."""
        self.kills = 0
        """How often it has killed another player, team-mates included."""
        self.deaths = 0
        """How often it has died, suicides included."""
        self.suicides = 0
        """How often it has died by its own hand, or by the map."""
        self.mind = BrainRunner(brain, self.options.name, seed)
        """Steps the brain, and has the body turn each intent into controls."""
        self._perception = Perception(brain.character)

    @property
    def brain_failures(self) -> int:
        """How many of the brain's steps have raised. The bot stood still for each."""
        return self.mind.failures

    def become(self, character: Character) -> None:
        """Keep to another character's limits from now on. The brain keeps its own character, and so its tastes."""
        self._perception.become(character)
        self.mind.become(character)

    async def play(self, address: str | Address, minutes: float | None = None, *, rejoin: bool = True) -> None:
        """Play for some game minutes, or for ever. A bot plays once.

        After a timeout or a server's restart it rejoins, with all that its brain has learned.
        Raises ConnectionFailed, GameDataError or BrainError.
        """
        try:
            await self._play_sessions(address, minutes, rejoin)
        finally:
            try:
                self.mind.close()
            finally:
                await asyncio.to_thread(self.brain.memory.flush)

    async def _play_sessions(self, address: str | Address, minutes: float | None, rejoin: bool) -> None:
        options = self.options
        sessions_without_play = 0
        rejoin_by_s = 0.0  # already past, so that a first join that fails is not tried again
        while True:
            steps_before = self.steps
            try:
                async with connect(address, options) as link:
                    self.link = link
                    return await self._play_session(link, minutes)
            except Disconnected as ending:
                has_played = self.steps > steps_before
                sessions_without_play = 0 if has_played else sessions_without_play + 1
                if isinstance(ending, Kicked) or not rejoin or sessions_without_play >= MAX_SESSIONS_WITHOUT_PLAY:
                    raise
                log.warning("rejoining", bot=options.name, cause=str(ending))
                rejoin_by_s = time.monotonic() + max(self.options.connect_timeout_s, REJOIN_TIMEOUT_S)
            except (Unreachable, ServerFull):
                if time.monotonic() >= rejoin_by_s:
                    raise
            finally:
                self.link = None
            options = replace(options, connect_timeout_s=_REJOIN_ATTEMPT_S, record_appends=True)
            await asyncio.sleep(_REJOIN_PAUSE_S)

    async def _play_session(self, link: GameLink, minutes: float | None) -> None:
        world = link.world
        await link.advance()
        log.info("in the game", bot=self.options.name, map=world.map_name)
        punctuality = Punctuality(self.options.name)
        while True:
            await self._step(link, world)
            punctuality.note_step(getattr(link, "steps_skipped", 0))
            if minutes is not None and self.played_ms >= minutes * _MINUTE_MS:
                return
            before_ms = world.time_ms
            await link.advance()
            elapsed_ms = world.time_ms - before_ms
            self.played_ms += elapsed_ms if 0 <= elapsed_ms <= _LONGEST_STEP_MS else STEP_MS

    async def _step(self, link: GameLink, game_world: World) -> None:
        is_held = self.hold is not None and self.hold(game_world)
        world = self._perception.perceive(game_world, is_waiting=is_held)
        if is_held:
            intent, controls = Intent(reason="waiting"), Controls(yaw_deg=game_world.me.yaw_deg)
        else:
            intent, controls = await self._decide(world)
        game_world.trip = world.trip
        if intent.say:
            link.say(str(intent.say), team_only=False)
        if intent.say_team:
            link.say(str(intent.say_team), team_only=True)
        await link.act(controls)
        self.steps += 1
        if game_world.events:
            self._count_kills(game_world)
        for listener in self.listeners:
            listener(world, intent)
        world.events, game_world.events = [], []

    async def _decide(self, world: World) -> tuple[Intent, Controls]:
        self.thinking = True
        try:
            return await self.mind.decide(world)
        finally:
            self.thinking = False

    def _count_kills(self, world: World) -> None:
        for kill in world.events_of(Kill):
            if kill.is_by(world.me):
                self.kills += 1
            elif kill.victim == world.me.id:
                self.deaths += 1
                if kill.is_suicide:
                    self.suicides += 1
