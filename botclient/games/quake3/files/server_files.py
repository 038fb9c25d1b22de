"""Our files as a server sees them: its checksums decide, and what we lack is named."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from botclient import places
from botclient.errors import GameDataError
from botclient.games.quake3.files.gamedata import GameData, pak_entries
from protocol.quake3.pure import pak_checksum

_PLAIN_PAK_NAME = re.compile(r"(?P<folder>[\w+!-][\w.+!-]{0,63})/(?P<file>[^\x00-\x20\x7f-\x9f/\\:*?\"<>|]{1,100})")
_UNSIGNED = 0xFFFFFFFF


class WantedPak(NamedTuple):
    """A pk3 file that a server lists."""

    name: str
    """As the server gives it, without ".pk3", such as "baseoa/edge_v2". It is not to be trusted."""
    checksum: int
    """As in `sv_referencedPaks`: 32 bits with a sign, made with no feed."""


class MissingPaks(GameDataError):
    """We lack pk3 files that the server's map or its pure check needs."""

    def __init__(self, message: str, paks: list[WantedPak] | None = None) -> None:
        super().__init__(message)
        self.paks = paks or []
        """Those that a download could bring."""


def download_path(pak: WantedPak) -> Path:
    """Return where in the cache a download belongs. Raises GameDataError for a name that is no plain folder/file."""
    parts = _PLAIN_PAK_NAME.fullmatch(pak.name)
    if not parts or ".." in pak.name:
        raise GameDataError(f"The server names a file {pak.name[:80]!a}, which is no plain folder/file: not fetched.")
    return places.cache_dir() / "downloads" / parts["folder"] / f"{parts['file']}.{pak.checksum & _UNSIGNED:08x}.pk3"


def pak_checksum_of(path: Path) -> int:
    """Return the number by which servers know a pk3 file. Raises GameDataError if it is no readable pk3."""
    return pak_checksum([entry.CRC for entry in pak_entries(path) if entry.file_size])


def files_for(data: Path | None, gamestate_configstrings: Mapping[int, str]) -> GameData:
    """Return the files as that server sees them. It blocks. Raises MissingPaks or GameDataError."""
    return GameData.find(data)
