"""What a match asks of each of its players, whatever plays them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from botclient.arena.plan import Entrant, Native
from botclient.arena.result import PlayerResult
from botclient.games.hosting import Lockstep, Server, ServerLog, ServerOptions, Tally
from botclient.world.things import Team


class Seat(ABC):
    """A place in a match. The match calls these methods in the order in which they stand.

    A kind of seat must say how its player gets in and what its result is. The other methods suit a player that runs
    by itself, and for which no frame waits.
    """

    name: str
    """What its player is called on the server."""
    entry_timeout_s: float = 90.0
    """The wall seconds that the match waits for `has_entered`."""
    entry_poll_s: float = 0.005
    """The wall seconds between two calls of `has_entered`."""

    def watch(self, log: ServerLog) -> None:  # noqa: B027
        """The server is up, and nobody has joined yet."""

    @abstractmethod
    def enter(self, server: Server) -> None:
        """Send the player on its way into the game."""

    @abstractmethod
    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        """Tell whether it is ready to play, given the players in the server's log."""

    def expect_restart(self) -> None:  # noqa: B027
        """The map is about to restart, for an even start."""

    @property
    def has_restarted(self) -> bool:
        """Whether it has seen that restart."""
        return True

    async def before_frame(self) -> bool:
        """Get its move to the server, and tell whether the match should wait for it after the next frame."""
        return False

    async def wait_for_frame(self, lockstep: Lockstep | None) -> None:  # noqa: B027
        """Return when it has taken in the frame."""

    def expect_end(self) -> None:  # noqa: B027
        """The match is in its last game second. This is called before each frame of it."""

    async def finish(self) -> None:  # noqa: B027
        """The match is over or has failed, and the server is still there. It is not called on a cancellation."""

    def holds(self, name: str) -> bool:
        """Tell whether a player in the server's log is this seat's."""
        return name == self.name

    @abstractmethod
    def result(self, tally: Tally) -> PlayerResult:
        """Add what it knows of its player to the figures from the log."""

    async def leave(self) -> None:  # noqa: B027
        """Clean up. This is always called, even if `enter` was not."""

    @property
    def failure(self) -> BaseException | None:
        """What has put its player out of the match, if anything."""
        return None


@dataclass(frozen=True)
class OutsideEntrant(Entrant, ABC):
    """A plan's entry that makes its own seat. Each such kind of seat defines one beside itself."""

    @abstractmethod
    def make_seat(self, index: int, server: ServerOptions) -> Seat:
        """Return its seat. `index` is its place among the plan's entrants, from 0."""


def is_in_game(player: Entrant | Native, players: Mapping[str, Tally]) -> bool:
    """Tell whether the server's log shows a player in the game, and on its team if it has one."""
    tally = players.get(player.name)
    if tally is None or not tally.in_game or tally.team is Team.SPECTATOR:
        return False
    return player.team in (None, tally.team)
