"""What keeps a seat empty although the head count would fill it: kicks, refusals, and slots that are not yet free."""

import time
from collections import deque

from botclient.errors import Banned, BotclientError, BrainError, GameDataError, Kicked, Refused, ServerFull
from botclient.fill.head_count import most_bots
from botclient.fill.lookout import Sighting
from botclient.logs import log
from botclient.text import speaks_of_a_ban

LONGEST_BACK_OFF_S = 60.0

_FIRST_BACK_OFF_S = 1.0
_SLOT_LINGERS_S = 2.2  # the server keeps a slot for two seconds after its client has left
_BAD_MAP_RETRY_S = 300.0  # the owner may have installed it by then


class Holdups:
    """Follows the server's maps and the ends of our bots' stays."""

    def __init__(self) -> None:
        self.kicked: set[str] = set()
        """The bots whose seats stay empty until the next map."""
        self.broken: set[str] = set()
        """The bots whose brains have failed. They stay out until the roster is read again."""
        self._last: Sighting | None = None
        self._back_off_s = 0.0
        self._no_joins_before_s = 0.0
        self._vacated_s: deque[float] = deque()

    def follow(self, sighting: Sighting) -> None:
        last, self._last = self._last, sighting
        if last is None:
            return
        for _ in range(_clients(last) - _clients(sighting)):
            self._vacated_s.append(time.monotonic())
        while self._vacated_s and time.monotonic() - self._vacated_s[0] > _SLOT_LINGERS_S:
            self._vacated_s.popleft()
        if _is_next_map(last, sighting):
            self.forget()

    def forget(self) -> None:
        """Start afresh, as on a new map."""
        self.kicked.clear()
        self._back_off_s = self._no_joins_before_s = 0.0

    def may_join(self, sighting: Sighting, bots: int) -> bool:
        """Tell whether one more may join so many."""
        has_room = bots + len(self._vacated_s) < most_bots(sighting.census)
        return has_room and time.monotonic() >= self._no_joins_before_s

    def note_ending(self, name: str, error: BaseException, has_played: bool) -> str:
        """Take in why a bot's stay ended against our will, and return a word for it. Raises Banned."""
        if isinstance(error, Banned) or (isinstance(error, Kicked) and speaks_of_a_ban(str(error))):
            raise Banned(f"{error} The bots are not wanted there, so the service ends.") from None
        if isinstance(error, Kicked):
            self.kicked.add(name)
            log.warning("kicked, so the seat stays empty until the next map", bot=name)
            return "kicked"
        if isinstance(error, BrainError):
            self.broken.add(name)
            log.error("out until the roster is reloaded", bot=name, cause=str(error))
            return "brain"
        if isinstance(error, GameDataError):
            self._no_joins_before_s = time.monotonic() + _BAD_MAP_RETRY_S
            log.error("cannot play this map, and waits for the next", bot=name, cause=str(error))
            return "files"
        is_refusal = isinstance(error, Refused) and not isinstance(error, ServerFull)
        if has_played:
            self._back_off_s = 0.0
        elif time.monotonic() >= self._no_joins_before_s:  # those who tried together count once
            is_lasting = is_refusal or not isinstance(error, BotclientError)
            longest_s = LONGEST_BACK_OFF_S if is_lasting else _FIRST_BACK_OFF_S
            self._back_off_s = min(max(2 * self._back_off_s, _FIRST_BACK_OFF_S), longest_s)
            self._no_joins_before_s = time.monotonic() + self._back_off_s
        if isinstance(error, BotclientError):
            log.warning("lost its seat" if has_played else "could not join", bot=name, cause=str(error))
        else:
            log.error("failed", bot=name, exc_info=error)
        return "refused" if is_refusal else "dropped"


def _clients(sighting: Sighting) -> int:
    census = sighting.census
    return len(census.others) + len(census.ours) + census.stale_slots


def _is_next_map(last: Sighting, now: Sighting) -> bool:
    """A server with one map only restarts it after the intermission."""
    before, after = last.census.room, now.census.room
    if last.map_name.lower() != now.map_name.lower():
        return True
    if last.is_from_inside != now.is_from_inside:
        return False
    return before.map_id != after.map_id or (before.is_intermission and not after.is_intermission)
