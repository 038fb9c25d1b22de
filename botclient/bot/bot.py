"""A bot: one brain, playing on one server for as long as it is asked to."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from botclient.bot.brain_runner import BrainRunner
from botclient.errors import Disconnected, Kicked, ServerFull, Unreachable
from botclient.games.address import Address
from botclient.games.link import GameLink, JoinOptions
from botclient.games.registry import game_at, parse_address
from botclient.logs import log
from botclient.world.brain import Brain
from botclient.world.events import Kill
from botclient.world.intent import Controls, Intent
from botclient.world.state import STEP_MS, World

REJOIN_TIMEOUT_S = 120.0
MAX_SESSIONS_WITHOUT_PLAY = 5
_REJOIN_PAUSE_S = 1.0
_REJOIN_ATTEMPT_S = 10.0  # each attempt looks the name up again, as a container may come back at another address
_LONGEST_STEP_MS = 60_000  # a longer jump of the clock is a new map, not time played

Listener = Callable[[World, Intent], None]


def connect(address: str | Address, options: JoinOptions | None = None) -> GameLink:
    """Return a session to use with `async with`, for a loop of your own. `Bot` is the ready-made loop."""
    address = parse_address(address) if isinstance(address, str) else address
    return game_at(address).join(address, options or JoinOptions())


class Bot:
    """`await Bot(MyBrain()).play("localhost", minutes=5)`. Cancel the task to leave early."""

    def __init__(self, brain: Brain, options: JoinOptions | None = None, *, seed: int = 0) -> None:
        self.brain = brain
        self.options = options or JoinOptions()
        self.link: GameLink | None = None
        """The session, while there is one."""
        self.listeners: list[Listener] = []
        """Called after each step has been sent, while `world.events` still holds its events."""
        self.hold: Callable[[World], bool] | None = None
        """While this returns True the bot stands still, and its brain is not stepped."""
        self.thinking = False
        self.played_ms = self.steps = self.kills = self.deaths = self.suicides = 0
        self.mind = BrainRunner(brain, self.options.name, seed)

    @property
    def brain_failures(self) -> int:
        return self.mind.failures

    async def play(self, address: str | Address, minutes: float | None = None, *, rejoin: bool = True) -> None:
        """Play for some game minutes, or for ever. A bot plays once.

        After a timeout or a server's restart it rejoins, with all that its brain has learned.
        Raises ConnectionFailed, GameDataError or BrainError.
        """
        options, idle_sessions, rejoin_by = self.options, 0, 0.0
        try:
            while True:
                steps_before = self.steps
                try:
                    async with connect(address, options) as link:
                        self.link = link
                        return await self._play_session(link, minutes)
                except Disconnected as ending:
                    idle_sessions = idle_sessions + 1 if self.steps == steps_before else 0
                    if isinstance(ending, Kicked) or not rejoin or idle_sessions >= MAX_SESSIONS_WITHOUT_PLAY:
                        raise
                    log.warning("rejoining", bot=options.name, cause=str(ending))
                    rejoin_by = time.monotonic() + max(self.options.connect_timeout_s, REJOIN_TIMEOUT_S)
                except (Unreachable, ServerFull):
                    if time.monotonic() >= rejoin_by:
                        raise
                finally:
                    self.link = None
                options = replace(options, connect_timeout_s=_REJOIN_ATTEMPT_S, record_appends=True)
                await asyncio.sleep(_REJOIN_PAUSE_S)
        finally:
            try:
                self.mind.close()
            finally:
                await asyncio.to_thread(self.brain.memory.flush)

    async def _play_session(self, link: GameLink, minutes: float | None) -> None:
        world = link.world
        await link.advance()
        log.info("in the game", bot=self.options.name, map=world.map_name)
        while True:
            await self._step(link, world)
            if minutes is not None and self.played_ms >= minutes * 60_000:
                return
            before_ms = world.time_ms
            await link.advance()
            elapsed_ms = world.time_ms - before_ms
            self.played_ms += elapsed_ms if 0 <= elapsed_ms <= _LONGEST_STEP_MS else STEP_MS

    async def _step(self, link: GameLink, world: World) -> None:
        if self.hold and self.hold(world):
            intent, controls = Intent(reason="waiting"), Controls(yaw_deg=world.me.yaw_deg)
        else:
            self.thinking = True
            try:
                intent, controls = await self.mind.decide(world)
            finally:
                self.thinking = False
        for text, team_only in ((intent.say, False), (intent.say_team, True)):
            if text:
                link.say(str(text), team_only)
        await link.act(controls)
        self.steps += 1
        for kill in world.events_of(Kill):
            self.kills += kill.killer == world.me.id != kill.victim
            self.deaths += kill.victim == world.me.id
            self.suicides += kill.victim == world.me.id and kill.killer in (None, kill.victim)
        for listener in self.listeners:
            listener(world, intent)
        world.events = []
