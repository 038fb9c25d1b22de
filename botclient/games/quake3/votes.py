"""Voting so that each vote ends as it would among the people alone.

The game counts our bots as voters, which only raises the majorities that are needed. So the bots wait until the people
have decided, and then all vote that way.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from botclient.games.party import Party
from botclient.games.quake3.observer import Observer
from botclient.world.things import NEVER, Player, Team
from protocol.quake3.text import to_int

_LIGHT_VOTING = 512  # in OpenArena's dmflags: at the end of its 30 s a vote passes on a smaller share
_LAST_CALL_MS = 27_500  # after a vote's start; any later, and flood protection might hold a ballot back for too long
_SCORES_PATIENCE_MS = 2500
_KEPT_COUNTS = 256


class _Box(NamedTuple):
    """Where one kind of vote is published, as configstrings, and how a ballot is cast."""

    command: str
    team: Team | None
    start: int
    yes: int
    no: int


_BOXES = (
    _Box("vote", None, 8, 10, 11),
    _Box("teamvote", Team.RED, 12, 16, 18),
    _Box("teamvote", Team.BLUE, 13, 17, 19),
)


class Count(NamedTuple):
    yes: int
    no: int


@dataclass
class _Poll:
    started_ms: int = 0  # 0 while there is none
    counts: deque[Count] = field(default_factory=lambda: deque([Count(0, 0)], _KEPT_COUNTS))
    has_asked_for_scores: bool = False
    has_voted: bool = False


def verdict_of(count: Count, people: int) -> bool | None:
    """Return whether a vote among so many voters has passed or failed, or None while it is open."""
    half = people // 2
    if count.yes > half:
        return True
    return False if count.no >= half else None


def passes_lightly(count: Count, people: int) -> bool:
    """Tell whether a vote that is still open at its end passes under light voting."""
    return count.yes > 2 * count.no or (count.yes > max(count.no, 1) and count.yes > 0.3 * people)


class Voter:
    """One bot's part in the votes of one map."""

    def __init__(self, observer: Observer, party: Party) -> None:
        self._observer = observer
        self._party = party
        self._polls = {box: _Poll() for box in _BOXES}
        self._scores_ms = NEVER

    def read_configstring(self, number: int, value: str) -> None:
        for box, poll in self._polls.items():
            if number == box.start:
                self._polls[box] = _Poll(to_int(value), deque([Count(1, 0)], _KEPT_COUNTS))  # the caller's own ballot
            elif number == box.yes:
                poll.counts.append(poll.counts[-1]._replace(yes=to_int(value)))
            elif number == box.no:
                poll.counts.append(poll.counts[-1]._replace(no=to_int(value)))

    def note_scores(self) -> None:
        """The scoreboard has come, which alone tells who is still loading, and so has no vote."""
        self._scores_ms = self._observer.world.time_ms

    def command(self, own: Player) -> str | None:
        """Return the command to send now: a ballot, or a request for the scoreboard."""
        for box, poll in self._polls.items():
            if not poll.started_ms or poll.has_voted or own.team is Team.SPECTATOR or box.team not in (None, own.team):
                continue
            if not poll.has_asked_for_scores:
                poll.has_asked_for_scores = True
                return "score"
            key = self._observer.world.match_id, box.team, poll.started_ms
            verdict = self._party.settle(key, self._verdict(box, poll))
            if verdict is not None:
                poll.has_voted = True
                return f"{box.command} {'yes' if verdict else 'no'}"
        return None

    def _verdict(self, box: _Box, poll: _Poll) -> bool | None:
        world = self._observer.world
        age_ms = world.time_ms - poll.started_ms
        if self._scores_ms < poll.started_ms and age_ms < _SCORES_PATIENCE_MS:
            return None
        people = sum(self._party.is_person(player) and _may_vote(player, box) for player in world.players)
        for count in poll.counts:  # in their order, as the first that decides would have ended the vote
            if (verdict := verdict_of(count, people)) is not None:
                return verdict
        is_light = box.team is None and to_int(self._observer.server_info.get("dmflags")) & _LIGHT_VOTING
        if is_light and age_ms >= _LAST_CALL_MS and passes_lightly(poll.counts[-1], people):
            return True
        return None


def _may_vote(player: Player, box: _Box) -> bool:
    is_loading = player.ping_ms < 0
    return not is_loading and player.team is not Team.SPECTATOR and box.team in (None, player.team)
