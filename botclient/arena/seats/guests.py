"""The seats of guests: our bots that join from other processes or containers."""

import asyncio
import math
import secrets
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from botclient.arena.hosted.judge import HostedJudge
from botclient.arena.hosted.lobby import GUEST_NAMES, POLL_S, Lobby, Notice, Report
from botclient.arena.judge import LOG_FILE
from botclient.arena.plan import Entrant, MatchPlan, Native, settle
from botclient.arena.result import RESULT_FILE, PlayerResult, make_folder
from botclient.arena.seats.seat import Seat
from botclient.errors import BrainError, ServerError, UsageError
from botclient.games.hosting import Server, Tally
from botclient.games.registry import default_game
from botclient.world.mode import Mode
from botclient.world.things import Team

FIRST_GUEST_TIMEOUT_S = 120.0
GATHER_TIMEOUT_S = 900.0  # a first run compiles the kernels and builds the nav graph
_LAST_ARRIVAL_S = 3.0  # nobody knows how many guests there are, so they are all here when none has come for this long
_LEAVE_TIMEOUT_S = 20.0


class GuestSeats(Seat):
    """The places of all who come to a lobby. They are one seat to the match, since their number is not known.

    Give it to `Match`, with a plan that names only built-in bots. The guests' recordings and the log go to `folder`,
    and `note` is told of progress. If guests of an unfinished match are still in the lobby, that match goes on.
    """

    name = "the guests"
    entry_timeout_s = math.inf  # `has_entered` has limits of its own
    entry_poll_s = POLL_S

    def __init__(self, lobby: Lobby, folder: Path, note: Callable[[str], None]) -> None:
        self._lobby = lobby
        self._folder = folder
        self._note = note
        self._present: list[str] = []
        self._opened_s = self._last_change_s = 0.0

    def open(self, plan: MatchPlan) -> tuple[MatchPlan, HostedJudge]:
        """Check the plan and claim the lobby. Return the settled plan, and the judge for it. Raises UsageError."""
        if plan.server.speed == "max":
            raise UsageError("Lockstep needs the bots in the server's process; give the speed as a number.")
        needs_two = plan.server.mode is Mode.DUEL and not plan.players
        self._plan = _settle_with(plan, GUEST_NAMES[: 2 if needs_two else 1])
        make_folder(self._folder)
        self._lobby.claim_host()
        self._notice = self._post_first_notice()
        log = default_game().hosting().match_log(self._folder / LOG_FILE, 60 * plan.minutes)
        self._is_resuming = log.games_started > 0
        return self._plan, HostedJudge(log, plan.minutes, self._reports, self._note)

    def enter(self, server: Server) -> None:
        self._note(f"Waiting for bots on {self._notice.map} ({self._notice.mode})")
        self._opened_s = self._last_change_s = time.monotonic()

    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        now_s = time.monotonic()
        present = self._sound_guests()
        if present != self._present:
            self._present = present
            self._last_change_s = now_s
        missing = [name for name in present if not self._is_in_game(players.get(name))]
        all_have_come = self._is_resuming or now_s - self._last_change_s >= _LAST_ARRIVAL_S
        if present and all_have_come and not missing:
            if not self._is_resuming:
                _settle_with(self._plan, present)  # there may be too many
            return True
        waited_s = now_s - self._opened_s
        if waited_s > (GATHER_TIMEOUT_S if present else FIRST_GUEST_TIMEOUT_S):
            who = ", ".join(missing) or "a bot"
            raise ServerError(f"The match waited {waited_s:.0f} s for {who}; see the bots' own output.")
        return False

    def expect_restart(self) -> None:
        self._note(f"{'Resuming' if self._is_resuming else 'Starting'} with {', '.join(self._present)}")
        self._notice.phase = "playing"
        self._lobby.post(self._notice)

    async def finish(self) -> None:
        """Wait until the guests have saved their memories, recordings and reports."""
        self._notice.phase = "over"
        self._lobby.post(self._notice)
        deadline_s = time.monotonic() + _LEAVE_TIMEOUT_S
        while self._any_guest_remains() and time.monotonic() < deadline_s:
            await asyncio.sleep(POLL_S)

    def holds(self, name: str) -> bool:
        return name in self._reports()

    def result(self, tally: Tally) -> PlayerResult:
        report = self._reports()[tally.name]
        own_figures = report.player.model_dump(exclude={field.name for field in fields(Tally)})
        player = PlayerResult.from_tally(tally, **own_figures)
        if not report.has_left and not player.error:
            player.error = f"{tally.name} died or hung without leaving the match; see its own output."
        return player

    async def leave(self) -> None:
        for recording in self._lobby.recordings.iterdir():
            shutil.copyfile(recording, self._folder / recording.name)

    def _post_first_notice(self) -> Notice:
        options = self._plan.server
        notice = Notice(match=secrets.token_hex(8), map=options.map, mode=options.mode)
        if options.mode.has_teams:
            notice.teams = [Team.RED] if self._plan.players else [Team.RED, Team.BLUE]
        last = self._lobby.notice()
        if last and self._can_resume(last):
            notice.match = last.match
        else:
            self._remove_last_match()
        self._lobby.post(notice)
        return notice

    def _can_resume(self, last: Notice) -> bool:
        options = self._plan.server
        if last.phase == "over" or last.map != options.map or last.mode != options.mode:
            return False
        return any(self._lobby.is_present(name) for name in self._lobby.reports(last.match))

    def _remove_last_match(self) -> None:
        for recording in self._lobby.recordings.iterdir():
            (self._folder / recording.name).unlink(missing_ok=True)
            recording.unlink()
        for name in (RESULT_FILE, LOG_FILE):
            (self._folder / name).unlink(missing_ok=True)

    def _reports(self) -> dict[str, Report]:
        return self._lobby.reports(self._notice.match)

    def _sound_guests(self) -> list[str]:
        """Return the guests who are there and have not failed. A failure ends a match that has not begun."""
        errors = {name: report.player.error for name, report in self._reports().items() if report.player.error}
        sound = [name for name in GUEST_NAMES if name not in errors and self._lobby.is_present(name)]
        can_go_on = self._is_resuming and sound
        if errors and not can_go_on:
            raise BrainError(" ".join(f"{name}: {error}" for name, error in errors.items()))
        return sound

    def _is_in_game(self, tally: Tally | None) -> bool:
        return tally is not None and tally.in_game and self._notice.team_of(tally.name) in (None, tally.team)

    def _any_guest_remains(self) -> bool:
        return any(self._lobby.is_present(name) and not report.has_left for name, report in self._reports().items())


def _settle_with(plan: MatchPlan, guests: Sequence[str]) -> MatchPlan:
    """Settle a plan of built-in bots as it would be with these guests in it."""
    players: list[Entrant | Native] = [Entrant(name=name) for name in guests]
    settled = settle(replace(plan, players=[*players, *plan.players]))
    return replace(settled, players=settled.players[len(guests) :])
