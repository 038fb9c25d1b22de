"""The reader of GameBots transcripts and captures."""

from collections.abc import Iterator

from botclient.games.recordings.clients import CapturedClient
from botclient.games.recordings.files import Damage, RecordingFile
from botclient.games.recordings.reader import RecordingReader, ReplayOptions
from botclient.games.recordings.summary import Summary
from botclient.games.unreal.replay import lines, worlds
from botclient.world.state import World
from protocol.gamebots.stream import Update


def reader_of(file: RecordingFile) -> RecordingReader | None:
    if file.capture_format:
        clients = lines.find_clients(file.ip_packets(file.damage))
        return _Reader(file, clients) if clients else None
    return _Reader(file, []) if lines.starts_like_transcript(file.start) else None


class _Reader(RecordingReader):
    def __init__(self, file: RecordingFile, clients: list[CapturedClient]) -> None:
        self._file = file
        self.format = file.capture_format or "transcript"
        self.clients = clients

    def worlds(self, options: ReplayOptions) -> Iterator[World]:
        return worlds.worlds(
            self._updates(), with_navigation=options.use_map is not False, omniscient=options.omniscient
        )

    def summary(self) -> Summary:
        summary = Summary(self.format)
        worlds.summarise(self._updates(), summary)
        return summary

    def packets(self) -> Iterator[str]:
        return lines.dump(self._lines(self._file.begin_reading()))

    def _updates(self) -> Iterator[Update]:
        damage = self._file.begin_reading()
        return worlds.updates_of(self._lines(damage), damage, self._file.path)

    def _lines(self, damage: Damage) -> Iterator[lines.RecordedLine]:
        if self.clients:
            yield from lines.captured_lines(self._file.ip_packets(damage), self._file.chosen(self.clients), damage)
        else:
            with self._file.open(damage) as content:
                yield from lines.transcript_lines(content, damage)
