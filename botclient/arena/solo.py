"""One player alone on a server of our own, driven a step at a time."""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Self, TypeVar

from botclient.games.hosting import ServerOptions
from botclient.games.link import JoinOptions
from botclient.games.quake3.link import Quake3Link
from botclient.games.quake3.server.lockstep import Lockstep, start_server
from botclient.games.quake3.server.process import LocalServer
from botclient.world.intent import Controls
from botclient.world.state import World

Result = TypeVar("Result")

_JOIN_PACE_S = 0.005
_LOST_SNAPSHOT_S = 0.1


class Solo:
    """Use with `async with`. At speed "max" every step is exactly one frame, and `world` needs no prediction."""

    link: Quake3Link

    def __init__(self, options: ServerOptions) -> None:
        self.server = LocalServer(options)
        self._lockstep: Lockstep | None = None

    @property
    def world(self) -> World:
        return self.link.world

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            options = self.server.options
            self.server, self._lockstep = await start_server(self.server, stack)
            self.link = Quake3Link(self.server.address, JoinOptions(data=options.data, silence_timeout_s=60.0))
            await self._run_until(stack.enter_async_context(self.link), _JOIN_PACE_S)
            await self._run_until(self.link.advance(), _JOIN_PACE_S)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    async def step(self, controls: Controls) -> None:
        """Send the controls, and wait for the world that follows. Its `events` are those of this step."""
        await self.link.act(controls)
        self.world.events = []
        await self._run_until(self.link.advance(), _LOST_SNAPSHOT_S)

    async def _run_until(self, work: Awaitable[Result], patience_s: float) -> Result:
        """Await something that needs the server to run, giving it a frame each time that patience ends."""
        task = asyncio.ensure_future(work)
        try:
            while self._lockstep and not task.done():
                await self._lockstep.step()
                await asyncio.wait([task], timeout=patience_s)
            return await task
        finally:
            task.cancel()
