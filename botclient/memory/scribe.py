"""The thread that keeps a PlainMemory and a file in step.

Each round writes what is waiting and reads what other processes have added. Work leaves the queue only once it is
committed, so a round that fails is simply tried again.
"""

import threading
from pathlib import Path
from typing import NamedTuple

from botclient.errors import UsageError
from botclient.logs import log
from botclient.memory import rows, schema
from botclient.memory.survey import Survey, digest_of, find_survey, write_survey
from botclient.world.navigation import Navigation
from botclient.world.plain_memory import KEPT_FIGHTS, Fight, PlainMemory, ValueKey

ROUND_S = 0.1
MAX_WAITING = 50_000  # fights, values and visits; beyond this the caller waits for the disk
_FIGHTS_PER_ROUND = 2000  # keeps the write lock short
_RETRY_S = 1.0


class Visit(NamedTuple):
    """A bot is in a match. `digest` names its nav graph, if it has one."""

    map_name: str
    match: str
    navigation: Navigation | None
    digest: str

    @classmethod
    def to(cls, map_name: str, match: str, navigation: Navigation | None) -> "Visit":
        return cls(map_name, match, navigation, digest_of(navigation) if navigation else "")


class Scribe:
    def __init__(self, path: Path | None, cache: PlainMemory) -> None:
        self._path, self._cache = path, cache
        self._changed = threading.Condition(cache.lock)
        self._fights: list[tuple[Fight, str, int | None]] = []
        self._values: dict[ValueKey, str] = {}
        self._visits: list[Visit] = []
        self._rounds_begun = self._rounds_done = self._rounds_wanted = 0
        self._failure: Exception | None = None
        self._closed = False
        self._last_fight = self._last_revision = 0
        self._database = schema.connect(path)
        try:
            with schema.explained(path), schema.transaction(self._database, writes=False):
                cache.heat_maps = rows.read_heat(self._database)
                self._last_fight = rows.last_fight_id(self._database)
                self._read_news()
        except BaseException:
            self._database.close()
            raise
        self._thread = threading.Thread(target=self._run, name="memory", daemon=True)
        self._thread.start()

    def add_fight(self, fight: Fight, digest: str, nav_point: int | None) -> None:
        with self._changed:
            self._make_room()
            if self._cache.add_fight(fight):
                self._fights.append((fight, digest, nav_point))

    def put_value(self, key: ValueKey, encoded: str) -> None:
        with self._changed:
            self._make_room()
            self._cache.put_value(key, encoded)
            self._values[key] = encoded

    def add_visit(self, visit: Visit) -> None:
        with self._changed:
            self._make_room()
            self._visits.append(visit)
            self._hurry()

    def flush(self) -> None:
        with self._changed:
            if not self._closed:
                for _ in range(1 + len(self._fights) // _FIGHTS_PER_ROUND):
                    self._await_round()

    def close(self) -> None:
        try:
            if threading.current_thread() is not self._thread:  # the garbage collector may call from there
                self.flush()
        finally:
            with self._changed:
                self._closed = True
                self._changed.notify_all()
            if threading.current_thread() is not self._thread:
                self._thread.join()

    def _make_room(self) -> None:
        if self._closed:
            raise UsageError("This memory is closed; keep it open for as long as its bots play.")
        while len(self._fights) + len(self._values) + len(self._visits) >= MAX_WAITING:
            self._await_round()

    def _hurry(self) -> int:
        self._rounds_wanted = self._rounds_begun + 1
        self._changed.notify_all()
        return self._rounds_wanted

    def _await_round(self) -> None:
        wanted = self._hurry()
        self._changed.wait_for(lambda: self._rounds_done >= wanted or self._closed)
        if self._failure:
            unsaved = f"{len(self._fights)} fights and {len(self._values)} learned values are not saved."
            raise UsageError(f"{self._failure} {unsaved}") from self._failure

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or self._rounds_wanted > self._rounds_begun,
                    _RETRY_S if self._failure else 0 if len(self._fights) >= _FIGHTS_PER_ROUND else ROUND_S,
                )
                if self._closed and (self._failure or not (self._fights or self._values)):
                    break
                self._rounds_begun += 1
            failure = None
            try:
                with schema.explained(self._path):
                    self._round()
            except Exception as error:  # whoever waits for this thread must be woken, whatever went wrong
                failure = error
                if not self._failure:
                    log.warning("the memory is not being saved; trying again", cause=str(error))
            with self._changed:
                self._failure, self._rounds_done = failure, self._rounds_begun
                self._changed.notify_all()
        self._database.close()

    def _round(self) -> None:
        with self._changed:
            visits, fights, values = list(self._visits), self._fights[:_FIGHTS_PER_ROUND], dict(self._values)
        database = self._database
        for visit in visits:
            self._receive(visit)
        with schema.transaction(database, writes=bool(fights or values)):
            self._read_news()
            for fight, digest, nav_point in fights:
                rows.write_fight(database, fight, find_survey(database, fight.map_name, digest), nav_point)
            rows.write_values(database, values)
            newest = rows.last_fight_id(database), rows.last_revision(database)
        self._last_fight, self._last_revision = newest
        with self._changed:
            del self._visits[: len(visits)], self._fights[: len(fights)]
            self._values = {key: value for key, value in self._values.items() if values.get(key) is not value}

    def _receive(self, visit: Visit) -> None:
        """Fetch the match's fights from before we came, and survey a map that is new to the file."""
        database = self._database
        with schema.transaction(database, writes=False):
            self._read_news()  # first, or these fights would seem known, and never reach the heat
            for fight in rows.newest_fights(database, visit.map_name, visit.match, KEPT_FIGHTS):
                self._cache.add_recent(fight)
        if visit.navigation and find_survey(database, visit.map_name, visit.digest) is None:
            survey = Survey.take(visit.navigation)
            with schema.transaction(database, writes=True):
                write_survey(database, rows.map_id_of(database, visit.map_name), visit.navigation, survey)

    def _read_news(self) -> None:
        database = self._database
        newest = rows.last_fight_id(database)
        for after in range(self._last_fight, newest, _FIGHTS_PER_ROUND):
            for fight in rows.read_fights(
                database, "WHERE id > ?1 AND id <= ?1 + ?2 ORDER BY id", (after, _FIGHTS_PER_ROUND)
            ):
                self._cache.add_fight(fight)
        self._last_fight = newest
        for key, encoded in rows.read_values(database, self._last_revision):
            with self._changed:
                if key not in self._values:  # ours is newer
                    self._cache.put_value(key, encoded)
        self._last_revision = rows.last_revision(database)
