"""The bots of one `connect`, in one process or spread over several."""

import asyncio
import contextlib
import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NamedTuple

from botclient.bot.bot import Bot
from botclient.bot.registry import bot_seed, make_brain
from botclient.cli import output
from botclient.errors import BotclientError
from botclient.games.address import Address
from botclient.games.library import Progress
from botclient.games.link import JoinOptions
from botclient.games.party import Party
from botclient.logs import configure_logging, logging_options
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.process_tuning import tune_process, usable_cores
from botclient.world.memory import Memory
from botclient.world.radio import RadioNetwork

BOTS_FOR_A_PROCESS = 8
"""A further process is started for each so many bots, as long as there is a core for it."""

_MINUTE_MS = 60_000
_LEAVING_S = 10.0
_POLL_S = 0.1


class Score(NamedTuple):
    number: int
    name: str
    minutes: float
    kills: int
    deaths: int
    suicides: int
    steps: int


@dataclass(frozen=True)
class Crew:
    """`joining` is the first bot's, but for the number in its name."""

    address: Address
    count: int
    brain: str
    character: str
    settings: Mapping[str, str]
    joining: JoinOptions
    seed: int
    memory: str | Path
    minutes: float | None
    rejoin: bool

    def shares(self, jobs: int | None) -> list[range]:
        """Deal the bots' numbers out to the processes."""
        jobs = min(self.count, jobs or min(usable_cores(), math.ceil(self.count / BOTS_FOR_A_PROCESS)))
        return [range(self.count * job // jobs, self.count * (job + 1) // jobs) for job in range(jobs)]

    def make_bots(self, share: range, memory: Memory, progress: Progress | None = None) -> list[Bot]:
        bots, radio_network, party = [], RadioNetwork(), Party()
        for number in range(self.count):
            name = f"{self.joining.name}-{number + 1}" if self.count > 1 else self.joining.name
            if number not in share:  # or it would be taken for a person in votes
                party.enrol(f"elsewhere {number}", name)
                continue
            identity, record = JoinOptions().identity, _numbered(self.joining.record, number)
            joining = replace(self.joining, name=name, party=party, progress=progress, identity=identity, record=record)
            seed = bot_seed(self.seed, number)
            brain = make_brain(self.brain, self.character, seed, self.settings, memory, joining.data)
            brain.radio_network = radio_network
            bots.append(Bot(brain, joining, seed=seed))
        return bots

    async def play(self, bots: Sequence[Bot]) -> Exception | None:
        """One bot's failure costs the others nothing. Return the first, when all are done."""
        failures: list[Exception] = []

        async def play(bot: Bot) -> None:
            try:
                await bot.play(self.address, self.minutes, rejoin=self.rejoin)
            except Exception as error:
                failures.append(error)
                if any(other.link for other in bots):
                    output.note(f"{bot.options.name} is out: {error}")

        async with asyncio.TaskGroup() as group:
            for bot in bots:
                group.create_task(play(bot))
        return failures[0] if failures else None


def scores_of(bots: Sequence[Bot], share: range) -> list[Score]:
    return [
        Score(
            number,
            bot.options.name,
            round(bot.played_ms / _MINUTE_MS, 2),
            bot.kills,
            bot.deaths,
            bot.suicides,
            bot.steps,
        )
        for number, bot in zip(share, bots, strict=True)
    ]


class OtherProcesses:
    """Plays some shares of a crew, each in a process that ends with this one."""

    def __init__(self, crew: Crew, shares: Sequence[range]) -> None:
        self.scores: list[Score] = []
        self.failure: Exception | None = None
        self._running: dict[Connection, multiprocessing.process.BaseProcess] = {}
        context = multiprocessing.get_context("spawn")
        for share in shares:
            ours, theirs = context.Pipe(duplex=False)
            self._running[ours] = context.Process(target=_play_apart, args=(crew, share, logging_options(), theirs))
            self._running[ours].start()
            theirs.close()

    async def wait(self) -> None:
        while self._running:
            self._collect(0)
            await asyncio.sleep(_POLL_S)

    def stop(self) -> None:
        """Have their bots leave, and take their scores."""
        for process in self._running.values():
            process.terminate()
        while self._running and self._collect(_LEAVING_S):
            pass
        for process in self._running.values():
            process.kill()

    def _collect(self, timeout_s: float) -> bool:
        ready = wait(list(self._running), timeout_s)
        for pipe in [each for each in self._running if each in ready]:
            try:
                scores, failure = pipe.recv()
            except EOFError:
                scores, failure = [], BotclientError("A process of bots ended without a word; try --jobs 1.")
            self.scores += scores
            self.failure = self.failure or failure
            self._running.pop(pipe).join(_LEAVING_S)
        return bool(ready)


def _play_apart(crew: Crew, share: range, logging: tuple[bool, bool], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process passes it on
    configure_logging(*logging)
    tune_process()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    bots: list[Bot] = []
    failure: Exception | None = None
    try:
        with SqliteMemory(crew.memory) as memory:
            bots = crew.make_bots(share, memory)
            failure = output.run(crew.play(bots))
    except BotclientError as error:
        failure = error
    finally:
        with contextlib.suppress(OSError):
            pipe.send((scores_of(bots, share[: len(bots)]), failure))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _numbered(record: Path | None, number: int) -> Path | None:
    """The first bot records to the file as it was named, and the others add their number."""
    if record is None or number == 0:
        return record
    return record.with_stem(f"{record.stem}-{number + 1}")
