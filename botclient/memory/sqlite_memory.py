"""The memory that lasts: brains read a copy in the process, and a thread does the disk work."""

import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from botclient import places
from botclient.logs import log
from botclient.memory.schema import IN_MEMORY, Unwritable
from botclient.memory.scribe import Scribe, Visit
from botclient.world.events import Kill
from botclient.world.memory import Hotspot
from botclient.world.plain_memory import KEPT_MATCHES, PlainMemory, encode_value, map_key
from botclient.world.state import World


def default_file() -> Path:
    return places.data_dir() / "memory.sqlite"


def usable_default() -> str | Path:
    """Return the default file, or ":memory:" with a warning if it cannot be written."""
    try:
        SqliteMemory(default_file()).close()
    except Unwritable as error:
        log.warning("nothing that the bots learn will be kept", cause=str(error))
        return IN_MEMORY
    return default_file()


class SqliteMemory:
    """A memory in a file, or with ":memory:" in none: `MyBrain(memory=SqliteMemory("bots.sqlite"))`.

    Any number of brains may share one, and any number of processes its file. Making one reads the file, and raises
    UsageError if that is damaged, foreign or newer. It closes at the end of a `with` block, or of the process.
    """

    def __init__(self, file: str | Path = IN_MEMORY) -> None:
        self.path = None if str(file) == IN_MEMORY else Path(file).expanduser()
        self._cache = PlainMemory()
        self._scribe = Scribe(self.path, self._cache)
        self._digests: dict[tuple[str, str, bool], str] = {}
        self._close = weakref.finalize(self, self._scribe.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def record_fight(self, world: World, kill: Kill) -> None:
        if fight := self._cache.describe(world, kill):
            nav_point = int(world.navigation.nearest(fight.position)) if world.navigation else None
            self._scribe.add_fight(fight, self._visit(world), nav_point)

    def recent_hotspots(self, world: World, count: int = 3, within_ms: int = 45_000) -> Sequence[Hotspot]:
        self._visit(world)
        return self._cache.recent_hotspots(world, count, within_ms)

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        return self._cache.heat(map_name)

    def recall(self, topic: str) -> Mapping[tuple[str, str], Any]:
        return self._cache.recall(topic)

    def store(self, topic: str, map_name: str, opponent: str, value: Any) -> None:
        self._scribe.put_value(*encode_value(topic, map_name, opponent, value))

    def flush(self) -> None:
        """Wait until all is written, and what others have written is read. Raises UsageError if the disk fails."""
        self._scribe.flush()

    def close(self) -> None:
        self._close()

    def _visit(self, world: World) -> str:
        """Tell the scribe of a match the first time that we meet it, and return the digest of its nav graph."""
        key = world.map_name, self._cache.match_of(world), world.navigation is not None
        with self._cache.lock:
            if key not in self._digests:
                visit = Visit.to(map_key(world.map_name), key[1], world.navigation)
                self._scribe.add_visit(visit)
                self._digests = dict(list(self._digests.items())[-KEPT_MATCHES:]) | {key: visit.digest}
            return self._digests[key]
