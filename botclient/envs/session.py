"""A lockstep match on a thread of its own, in which some players wait for their moves from outside."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable, Sequence

from botclient.arena.match import Match
from botclient.arena.plan import Entrant, MatchPlan
from botclient.arena.seat import Seat
from botclient.bot.brain_runner import BrainRunner
from botclient.bot.characters import find_character
from botclient.errors import ServerError
from botclient.world.brain import Brain
from botclient.world.events import Event, MapStarted
from botclient.world.intent import Controls, Intent
from botclient.world.state import World

AGENT = "agent"  # in place of a brain's name
_CHECK_S = 0.5
_CLOSE_TIMEOUT_S = 10.0

Driver = Callable[[World], Controls]


class _NoBrain(Brain):
    def step(self, world: World) -> None:
        return None


class Agent(BrainRunner):
    """Between calls of the session, `world` stands still and `events` holds all since the call before."""

    world: World

    def __init__(self, brain: Brain, name: str, on_waiting: Callable[[], None]) -> None:
        super().__init__(brain, name, 0)
        self.name = name
        self.events: list[Event] = []
        self._on_waiting = on_waiting
        self._driver: Driver | None = None
        self._frames_left = 0
        self._awaits_restart = False
        self._go = asyncio.Event()

    def release(self, driver: Driver | None, frames: int) -> None:
        """Play some frames; or with no driver, stand still until the map restarts."""
        self._driver, self._frames_left, self._awaits_restart = driver, frames, driver is None
        self.events = []
        self._go.set()

    async def decide(self, world: World) -> tuple[Intent, Controls]:
        self.world = world
        self.events += world.events
        if self._awaits_restart and world.events_of(MapStarted):
            self._awaits_restart, self._frames_left = False, 0
        if self._frames_left <= 0 and not self._awaits_restart:
            self._go.clear()
            self._on_waiting()
            await self._go.wait()
        self._frames_left -= 1
        return Intent(), self._driver(world) if self._driver else Controls(yaw_deg=world.me.yaw_deg)


class _AgentMatch(Match):
    def __init__(self, plan: MatchPlan, on_waiting: Callable[[], None]) -> None:
        self.agents: list[Agent] = []
        self._on_waiting = on_waiting
        super().__init__(plan)

    def seat_for(self, entrant: Entrant, index: int) -> Seat:
        if entrant.brain != AGENT:
            return super().seat_for(entrant, index)
        data = self.plan.server.data
        seat = Seat(entrant, _NoBrain(character=find_character(entrant.character, data)), index, 0, data, True)
        self.agents.append(Agent(seat.bot.brain, entrant.name, self._on_waiting))
        seat.bot.mind = self.agents[-1]
        return seat


class Session:
    """Each call returns when every agent waits again. The server starts with the first `restart`."""

    def __init__(self, plan: MatchPlan) -> None:
        self._arrivals: queue.SimpleQueue[None] = queue.SimpleQueue()
        self.match = _AgentMatch(plan, lambda: self._arrivals.put(None))
        self.agents = self.match.agents
        self._thread = threading.Thread(target=self._serve, name="botclient match", daemon=True)
        self._failure: BaseException | None = None
        self._playing: asyncio.Task[object] | None = None

    @property
    def has_ended(self) -> bool:
        return not self._thread.is_alive()

    def restart(self) -> None:
        if self._thread.ident is None:
            self._thread.start()
            self._wait()
        else:
            self._run([None] * len(self.agents), 0)

    def advance(self, drivers: Sequence[Driver], frames: int) -> None:
        self._run(drivers, frames)

    def close(self) -> None:
        if self._playing and self._thread.is_alive():
            with contextlib.suppress(RuntimeError):  # it has just ended by itself
                self._playing.get_loop().call_soon_threadsafe(self._playing.cancel)
            if self._thread is not threading.current_thread():
                self._thread.join(_CLOSE_TIMEOUT_S)

    def _run(self, drivers: Sequence[Driver | None], frames: int) -> None:
        def release() -> None:
            if not frames:
                with contextlib.suppress(ServerError):  # the match reports it
                    self.match.server.command("map_restart 0")
            for agent, driver in zip(self.agents, drivers, strict=True):
                agent.release(driver, frames)

        self._check()
        if self._playing:
            self._playing.get_loop().call_soon_threadsafe(release)
        self._wait()

    def _wait(self) -> None:
        waiting = 0
        while waiting < len(self.agents):
            try:
                self._arrivals.get(timeout=_CHECK_S)
                waiting += 1
            except queue.Empty:
                self._check()

    def _check(self) -> None:
        failure = self._failure or next(filter(None, (seat.failure for seat in self.match.seats)), None)
        if failure or self.has_ended:
            self.close()
            raise failure or ServerError("The environment's match has ended; call reset.")

    def _serve(self) -> None:
        async def play() -> None:
            self._playing = asyncio.current_task()
            await self.match.play(record=None)

        try:
            asyncio.run(play())
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self._failure = error
