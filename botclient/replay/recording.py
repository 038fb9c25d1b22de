"""A recording, and all that can be done with one. Each method reads the file anew, as a stream."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.body.body import Body
from botclient.errors import UsageError
from botclient.games.library import Progress
from botclient.games.recordings.clients import CapturedClient
from botclient.games.recordings.files import RecordingFile
from botclient.games.recordings.reader import RecordingReader, ReplayOptions
from botclient.games.recordings.summary import Summary
from botclient.games.registry import installed_games, recording_patterns
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.perception.perception import Perception
from botclient.replay.decisions import Decision
from botclient.replay.positions import POSITION, Row, position_rows
from botclient.world.brain import Brain
from botclient.world.events import Event
from botclient.world.intent import Controls, Intent
from botclient.world.state import World


class Step(NamedTuple):
    """One step of a recording, as a brain would get it."""

    world: World
    """The same object in every step, updated in place."""
    events: list[Event]
    """What happened since the step before. The list is the caller's to keep."""


class Recording:
    """A pcap or pcapng capture, or a game's own kind of recording; gzipped or not, and whatever its name.

    `client` chooses among the clients of a capture: by number from 1, by name, or by address.
    `data` is the folder of the game's files, found by itself if None. `ruleset` is as in `JoinOptions`.
    Raises UsageError, here or on reading, for a file in which nothing can be replayed.
    """

    path: Path
    """The file."""
    format: str
    """Its kind: "pcap", "pcapng", "demo" or "transcript", or what a game from another package calls its own."""
    clients: list[CapturedClient]
    """The players in a capture, each with its `name`, `addresses` and `server`. Other kinds list none."""

    def __init__(
        self,
        path: str | Path,
        *,
        client: int | str | None = None,
        data: Path | None = None,
        progress: Progress | None = None,
        ruleset: str | None = None,
    ) -> None:
        self.path = Path(path)
        self._data = data
        self._progress = progress
        self._file = RecordingFile(self.path, client, ruleset)
        self._reader = _find_reader(self._file)
        self.format = self._reader.format
        self.clients = list(self._reader.clients)

    @property
    def problems(self) -> list[str]:
        """What the latest reading has found cut, damaged or missing."""
        return self._file.damage.lines()

    def summary(self) -> Summary:
        """Return the maps, the kills and whether the file is whole. It needs no map."""
        summary = self._reader.summary()
        summary.problems = self.problems
        return summary

    def steps(self, *, use_map: bool | None = None, omniscient: bool = False) -> Iterator[Step]:
        """Yield the world and its new events as a brain with no reaction time would get them, 20 times a game second.

        `use_map`: True needs each map; None uses those that are installed. Without one, no wall blocks the view.
        """
        options = ReplayOptions(use_map=use_map, omniscient=omniscient, data=self._data, progress=self._progress)
        for world in self._reader.worlds(options):
            yield Step(world, world.events)

    def worlds_and_controls(self) -> Iterator[tuple[World, Controls | None]]:
        """Yield each step's world, with the controls that led to it if they were captured. It needs each map."""
        return self._reader.worlds_and_controls(ReplayOptions(use_map=True, data=self._data, progress=self._progress))

    def play(
        self, brain: Brain, *, seed: int = 0, use_map: bool = True, omniscient: bool = False
    ) -> Iterator[Decision]:
        """Yield what a brain decides in each step. It sees through the recorded player's eyes, and changes nothing.

        `seed` is for the body's aim. Whatever the brain raises is passed on.
        """
        if isinstance(brain.memory, SqliteMemory) and brain.memory.path:
            raise UsageError(f"A replay must not write to {brain.memory.path}; give the brain read_memory(that file).")
        perception, body = Perception(brain.character), Body(brain.character, seed)
        try:
            for recorded, _ in self.steps(use_map=use_map, omniscient=omniscient):
                world = perception.perceive(recorded)
                body.hide_aim_error(world)
                intent = brain.step(world) or Intent()
                if not isinstance(intent, Intent):
                    raise TypeError(f"{type(brain).__name__}.step must return an Intent or None, not {intent!r:.60}")
                yield Decision.of(world, intent, body.drive(world, intent))
        finally:
            brain.finish()

    def positions(self) -> NDArray[Any]:
        """Return a record for each living player that the server sent in each step. It needs no map.

        The fields are `round`, `time_ms`, `player`, `x`, `y`, `z`, `yaw_deg` and `pitch_deg`.
        """
        return np.fromiter((numbers for numbers, _ in self.position_rows()), POSITION)

    def position_rows(self) -> Iterator[Row]:
        """Yield the same one by one, each with the player's name."""
        return position_rows(step.world for step in self.steps(use_map=False, omniscient=True))

    def packets(self) -> Iterator[str]:
        """Yield the lines of a packet-by-packet dump."""
        return self._reader.packets()


def recordings_in(*folders: Path) -> list[Path]:
    """Return the files there whose names are those of recordings, in any letter case; the newest first."""
    patterns = [
        pattern + packing for pattern in ("*.pcapng", "*.cap", *recording_patterns()) for packing in ("", ".gz")
    ]
    files = [path for folder in folders for path in folder.glob("*") if path.is_file()]
    found = [path for path in files if any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns)]
    return sorted(found, key=lambda path: -path.stat().st_mtime)


def _find_reader(file: RecordingFile) -> RecordingReader:
    games = installed_games().values()
    for game in games:
        if reader := game.read_recording(file):
            return reader
    titles = " or ".join(game.title for game in games)
    if not file.capture_format:
        raise UsageError(f"{file.path} is not a recording; name a pcap or pcapng file, or a recording of {titles}.")
    file.check_link_types()
    problems = file.damage.lines()
    advice = problems[0] if problems else "capture the server's port in both directions"
    raise UsageError(f"{file.path} holds no session of {titles}: {advice}.")
