"""Lockstep with an unmodified server: it runs the frames of a step only when told to, and then as fast as it can.

The console's `writeconfig` blocks while its file is a full FIFO, which gates the server's main loop. It has by then
opened the file and formatted its settings, beside our own step. The loop reads packets before it runs console commands,
so after the gate comes an idle loop of 1 ms: our moves are read next, and only then does a loop with the rest of the
frames' time run the game. The built-in bots are paused in idle loops, or they would think more than once a step and
play far worse.
"""

import asyncio
import contextlib
import mmap
import os
import secrets
import sys
import threading
from collections import deque
from pathlib import Path
from typing import Self

from botclient.errors import ServerError
from botclient.games.hosting import LockstepUnavailable, Server
from botclient.games.quake3.server.frames import frame_ms
from botclient.world.state import STEP_MS

if sys.platform == "linux":
    import fcntl

PARK_TIMEOUT_S = 60.0
FIRST_PARK_TIMEOUT_S = 10.0
_POLL_S = 0.25
_GATE = "set bot_pause 1;set fixedtime 1;writeconfig {gate}"
_FRAME = "set bot_pause 0;set fixedtime {rest_ms};wait;"
_GATE_COUNT = 3  # the one that opens, the one at which the server stops next, and one that is shut meanwhile
# All are copied in each step. A server's settings, about 3,000, must fit; with one page they would not block again.
_GATE_BYTES = max(1 << 15, 2 * mmap.PAGESIZE)
_FILLING = bytes(1 << 20)  # more than a FIFO holds


class _Gate:
    """A FIFO in the server's folder."""

    def __init__(self, folder: Path) -> None:
        name = f"gate-{secrets.token_hex(8)}.cfg"  # which no player can know, so no text of theirs passes for a stop
        self.command = _GATE.format(gate=name)
        """Brings the server here."""
        self.announcement = f"Writing {name}."
        """What the server prints just before it stops, after whatever the game has left on the line."""
        self._path = folder / name

    def make(self, cleanup: contextlib.ExitStack) -> None:
        """Make the FIFO, shut."""
        os.mkfifo(self._path)
        self._pipe = os.open(self._path, os.O_RDWR | os.O_NONBLOCK)
        cleanup.callback(os.close, self._pipe)
        if sys.platform == "linux":
            fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, _GATE_BYTES)
        self._room_bytes = os.write(self._pipe, _FILLING)

    def open(self) -> None:
        os.read(self._pipe, self._room_bytes)

    def shut(self) -> None:
        with contextlib.suppress(BlockingIOError):  # it is shut already
            os.write(self._pipe, _FILLING)


class Lockstep:
    """Gates a server that was started with `speed="max"`. Leaving ends the server.

    A line given to the server's console between steps runs before the next frame.
    """

    _parked: asyncio.Future[None]

    def __init__(self, server: Server) -> None:
        self._server = server
        self._gates = deque(_Gate(server.folder) for _ in range(_GATE_COUNT))  # the server stops at the first
        self._announcements = tuple(gate.announcement for gate in self._gates)
        self._cleanup = contextlib.ExitStack()
        self._watch: asyncio.TimerHandle | None = None
        self._polls_left = 0
        self._idle_loops = 0
        self._frame_ms = frame_ms(server.options)
        self._max_idle_loops = self._frame_ms - 2  # with the gate's own loop, they must not add up to a frame
        self._owed_ms = 0  # the time of past steps that was too short for a frame

    async def __aenter__(self) -> Self:
        try:
            for gate in self._gates:
                gate.make(self._cleanup)
        except (AttributeError, OSError) as error:
            self._cleanup.close()
            raise LockstepUnavailable(f"this system has no FIFOs ({error})") from None
        self._loop, self._loops_thread = asyncio.get_running_loop(), threading.get_ident()
        self._parked, self._polls_left = self._loop.create_future(), round(FIRST_PARK_TIMEOUT_S / _POLL_S)
        self._server.listeners.append(self._hear)
        self._watch = asyncio.get_running_loop().call_later(_POLL_S, self._poll)
        # Frames so far took one 50 ms loop each, so the gate falls at the start of a frame. The .5 ends all sleeping.
        try:
            self._server.command(f"sv_fps 1000.5;timescale {self._frame_ms};" + self._gates[0].command)
            await self._parked
            self._server.check()
            if self._polls_left <= 0:
                raise LockstepUnavailable("this server does not stop at the gate")
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._watch:
            self._watch.cancel()
        self._server.kill()  # it cannot shut down by itself from inside a gate
        self._cleanup.close()

    async def step(self) -> None:
        """Run the frames of one step. On return the last one's snapshots have been sent, and the server waits again."""
        frames, self._owed_ms = divmod(self._owed_ms + STEP_MS, self._frame_ms)
        rest_ms = frames * self._frame_ms - 1 - self._idle_loops
        self._idle_loops = 0
        await self._release(_FRAME.format(rest_ms=rest_ms))

    async def idle(self) -> bool:
        """Let the server send and read packets while the game stands still, or return False if a frame is due.

        It sends only one fragment of a long snapshot in a loop, and at most one in a millisecond.
        """
        if self._idle_loops >= self._max_idle_loops:
            return False
        self._idle_loops += 1
        await self._release("")
        return True

    async def _release(self, commands: str) -> None:
        self._parked, self._polls_left = asyncio.Future(), round(PARK_TIMEOUT_S / _POLL_S)
        here, coming, passed = self._gates
        self._server.command(commands + coming.command)
        here.open()
        passed.shut()
        self._gates.rotate(-1)
        await self._parked
        self._server.check()
        if self._polls_left <= 0:
            raise ServerError(f"The server did not finish a frame in {PARK_TIMEOUT_S:g} s.")

    def _end_wait(self) -> None:
        if not self._parked.done():
            self._parked.set_result(None)

    def _poll(self) -> None:
        """Put a deadline on every wait, for less than a timer for each would cost."""
        self._watch = asyncio.get_running_loop().call_later(_POLL_S, self._poll)
        if not self._parked.done():
            self._polls_left -= 1
        if self._server.stopped or self._polls_left <= 0:
            self._end_wait()

    def _hear(self, line: str) -> bool:
        is_ours = line.rstrip().endswith(self._announcements)
        if is_ours and threading.get_ident() == self._loops_thread:
            self._end_wait()
        elif is_ours:  # a server that was started by a plain `with` is read on a thread
            self._loop.call_soon_threadsafe(self._end_wait)
        return is_ours
