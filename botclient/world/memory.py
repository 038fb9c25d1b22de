"""What a brain may remember from one match to the next."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from botclient.world.events import Kill
from botclient.world.state import World
from botclient.world.vector import Vec3


class Hotspot(NamedTuple):
    """A place where there has been fighting."""

    position: Vec3
    """Where its latest fight was."""
    weight: float
    """How many fights it stands for. Old ones count for less than 1."""


class Memory(Protocol):
    """A bot's long-term memory. No call but `flush` waits for the disk, so they are fit for `step`."""

    def record_fight(self, world: World, kill: Kill) -> None:
        """Remember where we killed or died."""

    def recent_hotspots(self, world: World, count: int = 3, within_ms: int = 45_000) -> Sequence[Hotspot]:
        """Return the newest fights of this match, those of other bots with the same memory included."""

    def heat(self, map_name: str) -> Sequence[Hotspot]:
        """Return where the fighting has been in all matches, the hottest first. Old fights count for less."""

    def recall(self, topic: str) -> Mapping[tuple[str, str], Any]:
        """Return all that is stored under a topic, by (map, opponent)."""

    def store(self, topic: str, map_name: str, opponent: str, value: Any) -> None:
        """Keep a value that JSON can hold, in place of the one before."""

    def flush(self) -> None:
        """Wait until all is on the disk. The bot calls this after `Brain.finish`; it is not fit for `step`."""
