"""The judge of a match whose bots are in this process."""

import shutil
from collections.abc import Mapping, Sequence
from operator import attrgetter
from pathlib import Path

from botclient.arena.judge import LOG_FILE, Judge, best_first
from botclient.arena.seats.bot import BotSeat
from botclient.errors import ServerError
from botclient.games.hosting import Server, ServerLog, Tally
from botclient.world.things import Team

_elapsed_ms, _is_playing = attrgetter("elapsed_ms"), attrgetter("playing")


class LocalJudge(Judge):
    """Keeps time by our bots in this process, to the frame."""

    _server: Server

    def __init__(self, seats: Sequence[BotSeat], minutes: float) -> None:
        self.minutes = minutes
        self._seats = seats
        self._log: ServerLog | None = None

    @property
    def elapsed_ms(self) -> int:
        return int(max(map(_elapsed_ms, self._seats)))

    def watch(self, server: Server, log: ServerLog) -> None:
        self._server = server
        self._log = log

    def is_over(self) -> bool:
        if self.elapsed_ms >= self.minutes * 60_000:
            return True
        self._server.check()
        if not any(map(_is_playing, self._seats)):
            raise self._seats[0].failure or ServerError("All our bots have left the match.")
        return False

    def standings(self) -> list[Tally]:
        if self._log is None:
            return []
        self._log.refresh()
        return best_first(tally for tally in self._log.players.values() if tally.team is not Team.SPECTATOR)

    def team_scores(self) -> Mapping[Team, int]:
        """Where the game does not log them, they are those that it told our first bot."""
        if self._log and self._log.team_scores:
            return self._log.team_scores
        link = self._seats[0].link
        return self._seats[0].team_points if link and link.world.team_scores else {}

    def keep_log(self, folder: Path) -> None:
        if self._log:
            shutil.copyfile(self._server.log_path, folder / LOG_FILE)

    def close(self) -> None:
        self._server.kill()  # before our bots leave, so that the log ends with the match
