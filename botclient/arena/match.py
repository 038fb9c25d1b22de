"""Playing one match on a server of our own."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from pathlib import Path

from botclient.arena.judge import LOG_FILE, Judge
from botclient.arena.local_judge import LocalJudge
from botclient.arena.match_folder import MatchFolder
from botclient.arena.plan import Entrant, MatchPlan, Native, Program, settle
from botclient.arena.result import MatchResult, NotSaved, PlayerResult
from botclient.arena.seats.bot import BotSeat, IdleBrain
from botclient.arena.seats.built_in import BuiltInSeat
from botclient.arena.seats.guests import GuestSeats
from botclient.arena.seats.program import ProgramSeat
from botclient.arena.seats.seat import OutsideEntrant, Seat
from botclient.bot.registry import bot_seed, make_brain
from botclient.errors import ServerError
from botclient.games.hosting import LiveLog, Lockstep, LockstepUnavailable, Server, Tally
from botclient.games.library import Progress
from botclient.games.registry import default_game
from botclient.logs import log
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.world.radio import RadioNetwork
from botclient.world.state import STEP_MS
from botclient.world.things import Team

DEFAULT_RECORDING = "recording"
"""Stands for this name with the suffix of the game's recordings."""
FALLBACK_SPEED = 10
"""How many times real time a match runs at if it cannot have lockstep."""

_FINAL_SCORES_TIMEOUT_S = 10.0
_MADE_FROM_A_MATCH = ("series.json", "report.html")
_ENDING_MS = 1000
_THINK_STEPS = 3  # the built-in bots think in every second one


