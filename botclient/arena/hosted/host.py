"""Hosting a timed match for guests: bots that join from other processes or containers."""

import asyncio
import secrets
import shutil
import time
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path

from botclient.arena.hosted.lobby import GUEST_NAMES, POLL_S, Lobby, Notice, Report
from botclient.arena.match import make_folder
from botclient.arena.plan import Entrant, MatchPlan, Native, settle
from botclient.arena.result import MatchResult, PlayerResult
from botclient.errors import BrainError, ServerError, UsageError
from botclient.games.hosting import Tally
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.server.game_log import GameLog
from botclient.games.quake3.server.match_log import Quake3MatchLog
from botclient.games.quake3.server.process import LocalServer
from botclient.text import clock
from botclient.world.state import Mode
from botclient.world.things import Team

FIRST_GUEST_TIMEOUT_S = 120.0
GATHER_TIMEOUT_S = 900.0  # a first run compiles the kernels and builds the nav graph
_LAST_ARRIVAL_S = 3.0  # nobody knows how many guests there are, so they are all here when none has come for this long
_LEAVE_TIMEOUT_S = 20.0
_SILENT_LOG_S = 3.0
_PROGRESS_NOTES = 4


class Host:
    """`await Host(plan, lobby, folder, note).play()`. The plan names only the built-in bots.

    If guests of an unfinished match are still in the lobby, it goes on with that match's clock, log and scores.
    """

    def __init__(self, plan: MatchPlan, lobby: Lobby, folder: Path, note: Callable[[str], None]) -> None:
        if plan.server.speed == "max":
            raise UsageError("Lockstep needs the bots in the server's process; give the speed as a number.")
        self._data = GameData.find(plan.server.data)
        self._lobby, self._folder, self._note = lobby, folder, note
        self._natives = [player for player in plan.players if isinstance(player, Native)]
        self._plan = plan
        fewest_guests = max(1, 2 - len(self._natives)) if plan.server.mode is Mode.DUEL else 1
        self._settle(list(GUEST_NAMES[:fewest_guests]))
        make_folder(folder)
        lobby.claim_host()
        self._notice = self._open_match()
        self._log = Quake3MatchLog(folder / "games.log", 60 * plan.minutes)
        self._server = LocalServer(self._plan.server)

    async def play(self) -> MatchResult:
        """Leave `result.json`, `games.log` and the guests' recordings in the folder."""
        try:
            async with self._server:
                await self._gather()
                started = time.monotonic()
                minutes = await self._play_out()
                wall_seconds = time.monotonic() - started
                await self._dismiss()
            result = self._result(minutes, wall_seconds)
            result.save(self._folder / "result.json")
            return result
        except Exception:  # but not a cancellation, after which a new host may go on
            await self._dismiss()
            raise
        finally:
            for recording in self._lobby.recordings.iterdir():
                shutil.copyfile(recording, self._folder / recording.name)

    def _settle(self, guests: list[str]) -> None:
        players: list[Entrant | Native] = [*(Entrant(name=name) for name in guests), *self._natives]
        self._plan = settle(replace(self._plan, players=players), self._data)

    def _open_match(self) -> Notice:
        lobby, options = self._lobby, self._plan.server
        teams = ([Team.RED] if self._natives else [Team.RED, Team.BLUE]) if options.mode.has_teams else []
        notice = Notice(match=secrets.token_hex(8), map=options.map, mode=options.mode, teams=teams)
        last = lobby.notice()
        is_unfinished = last and last.phase != "over" and (last.map, last.mode) == (notice.map, notice.mode)
        if last and is_unfinished and any(map(lobby.is_present, lobby.reports(last.match))):
            notice.match = last.match
        else:
            for recording in lobby.recordings.iterdir():
                (self._folder / recording.name).unlink(missing_ok=True)
                recording.unlink()
            for name in ("result.json", "games.log"):
                (self._folder / name).unlink(missing_ok=True)
        lobby.post(notice)
        return notice

    def _reports(self) -> dict[str, Report]:
        return self._lobby.reports(self._notice.match)

    async def _gather(self) -> None:
        """Wait for the guests, add the built-in bots, and restart the map for an even start."""
        warm_up = GameLog(self._server.log_path)
        self._note(f"Waiting for bots on {self._notice.map} ({self._notice.mode})")
        guests = await self._wait_for_guests(warm_up)
        if not self._log.games_started:
            self._settle(guests)
        for native in self._plan.players:
            if isinstance(native, Native):
                self._server.command(native.add_command)
        self._note(f"{'Resuming' if self._log.games_started else 'Starting'} with {', '.join(guests)}")
        self._log.follow(self._server.log_path)
        self._server.command("map_restart 0")
        self._notice.phase = "playing"
        self._lobby.post(self._notice)

    async def _wait_for_guests(self, warm_up: GameLog) -> list[str]:
        opened = changed = time.monotonic()
        guests: list[str] = []
        while True:
            self._server.check()
            warm_up.refresh()
            now = time.monotonic()
            errors = {name: report.player.error for name, report in self._reports().items() if report.player.error}
            present = [name for name in GUEST_NAMES if name not in errors and self._lobby.is_present(name)]
            if errors and not (self._log.games_started and present):
                raise BrainError(" ".join(f"{name}: {error}" for name, error in errors.items()))
            if present != guests:
                guests, changed = present, now
            missing = [name for name in guests if not self._has_joined(warm_up.players.get(name))]
            if guests and not missing and (self._log.games_started or now - changed >= _LAST_ARRIVAL_S):
                return guests
            if now - opened > (GATHER_TIMEOUT_S if guests else FIRST_GUEST_TIMEOUT_S):
                who = ", ".join(missing) or "a bot"
                raise ServerError(f"The match waited {now - opened:.0f} s for {who}; see the bots' own output.")
            await asyncio.sleep(POLL_S)

    def _has_joined(self, tally: Tally | None) -> bool:
        return tally is not None and tally.in_game and self._notice.team_of(tally.name) in (None, tally.team)

    async def _play_out(self) -> float:
        """Return the game minutes played, which are fewer than planned only if every guest has failed."""
        log, length_s = self._log, 60 * self._plan.minutes
        notes, last_line = 0, time.monotonic()
        while not log.is_complete:
            await asyncio.sleep(POLL_S)
            self._server.check()
            if log.catch_up():
                last_line = time.monotonic()
            silence_s = time.monotonic() - last_line  # the log is the clock, but it is silent while nothing happens
            if silence_s >= _SILENT_LOG_S and log.played_s + silence_s * int(self._plan.server.speed) >= length_s:
                break
            if all(report.player.error for report in self._reports().values()):
                return round(min(log.played_s, length_s) / 60, 2)
            if notes < (due := int(_PROGRESS_NOTES * log.played_s / length_s)) < _PROGRESS_NOTES:
                notes = due
                scores = ", ".join(f"{tally.name} {tally.score}" for tally in self._standings())
                self._note(f"{clock(1000 * log.played_s)} played: {scores}")
        return self._plan.minutes

    async def _dismiss(self) -> None:
        """End the match, and wait until the guests have saved their memories, recordings and reports."""
        self._notice.phase = "over"
        self._lobby.post(self._notice)
        deadline = time.monotonic() + _LEAVE_TIMEOUT_S
        while time.monotonic() < deadline and any(
            self._lobby.is_present(name) and not report.has_left for name, report in self._reports().items()
        ):
            await asyncio.sleep(POLL_S)

    def _standings(self) -> list[Tally]:
        tallies = {name: Tally(name) for name in self._reports()}
        tallies |= {
            name: tally
            for name, tally in self._log.players.items()
            if tally.team is not Team.SPECTATOR or tally.kills or tally.deaths
        }
        return sorted(tallies.values(), key=lambda tally: (-tally.score, -tally.kills, tally.deaths))

    def _result(self, minutes: float, wall_seconds: float) -> MatchResult:
        reports, options = self._reports(), self._plan.server
        skills = {player.name: player.skill for player in self._plan.players if isinstance(player, Native)}
        players = [
            _guest_result(tally, reports[tally.name])
            if tally.name in reports
            else PlayerResult.from_tally(tally, skill=skills.get(tally.name))
            for tally in self._standings()
        ]
        version = self._log.server_version
        return MatchResult.of(options, version, players=players, minutes=minutes, wall_seconds=round(wall_seconds, 2))


def _guest_result(tally: Tally, report: Report) -> PlayerResult:
    player = PlayerResult.from_tally(tally, **report.player.model_dump(exclude={each.name for each in fields(Tally)}))
    if not report.has_left:
        player.error = player.error or f"{tally.name} died or hung without leaving the match; see its own output."
    return player
