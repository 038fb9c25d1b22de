"""The seat of one of our brains in this process."""

import asyncio
import contextlib
import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field

from botclient.arena.own_figures import OwnFigures
from botclient.arena.plan import Entrant
from botclient.arena.result import PlayerResult
from botclient.arena.seats.seat import OutsideEntrant, Seat, is_in_game
from botclient.bot.bot import Bot
from botclient.games.address import Address
from botclient.games.hosting import Lockstep, Server, ServerOptions, Tally
from botclient.games.link import GameLink, JoinOptions
from botclient.games.registry import default_game
from botclient.world.brain import Brain
from botclient.world.events import MapStarted
from botclient.world.intent import Intent
from botclient.world.state import World
from botclient.world.things import Team

_BOTS_PER_ADDRESS = 8  # the server takes about ten challenges at once from one address
_SILENCE_TIMEOUT_S = 60.0
_FRAME_WAIT_S = 0.25  # without lockstep; after this long the match looks whether its server still runs
_THINKING_POLL_S = 0.005
_FRAGMENT_WAIT_S = 0.002


def loopback_source(index: int) -> str | None:
    """Return the address from which a bot can join a local server without waiting for the others."""
    return f"127.0.0.{1 + index // _BOTS_PER_ADDRESS}" if sys.platform == "linux" else None


class IdleBrain(Brain):
    """Stands still. It fills a seat whose player only watches, or is moved by something else."""

    def step(self, world: World) -> None:
        return None


class BotSeat(Seat):
    """One of our bots, held until the start and counted from then on."""

    def __init__(self, entrant: Entrant, brain: Brain, server: ServerOptions, *, index: int = 0, seed: int = 0) -> None:
        options = JoinOptions(
            entrant.name,
            entrant.team,
            data=server.data,
            omniscient=entrant.omniscient,
            # In lockstep the server is silent while any brain thinks.
            silence_timeout_s=math.inf if server.speed == "max" else _SILENCE_TIMEOUT_S,
            source_host=loopback_source(index),
            ruleset=server.ruleset,
        )
        self.name = entrant.name
        self.entrant = entrant
        """Its entry in the plan."""
        self.bot = Bot(brain, options, seed=seed)
        """The bot, whose `listeners` may be added to before the match."""
        self.stepped = asyncio.Event()
        """Set after each step, and when the bot is gone."""
        self.awaits_restart = False
        """Whether the bot is held until the map restarts."""
        self.is_held = False
        """While this is True the bot stands still."""
        self._figures = OwnFigures(entrant, self.bot)
        self._task: asyncio.Task[None] | None = None
        self.bot.hold = self._holds
        self.bot.listeners.append(self._note_step)

    @property
    def playing(self) -> bool:
        """Whether the bot is on the server, or on its way there."""
        return self._task is not None and not self._task.done()

    @property
    def started(self) -> bool:
        """Whether the match has begun for it."""
        return self._figures.is_running

    @property
    def elapsed_ms(self) -> int:
        """The game time since then."""
        return self._figures.elapsed_ms

    @property
    def kills_seen(self) -> int:
        """How often it has heard of one player killing another since then."""
        return self._figures.kills_seen

    @property
    def team_points(self) -> Mapping[Team, int]:
        """The teams' points since then, as it was told them."""
        return self._figures.team_points

    @property
    def link(self) -> GameLink | None:
        """Its session, while there is one."""
        return self.bot.link

    @property
    def failure(self) -> BaseException | None:
        if self._task is None or not self._task.done() or self._task.cancelled():
            return None
        return self._task.exception()

    def join(self, address: Address, minutes: float | None = None) -> None:
        """Start the bot, which does not rejoin if it is dropped."""
        self._task = asyncio.create_task(self.bot.play(address, minutes, rejoin=False))
        self._task.add_done_callback(lambda _: self.stepped.set())

    def enter(self, server: Server) -> None:
        self.join(server.address)

    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        if not self.bot.steps:
            return False
        return self.entrant.team is Team.SPECTATOR or is_in_game(self.entrant, players)

    def expect_restart(self) -> None:
        self.awaits_restart = True

    @property
    def has_restarted(self) -> bool:
        return not self.awaits_restart

    async def before_frame(self) -> bool:
        if not self.playing or not self.bot.steps:
            return False
        self.stepped.clear()
        return True

    async def wait_for_frame(self, lockstep: Lockstep | None) -> None:
        """In lockstep, wait until the bot has answered the frame, however long its brain takes."""
        if lockstep is None:
            await self._steps_within(_FRAME_WAIT_S)
            return
        if not self.stepped.is_set():  # the snapshot has most likely come, and a timer costs more than a turn
            await asyncio.sleep(0)
        while not self.stepped.is_set() and not await self._steps_within(self._poll_s):
            # The rest of a snapshot in fragments comes only when the server runs again.
            if not self.bot.thinking and not await lockstep.idle():
                return

    def expect_end(self) -> None:
        if self.link:
            default_game().hosting().request_shot_counts(self.link)

    def result(self, tally: Tally) -> PlayerResult:
        return self._figures.result(tally, str(self.failure) if self.failure else None)

    async def leave(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
        else:
            self.bot.brain.finish()

    def _holds(self, world: World) -> bool:
        if self.awaits_restart and world.events_of(MapStarted):
            self._begin(world)
        return self.is_held or self.awaits_restart or not self.started

    def _begin(self, world: World) -> None:
        """Let the bot go, and hide from its brain what happened before the restart."""
        self.awaits_restart = False
        restart = world.events_of(MapStarted)[-1]
        world.events = world.events[world.events.index(restart) :]
        if not self.started:
            self._figures.run_from(world.time_ms)

    def _note_step(self, world: World, intent: Intent) -> None:
        self.stepped.set()

    @property
    def _poll_s(self) -> float:
        return _THINKING_POLL_S if self.bot.thinking else _FRAGMENT_WAIT_S

    async def _steps_within(self, seconds: float) -> bool:
        if not self.stepped.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self.stepped.wait()
        return self.stepped.is_set()


@dataclass(frozen=True)
class ReadyBrain(OutsideEntrant):
    """The entry in a plan for a brain that has been made already."""

    instance: Brain = field(kw_only=True)

    def make_seat(self, index: int, server: ServerOptions) -> BotSeat:
        return BotSeat(self, self.instance, server, index=index, seed=index)
