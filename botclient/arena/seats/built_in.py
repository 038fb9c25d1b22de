"""The seat of one of the game's own bots."""

from collections.abc import Mapping

from botclient.arena.plan import Native
from botclient.arena.result import PlayerResult
from botclient.arena.seats.seat import Seat, is_in_game
from botclient.games.hosting import Server, Tally
from botclient.world.things import Team


class BuiltInSeat(Seat):
    """A bot that runs inside the server."""

    def __init__(self, native: Native) -> None:
        self.name = native.name
        self._native = native

    def enter(self, server: Server) -> None:
        server.command(self._native.add_command)

    def has_entered(self, players: Mapping[str, Tally]) -> bool:
        return self._native.team is Team.SPECTATOR or is_in_game(self._native, players)

    def result(self, tally: Tally) -> PlayerResult:
        return PlayerResult.from_tally(tally, skill=self._native.skill)
