"""A lockstep match with an event loop of its own, so that code with none can drive its agents."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from botclient.arena.driving import driven_seats
from botclient.arena.match import Match
from botclient.arena.plan import MatchPlan
from botclient.envs.interruption import InterruptionPutOff
from botclient.errors import ServerError

Work = Callable[[], Awaitable[object]]


class Session:
    """Runs a match for blocking callers. Between calls the game stands still, and the agents' worlds with it."""

    def __init__(self, plan: MatchPlan, record: Path | None, appends: bool) -> None:
        self.match = Match(plan)
        """The match. Its server starts with the first `restart`."""
        self.agents = driven_seats(self.match)
        """The seats of the plan's `Driven` players."""
        self.has_ended = False
        """Whether the match has failed or been closed."""
        first = self.agents[0].bot
        first.options = replace(first.options, record=record, record_appends=appends)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._cleanup = contextlib.AsyncExitStack()
        self._helper = ThreadPoolExecutor(1, "botclient match")

    def restart(self) -> None:
        """Start the game afresh."""
        if self._loop:
            self.call(self.match.restart)
        else:
            self._loop = asyncio.new_event_loop()
            self.call(lambda: self._cleanup.enter_async_context(self.match.running()))

    def close(self) -> None:
        """End the match and its server."""
        if self._loop is None or self.has_ended:
            return
        self.has_ended = True
        try:
            self._run(self._leave)
        finally:
            self._loop.close()
            self._helper.shutdown()

    def call(self, work: Work) -> None:
        """Do some work in the match. Ctrl-C is raised once that is done; a second one, or a failure, ends the match."""
        if self.has_ended:
            raise ServerError("The environment's match has ended; call reset.")
        with InterruptionPutOff():
            try:
                self._run(work)
            except BaseException:
                self.close()
                raise

    def _run(self, work: Work) -> None:
        """The caller's thread is the quickest, but in a notebook it has a loop running already."""
        assert self._loop
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            self._helper.submit(self._run, work).result()
            return
        task = self._loop.create_task(_stopping_loop(work(), self._loop))
        try:
            while not task.done():  # work that was broken off stops the loop too, when it is cancelled
                self._loop.run_forever()
        finally:
            if task.done():  # a Ctrl-C inside it ends the loop too, and asyncio would log it as never retrieved
                task.result()

    async def _leave(self) -> None:
        with contextlib.suppress(RuntimeError):  # as Python exits, it starts no more threads to flush memories on
            await self._cleanup.aclose()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


async def _stopping_loop(work: Awaitable[object], loop: asyncio.AbstractEventLoop) -> None:
    """`run_until_complete` would stop the loop only in a further turn."""
    try:
        await work
    finally:
        loop.stop()
