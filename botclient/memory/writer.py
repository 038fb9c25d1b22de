"""The thread that keeps a PlainMemory and a file in step.

Each sync writes what is waiting and reads what other processes have added. Work leaves the queue only once it is
committed, so a sync that fails is simply tried again.
"""

import threading
from pathlib import Path
from typing import NamedTuple

from botclient.errors import UsageError
from botclient.logs import log
from botclient.memory import rows
from botclient.memory.database import connect, transaction
from botclient.memory.errors import as_usage_errors
from botclient.memory.nav_points import Sight, find_graph_id, write_graph
from botclient.world.navigation import Navigation
from botclient.world.plain_memory import KEPT_FIGHTS, Fight, PlainMemory, ValueKey

SYNC_INTERVAL_S = 0.1
"""The wall seconds between two syncs, while nobody waits for one."""
MAX_WAITING = 50_000
"""How many fights, values and matches may wait to be written. Beyond this the caller waits for the disk."""

_FIGHTS_PER_SYNC = 2000  # keeps the write lock short
_RETRY_S = 1.0


class JoinedMatch(NamedTuple):
    """A match that one of this process's bots has joined."""

    map_name: str
    """In the form that `map_key` gives."""
    match: str
    """Its `World.match_id`."""
    navigation: Navigation | None
    """Its nav graph, if it has one."""
    graph_digest: str
    """That graph's `graph_digest`, or "" if there is none."""


class _WaitingFight(NamedTuple):
    fight: Fight
    graph_digest: str
    nav_point: int | None