class Match:
    """One match on a server of our own: `await Match(plan).play(folder)`.

    Making one checks the plan and sets up the brains, and raises UsageError. `progress` is told how far the map has
    loaded. `guests` opens the match to bots in other processes, as `botclient host` does.
    """

    plan: MatchPlan
    """The plan as it is played: each player has a name of its own, and a team if the mode has teams."""
    server: Server
    """The server, which runs only while the match does."""
    seats: list[BotSeat]
    """The seats of our bots in this process, in the plan's order. If it has none, one that watches."""

    _log: LiveLog

    def __init__(self, plan: MatchPlan, progress: Progress | None = None, *, guests: GuestSeats | None = None) -> None:
        self._hosting = default_game().hosting()
        self._progress = progress
        self._lockstep: Lockstep | None = None
        self._folder: Path | None = None
        self._memories: dict[str, SqliteMemory] = {}
        self._radio_network = RadioNetwork()
        self._all_seats: list[Seat] = []
        self._judge: Judge
        self.seats = []
        if guests:
            self.plan, self._judge = guests.open(plan)
            self._add(guests)
            self._add_planned_seats()
        else:
            self.plan = settle(plan, hosting=self._hosting)
            self._add_planned_seats()
            if not self.seats:  # the judge needs a bot for its clock
                referee = Entrant(name="bot-referee", team=Team.SPECTATOR)
                self._add(BotSeat(referee, IdleBrain(), self.plan.server))
            self._judge = LocalJudge(self.seats, plan.minutes)
        self.server = self._hosting.make_server(self.plan.server)

    @property
    def elapsed_ms(self) -> int:
        """The game time since the start."""
        return self._judge.elapsed_ms

    def standings(self) -> list[Tally]:
        """Return the players' figures so far by the server's log, best first."""
        return self._judge.standings()

    def team_scores(self) -> dict[Team, int]:
        """Return the teams' points so far; none in a mode without teams."""
        return dict(self._judge.team_scores())

    def seat_for(self, entrant: Entrant, index: int) -> BotSeat:
        """Set up the brain of the plan's entrant with this index, and return its seat."""
        seed = bot_seed(self.plan.seed, index)
        options = self.plan.server
        memory = self._memory_of(entrant)
        brain = make_brain(entrant.brain, entrant.character, seed, entrant.settings, memory, options.data)
        brain.radio_network = self._radio_network
        return BotSeat(entrant, brain, options, index=index, seed=seed)

    async def play(self, folder: Path | None = None, record: str | Path | None = DEFAULT_RECORDING) -> MatchResult:
        """Play it, once. With a folder, leave `result.json`, the server's `games.log` and a recording there.

        `record` names the recording, which holds the first bot's view; None switches it off. What each outside
        program prints goes to `NAME.output.txt`. Raises NotSaved, which holds the result, if the disk is full.
        """
        files = MatchFolder(folder, protects_earlier=isinstance(self._judge, LocalJudge)) if folder else None
        self._folder = files.work if files else None
        for seat in self._all_seats:
            if isinstance(seat, ProgramSeat):
                seat.output_folder = self._folder
        if record and self.seats:
            self._record_to(files, record)
        async with self.running():
            self._log.keep_counting()
            started_s = time.monotonic()
            await self._play_out()
            wall_seconds = time.monotonic() - started_s
            await self._get_final_scores()
            await self._finish_seats()
            self._judge.close()
            self._check_log()
            result = self._result(wall_seconds)
            if files:
                self._save(result, files)
            return result

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Start the server, admit the players and start the game, for a loop of your own in place of `play`."""
        async with contextlib.AsyncExitStack() as stack:
            for memory in self._memories.values():
                stack.push_async_callback(asyncio.to_thread, memory.close)
            for seat in self._all_seats:
                stack.push_async_callback(seat.leave)
            try:
                if missing := self._hosting.missing_objective(self.plan.server):
                    log.warning(f"nobody can score, as the map has no {missing}", map=self.plan.server.map)
                if self.seats:
                    await asyncio.to_thread(self._hosting.prepare, self.plan.server, self._progress)
                await self._start_server(stack)
                for seat in self._all_seats:  # one by one, so that slots follow the plan
                    await self._admit(seat)
                self._judge.start()
                await self.restart()
                yield
            except Exception:  # but not a cancellation, after which a new host may go on with the guests
                if self._folder and self._folder.exists():
                    with contextlib.suppress(OSError):  # the match's own error says more
                        self._judge.keep_log(self._folder)
                await self._finish_seats()
                raise

    async def step(self) -> None:
        """Let a frame of a running match pass. In lockstep, every bot has answered it on return."""
        awaited = [seat for seat in self._all_seats if await seat.before_frame()]
        if self._lockstep:
            await self._lockstep.step()
            for seat in awaited:
                await seat.wait_for_frame(self._lockstep)
        elif awaited:
            await awaited[0].wait_for_frame(None)
        else:
            await asyncio.sleep(STEP_MS / 1000)

    async def restart(self) -> None:
        """Start the game of a running match afresh, and return when every player has seen that."""
        self._hosting.restart_map(self.server)
        for seat in self._all_seats:
            seat.expect_restart()
        await self._wait_for("the start", lambda: all(seat.has_restarted for seat in self._all_seats))

    def check(self) -> None:
        """Raise what has stopped the server, or has put any player out of the match."""
        self.server.check()
        for seat in self._all_seats:
            if seat.failure:
                raise seat.failure

    def _add(self, seat: Seat) -> None:
        self._all_seats.append(seat)
        if isinstance(seat, BotSeat):
            self.seats.append(seat)

    def _add_planned_seats(self) -> None:
        entrants = [player for player in self.plan.players if isinstance(player, Entrant)]
        for place, player in enumerate(self.plan.players):
            if isinstance(player, Native):
                self._add(BuiltInSeat(player))
            elif isinstance(player, Program):
                self._add(ProgramSeat(player, bot_seed(self.plan.seed, len(entrants) + place)))
            elif isinstance(player, OutsideEntrant):
                self._add(player.make_seat(entrants.index(player), self.plan.server))
            else:
                self._add(self.seat_for(player, entrants.index(player)))

    def _memory_of(self, entrant: Entrant) -> SqliteMemory | None:
        if not entrant.memory:
            return None
        file = str(entrant.memory)
        if file not in self._memories:
            self._memories[file] = SqliteMemory(file)
        return self._memories[file]

    def _record_to(self, files: MatchFolder | None, record: str | Path) -> None:
        if record in (DEFAULT_RECORDING, default_recording_name()):
            if files is None:
                return
            record = default_recording_name()
        path = files.place_for(record) if files else Path(record)
        default_game().check_record_path(path)
        bot = self.seats[0].bot
        bot.options = replace(bot.options, record=path)

    async def _start_server(self, stack: contextlib.AsyncExitStack) -> None:
        await stack.enter_async_context(self.server)
        if self.server.options.speed == "max":
            try:
                self._lockstep = await stack.enter_async_context(self._hosting.lockstep(self.server))
            except LockstepUnavailable as cause:
                log.warning(f"no lockstep, so the game runs at speed {FALLBACK_SPEED}", cause=str(cause))
                self.server.kill()
                self.server = self._hosting.make_server(replace(self.server.options, speed=FALLBACK_SPEED))
                await stack.enter_async_context(self.server)
        for name in self._hosting.unknown_settings(self.server):
            log.warning("the server does not know this setting; check its spelling", setting=name)
        self._log = self._hosting.server_log(self.server)
        self._judge.watch(self.server, self._log)
        for seat in self._all_seats:
            seat.watch(self._log)

    async def _admit(self, seat: Seat) -> None:
        def has_entered() -> bool:
            self._log.refresh()
            return seat.has_entered(self._log.players)

        seat.enter(self.server)
        await self._wait_for(seat.name, has_entered, seat.entry_timeout_s, seat.entry_poll_s)
        await self._let_built_in_bots_think()

    async def _let_built_in_bots_think(self) -> None:
        """Each newcomer puts off their next thought, and one that never gets to its messages is dropped for them."""
        if self._lockstep:
            for _ in range(_THINK_STEPS):
                await self.step()
        else:
            await asyncio.sleep(_THINK_STEPS * STEP_MS / 1000 / int(self.server.options.speed))

    async def _wait_for(
        self,
        what: str,
        condition: Callable[[], bool],
        timeout_s: float = Seat.entry_timeout_s,
        poll_s: float = Seat.entry_poll_s,
    ) -> None:
        deadline_s = time.monotonic() + timeout_s
        while not condition():
            self.check()
            if time.monotonic() > deadline_s:
                raise ServerError(f"The match waited {timeout_s:g} s for {what}; try `botclient doctor`.")
            if self._lockstep:
                await self.step()
            await asyncio.sleep(poll_s)

    async def _play_out(self) -> None:
        ending_from_ms = self.plan.minutes * 60_000 - _ENDING_MS
        while not self._judge.is_over():
            if self.elapsed_ms >= ending_from_ms:
                for seat in self._all_seats:
                    seat.expect_end()
            await self.step()

    async def _get_final_scores(self) -> None:
        self._log.request_final_scores()
        deadline_s = time.monotonic() + _FINAL_SCORES_TIMEOUT_S
        while not self._log.has_final_scores and not self.server.stopped:
            if time.monotonic() > deadline_s:
                log.warning("the server did not tell its final scores, so they are those of its log")
                return
            if self._lockstep:
                await self._lockstep.idle()
            await asyncio.sleep(Seat.entry_poll_s)

    async def _finish_seats(self) -> None:
        for seat in self._all_seats:
            await seat.finish()

    def _check_log(self) -> None:
        """The game plays on when it cannot write its log, so the log is held against two other witnesses."""
        self._log.refresh()
        logged = sum(tally.deaths - tally.suicides for tally in self._log.players.values())
        seen = max((seat.kills_seen for seat in self.seats), default=0)
        if seen > logged or self._log.lost_lines:
            lack = f"has {logged} of the {seen} kills that our bots saw" if seen > logged else "lacks some lines"
            raise ServerError(
                f"The match has no result, as the server's log {lack}. "
                f"The temporary folder {self.server.folder.parents[1]} may be full; make room, or set TMPDIR."
            )

    def _save(self, result: MatchResult, files: MatchFolder) -> None:
        try:
            files.finish(result, outdated=(default_recording_name(), LOG_FILE, *_MADE_FROM_A_MATCH))
            self._judge.keep_log(files.path)
        except OSError as error:
            raise NotSaved(result, files.path, error.strerror or str(error)) from None

    def _result(self, wall_seconds: float) -> MatchResult:
        return MatchResult.of(
            self.server.options,
            self._log.server_version,
            players=[self._player_result(tally) for tally in self.standings()],
            minutes=self._judge.minutes,
            seed=self.plan.seed,
            wall_seconds=round(wall_seconds, 2),
            team_scores=self.team_scores(),
        )

    def _player_result(self, tally: Tally) -> PlayerResult:
        for seat in self._all_seats:
            if seat.holds(tally.name):
                return seat.result(tally)
        return PlayerResult.from_tally(tally)  # a visitor


def default_recording_name() -> str:
    """Return the file name that `DEFAULT_RECORDING` stands for."""
    return DEFAULT_RECORDING + default_game().hosting().recording_suffix
