"""What kind of recording a file is, whose view it holds, and its messages as a stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from botclient.capture.containers import DamagedCapture, Frame, container_of, read_frames
from botclient.capture.network import LINK_TYPES, Datagram, IpPacket, ip_packets, udp_datagrams
from botclient.errors import UsageError
from botclient.games.quake3.replay.clients import CapturedClient, find_clients
from botclient.games.quake3.replay.messages import Entry, capture_entries, demo_entries, updates_of
from botclient.games.quake3.replay.summariser import Summariser
from botclient.games.recordings.files import Damage, open_recording
from botclient.games.unreal.replay import lines as gamebots_sources
from botclient.games.unreal.replay import worlds as gamebots_worlds
from protocol.gamebots.stream import Update as GameBotsUpdate
from protocol.quake3.demo import starts_like_demo
from protocol.quake3.stream import Update

_TELLING_BYTES = 64
_CLIENTS_NAMED = 8
_NO_GAMESTATE = "it holds no gamestate, with which a map begins; record from before the client connects"


class Source:
    """Each stream reads the file anew. Raises UsageError, here or on reading, if nothing in it can be replayed."""

    def __init__(self, path: Path, wanted_client: int | str | None) -> None:
        self.path = path
        self._wanted_client = wanted_client
        self._damage = Damage()
        self.format = self._tell_format()
        self.is_gamebots = self.format == "transcript"
        self.clients = [] if self.format in ("demo", "transcript") else self._find_clients()

    @property
    def problems(self) -> list[str]:
        return self._damage.lines()

    def gamebots_lines(self) -> Iterator[gamebots_sources.RecordedLine]:
        with open_recording(self.path, self._damage) as file:
            if self.format == "transcript":
                yield from gamebots_sources.transcript_lines(file, self._damage)
            else:
                packets = self._ip_packets(file, set())
                yield from gamebots_sources.captured_lines(packets, self._chosen_client(), self._damage)

    def gamebots_updates(self) -> Iterator[GameBotsUpdate]:
        self._damage = Damage()
        return gamebots_worlds.updates_of(self.gamebots_lines(), self._damage, self.path)

    def entries(self, with_moves: bool = False) -> Iterator[Entry]:
        with open_recording(self.path, self._damage) as file:
            if self.format == "demo":
                yield from demo_entries(file, self._damage)
            else:
                datagrams = self._datagrams(file, set())
                yield from capture_entries(datagrams, self._chosen_client(), self._damage, with_moves)

    def _skimmed_updates(self, summariser: Summariser) -> Iterator[Update]:
        with open_recording(self.path, self._damage) as file:
            yield from summariser.demo_updates(file, self._damage)

    def updates(self, summariser: Summariser | None = None) -> Iterator[Update]:
        self._damage, is_empty = Damage(), True
        if summariser and self.format == "demo":
            updates = self._skimmed_updates(summariser)
        else:
            updates = updates_of(self.entries(), self._damage)
        for update in updates:
            is_empty = False
            yield update
        if not is_empty:
            return
        if self.clients and not self._chosen_client().packets_received:
            self._damage.note("it holds no game packet from the server; capture both directions")
        raise UsageError(f"{self.path} cannot be replayed: {'; '.join(self.problems or [_NO_GAMESTATE])}.")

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
            self.is_gamebots = bool(clients)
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
