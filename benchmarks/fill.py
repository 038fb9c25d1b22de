"""How soon `botclient fill` makes way and comes back, in real time: python -m benchmarks.fill [PART...]"""

import argparse
import asyncio
import contextlib
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace
from pathlib import Path

from botclient import Address, Bot, JoinOptions, LocalServer, Mode, ServerOptions, Team
from botclient.arena.seats.bot import IdleBrain
from botclient.games.quake3.server.game_log import GameLog
from botclient.games.registry import default_game

PLAYERS = 4
SETTINGS = {"sv_maxclients": PLAYERS + 1, "sv_floodProtect": 1}
ROTATION = [
    ServerOptions(name, mode, cvars=SETTINGS)
    for name, mode in (("aggressor", Mode.FFA), ("oasago2", Mode.CTF), ("oa_dm4", Mode.DUEL), ("mlca1", Mode.TDM))
]
_POLL_S = 0.02
_PATIENCE_S = 90


@contextlib.contextmanager
def filling(address: Address, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    words = ["-m", "botclient", "fill", str(address), f"--players={PLAYERS}", "--memory=:memory:", *options]
    with subprocess.Popen([sys.executable, *words], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.asynccontextmanager
async def visiting(address: Address, name: str) -> AsyncIterator[None]:
    """A stand-in, from when it has a slot. It asks only once, so a refusal ends the benchmark."""
    bot = Bot(IdleBrain(), JoinOptions(name, connect_timeout_s=2.9, source_host="127.0.0.2"))
    task = asyncio.create_task(bot.play(address, rejoin=False))
    await seconds_until(lambda: bot.link is not None or (task.done() and task.result()))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def seconds_until(condition: Callable[[], object]) -> float:
    started_s = time.monotonic()
    async with asyncio.timeout(_PATIENCE_S):
        while not condition():
            await asyncio.sleep(_POLL_S)
    return time.monotonic() - started_s


def has_in_game(log: GameLog, bots: int, people: int) -> Callable[[], bool]:
    def is_so() -> bool:
        log.refresh()
        names = [name for name, each in log.players.items() if each.in_game and each.team is not Team.SPECTATOR]
        return (sum(name.startswith("[bot]") for name in names), len(names)) == (bots, bots + people)

    return is_so


async def visits(arguments: argparse.Namespace) -> None:
    """On each map two people come one after the other, and then go."""
    hosting, rng = default_game().hosting(), random.Random(0)
    for stop in ROTATION:
        hosting.prepare(stop)
    waits_s: dict[str, list[float]] = {"joins": [], "leaves": []}
    async with LocalServer(ROTATION[0]) as server:
        hosting.rotate(server, ROTATION)
        log = GameLog(server.log_path)
        with filling(server.address):
            for number, stop in enumerate(ROTATION):
                players = 2 if stop.mode is Mode.DUEL else PLAYERS
                await seconds_until(has_in_game(log, players, 0))
                stays = [contextlib.AsyncExitStack() for _ in range(2)]
                for people, stay in enumerate(stays, 1):
                    await asyncio.sleep(rng.uniform(2.5, 4))
                    await stay.enter_async_context(visiting(server.address, f"person-{number}-{people}"))
                    waits_s["joins"].append(await seconds_until(has_in_game(log, players - people, people)))
                for people, stay in zip((1, 0), stays, strict=True):
                    await asyncio.sleep(rng.uniform(2.5, 4))
                    await stay.aclose()
                    waits_s["leaves"].append(await seconds_until(has_in_game(log, players - people, people)))
                server.command("vstr nextmap")
                await asyncio.sleep(3)
    for what, seconds in waits_s.items():
        print(f"After {len(seconds)} {what}: median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s")


async def outage(arguments: argparse.Namespace) -> None:
    async with contextlib.AsyncExitStack() as stack:
        server = await stack.enter_async_context(LocalServer(ROTATION[0]))
        with filling(server.address):
            await seconds_until(has_in_game(GameLog(server.log_path), PLAYERS, 0))
            server.kill()
            await asyncio.sleep(60 * arguments.down_minutes)
            async with LocalServer(replace(ROTATION[0], port=server.address.port)) as again:
                seconds = await seconds_until(has_in_game(GameLog(again.log_path), PLAYERS, 0))
    print(f"All are back {seconds:.1f} s after a server that was down for {arguments.down_minutes:g} minutes")


async def rest(arguments: argparse.Namespace) -> None:
    def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async with LocalServer(ROTATION[0]) as server:
        log = GameLog(server.log_path)
        with filling(server.address, "--rest") as service:
            async with visiting(server.address, "first"):
                await seconds_until(has_in_game(log, PLAYERS - 1, 1))
            await asyncio.sleep(5)
            before_s = cpu_seconds(service)
            await asyncio.sleep(60)
            share = (cpu_seconds(service) - before_s) / 60
            async with visiting(server.address, "second"):
                seconds = await seconds_until(has_in_game(log, PLAYERS - 1, 1))
    print(f"At rest it takes {share:.2%} of a core, and the bots are in {seconds:.1f} s after a person")


def main() -> None:
    parts = {"visits": visits, "rest": rest, "outage": outage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help="default: %(default)s")
    parser.add_argument("--down-minutes", type=float, default=10)
    arguments = parser.parse_args()
    for name in arguments.parts:
        asyncio.run(parts[name](arguments))


if __name__ == "__main__":
    main()
