"""A lockstep match on a thread of its own, so that code with no event loop can drive its agents."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from botclient.arena.driving import driven_seats
from botclient.arena.match import Match
from botclient.arena.plan import MatchPlan
from botclient.errors import ServerError

_CLOSE_TIMEOUT_S = 10.0


class _Request(NamedTuple):
    work: Callable[[], Awaitable[None]]
    done: Future[None]


class Session:
    """Runs a match for blocking callers. Between calls the game stands still, and the agents' worlds with it."""

    def __init__(self, plan: MatchPlan, record: Path | None, appends: bool) -> None:
        self.match = Match(plan)
        """The match. Its server starts with the first `restart`."""
        self.agents = driven_seats(self.match)
        """The seats of the plan's `Driven` players."""
        first = self.agents[0].bot
        first.options = replace(first.options, record=record, record_appends=appends)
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
        is_new = self._thread.ident is None
        if is_new:
            self._thread.start()
        self._wait_for(self._started)
        if not is_new:
            self.call(self.match.restart)

    def close(self) -> None:
        """End the match and its server."""
        if self._serving is None or self.has_ended:
            return
        with contextlib.suppress(RuntimeError):  # it has just ended by itself
            self._serving.get_loop().call_soon_threadsafe(self._serving.cancel)
        if self._thread is not threading.current_thread():
            self._thread.join(_CLOSE_TIMEOUT_S)

    def call(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do some work on the match's thread. An interruption is raised once it is done, so that nothing then moves."""
        request = _Request(work, Future())
        if self._serving:
            with contextlib.suppress(RuntimeError):  # it has ended, which the wait reports
                self._serving.get_loop().call_soon_threadsafe(self._requests.put_nowait, request)
        try:
            self._wait_for(request.done)
        finally:
            if not request.done.done():
                wait([request.done, self._ended], _CLOSE_TIMEOUT_S, FIRST_COMPLETED)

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
