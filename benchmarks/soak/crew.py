"""The bots of one process, and what is watched of them."""

import asyncio
import os
from collections.abc import Sequence
from ctypes import c_long
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost.measuring import memory_mb
from botclient import STEP_MS, Bot, Entrant, Intent, JoinOptions, SqliteMemory, Vec3, World, tune_process
from botclient.bot.registry import make_brain
from botclient.games.address import Address

_SPOT_RADIUS = 64.0
_SAMPLING_FRAMES = 500  # between looks at the memory in use


class Idle(NamedTuple):
    """A stay on one spot: how long in game seconds, and whose, where and why."""

    seconds: float = 0.0
    story: str = ""


class Report(NamedTuple):
    """What happened since the last report. A trap is a bot asking to respawn."""

    maps: int
    kills: int
    traps: int
    brain_failures: int
    peak_mb: float
    longest_idle: Idle


class _Watch:
    """Counts one bot's traps and idling, which is staying on one spot: stuck, dead, loading, or between maps."""

    def __init__(self, name: str) -> None:
        self.traps = 0
        self.longest_idle = Idle()
        self.frame = -1
        self._name = name
        self._spot = Vec3(0.0, 0.0, 0.0)
        self._since_frame: int | None = None
        self._map_name = ""
        self._intent = Intent()

    def note(self, frame: int, world: World, intent: Intent) -> None:
        if self._since_frame is None or world.me.position.distance_to(self._spot) > _SPOT_RADIUS:
            self.count_idling(frame)
            self._spot = world.me.position
            self._since_frame = frame
            self._map_name = world.map_name
        if intent.respawn and not self._intent.respawn:
            self.traps += 1
        self.frame = frame
        self._intent = intent

    def count_idling(self, frame: int) -> None:
        seconds = 0.0 if self._since_frame is None else (frame - self._since_frame) * STEP_MS / 1000
        if seconds > self.longest_idle.seconds:
            place = " ".join(f"{each:.0f}" for each in self._spot)
            self.longest_idle = Idle(seconds, f"{self._name} on {self._map_name} at {place}: {self._intent.reason}")


class _Crew:
    """Sends the frame's number when all its bots have answered it, and a `Report` whenever it is sent anything."""

    def __init__(self, bots: Sequence[Bot], frame: c_long, pipe: Connection) -> None:
        self._bots = bots
        self._frame = frame
        self._pipe = pipe
        self._watches = {bot: _Watch(bot.options.name) for bot in bots}
        self._matches: set[str] = set()
        self._peak_mb = 0.0
        for bot, watch in self._watches.items():
            bot.listeners.append(lambda world, intent, watch=watch: self._note(watch, world, intent))

    async def play(self, address: Address) -> None:
        asyncio.get_running_loop().add_reader(self._pipe, self._report)
        await asyncio.gather(*(bot.play(address, rejoin=False) for bot in self._bots))

    def _note(self, watch: _Watch, world: World, intent: Intent) -> None:
        frame = self._frame.value
        watch.note(frame, world, intent)
        if all(each.frame == frame for each in self._watches.values()):
            self._pipe.send(frame)
            if frame % _SAMPLING_FRAMES == 0:
                self._matches.add(world.match_id)
                self._peak_mb = max(self._peak_mb, memory_mb("VmRSS"))

    def _report(self) -> None:
        try:
            self._pipe.recv()
        except EOFError:
            raise SystemExit from None
        watches = self._watches.values()
        for watch in watches:
            watch.count_idling(self._frame.value)
        report = Report(
            maps=len(self._matches),
            kills=sum(bot.kills for bot in self._bots),
            traps=sum(watch.traps for watch in watches),
            brain_failures=sum(bot.brain_failures for bot in self._bots),
            peak_mb=self._peak_mb,
            longest_idle=max(watch.longest_idle for watch in watches),
        )
        self._pipe.send(report)
        self._matches = set()
        self._peak_mb = 0.0
        for bot, watch in self._watches.items():
            bot.kills = watch.traps = 0
            watch.longest_idle = Idle()


def play(
    entrants: dict[int, Entrant], core: int, address: Address, memory_file: Path, frame: c_long, pipe: Connection
) -> None:
    """Play until the pipe closes, with the entrants' keys as their seeds. A bot that is dropped ends the process."""
    tune_process()
    os.sched_setaffinity(0, [core])
    with SqliteMemory(memory_file) as memory:
        bots = [
            Bot(
                make_brain(entrant.brain, entrant.character, seed, entrant.settings, memory),
                JoinOptions(f"bot-{entrant.brain}-{seed}", silence_timeout_s=float("inf")),  # a gated server is silent
                seed=seed,
            )
            for seed, entrant in entrants.items()
        ]
        asyncio.run(_Crew(bots, frame, pipe).play(address))
