"""Lockstep with an unmodified server: it runs a frame only when told to, and then as fast as it can.

The console's `writeconfig` blocks while its file is a FIFO with no reader, which gates the server's main loop.
Two gates alternate, because with one the server could slip through twice. The loop reads packets before it runs
console commands, so a frame is split into two 25 ms loops: our moves are read between them, and the game runs in
the second. The built-in bots are paused in the first, or they would think twice a frame and play far worse.
"""

import asyncio
import os
from typing import Self

from botclient.arena.server import LocalServer
from botclient.errors import ServerError

PARK_TIMEOUT_S = 60.0
_POLL_S = 0.25
_STEP = "writeconfig gate{gate}.cfg;bot_pause 1;wait;bot_pause 0;wait;set gate 0"  # ending in `wait` would lose a loop
_PARKED = "Writing gate"  # printed just before it blocks


class LockstepUnavailable(ServerError):
    """This system or server cannot be gated."""


class Lockstep:
    """Gates a server that was started with `speed="max"` and `async with`. Leaving ends the server.

    A line given to the server's console between steps runs after the next frame.
    """

    def __init__(self, server: LocalServer) -> None:
        self._server = server
        self._gate = 0
        self._open_gate: int | None = None
        self._parked = asyncio.Event()
        self._watch: asyncio.TimerHandle | None = None
        self._idle_polls = 0

    async def __aenter__(self) -> Self:
        try:
            for gate in (0, 1):
                os.mkfifo(self._server.folder / f"gate{gate}.cfg")
        except (AttributeError, OSError) as error:
            raise LockstepUnavailable(f"this system has no FIFOs ({error})") from None
        self._server.listeners.append(self._hear)
        self._poll()
        # Frames so far took one 50 ms loop each, so the gate falls at the start of a frame. The .5 ends all sleeping.
        self._server.command("fixedtime 25;sv_fps 1000.5;" + _STEP.format(gate=0))
        try:
            await self._wait_until_parked()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._watch:
            self._watch.cancel()
        self._server.kill()  # it cannot shut down by itself from inside a gate
        self._close_gate()

    async def step(self) -> None:
        """Run one frame. On return its snapshots have been sent, and the server waits again."""
        self._parked.clear()
        self._server.command(_STEP.format(gate=1 - self._gate))
        self._open_gate = os.open(f"{self._server.folder}/gate{self._gate}.cfg", os.O_RDONLY | os.O_NONBLOCK)
        self._gate = 1 - self._gate
        await self._wait_until_parked()
        self._close_gate()

    async def _wait_until_parked(self) -> None:
        self._idle_polls = 0
        await self._parked.wait()
        self._server.check()
        if self._idle_polls * _POLL_S >= PARK_TIMEOUT_S:
            raise ServerError(f"The server did not finish a frame in {PARK_TIMEOUT_S:g} s.")

    def _poll(self) -> None:
        """Put a deadline on every wait, for less than a timer for each would cost."""
        self._idle_polls += not self._parked.is_set()
        if self._server.stopped or self._idle_polls * _POLL_S >= PARK_TIMEOUT_S:
            self._parked.set()
        self._watch = asyncio.get_running_loop().call_later(_POLL_S, self._poll)

    def _hear(self, line: str) -> bool:
        if is_ours := line.startswith(_PARKED):
            self._parked.set()
        return is_ours

    def _close_gate(self) -> None:
        if self._open_gate is not None:
            os.close(self._open_gate)
            self._open_gate = None
