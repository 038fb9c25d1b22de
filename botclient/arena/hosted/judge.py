"""Judging a match whose players are all in other processes."""

import time
from collections.abc import Callable, Mapping

from botclient.arena.hosted.lobby import Report
from botclient.arena.judge import Judge, best_first
from botclient.games.hosting import MatchLog, Server, ServerLog, Tally
from botclient.text import clock
from botclient.world.things import Team

_SILENT_LOG_S = 3.0
_PARTS = 4  # the scores are noted between these parts of the match


class HostedJudge(Judge):
    """Keeps time by the log, to the second. As that is a file, a new host can go on where the last one stopped."""

    _server: Server

    def __init__(
        self, log: MatchLog, minutes: float, reports: Callable[[], Mapping[str, Report]], note: Callable[[str], None]
    ) -> None:
        self.minutes = minutes
        self._length_s = 60 * minutes
        self._log = log
        self._reports = reports
        self._note = note
        self._parts_noted = 0
        self._last_line_s = 0.0

    @property
    def elapsed_ms(self) -> int:
        return 1000 * self._log.played_s

    def watch(self, server: Server, log: ServerLog) -> None:
        self._server = server

    def start(self) -> None:
        self._log.follow(self._server.log_path)
        self._last_line_s = time.monotonic()

    def is_over(self) -> bool:
        """The match is cut short only if every guest has failed."""
        self._server.check()
        if self._log.catch_up():
            self._last_line_s = time.monotonic()
        if self._log.is_complete or self._has_ended_in_silence():
            return True
        if all(report.player.error for report in self._reports().values()):
            self.minutes = round(self._log.played_s / 60, 2)
            return True
        self._note_progress()
        return False

    def standings(self) -> list[Tally]:
        tallies = {name: Tally(name) for name in self._reports()}
        for name, tally in self._log.players.items():
            if tally.team is not Team.SPECTATOR or tally.kills or tally.deaths:
                tallies[name] = tally
        return best_first(tallies.values())

    def team_scores(self) -> Mapping[Team, int]:
        return self._log.team_scores

    def _has_ended_in_silence(self) -> bool:
        """The log is the clock, but it is silent while nothing happens."""
        silence_s = time.monotonic() - self._last_line_s
        unlogged_s = silence_s * int(self._server.options.speed)
        return silence_s >= _SILENT_LOG_S and self._log.played_s + unlogged_s >= self._length_s

    def _note_progress(self) -> None:
        parts_played = int(_PARTS * self._log.played_s / self._length_s)
        if parts_played > self._parts_noted:
            self._parts_noted = parts_played
            scores = ", ".join(f"{tally.name} {tally.score}" for tally in self.standings())
            self._note(f"{clock(self.elapsed_ms)} played: {scores}")
