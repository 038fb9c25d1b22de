"""Keeping a match's time and its score."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path

from botclient.games.hosting import Server, ServerLog, Tally
from botclient.world.things import Team

LOG_FILE = "games.log"
"""The name of the server's log in a match's folder."""


def best_first(tallies: Iterable[Tally]) -> list[Tally]:
    """Rank players by score, then by kills, then by fewest deaths."""
    return sorted(tallies, key=lambda tally: (-tally.score, -tally.kills, tally.deaths))


class Judge(ABC):
    """Tells a match how long it has run and who leads. The players' scores come from the server's log."""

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

    @abstractmethod
    def team_scores(self) -> Mapping[Team, int]:
        """Return the teams' points so far; none in a mode without teams."""

    def keep_log(self, folder: Path) -> None:  # noqa: B027
        """Leave the log so far in the match's folder. Raises OSError."""

    def close(self) -> None:  # noqa: B027
        """Let nothing more count."""
