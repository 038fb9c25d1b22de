"""A recording, and all that can be done with one. Each method reads the file anew, as a stream."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.body.body import Body
from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import Level, Progress, load_level
from botclient.games.quake3.observer import MapChoice
from botclient.games.quake3.replay import worlds as quake3_worlds
from botclient.games.quake3.replay.dump import dump
from botclient.games.quake3.replay.summariser import Summariser
from botclient.games.recordings.summary import Summary
from botclient.games.unreal.replay import lines as gamebots_sources
from botclient.games.unreal.replay import worlds as gamebots_worlds
from botclient.logs import log
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.replay.decisions import Decision
from botclient.replay.positions import POSITION, Row, position_rows
from botclient.replay.source import Source
from botclient.world.brain import Brain
from botclient.world.events import Event
from botclient.world.intent import Intent
from botclient.world.state import World


class Step(NamedTuple):
    """`world` is the same object in every step, updated in place. `events` are the caller's to keep."""

    world: World
    events: list[Event]


class Recording:
    """A pcap or pcapng capture, a demo, or a GameBots transcript; gzipped or not, and whatever its name.

    `client` chooses among the clients of a capture: by number from 1, by name, or by address.
    `data` is the folder of the game's files, found by itself if None.
    Raises UsageError, here or on reading, for a file in which nothing can be replayed.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        client: int | str | None = None,
        data: Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.path = Path(path)
        self._data = data
        self._progress = progress
        self._source = Source(self.path, client)
        self.format = self._source.format
        """One of "pcap", "pcapng", "demo" and "transcript"."""
        self.clients = self._source.clients

    @property
    def problems(self) -> list[str]:
        """What the latest reading has found cut, damaged or missing."""
        return self._source.problems

    def summary(self) -> Summary:
        """Return the maps, the kills and whether the file is whole. It needs no map."""
        summary = Summary(self.format)
        if self._source.is_gamebots:
            gamebots_worlds.summarise(self._source.gamebots_updates(), summary)
        else:
            summariser = Summariser(summary)
            summariser.take(self._source.updates(summariser))
        summary.problems = self.problems
        return summary

    def steps(self, *, use_map: bool | None = None, omniscient: bool = False) -> Iterator[Step]:
        """Yield the world and its new events as a brain would get them, 20 times a game second.

        `use_map`: True needs each map; None uses those that are installed. Without one, no wall blocks the view.
        """
        if self._source.is_gamebots:
            worlds = gamebots_worlds.worlds(self._source.gamebots_updates(), with_navigation=use_map is not False)
        else:
            worlds = quake3_worlds.worlds(self._source.updates(), partial(self._level, use_map=use_map), omniscient)
        for world in worlds:
            yield Step(world, world.events)

    def play(
        self, brain: Brain, *, seed: int = 0, use_map: bool = True, omniscient: bool = False
    ) -> Iterator[Decision]:
        """Yield what a brain decides in each step. It sees through the recorded player's eyes, and changes nothing.

        `seed` is for the body's aim. Whatever the brain raises is passed on.
        """
        if isinstance(brain.memory, SqliteMemory) and brain.memory.path:
            raise UsageError(f"A replay must not write to {brain.memory.path}; give the brain read_memory(that file).")
        body = Body(brain.character, seed)
        try:
            for world, _ in self.steps(use_map=use_map, omniscient=omniscient):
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
        if self._source.is_gamebots:
            return gamebots_sources.dump(self._source.gamebots_lines())
        return dump(self._source.entries(with_moves=True))

    def _level(self, choice: MapChoice, use_map: bool | None) -> Level | None:
        if use_map is False:
            return None
        try:
            return load_level(GameData.find(self._data), *choice, self._progress, navigation=bool(use_map))
        except GameDataError as error:
            if use_map:
                raise
            log.warning("replaying without the map, so no wall blocks the view", cause=str(error))
            return None