class MemoryWriter:
    """Writes a memory's changes to its file on a thread of its own, and reads other processes' changes into `cache`.

    Making one fills `cache` from the file; with no path there is no file. Any thread may call it.
    """

    def __init__(self, path: Path | None, cache: PlainMemory) -> None:
        self._path = path
        self._cache = cache
        self._changed = threading.Condition(cache.lock)

        self._waiting_fights: list[_WaitingFight] = []
        self._waiting_values: dict[ValueKey, str] = {}
        self._waiting_matches: list[JoinedMatch] = []

        # Syncs are numbered from 1, so that a caller can wait for one that begins after its call.
        self._last_sync_begun = 0
        self._last_sync_done = 0
        self._last_sync_wanted = 0
        self._failure: Exception | None = None
        self._is_closed = False

        # How far the cache has read the file.
        self._last_fight_id = 0
        self._last_revision = 0

        self._database = connect(path)
        try:
            self._fill_cache()
        except BaseException:
            self._database.close()
            raise
        self._thread = threading.Thread(target=self._run, name="memory", daemon=True)
        self._thread.start()

    def add_fight(self, fight: Fight, graph_digest: str, nav_point: int | None) -> None:
        """Add a fight to the cache, and queue it unless it was known. `nav_point` is the nearest in that nav graph."""
        with self._changed:
            self._wait_for_room()
            if self._cache.add_fight(fight):
                self._waiting_fights.append(_WaitingFight(fight, graph_digest, nav_point))

    def put_value(self, key: ValueKey, encoded: str) -> None:
        """Put a learned value, given as JSON, into the cache, and queue it."""
        with self._changed:
            self._wait_for_room()
            self._cache.put_value(key, encoded)
            self._waiting_values[key] = encoded

    def add_match(self, match: JoinedMatch) -> None:
        """Have the match's earlier fights read soon, and its nav points written if the file lacks them."""
        with self._changed:
            self._wait_for_room()
            self._waiting_matches.append(match)
            self._request_sync()

    def flush(self) -> None:
        """Wait until all that is queued now is written. Raises UsageError if the disk fails."""
        with self._changed:
            if self._is_closed:
                return
            syncs_needed = 1 + len(self._waiting_fights) // _FIGHTS_PER_SYNC
            for _ in range(syncs_needed):
                self._wait_for_sync()

    def close(self) -> None:
        """Flush, and end the thread even if that fails."""
        can_wait = threading.current_thread() is not self._thread  # the garbage collector may call from there
        try:
            if can_wait:
                self.flush()
        finally:
            with self._changed:
                self._is_closed = True
                self._changed.notify_all()
            if can_wait:
                self._thread.join()

    # The callers' side. These hold the lock.

    def _wait_for_room(self) -> None:
        if self._is_closed:
            raise UsageError("This memory is closed; keep it open for as long as its bots play.")
        while len(self._waiting_fights) + len(self._waiting_values) + len(self._waiting_matches) >= MAX_WAITING:
            self._wait_for_sync()

    def _request_sync(self) -> int:
        """Have the next sync begin at once, and return its number."""
        self._last_sync_wanted = self._last_sync_begun + 1
        self._changed.notify_all()
        return self._last_sync_wanted

    def _wait_for_sync(self) -> None:
        wanted = self._request_sync()
        self._changed.wait_for(lambda: self._last_sync_done >= wanted or self._is_closed)
        if self._failure:
            unsaved = f"{len(self._waiting_fights)} fights and {len(self._waiting_values)} learned values"
            raise UsageError(f"{self._failure} {unsaved} are not saved.") from self._failure

    # The thread's side. It never holds the lock while it waits for the disk.

    def _run(self) -> None:
        while self._begin_sync():
            failure = None
            try:
                with as_usage_errors(self._path):
                    self._sync()
            except Exception as error:  # whoever waits for this thread must be woken, whatever went wrong
                failure = error
                if not self._failure:
                    log.warning("the memory is not being saved; trying again", cause=str(error))
            with self._changed:
                self._failure = failure
                self._last_sync_done = self._last_sync_begun
                self._changed.notify_all()
        self._database.close()

    def _begin_sync(self) -> bool:
        """Wait until a sync is due. Return False once the memory is closed, and nothing more can be saved."""
        with self._changed:
            self._changed.wait_for(self._is_sync_wanted, self._pause_s())
            can_save_more = bool(self._waiting_fights or self._waiting_values) and not self._failure
            if self._is_closed and not can_save_more:
                return False
            self._last_sync_begun += 1
            return True

    def _is_sync_wanted(self) -> bool:
        return self._is_closed or self._last_sync_wanted > self._last_sync_begun

    def _pause_s(self) -> float:
        if self._failure:
            return _RETRY_S
        if len(self._waiting_fights) >= _FIGHTS_PER_SYNC:
            return 0.0
        return SYNC_INTERVAL_S

    def _sync(self) -> None:
        with self._changed:
            matches = list(self._waiting_matches)
            fights = self._waiting_fights[:_FIGHTS_PER_SYNC]
            values = dict(self._waiting_values)
        for match in matches:
            self._read_earlier_fights(match)
            self._write_nav_points(match)
        self._write_and_read(fights, values)
        with self._changed:
            del self._waiting_matches[: len(matches)]
            del self._waiting_fights[: len(fights)]
            for key, encoded in values.items():
                if self._waiting_values[key] is encoded:  # else it was replaced meanwhile, and waits on
                    del self._waiting_values[key]

    def _write_and_read(self, fights: list[_WaitingFight], values: dict[ValueKey, str]) -> None:
        database = self._database
        with transaction(database, writes=bool(fights or values)):
            self._read_new_rows()
            for fight, graph_digest, nav_point in fights:
                rows.write_fight(database, fight, find_graph_id(database, fight.map_name, graph_digest), nav_point)
            rows.write_values(database, values)
            last_fight_id, last_revision = rows.last_fight_id(database), rows.last_revision(database)
        # The cache has our own rows already. They count as read only now that they are committed.
        self._last_fight_id, self._last_revision = last_fight_id, last_revision

    def _read_earlier_fights(self, match: JoinedMatch) -> None:
        with transaction(self._database, writes=False):
            self._read_new_rows()  # first, or these fights would seem known, and never reach the heat
            for fight in rows.newest_fights(self._database, match.map_name, match.match, KEPT_FIGHTS):
                self._cache.add_recent(fight)

    def _write_nav_points(self, match: JoinedMatch) -> None:
        database = self._database
        if match.navigation and find_graph_id(database, match.map_name, match.graph_digest) is None:
            sight = Sight.of(match.navigation)
            with transaction(database, writes=True):
                write_graph(database, rows.find_or_add_map(database, match.map_name), match.navigation, sight)

    def _fill_cache(self) -> None:
        with as_usage_errors(self._path), transaction(self._database, writes=False):
            self._cache.heat_maps = rows.read_heat(self._database)
            self._last_fight_id = rows.last_fight_id(self._database)  # the heat has all fights so far in it
            self._read_new_rows()

    def _read_new_rows(self) -> None:
        """Bring into the cache what other processes have written since the last reading."""
        database = self._database
        last_fight_id = rows.last_fight_id(database)
        for fight_id in range(self._last_fight_id, last_fight_id, _FIGHTS_PER_SYNC):
            for fight in rows.fights_after(database, fight_id, _FIGHTS_PER_SYNC):
                self._cache.add_fight(fight)
        self._last_fight_id = last_fight_id
        for key, encoded in rows.read_values(database, self._last_revision):
            with self._changed:
                if key not in self._waiting_values:  # else ours is newer
                    self._cache.put_value(key, encoded)
        self._last_revision = rows.last_revision(database)
