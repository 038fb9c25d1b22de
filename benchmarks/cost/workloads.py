"""Work that any release can do, as a script: it uses whichever botclient is on the path, and prints JSON.

workloads.py duel|env MAP SEED
workloads.py crowd SECONDS FIRST_NUMBER ADDRESS...    (one for each bot)
"""

import asyncio
import json
import resource
import select
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import botclient
from botclient import STEP_MS, Bot, Entrant, JoinOptions, Match, MatchPlan, Mode, Native, ServerOptions, SqliteMemory
from botclient.bot.registry import make_brain

Figures = dict[str, float]

_DUEL_MINUTES = 2
_ENV_STEPS = 4000
_WARM_UP_STEPS = 100
_CROWD_WARM_UP_S = 15
_BOTS_PER_ADDRESS = 8  # the server takes about ten challenges at once from one


def _clocks(server_pid: int) -> Figures:
    server_ns = int(Path(f"/proc/{server_pid}/schedstat").read_text().split()[0])
    return {"wall_s": time.monotonic(), "cpu_s": time.process_time(), "server_cpu_s": server_ns / 1e9}


def _server_child() -> int:
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()]
    return next(int(pid) for pid in children if "python" not in Path(f"/proc/{pid}/exe").resolve().name)


def _since(before: Figures, now: Figures) -> Figures:
    return {name: now[name] - before[name] for name in now}


def duel(map_name: str, seed: str) -> Figures:
    """The default brain against a built-in bot, in lockstep."""
    plan = MatchPlan(
        [Entrant(), Native("Sarge", 5)], _DUEL_MINUTES, int(seed), ServerOptions(map_name, Mode.DUEL, "max")
    )
    match, readings, steps = Match(plan), [], _DUEL_MINUTES * 60_000 // STEP_MS - 2 * _WARM_UP_STEPS
    bot = match.seats[0].bot

    def read_clocks(*_: object) -> None:
        if bot.steps in (_WARM_UP_STEPS, _WARM_UP_STEPS + steps):
            readings.append(_clocks(match.server.pid))

    bot.listeners.append(read_clocks)
    asyncio.run(match.play())
    return _since(*readings) | {"steps": steps}


def env(map_name: str, seed: str) -> Figures:
    """Random raw actions against a built-in bot."""
    from botclient.envs import DuelEnv

    with DuelEnv(map=map_name, actions="raw", seconds=3600) as duels:
        duels.reset(seed=int(seed))
        server = _server_child()
        sizes = duels.action_space.nvec
        for number, action in enumerate(
            np.random.default_rng(int(seed)).integers(sizes, size=(_ENV_STEPS, len(sizes)))
        ):
            if number == _WARM_UP_STEPS:
                before = _clocks(server)
            duels.step(action)
        return _since(before, _clocks(server)) | {"steps": _ENV_STEPS - _WARM_UP_STEPS}


def crowd(seconds: str, first_number: str, *addresses: str) -> Figures:
    """Default bots in real time, with one memory file."""
    with tempfile.TemporaryDirectory() as folder, SqliteMemory(Path(folder, "memory.sqlite")) as memory:
        bots = []
        for number in range(int(first_number), int(first_number) + len(addresses)):
            options = JoinOptions(f"bot-{number}", source_host=f"127.0.0.{1 + number // _BOTS_PER_ADDRESS}")
            bots.append(Bot(make_brain("adaptive", "human", number, memory=memory), options, seed=number))
        figures = asyncio.run(_play(dict(zip(bots, addresses, strict=True)), float(seconds)))
    return figures | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6}


class _Punctuality:
    """Counts the snapshots that a bot answered before the next one reached its socket."""

    def __init__(self, bot: Bot) -> None:
        self.steps = self.answered = 0
        self._bot = bot
        self._latest_ms = 0
        bot.listeners.append(self._note)

    def _note(self, world: botclient.World, intent: botclient.Intent) -> None:
        connection = self._bot.link._connection
        readable, _, _ = select.select([connection._udp._udp], [], [], 0)
        self.steps += (world.time_ms - self._latest_ms) // STEP_MS
        self._latest_ms = world.time_ms
        self.answered += not readable and not connection.backlog


async def _play(addresses: dict[Bot, str], seconds: float) -> Figures:
    tasks = [asyncio.create_task(bot.play(address, rejoin=False)) for bot, address in addresses.items()]
    counters = [_Punctuality(bot) for bot in addresses]

    async def totals_after(wait_s: float) -> Figures:
        ended, _ = await asyncio.wait(tasks, timeout=wait_s, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()  # which raises what ended it
        return {
            "wall_s": time.monotonic(),
            "cpu_s": time.process_time(),
            "kills": sum(bot.kills for bot in addresses),
            "steps": sum(counter.steps for counter in counters),
            "answered": sum(counter.answered for counter in counters),
        }

    while not all(bot.steps for bot in addresses):
        await totals_after(0.1)
    figures = _since(await totals_after(_CROWD_WARM_UP_S), await totals_after(seconds))
    await totals_after(_CROWD_WARM_UP_S / 5)  # other processes may have begun a little later
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return figures


if __name__ == "__main__":
    if hasattr(botclient, "tune_process"):  # a release without it tunes every process
        botclient.tune_process()
    print(json.dumps({"duel": duel, "env": env, "crowd": crowd}[sys.argv[1]](*sys.argv[2:])))
