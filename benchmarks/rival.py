"""Duels in lockstep against another copy of botclient, such as a release: python -m benchmarks.rival FOLDER

The folder holds that copy's source, as from `git archive`. It plays by `botclient connect`, through a relay that shows
when it has answered a frame, so that neither side loses by being slower.
"""

import argparse
import asyncio
import contextlib
import os
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from benchmarks.duels import HELD_OUT_MAPS, print_table, share_interval, side_total
from benchmarks.relay import Faults, Relay
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import Entrant, Match, MatchPlan, MatchResult, Mode, ServerOptions
from botclient.arena.plan import Program
from botclient.arena.seats.program import ProgramSeat
from botclient.arena.seats.seat import OutsideEntrant, Seat
from botclient.games.hosting import Lockstep, Server, Tally

_SNAPSHOT_WAIT_S, _ANSWER_WAIT_S = 0.02, 2.0


class _WatchingRelay(Relay):
    def __init__(self, server: Server) -> None:
        super().__init__(server.address, Faults())
        self.has_sent, self.has_answer = asyncio.Event(), asyncio.Event()

    def _from_client(self, datagram: bytes, sender: Any) -> None:
        self._client = sender
        self._back.sendto(datagram)
        if self.has_sent.is_set():
            self.has_answer.set()

    def _from_server(self, datagram: bytes, sender: Any) -> None:
        self._front.sendto(datagram, self._client)
        if not _is_early_fragment(datagram):
            self.has_sent.set()


def _is_early_fragment(datagram: bytes) -> bool:
    return bool(datagram[3] & 0x80) and len(datagram) > 1300


class _RivalSeat(ProgramSeat):
    """Holds each frame back until the program has answered the last."""

    def __init__(self, program: Program, seed: int) -> None:
        super().__init__(program, seed)
        self._relay: _WatchingRelay | None = None
        self._opening: asyncio.Task[None] | None = None
        self._is_playing = False
        self._missed_steps = 0

    def enter(self, server: Server) -> None:
        async def open_relay_and_start() -> None:
            self._relay = await _WatchingRelay(server).__aenter__()
            ProgramSeat.enter(self, cast(Server, SimpleNamespace(address=self._relay.address)))

        self._opening = asyncio.create_task(open_relay_and_start())

    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        self._is_playing = self._process is not None and super().has_entered(players) and self._has_moved()
        return self._is_playing

    def _has_moved(self) -> bool:
        return self._relay is not None and self._relay.has_answer.is_set()

    async def before_frame(self) -> bool:
        if self._relay and self._is_playing:
            self._relay.has_sent.clear()
            self._relay.has_answer.clear()
        return self._is_playing

    async def wait_for_frame(self, lockstep: Lockstep | None) -> None:
        assert lockstep
        assert self._relay
        while not await _is_set_within(self._relay.has_sent, _SNAPSHOT_WAIT_S):
            if not await lockstep.idle():
                break
        self._missed_steps += not await _is_set_within(self._relay.has_answer, _ANSWER_WAIT_S)

    def result(self, tally: Tally) -> Any:
        return super().result(tally).model_copy(update={"missed_steps": self._missed_steps})

    async def leave(self) -> None:
        await super().leave()
        if self._relay:
            await self._relay.__aexit__()


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    if not event.is_set():
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


@dataclass(frozen=True)
class _Rival(OutsideEntrant):
    folder: Path = Path()
    seed: int = 0

    def make_seat(self, index: int, server: ServerOptions) -> Seat:
        options = [f"--brain={self.brain}", f"--character={self.character}", "--seed={seed}", "--memory=:memory:"]
        command = [sys.executable, "-m", "botclient", "connect", "{address}", "--name={name}", *options]
        return _RivalSeat(Program(command, self.name, folder=self.folder, environment={"PYTHONPATH": "."}), self.seed)


def duel(map_name: str, seed: int, arguments: argparse.Namespace) -> MatchResult:
    """Play one duel. The seed also decides who joins first."""
    entrant = Entrant.parse(arguments.bot)
    rival = _Rival(entrant.brain, entrant.character, name="bot-rival", folder=arguments.folder.resolve(), seed=seed)
    players = [entrant, rival] if seed % 2 else [rival, entrant]
    plan = MatchPlan(players, arguments.minutes, seed, ServerOptions(map_name, Mode.DUEL, "max"))
    return asyncio.run(Match(plan).play(record=None))


def _row(label: str, results: list[MatchResult]) -> list[object]:
    minutes = sum(result.minutes for result in results)
    suicides = [side_total(results, "suicides", is_ours=is_ours) / minutes for is_ours in (True, False)]
    kills = [side_total(results, "kills", is_ours=is_ours) for is_ours in (True, False)]
    missed = [side_total(results, "missed_steps", is_ours=is_ours) for is_ours in (True, False)]
    pairs = ("{}:{}".format(*kills), "{:.3f}:{:.3f}".format(*suicides), "{}:{}".format(*missed))
    return [label, len(results), share_interval(results), *pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bot", default="adaptive:champion", help="on both sides; default: %(default)s")
    parser.add_argument("--rounds", type=int, default=9, help="duels on each map; default: %(default)s")
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--maps", nargs="+", default=[*DEVELOPMENT_MAPS, *HELD_OUT_MAPS])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    names = [name for name in arguments.maps for _ in range(arguments.rounds)]
    with ProcessPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(duel, names, range(len(names)), [arguments] * len(names)))
    groups = {name: [name] for name in arguments.maps}
    groups |= {"development": list(DEVELOPMENT_MAPS), "held out": list(HELD_OUT_MAPS), "all": arguments.maps}
    chosen = {label: [result for result in results if result.map in maps] for label, maps in groups.items()}
    columns = ("Maps", "Duels", "Frag share", "Kills", "Suicides a minute", "Steps missed")
    print_table("This copy against the other", columns, (_row(*group) for group in chosen.items() if group[1]))


if __name__ == "__main__":
    main()
