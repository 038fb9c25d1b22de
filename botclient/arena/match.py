"""Playing one match on a server of our own."""

import asyncio
import contextlib
import os
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from botclient.arena.plan import Entrant, MatchPlan, Native, settle
from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.seat import Seat
from botclient.bot.registry import make_brain
from botclient.errors import ServerError, UsageError
from botclient.games.hosting import Tally
from botclient.games.library import Progress
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.recorder import check_record_path
from botclient.games.quake3.server.game_log import GameLog
from botclient.games.quake3.server.lockstep import Lockstep, start_server
from botclient.games.quake3.server.process import LocalServer
from botclient.games.quake3.warm_up import warm_up
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.world.brain import Brain
from botclient.world.state import STEP_MS, World
from botclient.world.things import Team

DEFAULT_RECORDING = "recording.dm_71"
JOIN_TIMEOUT_S = 90.0
_ACCURACY_LEAD_MS = 1000  # the server's count is asked for in each step from this long before the end
_POLL_S = 0.005
_THINK_STEPS = 3  # the built-in bots think in every second one
_FRAGMENT_WAIT_S = 0.002


class _Referee(Brain):
    """Watches a match of built-in bots, which gives it a clock."""

    def step(self, world: World) -> None:
        return None


class Match:
    """`await Match(plan).play(folder)`. Making one checks the plan and sets up the brains."""

    def __init__(self, plan: MatchPlan, progress: Progress | None = None) -> None:
        self._data = GameData.find(plan.server.data)
        self.plan = plan = settle(plan, self._data)
        self._progress = progress
        self._game_log: GameLog | None = None
        self._lockstep: Lockstep | None = None
        self.server = LocalServer(plan.server)
        entrants = [player for player in plan.players if isinstance(player, Entrant)]
        files = {str(entrant.memory) for entrant in entrants if entrant.memory}
        self._memories = {file: SqliteMemory(file) for file in files}
        self.seats = [self.seat_for(entrant, index) for index, entrant in enumerate(entrants)]
        if not entrants:
            referee = Entrant(name="bot-referee", team=Team.SPECTATOR)
            self.seats = [Seat(referee, _Referee(), 0, 0, plan.server.data, plan.server.speed == "max")]

    @property
    def elapsed_ms(self) -> int:
        return max(seat.elapsed_ms for seat in self.seats)

    def standings(self) -> list[Tally]:
        """Return the players' figures so far by the server's log, best first."""
        if self._game_log is None:
            return []
        self._game_log.refresh()
        playing = [tally for tally in self._game_log.players.values() if tally.team is not Team.SPECTATOR]
        return sorted(playing, key=lambda tally: (-tally.score, -tally.kills, tally.deaths))

    async def play(self, folder: Path | None = None, record: str | Path | None = DEFAULT_RECORDING) -> MatchResult:
        """Play it, once. With a folder, leave `result.json`, the server's `games.log` and a recording there.

        `record` names the recording, which holds the first bot's view; None switches it off.
        """
        options = self.plan.server
        if folder:
            make_folder(folder)
        if record and (folder or record != DEFAULT_RECORDING):
            path, first = Path(folder or "", record), self.seats[0].bot
            check_record_path(path)
            first.options = replace(first.options, record=path)
        async with contextlib.AsyncExitStack() as stack:
            for memory in self._memories.values():
                stack.push_async_callback(asyncio.to_thread, memory.close)
            for seat in self.seats:
                stack.push_async_callback(seat.leave)
            await asyncio.to_thread(warm_up)
            await asyncio.to_thread(load_level, self._data, options.map, GAME_TYPES[options.mode], self._progress)
            self.server, self._lockstep = await start_server(self.server, stack)
            self._game_log = GameLog(self.server.log_path)
            await self._gather()
            started = time.monotonic()
            await self._play_out()
            self.server.kill()  # before our bots leave, so that the log ends with the match
            result = self._result(time.monotonic() - started)
            if folder:
                shutil.copyfile(self.server.log_path, folder / "games.log")
                result.save(folder / "result.json")
            return result

    def seat_for(self, entrant: Entrant, index: int) -> Seat:
        seed, options = self.plan.seed * 1000 + index, self.plan.server
        memory = self._memories[str(entrant.memory)] if entrant.memory else None
        brain = make_brain(entrant.brain, entrant.character, seed, entrant.settings, memory, options.data)
        return Seat(entrant, brain, index, seed, options.data, options.speed == "max")

    async def _gather(self) -> None:
        """Let the players in one by one, so that slots follow the plan; then restart the map, for an even start."""
        seats = iter(self.seats)
        for player in self.plan.players:
            if isinstance(player, Native):
                self.server.command(player.add_command)
                await self._wait_for(player.name, lambda: self._has_joined(player))  # noqa: B023 - awaited at once
            else:
                await self._admit(next(seats))
            await self._let_built_in_bots_think()
        for referee in seats:
            await self._admit(referee)
        for seat in self.seats:
            seat.awaits_restart = True
        self.server.command("map_restart 0")
        await self._wait_for("the start", lambda: all(seat.started for seat in self.seats))

    async def _let_built_in_bots_think(self) -> None:
        """Each newcomer puts off their next thought, and one that never gets to its messages is dropped for them."""
        if self._lockstep:
            for _ in range(_THINK_STEPS):
                await self._step(self._lockstep)
        else:
            await asyncio.sleep(_THINK_STEPS * STEP_MS / 1000 / int(self.server.options.speed))

    async def _admit(self, seat: Seat) -> None:
        seat.join(self.server.address)
        await self._wait_for(seat.entrant.name, lambda: seat.bot.steps > 0 and self._has_joined(seat.entrant))

    def _has_joined(self, player: Entrant | Native) -> bool:
        tally = next((tally for tally in self.standings() if tally.name == player.name), None)
        return player.team is Team.SPECTATOR or bool(tally and tally.in_game and player.team in (None, tally.team))

    async def _wait_for(self, what: str, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + JOIN_TIMEOUT_S
        while not condition():
            self.server.check()
            for seat in self.seats:
                if seat.failure:
                    raise seat.failure
            if time.monotonic() > deadline:
                raise ServerError(f"The match waited {JOIN_TIMEOUT_S:g} s for {what}; try `botclient doctor`.")
            if self._lockstep:
                await self._step(self._lockstep)
            await asyncio.sleep(_POLL_S)

    async def _play_out(self) -> None:
        length_ms = self.plan.minutes * 60_000
        while (elapsed_ms := self.elapsed_ms) < length_ms:
            self.server.check()
            playing = [seat for seat in self.seats if seat.playing]
            if not playing:
                raise self.seats[0].failure or ServerError("All our bots have left the match.")
            if elapsed_ms >= length_ms - _ACCURACY_LEAD_MS:
                for seat in playing:
                    if seat.link:
                        seat.link.request_accuracy()
            if self._lockstep:
                await self._step(self._lockstep)
            else:
                playing[0].stepped.clear()
                await _wait(playing[0].stepped, 0.25)

    async def _step(self, lockstep: Lockstep) -> None:
        """Run a frame, and wait until every bot in the game has answered it, however long its brain takes."""
        seats = [seat for seat in self.seats if seat.playing and seat.bot.steps]
        for seat in seats:
            seat.stepped.clear()
        await lockstep.step()
        for seat in seats:
            while not await _wait(seat.stepped, _POLL_S if seat.bot.thinking else _FRAGMENT_WAIT_S):
                # The rest of a snapshot in fragments comes only when the server runs again.
                if not seat.bot.thinking and not await lockstep.idle():
                    break

    def _result(self, wall_seconds: float) -> MatchResult:
        seats = {seat.entrant.name: seat for seat in self.seats}
        skills = {player.name: player.skill for player in self.plan.players if isinstance(player, Native)}
        players = [
            seats[tally.name].result(tally)
            if tally.name in seats
            else PlayerResult.from_tally(tally, skill=skills.get(tally.name))
            for tally in self.standings()
        ]
        version = self._game_log.server_version if self._game_log else ""
        played = {"minutes": self.plan.minutes, "seed": self.plan.seed, "wall_seconds": round(wall_seconds, 2)}
        return MatchResult.of(self.server.options, version, players=players, **played)


def make_folder(folder: Path) -> None:
    """Fail before a match, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder} ({error.strerror}); choose another folder with --out.") from None


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    if not event.is_set():
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await event.wait()
    return event.is_set()
