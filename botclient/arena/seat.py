"""One of our bots in a match: held until the start, and tallied from then on."""

import asyncio
import sys
from collections import defaultdict
from pathlib import Path

from botclient.arena.plan import Entrant
from botclient.arena.result import PlayerResult, WeaponRecord
from botclient.bot.bot import Bot
from botclient.games.address import Address
from botclient.games.hosting import Tally
from botclient.games.link import JoinOptions
from botclient.games.quake3.link import Quake3Link
from botclient.world.brain import Brain
from botclient.world.events import MapStarted, ShotResolved
from botclient.world.intent import Intent
from botclient.world.state import STEP_MS, World

_BOTS_PER_ADDRESS = 8  # the server takes about ten challenges at once from one address


def loopback_source(index: int) -> str | None:
    """Return the address from which a bot can join a local server without waiting for the others."""
    return f"127.0.0.{1 + index // _BOTS_PER_ADDRESS}" if sys.platform == "linux" else None


class Seat:
    def __init__(
        self, entrant: Entrant, brain: Brain, index: int, seed: int, data: Path | None, lockstep: bool
    ) -> None:
        self.entrant = entrant
        options = JoinOptions(
            entrant.name,
            entrant.team,
            data=data,
            omniscient=entrant.omniscient,
            silence_timeout_s=float("inf") if lockstep else 60.0,  # a gated server is silent while any brain thinks
            source_host=loopback_source(index),
        )
        self.bot = Bot(brain, options, seed=seed)
        self.bot.hold = self._holds
        self.bot.listeners.append(self._note_step)
        self.stepped = asyncio.Event()
        """Set after each step, and when the bot is gone."""
        self.awaits_restart = False
        self.elapsed_ms = 0
        self._task: asyncio.Task[None] | None = None
        self._started_ms: int | None = None
        self._match_steps = 0
        self._weapons: defaultdict[str, WeaponRecord] = defaultdict(WeaponRecord)

    def join(self, address: Address) -> None:
        self._task = asyncio.create_task(self.bot.play(address, rejoin=False))
        self._task.add_done_callback(lambda _: self.stepped.set())

    async def leave(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
        else:
            self.bot.brain.finish()

    @property
    def playing(self) -> bool:
        return self._task is not None and not self._task.done()

    @property
    def started(self) -> bool:
        return self._started_ms is not None

    @property
    def failure(self) -> BaseException | None:
        return self._task.exception() if self._task and self._task.done() and not self._task.cancelled() else None

    @property
    def link(self) -> Quake3Link | None:
        return self.bot.link if isinstance(self.bot.link, Quake3Link) else None

    def result(self, tally: Tally) -> PlayerResult:
        weapons = {name: record.model_copy() for name, record in self._weapons.items()}
        for name, (shots, hits) in ((self.link and self.link.accuracy) or {}).items():
            if shots:
                record = weapons.setdefault(name, WeaponRecord())
                record.server_shots, record.server_hits = shots, hits
        return PlayerResult.from_tally(
            tally,
            brain=self.entrant.brain,
            character=self.entrant.character,
            settings=self.entrant.settings,
            omniscient=self.entrant.omniscient,
            weapons=weapons,
            missed_steps=max(0, self.elapsed_ms // STEP_MS + 1 - self._match_steps),
            brain_failures=self.bot.brain_failures,
            error=str(self.failure) if self.failure else None,
        )

    def _holds(self, world: World) -> bool:
        if self.awaits_restart and (restarts := world.events_of(MapStarted)):
            self.awaits_restart, self._started_ms = False, world.time_ms
            world.events = world.events[world.events.index(restarts[-1]) :]
        return self._started_ms is None

    def _note_step(self, world: World, intent: Intent) -> None:
        self.stepped.set()
        if self._started_ms is None:
            return
        self.elapsed_ms = world.time_ms - self._started_ms
        self._match_steps += 1
        for shot in world.events_of(ShotResolved):
            record = self._weapons[shot.weapon]
            record.shots += 1
            record.hits += shot.hit
            record.damage = round(record.damage + shot.damage, 1)
            record.self_damage = round(record.self_damage + shot.self_damage, 1)
            record.kills += shot.killed
