"""How many bots there should be, and which of them goes or changes sides. It is arithmetic, with no network."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from botclient.games.link import Room
from botclient.world.mode import Mode
from botclient.world.objectives import opposite
from botclient.world.things import Team

_DUELLISTS = 2


class Other(NamedTuple):
    """A client that is not one of our seated bots. One that is still loading counts like any other."""

    team: Team
    is_person: bool
    has_private_slot: bool = False


class Seated(NamedTuple):
    """One of our bots. Its team is SPECTATOR until it is in the game."""

    name: str
    team: Team
    is_carrying: bool = False
    is_alive: bool = False


class Census(NamedTuple):
    """Who is on the server."""

    mode: Mode
    room: Room
    others: Sequence[Other]
    ours: Sequence[Seated]
    stale_slots: int = 0
    """Those that bots of ours have left without the server's noticing."""

    @property
    def people(self) -> int:
        return sum(other.is_person for other in self.others)


def most_bots(census: Census) -> int:
    """Return how many bots leave one slot free."""
    room = census.room
    taken = sum(not other.has_private_slot for other in census.others) + census.stale_slots
    return max(0, room.slots - room.private_slots - taken - 1)


def bots_wanted(census: Census, players: int) -> int:
    """Return how many bots bring the game to so many players, as far as there is room."""
    if census.mode is Mode.DUEL:  # those who watch are waiting for their turn, and no bot may stand before them
        wanted = min(players, _DUELLISTS) - len(census.others)
    else:
        places = min(players, census.room.game_places - 1) if census.room.game_places else players
        wanted = places - sum(other.team is not Team.SPECTATOR for other in census.others)
    return max(0, min(wanted, most_bots(census)))


def next_to_leave(census: Census) -> Seated:
    """Return the bot that will be missed least. There must be one."""
    larger = _larger_team(census, by=1)

    def importance(bot: Seated) -> tuple[bool, ...]:
        return bot.is_carrying, bot.team is not Team.SPECTATOR, bot.team is not larger, bot.is_alive

    return min(reversed(census.ours), key=importance)


def next_to_change_sides(census: Census) -> tuple[Seated, Team] | None:
    """Return a bot and the team to send it to, if that would make the teams more even."""
    larger = _larger_team(census, by=2)
    movable = [bot for bot in census.ours if bot.team is larger and not bot.is_carrying]
    if larger is None or not movable or any(bot.team is Team.SPECTATOR for bot in census.ours):
        return None
    return min(reversed(movable), key=lambda bot: bot.is_alive), opposite(larger)


def _larger_team(census: Census, by: int) -> Team | None:
    sizes = Counter(other.team for other in census.others) + Counter(bot.team for bot in census.ours)
    lead = sizes[Team.RED] - sizes[Team.BLUE]
    if abs(lead) < by:
        return None
    return Team.RED if lead > 0 else Team.BLUE
