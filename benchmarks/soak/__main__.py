"""A long game in lockstep while maps rotate. It fails if a bot is dropped or idles, or if memory keeps growing."""

import argparse
import asyncio
import contextlib
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Sequence
from ctypes import c_long
from pathlib import Path

from benchmarks.duels import HELD_OUT_MAPS, print_table
from benchmarks.soak import crew
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import STEP_MS, Entrant, LocalServer, Mode, ServerOptions
from botclient.bot.registry import bot_seed
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.server.lockstep import Lockstep

MAX_IDLE_S = 30
MAX_GROWTH = 1.05  # of any hour's peak memory over that of the first hour, in each process
_HOUR_FRAMES = 3_600_000 // STEP_MS
_FIRST_WAIT_S = 0.01
_FURTHER_WAIT_S = 0.002
_CORES = sorted(os.sched_getaffinity(0))
_PROCESSES = multiprocessing.get_context("spawn")
_ENTRANTS = (
    Entrant("adaptive", "champion"),
    Entrant("adaptive", settings={"weapons": "tree"}),
    *[Entrant("adaptive")] * 2,
    *[Entrant("sqlitebot")] * 2,
    *[Entrant("breaker")] * 2,
)


class CrewProcess:
    """Our end of a process of bots."""

    def __init__(self, frame: c_long, *arguments: object) -> None:
        self._pipe, theirs = _PROCESSES.Pipe()
        _PROCESSES.Process(target=crew.play, args=(*arguments, frame, theirs), daemon=True).start()
        theirs.close()
        self._frame = frame
        self._answered_frame = -1
        self._reports: list[crew.Report] = []
        self._heard = asyncio.Event()
        asyncio.get_running_loop().add_reader(self._pipe, self._read)

    async def answers_within(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._answered_frame != self._frame.value:
                    await self._hear()
        return self._answered_frame == self._frame.value

    async def report(self) -> crew.Report:
        self._pipe.send(None)
        while not self._reports:
            await self._hear()
        return self._reports.pop()

    async def _hear(self) -> None:
        self._heard.clear()
        await self._heard.wait()

    def _read(self) -> None:
        try:
            message = self._pipe.recv()
        except EOFError:
            sys.exit(f"A bot was dropped in hour {self._frame.value // _HOUR_FRAMES + 1}.")
        if isinstance(message, crew.Report):
            self._reports.append(message)
        else:
            self._answered_frame = message
        self._heard.set()


async def step(lockstep: Lockstep, crews: Sequence[CrewProcess], frame: c_long) -> bool:
    """Run a frame, and tell whether all bots answered it. Between maps they do not."""
    frame.value += 1
    await lockstep.step()
    wait_s = _FIRST_WAIT_S
    for each in crews:
        while not await each.answers_within(wait_s):
            wait_s = _FURTHER_WAIT_S
            if not await lockstep.idle():  # which lets the rest of a snapshot in fragments out
                return False
    return True


async def soak(given: argparse.Namespace, memory_file: Path) -> list[list[crew.Report]]:
    """Return each hour's reports, one from each process."""
    options = ServerOptions(given.maps[0], Mode.FFA, "max", cvars={"timelimit": given.map_minutes, "sv_pure": 1})
    entrants = list(enumerate(_ENTRANTS, start=bot_seed(given.seed, index=0)))
    async with LocalServer(options) as server, Lockstep(server) as lockstep:
        for index, name in enumerate(given.maps):
            server.command(f'set map{index} "devmap {name};set nextmap vstr map{(index + 1) % len(given.maps)}"')
        server.command(f'set nextmap "vstr map{1 % len(given.maps)}"')
        frame = _PROCESSES.RawValue(c_long)
        crews = []
        for index in range(given.processes):
            share = dict(entrants[index :: given.processes])
            core = _CORES[index % len(_CORES)]
            crews.append(CrewProcess(frame, share, core, server.address, memory_file))
        while not await step(lockstep, crews, frame):
            pass
        columns = ("Hour", "Maps", "Kills", "Traps", "Frames not answered", "Peak MB", "Longest idle, s", "Whose")
        print_table("Each game hour", columns, [])
        hours = []
        for hour in range(1, given.hours + 1):
            unanswered = sum([not await step(lockstep, crews, frame) for _ in range(_HOUR_FRAMES)])
            reports = [await each.report() for each in crews]
            hours.append(reports)
            kills = sum(each.kills for each in reports)
            traps = sum(each.traps for each in reports)
            peaks = ", ".join(f"{each.peak_mb:.0f}" for each in reports)
            idle = max(each.longest_idle for each in reports)
            cells = (hour, reports[0].maps, kills, traps, unanswered, peaks, round(idle.seconds), idle.story)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
        return hours


def faults(hours: Sequence[Sequence[crew.Report]]) -> list[str]:
    found = []
    for reports in zip(*hours, strict=True):
        idles = (each.longest_idle for each in reports)
        found += [f"idle for {seconds:.0f} s: {story}" for seconds, story in idles if seconds > MAX_IDLE_S]
        peak_mb = max(each.peak_mb for each in reports)
        if peak_mb > MAX_GROWTH * reports[0].peak_mb:
            found.append(f"memory grew from {reports[0].peak_mb:.0f} to {peak_mb:.0f} MB")
        if reports[-1].brain_failures:
            found.append("a brain raised")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=24, help="of game time")
    parser.add_argument("--maps", nargs="+", default=[*DEVELOPMENT_MAPS, *HELD_OUT_MAPS])
    parser.add_argument("--map-minutes", type=int, default=4)
    parser.add_argument("--processes", type=int, choices=(1, 2, 4, 8), default=2, help="that share the bots")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in given.maps:  # or game time would race on while a graph is built
        load_level(GameData.find(), name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        hours = asyncio.run(soak(given, Path(folder, "memory.sqlite")))
    sys.exit("\n".join(faults(hours)) or None)


if __name__ == "__main__":
    main()
