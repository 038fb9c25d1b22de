"""Keeping a match's time and its score."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path

from botclient.arena.seats.bot import BotSeat
from botclient.errors import ServerError
from botclient.games.hosting import Server, ServerLog, Tally
from botclient.world.things import Team

LOG_FILE = "games.log"
"""The name of the server's log in a match's folder."""


def best_first(tallies: Iterable[Tally]) -> list[Tally]:
    """Rank players by score, then by kills, then by fewest deaths."""
    return sorted(tallies, key=lambda tally: (-tally.score, -tally.kills, tally.deaths))


class Judge(ABC):
    """Tells a match how long it has run and who leads. The score always comes from the server's log."""

    minutes: float
    """The match's length in game minutes: as planned, unless the judge has cut it short."""

    @property
    @abstractmethod
    def elapsed_ms(self) -> int:
        """The game time since the start."""

    @abstractmethod
    def watch(self, server: Server, log: ServerLog) -> None:
        """The server is up, and nobody has joined yet."""

    def start(self) -> None:  # noqa: B027
        """The map is about to restart, which starts the match."""

    @abstractmethod
    def is_over(self) -> bool:
        """Tell whether the match has ended. It is asked before each frame, and raises if the match cannot go on."""

    @abstractmethod
    def standings(self) -> list[Tally]:
        """Return the players' figures so far, best first."""

    def close(self, folder: Path | None) -> None:  # noqa: B027
        """Let nothing more count, and leave the log in the match's folder if it has one."""


class LocalJudge(Judge):
    """Keeps time by our bots in this process, to the frame."""

    _server: Server

    def __init__(self, seats: Sequence[BotSeat], minutes: float) -> None:
        self.minutes = minutes
        self._seats = seats
        self._log: ServerLog | None = None

    @property
    def elapsed_ms(self) -> int:
        return max(seat.elapsed_ms for seat in self._seats)

    def watch(self, server: Server, log: ServerLog) -> None:
        self._server = server
        self._log = log

    def is_over(self) -> bool:
        if self.elapsed_ms >= self.minutes * 60_000:
            return True
        self._server.check()
        if not any(seat.playing for seat in self._seats):
            raise self._seats[0].failure or ServerError("All our bots have left the match.")
        return False

    def standings(self) -> list[Tally]:
        if self._log is None:
            return []
        self._log.refresh()
        return best_first(tally for tally in self._log.players.values() if tally.team is not Team.SPECTATOR)

    def close(self, folder: Path | None) -> None:
        self._server.kill()  # before our bots leave, so that the log ends with the match
        if folder:
            shutil.copyfile(self._server.log_path, folder / LOG_FILE)
