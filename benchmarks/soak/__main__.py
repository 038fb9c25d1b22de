"""`fill` through a rotation at 20% loss, while stand-ins come and go and the server restarts.

The game runs in lockstep, but in real time while anyone joins or loads, as those waits are by the wall clock.
"""

import argparse
import asyncio
import contextlib
import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.cost.measuring import memory_mb
from benchmarks.duels import print_table
from benchmarks.soak.network import LossyNetwork
from benchmarks.soak.watch import CountingMemory, Report, Wait, Watch, faults
from botclient import STEP_MS, Bot, JoinOptions, LocalServer, Mode, ServerOptions, tune_process
from botclient.bot.registry import make_brain
from botclient.fill.roster import read_roster
from botclient.fill.service import Service
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.lockstep import Lockstep
from botclient.games.registry import default_game

ROTATION = (
    ("aggressor", Mode.FFA), ("oasago2", Mode.CTF), ("mlca1", Mode.TDM), ("oa_bases3plus3", Mode.HARVESTER),
    ("oa_dm4", Mode.FFA), ("czest1dm", Mode.DOMINATION), ("oa_thor", Mode.ONE_FLAG), ("oa_minia", Mode.FFA),
)  # fmt: skip
_MINUTE_FRAMES = 60_000 // STEP_MS
_VISIT_MINUTES = 1, 5  # the shortest and longest stay of a stand-in, and of the gaps between
_LOOK_FRAMES = 10
_LOOP_TURNS = 8  # for a snapshot to pass the relay and a bot, and for the answer to come back
_OUTAGE_S = 10


class Soak:
    def __init__(self, given: argparse.Namespace, memory: CountingMemory) -> None:
        self._given, self._memory, self._rng = given, memory, random.Random(given.seed)
        cvars = {"timelimit": given.map_minutes, "sv_maxclients": given.players + 2, "sv_floodProtect": 1}
        self._options = ServerOptions(*ROTATION[0], "max", cvars=cvars | {"g_teamAutoJoin": 1, "sv_timeout": 60})
        self._frame = self._next_visit_frame = 0
        self._visitor: tuple[Bot, asyncio.Task[None]] | None = None
        self._peak_mb = 0.0

    async def run(self) -> list[Report]:
        given, reports = self._given, []
        round_frames = len(ROTATION) * given.map_minutes * _MINUTE_FRAMES
        rounds = max(1, round(given.hours * 60 * _MINUTE_FRAMES / round_frames))
        restarts = {rounds * part // (given.restarts + 1) for part in range(1, given.restarts + 1)} - {0}
        columns = ("Game hours", "Fights", "Peak MB", "Longest idle, s", "Whose", "Longest absence, s")
        print_table("Each round of the maps", columns, [])
        async with contextlib.AsyncExitStack() as hosting, contextlib.AsyncExitStack() as stack:
            await self._start_server(hosting)
            network = stack.enter_context(LossyNetwork(self._address, given.loss, given.seed))
            roster = read_roster(None, {"players": given.players}, None)
            self._service = Service(
                network.address, roster, JoinOptions(connect_timeout_s=10), self._memory, given.seed
            )
            self._watch, serving = Watch(self._service), asyncio.create_task(self._service.run())
            stack.callback(serving.cancel)
            for number in range(rounds):
                if number in restarts:
                    await hosting.aclose()
                    await asyncio.sleep(_OUTAGE_S)
                    await self._start_server(hosting)
                for _ in range(round_frames):
                    await self._pass_frame()
                    if serving.done():
                        serving.result()
                reports.append(self._report())
        return reports

    async def _start_server(self, stack: contextlib.AsyncExitStack) -> None:
        server = await stack.enter_async_context(LocalServer(self._options))
        self._address, self._options = server.address, replace(self._options, port=server.address.port)
        self._lockstep = await stack.enter_async_context(Lockstep(server))
        for number, (name, mode) in enumerate(ROTATION):  # lockstep needs cheats, and so devmap
            following = f"set nextmap vstr stop{(number + 1) % len(ROTATION)}"
            server.command(f'set stop{number} "g_gametype {GAME_TYPES[mode]};devmap {name};{following}"')
        server.command("set nextmap vstr stop1")

    async def _pass_frame(self) -> None:
        self._frame += 1
        await self._lockstep.step()
        for _ in range(_LOOP_TURNS):
            await asyncio.sleep(0)
        seats, visitor = self._service.seats, self._visitor and self._visitor[0]
        wanted = self._given.players - bool(visitor)
        bots = [seat.bot for seat in seats] + [visitor] * bool(visitor)
        if len(seats) != wanted or not all(bot.link and bot.link._in_world for bot in bots):
            await asyncio.sleep(STEP_MS / 1000)
        while any(bot.thinking for bot in bots):
            await asyncio.sleep(0.001)
        if self._frame % _LOOK_FRAMES == 0:
            self._watch.look(self._frame, wanted)
            self._come_or_go()
        if self._frame % _MINUTE_FRAMES == 0:
            self._peak_mb = max(self._peak_mb, memory_mb("VmRSS"))

    def _come_or_go(self) -> None:
        if self._visitor and self._visitor[1].done():  # the server has restarted
            self._visitor[1].exception()
            self._visitor = None
        if self._frame < self._next_visit_frame:
            return
        self._next_visit_frame = self._frame + round(self._rng.uniform(*_VISIT_MINUTES) * _MINUTE_FRAMES)
        if self._visitor:
            self._visitor[1].cancel()
            self._visitor = None
            return
        options = JoinOptions(f"visitor{self._rng.randrange(5)}", source_host="127.0.0.2", goodbye_timeout_s=5)
        bot = Bot(make_brain("breaker", "novice", self._frame), options)
        self._visitor = bot, asyncio.create_task(bot.play(self._address, rejoin=False))

    def _report(self) -> Report:
        watch = self._watch
        report = Report(
            len(self._memory.given), watch.brain_failures, self._peak_mb, watch.longest_idle, watch.longest_absence
        )
        watch.longest_idle, watch.longest_absence, self._peak_mb = Wait(), Wait(), 0.0
        hours, idle = self._frame / _MINUTE_FRAMES / 60, report.longest_idle
        cells = (f"{hours:.1f}", report.fights, round(report.peak_mb), round(idle.seconds), idle.story)
        print("|", *(f"{cell} |" for cell in (*cells, round(report.longest_absence.seconds))), flush=True)
        return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=12, help="of game time")
    parser.add_argument("--map-minutes", type=int, default=5)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--loss", type=float, default=0.2)
    parser.add_argument("--restarts", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name, mode in ROTATION:
        default_game().hosting().prepare(ServerOptions(name, mode))
    tune_process()
    with tempfile.TemporaryDirectory() as folder, CountingMemory(Path(folder, "memory.sqlite")) as memory:
        found = faults(asyncio.run(Soak(given, memory).run()), memory.rows_lost())
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
