"""Unreal Tournament, as the rest of botclient sees it."""

from pathlib import Path

from botclient.errors import UsageError
from botclient.games.address import Address
from botclient.games.game import Game, ServerStatus
from botclient.games.link import GameLink, JoinOptions
from botclient.games.recordings.files import RecordingFile
from botclient.games.recordings.reader import RecordingReader
from botclient.games.unreal import transcript
from botclient.games.unreal.link import GameBotsLink
from botclient.games.unreal.observer import GAME
from botclient.games.unreal.replay.reader import reader_of


class Unreal(Game):
    """Unreal Tournament 2004 and 3, through the GameBots protocol."""

    name = GAME
    title = "Unreal Tournament"
    scheme = "gamebots"
    default_port = 3000
    recording_patterns = ("*.pcap", f"*{transcript.SUFFIX}")

    def join(self, address: Address, options: JoinOptions) -> GameLink:
        return GameBotsLink(address, options)

    async def status(self, address: Address, timeout_s: float) -> ServerStatus:
        raise UsageError("A GameBots server tells its status on its control port; use: botclient control HOST.")

    def check_record_path(self, path: Path) -> None:
        transcript.check_transcript_path(path)

    def read_recording(self, file: RecordingFile) -> RecordingReader | None:
        return reader_of(file)
