"""A recording, and all that can be done with one. Each method reads the file anew, as a stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient.body.body import Body
from botclient.capture.containers import DamagedCapture, Frame, container_of, read_frames
from botclient.capture.network import LINK_TYPES, Datagram, IpPacket, ip_packets, udp_datagrams
from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.observer import MapChoice
from botclient.logs import log
from botclient.maps.gamedata import GameData
from botclient.maps.level import Level, Progress, load_level
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.replay import gamebots_sources, gamebots_worlds, quake3_worlds
from botclient.replay.decisions import Decision
from botclient.replay.files import Damage, open_recording
from botclient.replay.positions import POSITION, Row, position_rows
from botclient.replay.quake3_clients import CapturedClient, find_clients
from botclient.replay.quake3_dump import dump
from botclient.replay.quake3_messages import Entry, capture_entries, demo_entries, updates_of
from botclient.replay.quake3_summary import Summariser
from botclient.replay.summary import Summary
from botclient.world.brain import Brain
from botclient.world.events import Event
from botclient.world.intent import Intent
from botclient.world.state import World
from protocol.gamebots.stream import Update as GameBotsUpdate
from protocol.quake3.demo import starts_like_demo
from protocol.quake3.stream import Update

_TELLING_BYTES = 64
_CLIENTS_NAMED = 8
_NO_GAMESTATE = "it holds no gamestate, with which a map begins; record from before the client connects"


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
        self._wanted_client = client
        self._data = data
        self._progress = progress
        self._damage = Damage()
        self.format = self._tell_format()
        """One of "pcap", "pcapng", "demo" and "transcript"."""
        self._is_gamebots = self.format == "transcript"
        self.clients = [] if self.format in ("demo", "transcript") else self._find_clients()

    @property
    def problems(self) -> list[str]:
        """What the latest reading has found cut, damaged or missing."""
        return self._damage.lines()

    def summary(self) -> Summary:
        """Return the maps, the kills and whether the file is whole. It needs no map."""
        summary = Summary(self.format)
        if self._is_gamebots:
            gamebots_worlds.summarise(self._gamebots_updates(), summary)
        else:
            summariser = Summariser(summary)
            summariser.take(self._updates(summariser))
        summary.problems = self.problems
        return summary

    def steps(self, *, use_map: bool | None = None, omniscient: bool = False) -> Iterator[Step]:
        """Yield the world and its new events as a brain would get them, 20 times a game second.

        `use_map`: True needs each map; None uses those that are installed. Without one, no wall blocks the view.
        """
        if self._is_gamebots:
            worlds = gamebots_worlds.worlds(self._gamebots_updates(), with_navigation=use_map is not False)
        else:
            worlds = quake3_worlds.worlds(self._updates(), lambda choice: self._level(choice, use_map), omniscient)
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
        if self._is_gamebots:
            return gamebots_sources.dump(self._gamebots_lines())
        return dump(self._entries(with_moves=True))

    def _tell_format(self) -> str:
        with open_recording(self.path, self._damage) as file:
            start = file.read(_TELLING_BYTES)
        if not start:
            raise UsageError(f"{self.path} is empty; record it again.")
        if container := container_of(start):
            return container
        if gamebots_sources.starts_like_transcript(start):
            return "transcript"
        if starts_like_demo(start):
            return "demo"
        raise UsageError(
            f"{self.path} is not a recording; name a pcap or pcapng file, a demo or a GameBots transcript."
        )

    def _find_clients(self) -> list[CapturedClient]:
        link_types: set[int] = set()
        with open_recording(self.path, self._damage) as file:
            clients = find_clients(self._datagrams(file, link_types))
        if not clients:
            with open_recording(self.path, self._damage) as file:
                clients = gamebots_sources.find_clients(self._ip_packets(file, link_types))
            self._is_gamebots = bool(clients)
        if clients:
            return clients
        if link_types and link_types.isdisjoint(LINK_TYPES):
            raise UsageError(f"{self.path} has link type {min(link_types)}; capture on Ethernet, loopback or `any`.")
        advice = self.problems[0] if self.problems else "capture the server's port in both directions"
        raise UsageError(f"{self.path} holds no Quake III session, nor one of GameBots: {advice}.")

    def _chosen_client(self) -> CapturedClient:
        wanted = str(self._wanted_client).lower()
        found = [
            client
            for number, client in enumerate(self.clients, start=1)
            if self._wanted_client is None or wanted in (str(number), client.name.lower(), *map(str, client.addresses))
        ]
        if len(found) == 1:
            return found[0]
        listed = "; ".join(f"{number}: {each}" for number, each in enumerate(self.clients[:_CLIENTS_NAMED], start=1))
        more = "; --clients lists the rest" if len(self.clients) > _CLIENTS_NAMED else ""
        cause = f"holds {len(found)} clients" if found else f"has no client {self._wanted_client!r}"
        raise UsageError(f"{self.path} {cause}; choose one with --client NUMBER ({listed}{more}).")

    def _datagrams(self, file: IO[bytes], link_types: set[int]) -> Iterator[Datagram]:
        return udp_datagrams(self._ip_packets(file, link_types))

    def _ip_packets(self, file: IO[bytes], link_types: set[int]) -> Iterator[IpPacket]:
        def frames() -> Iterator[Frame]:
            try:
                for frame in read_frames(file):
                    link_types.add(frame.link_type)
                    yield frame
            except DamagedCapture as error:
                self._damage.note(str(error))

        return ip_packets(frames())

    def _gamebots_lines(self) -> Iterator[gamebots_sources.RecordedLine]:
        with open_recording(self.path, self._damage) as file:
            if self.format == "transcript":
                yield from gamebots_sources.transcript_lines(file, self._damage)
            else:
                packets = self._ip_packets(file, set())
                yield from gamebots_sources.captured_lines(packets, self._chosen_client(), self._damage)

    def _gamebots_updates(self) -> Iterator[GameBotsUpdate]:
        self._damage = Damage()
        return gamebots_worlds.updates_of(self._gamebots_lines(), self._damage, self.path)

    def _entries(self, with_moves: bool = False) -> Iterator[Entry]:
        with open_recording(self.path, self._damage) as file:
            if self.format == "demo":
                yield from demo_entries(file, self._damage)
            else:
                datagrams = self._datagrams(file, set())
                yield from capture_entries(datagrams, self._chosen_client(), self._damage, with_moves)

    def _skimmed_updates(self, summariser: Summariser) -> Iterator[Update]:
        with open_recording(self.path, self._damage) as file:
            yield from summariser.demo_updates(file, self._damage)

    def _updates(self, summariser: Summariser | None = None) -> Iterator[Update]:
        self._damage, is_empty = Damage(), True
        if summariser and self.format == "demo":
            updates = self._skimmed_updates(summariser)
        else:
            updates = updates_of(self._entries(), self._damage)
        for update in updates:
            is_empty = False
            yield update
        if not is_empty:
            return
        if self.clients and not self._chosen_client().packets_received:
            self._damage.note("it holds no game packet from the server; capture both directions")
        raise UsageError(f"{self.path} cannot be replayed: {'; '.join(self.problems or [_NO_GAMESTATE])}.")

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
