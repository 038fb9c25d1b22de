"""A lockstep match on a thread of its own, so that code with no event loop can drive its agents."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import NamedTuple

from botclient.arena.driving import drive, driven_seats
from botclient.arena.match import Match
from botclient.arena.plan import MatchPlan
from botclient.errors import ServerError
from botclient.world.events import Event
from botclient.world.intent import Controls
from botclient.world.state import World

_CLOSE_TIMEOUT_S = 10.0

Driver = Callable[[World], Controls]
"""Gives an agent's controls for each frame of one action."""


class _Request(NamedTuple):
    work: Callable[[], Awaitable[None]]
    done: Future[None]


class Session:
    """Runs a match for blocking callers. Between calls the game stands still, and the agents' worlds with it."""

    def __init__(self, plan: MatchPlan) -> None:
        self.match = Match(plan)
        """The match. Its server starts with the first `restart`."""
        self.agents = driven_seats(self.match)
        """The seats of the plan's `Driven` players."""
        self._thread = threading.Thread(target=self._run, name="botclient match", daemon=True)
        self._requests: asyncio.Queue[_Request] = asyncio.Queue()
        self._serving: asyncio.Task[object] | None = None
        self._started: Future[None] = Future()
        self._ended: Future[None] = Future()

    @property
    def has_ended(self) -> bool:
        """Whether the match has failed or been closed."""
        return self._ended.done()

    def restart(self) -> None:
        """Start the game afresh."""
        if self._thread.ident is None:
            self._thread.start()
            self._wait_for(self._started)
        else:
            self._call(self.match.restart)

    def advance(self, drivers: Sequence[Driver], frames: int) -> list[list[Event]]:
        """Play some frames with a driver for each agent, and return each agent's events of those frames."""
        events: list[list[Event]] = [[] for _ in self.agents]
        self._call(partial(self._play, drivers, frames, events))
        return events

    def close(self) -> None:
        """End the match and its server."""
        if self._serving is None or self.has_ended:
            return
        with contextlib.suppress(RuntimeError):  # it has just ended by itself
            self._serving.get_loop().call_soon_threadsafe(self._serving.cancel)
        if self._thread is not threading.current_thread():
            self._thread.join(_CLOSE_TIMEOUT_S)

    def _call(self, work: Callable[[], Awaitable[None]]) -> None:
        request = _Request(work, Future())
        if self._serving:
            with contextlib.suppress(RuntimeError):  # it has ended, which the wait reports
                self._serving.get_loop().call_soon_threadsafe(self._requests.put_nowait, request)
        self._wait_for(request.done)

    def _wait_for(self, done: Future[None]) -> None:
        wait([done, self._ended], return_when=FIRST_COMPLETED)
        if not done.done():
            raise self._ended.exception() or ServerError("The environment's match has ended; call reset.")

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except asyncio.CancelledError:
            self._ended.set_result(None)
        except BaseException as error:  # the caller would wait for ever on any that is not passed on
            self._ended.set_exception(error)

    async def _serve(self) -> None:
        self._serving = asyncio.current_task()
        async with self.match.running():
            self._started.set_result(None)
            while True:
                request = await self._requests.get()
                await request.work()
                request.done.set_result(None)

    async def _play(self, drivers: Sequence[Driver], frames: int, events: list[list[Event]]) -> None:
        for _ in range(frames):
            controls = [driver(agent.world) for agent, driver in zip(self.agents, drivers, strict=True)]
            await drive(self.match, *controls)
            for agent, own_events in zip(self.agents, events, strict=True):
                own_events += agent.world.events
