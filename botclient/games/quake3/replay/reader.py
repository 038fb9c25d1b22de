"""The readers of Quake III's demos and captures."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import partial

from botclient.capture.network import udp_datagrams
from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.maps.level import Level, load_level
from botclient.games.quake3.matching.server_files import map_files_for
from botclient.games.quake3.observer import map_of
from botclient.games.quake3.replay.clients import Quake3Client, find_clients
from botclient.games.quake3.replay.dump import dump
from botclient.games.quake3.replay.messages import Entry, capture_entries, demo_entries, updates_of
from botclient.games.quake3.replay.moves import HeardMoves
from botclient.games.quake3.replay.summariser import Summariser
from botclient.games.quake3.replay.worlds import worlds
from botclient.games.recordings.files import Damage, RecordingFile
from botclient.games.recordings.reader import RecordingReader, ReplayOptions
from botclient.games.recordings.summary import Summary
from botclient.logs import log
from botclient.world.intent import Controls
from botclient.world.state import World
from protocol.quake3.demo import starts_like_demo
from protocol.quake3.server_message import Gamestate
from protocol.quake3.stream import Update

_NO_GAMESTATE = "it holds no gamestate, with which a map begins; record from before the client connects"


def reader_of(file: RecordingFile) -> RecordingReader | None:
    if file.capture_format:
        clients = find_clients(udp_datagrams(file.ip_packets(file.damage)))
        return _CaptureReader(file, file.capture_format, clients) if clients else None
    return _DemoReader(file) if starts_like_demo(file.start) else None


class _Reader(RecordingReader):
    def __init__(self, file: RecordingFile) -> None:
        self._file = file

    @abstractmethod
    def _entries(self, damage: Damage, with_moves: bool = False) -> Iterator[Entry]: ...

    def _updates_to_summarise(self, summariser: Summariser, damage: Damage) -> Iterable[Update]:
        return updates_of(self._entries(damage), damage)

    def _explain_emptiness(self, damage: Damage) -> str:
        return "; ".join(damage.lines()) or _NO_GAMESTATE

    def worlds(self, options: ReplayOptions) -> Iterator[World]:
        damage = self._file.begin_reading()
        updates = self._at_least_one(updates_of(self._entries(damage), damage), damage)
        return worlds(updates, partial(_find_level, options=options), options.omniscient, self._file.ruleset)

    def worlds_and_controls(self, options: ReplayOptions) -> Iterator[tuple[World, Controls | None]]:
        damage, moves = self._file.begin_reading(), HeardMoves()
        updates = self._at_least_one(updates_of(moves.listen(self._entries(damage, with_moves=True)), damage), damage)
        find_level = partial(_find_level, options=options)
        for world in worlds(updates, find_level, options.omniscient, self._file.ruleset, moves):
            yield world, moves.controls

    def summary(self) -> Summary:
        damage = self._file.begin_reading()
        summary = Summary(self.format)
        summariser = Summariser(summary, self._file.ruleset)
        summariser.take(self._at_least_one(self._updates_to_summarise(summariser, damage), damage))
        return summary

    def packets(self) -> Iterator[str]:
        return dump(self._entries(self._file.begin_reading(), with_moves=True))

    def _at_least_one(self, updates: Iterable[Update], damage: Damage) -> Iterator[Update]:
        is_empty = True
        for update in updates:
            is_empty = False
            yield update
        if is_empty:
            raise UsageError(f"{self._file.path} cannot be replayed: {self._explain_emptiness(damage)}.")


class _DemoReader(_Reader):
    format = "demo"

    def _entries(self, damage: Damage, with_moves: bool = False) -> Iterator[Entry]:
        with self._file.open(damage) as content:
            yield from demo_entries(content, damage)

    def _updates_to_summarise(self, summariser: Summariser, damage: Damage) -> Iterator[Update]:
        with self._file.open(damage) as content:
            yield from summariser.demo_updates(content, damage)


class _CaptureReader(_Reader):
    clients: list[Quake3Client]

    def __init__(self, file: RecordingFile, capture_format: str, clients: list[Quake3Client]) -> None:
        super().__init__(file)
        self.format = capture_format
        self.clients = clients

    def _entries(self, damage: Damage, with_moves: bool = False) -> Iterator[Entry]:
        datagrams = udp_datagrams(self._file.ip_packets(damage))
        return capture_entries(datagrams, self._file.chosen(self.clients), damage, with_moves)

    def _explain_emptiness(self, damage: Damage) -> str:
        if not self._file.chosen(self.clients).packets_received:
            damage.note("it holds no game packet from the server; capture both directions")
        return super()._explain_emptiness(damage)


def _find_level(gamestate: Gamestate, options: ReplayOptions) -> Level | None:
    if options.use_map is False:
        return None
    choice = map_of(gamestate)
    try:
        data = map_files_for(options.data, gamestate.configstrings, gamestate.baselines)
        return load_level(data, choice.name, choice.game_type, options.progress, navigation=bool(options.use_map))
    except GameDataError as error:
        if options.use_map:
            raise
        log.warning("replaying without the map, so no wall blocks the view", cause=str(error))
        return None
