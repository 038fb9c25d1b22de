"""How a game reads one of its recordings."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from botclient.errors import UsageError
from botclient.games.library import Progress
from botclient.games.recordings.clients import CapturedClient
from botclient.games.recordings.summary import Summary
from botclient.world.intent import Controls
from botclient.world.state import World


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    """How to turn a recording into worlds."""

    use_map: bool | None = None
    """True needs each map, with its nav graph; None uses the geometry of those that are installed."""
    omniscient: bool = False
    """Show all that the server sent, and not only what the player could know."""
    data: Path | None = None
    """The folder of the game's files; found by itself if None."""
    progress: Progress | None = None
    """Told of each stage of loading a map, and how much of it is done, from 0 to 1."""


class RecordingReader(ABC):
    """One recording of one game. Each method reads the file anew, and raises UsageError if nothing can be replayed."""

    format: str
    """What kind of file it is, in a word such as "demo"."""
    clients: Sequence[CapturedClient] = ()
    """The players in a packet capture. Other recordings hold one view, and list none."""

    @abstractmethod
    def worlds(self, options: ReplayOptions) -> Iterator[World]:
        """Yield one world, updated in place, at each step. Its `events` are a new list each time."""

    def worlds_and_controls(self, options: ReplayOptions) -> Iterator[tuple[World, Controls | None]]:
        """Yield the same, each with the player's controls that led to it, where the recording holds them."""
        return ((world, None) for world in self.worlds(options))

    def summary(self) -> Summary:
        """Return the maps and the kills. A game that has a quicker way than through its worlds overrides this."""
        summary = Summary(self.format)
        before_ms = 0
        for world in self.worlds(ReplayOptions(use_map=False, omniscient=True)):
            summary.snapshots += 1
            summary.take_time(world, before_ms)
            summary.take_events(world)
            before_ms = world.time_ms
        return summary

    def packets(self) -> Iterator[str]:
        """Yield the lines of a packet-by-packet dump."""
        raise UsageError(f"A {self.format} has no packets to show; use --events.")
