"""Starting up, and crowds of bots in real time."""

import argparse
import asyncio
import contextlib
import json
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.cost.measuring import RUNS, apart, memory_mb, spread
from benchmarks.duels import print_table
from botclient import STEP_MS, Bot, Intent, JoinOptions, LocalServer, ServerOptions, World, tune_process
from botclient.arena.seats.bot import loopback_source
from botclient.bot.registry import make_brain
from botclient.games.address import Address
from botclient.memory.sqlite_memory import SqliteMemory

SERVERS_BY_BOTS = {1: 1, 8: 1, 16: 1, 32: 1, 128: 4}
_JOINING_POLL_S = 0.1
_WARM_UP_S = 15
# Bots get the first, and servers the last. Linux would put a server on the core that wakes it, which is ours.
_CORES = sorted(os.sched_getaffinity(0))
_COMMAND = (sys.executable, "-m", "botclient")


class _Tally(NamedTuple):
    """A crowd's running totals."""

    wall_s: float
    cpu_s: float
    kills: int
    frames: int
    answered: int

    def since(self, earlier: "_Tally") -> "_Tally":
        return _Tally(*(now - before for now, before in zip(self, earlier, strict=True)))


class _Punctuality:
    """Counts the snapshots that a bot answered before the next one reached its socket."""

    def __init__(self, bot: Bot) -> None:
        self.frames = self.answered = 0
        self._bot = bot
        self._latest_ms = 0
        bot.listeners.append(self._note)

    def _note(self, world: World, intent: Intent) -> None:
        connection = self._bot.link._connection
        readable, _, _ = select.select([connection._udp._udp], [], [], 0)
        self.frames += (world.time_ms - self._latest_ms) // STEP_MS
        self._latest_ms = world.time_ms
        if not readable and not connection.backlog:
            self.answered += 1


async def _play(addresses: Sequence[Address], count: int, seconds: float, memory: SqliteMemory) -> list[object]:
    bots, tasks = [], []
    for number in range(count):
        place, server = divmod(number, len(addresses))
        options = JoinOptions(f"bot-{number}", source_host=loopback_source(place))
        bots.append(Bot(make_brain("adaptive", "human", number, memory=memory), options, seed=number))
        tasks.append(asyncio.create_task(bots[-1].play(addresses[server], rejoin=False)))
    counters = [_Punctuality(bot) for bot in bots]

    async def tally_after(wait_s: float) -> _Tally:
        ended, _ = await asyncio.wait(tasks, timeout=wait_s, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()  # which raises what ended it
        return _Tally(
            wall_s=time.monotonic(),
            cpu_s=time.process_time(),
            kills=sum(bot.kills for bot in bots),
            frames=sum(counter.frames for counter in counters),
            answered=sum(counter.answered for counter in counters),
        )

    while not all(bot.steps for bot in bots):
        await tally_after(_JOINING_POLL_S)
    warmed_up = await tally_after(_WARM_UP_S)
    measured = (await tally_after(seconds)).since(warmed_up)
    peak_mb = memory_mb()
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return [
        f"{measured.cpu_s / measured.wall_s:.3f}",
        f"{measured.cpu_s / measured.frames * 1e6:.0f}",
        f"{peak_mb:.0f}",
        f"{measured.answered / measured.frames:.2%} of {measured.frames:,}",
        f"{measured.kills / measured.wall_s * 60:.0f}",
    ]


def _play_apart(addresses: Sequence[Address], count: int, seconds: float) -> list[object]:
    tune_process()
    os.sched_setaffinity(0, _CORES[:1])
    with tempfile.TemporaryDirectory() as folder, SqliteMemory(Path(folder, "memory.sqlite")) as memory:
        return asyncio.run(_play(addresses, count, seconds, memory))


def bots(arguments: argparse.Namespace) -> None:
    def row(count: int, server_count: int) -> list[object]:
        with contextlib.ExitStack() as stack:
            servers = [stack.enter_context(LocalServer(ServerOptions(arguments.map))) for _ in range(server_count)]
            for server in servers:
                os.sched_setaffinity(server.pid, _CORES[-1:])
            if count == 1:
                servers[0].command("addbot Sarge 5")
            addresses = [server.address for server in servers]
            return [count, server_count, *apart(partial(_play_apart, addresses, count, arguments.seconds))]

    columns = ("Bots", "Servers", "Cores", "us a snapshot", "Peak MB", "Answered before the next", "Kills a minute")
    crowds = [(count, servers) for count, servers in SERVERS_BY_BOTS.items() if count in arguments.bots]
    title = f"`adaptive` bots in one process, in real time, on {arguments.map}"
    print_table(title, columns, (row(*crowd) for crowd in crowds))


def start(arguments: argparse.Namespace) -> None:
    def help_s() -> float:
        started = time.monotonic()
        subprocess.run([*_COMMAND, "--help"], check=True, capture_output=True)
        return time.monotonic() - started

    def connect_s(server: LocalServer, memory: Path) -> float:
        started = time.monotonic()
        command = [*_COMMAND, "--log-json", "connect", str(server.address), "--minutes", "0", "--memory", memory]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            events = (json.loads(line)["event"] for line in process.stderr if line.startswith("{"))
            if "in the game" not in events:
                raise RuntimeError("the bot did not join")
            seconds = time.monotonic() - started
            process.communicate()
        return seconds

    def warm_seconds(work: Callable[[], float]) -> str:
        work()
        return spread([work() for _ in range(RUNS)], digits=2)

    with tempfile.TemporaryDirectory() as folder, LocalServer(ServerOptions(arguments.map)) as server:
        works = {"`--help`": help_s, "`connect`, until in the game": partial(connect_s, server, Path(folder, "memory"))}
        rows = ([name, warm_seconds(work)] for name, work in works.items())
        print_table("With warm caches", ("Command", "Seconds"), rows)
