"""The memory that lasts: brains read a copy in the process, and a thread does the disk work."""

import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from botclient import places
from botclient.logs import log
from botclient.memory.database import IN_MEMORY
from botclient.memory.errors import Unwritable
from botclient.memory.nav_points import graph_digest
from botclient.memory.writer import JoinedMatch, MemoryWriter
from botclient.world.events import Kill
from botclient.world.memory import Hotspot
from botclient.world.plain_memory import KEPT_MATCHES, PlainMemory, encode_value, map_key
from botclient.world.state import World


def default_file() -> Path:
    """Return the memory file that commands use when none is named."""
    return places.data_dir() / "memory.sqlite"


def usable_default() -> str | Path:
    """Return the default file, or ":memory:" with a warning if it cannot be written."""
    try:
        SqliteMemory(default_file()).close()
    except Unwritable as error:
        log.warning("nothing that the bots learn will be kept", cause=str(error))
        return IN_MEMORY
    return default_file()


class _MatchKey(NamedTuple):
    map_name: str
    match: str
    graph_id: int  # a server's movement settings can change the graph during a match


class SqliteMemory:
    """A memory in a file, or with ":memory:" in none: `MyBrain(memory=SqliteMemory("bots.sqlite"))`.

    Any number of brains may share one, and any number of processes its file. Making one reads the file, and raises
    UsageError if that is damaged, foreign or newer. It closes at the end of a `with` block, or of the process.
    """

    def __init__(self, file: str | Path = IN_MEMORY) -> None:
        self.path = None if str(file) == IN_MEMORY else Path(file).expanduser()
        """The file, or None if there is none."""
        self._cache = PlainMemory()
        self._writer = MemoryWriter(self.path, self._cache)
        self._graph_digests: dict[_MatchKey, str] = {}  # of the latest matches joined, the oldest first
        self._close = weakref.finalize(self, self._writer.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def record_fight(self, world: World, kill: Kill) -> None:
        """Remember where a player died. A death that several bots report is kept once; one with no place is not."""
        fight = self._cache.describe(world, kill)
        if fight is None:
            return
        nav_point = int(world.navigation.nearest(fight.position)) if world.navigation else None
        digest = self._join_match(world)
        self._writer.add_fight(fight, digest, nav_point)

    def recent_hotspots(self, world: World, count: int = 3, within_ms: int = 45_000) -> Sequence[Hotspot]:
        """Return up to `count` fights of this match, whoever recorded them, the newest first.

        `within_ms` is the greatest age of a fight, in game milliseconds.
        """
        self._join_match(world)
        return self._cache.recent_hotspots(world, count, within_ms)

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        """Return where the fighting has been in all matches, the hottest first. Old fights count for less."""
        return self._cache.heat(map_name)

    def recall(self, topic: str) -> Mapping[tuple[str, str], Any]:
        """Return copies of all that is stored under a topic, by (map, opponent)."""
        return self._cache.recall(topic)

    def store(self, topic: str, map_name: str, opponent: str, value: Any) -> None:
        """Keep a value in place of the one before. Raises UsageError unless it is JSON of at most 4 MiB."""
        key, encoded = encode_value(topic, map_name, opponent, value)
        self._writer.put_value(key, encoded)

    def flush(self) -> None:
        """Wait until all is written, and what others have written is read. Raises UsageError if the disk fails."""
        self._writer.flush()

    def close(self) -> None:
        """Flush, and let go of the file. Nothing can be stored afterwards. Closing again does nothing."""
        self._close()

    def _join_match(self, world: World) -> str:
        """Tell the writer of a match the first time that we meet it, and return the digest of its nav graph."""
        graph_id = id(world.navigation.points) if world.navigation else 0
        key = _MatchKey(world.map_name, self._cache.match_of(world), graph_id)
        with self._cache.lock:
            if key not in self._graph_digests:
                digest = graph_digest(world.navigation) if world.navigation else ""
                self._writer.add_match(JoinedMatch(map_key(key.map_name), key.match, world.navigation, digest))
                if len(self._graph_digests) > KEPT_MATCHES:
                    oldest = next(iter(self._graph_digests))
                    del self._graph_digests[oldest]
                self._graph_digests[key] = digest
            return self._graph_digests[key]
