"""The game's pk3 archives, read as one tree of files the way the engine layers them."""

from __future__ import annotations

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from botclient import places
from botclient.errors import GameDataError
from botclient.games.library import MapInfo

MAX_FILE_BYTES = 128 * 2**20
MAX_SCRIPT_BYTES = 4 * 2**20  # of one kind, together
_GAME_FOLDERS = ("baseoa", "baseq3")
_DEBIAN_BASE = "usr/share/games/openarena"
_SYSTEM_BASES = (f"/{_DEBIAN_BASE}", "/usr/share/openarena", "/opt/openarena", "/usr/share/games/quake3")
_HOME_BASES = (
    ".openarena",
    "Library/Application Support/OpenArena",
    "AppData/Roaming/OpenArena",
    ".q3a",
    ".local/share/Quake3",
    "Library/Application Support/Quake3",
    "AppData/Roaming/Quake3",
)
_MODES = {"ffa": "ffa", "tourney": "duel", "team": "tdm", "ctf": "ctf"}
_ARENA_TOKEN = re.compile(r'//[^\n]*|"([^"\n]*)"|([{}]|[^\s{}"]+)')
_ZIP_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class GameData:
    """The files of one game. `paks` runs from the highest priority to the lowest."""

    def __init__(self, *folders: Path) -> None:
        """Layer these game folders, the first on top."""
        self.folder = folders[0]
        self.paks = [pak for folder in folders for pak in _paks_in(folder)]

    @classmethod
    def find(cls, folder: Path | None = None) -> GameData:
        """Find the game in `folder`, else in $BOTCLIENT_DATA, else in the usual places."""
        named = folder or os.environ.get("BOTCLIENT_DATA")
        if named:
            base = Path(named).expanduser()
            found = _game_folders([base, base / _DEBIAN_BASE]) or ([base] if _paks_in(base) else [])
            if not found:
                raise GameDataError(f"No pk3 files in {base}: name the folder that holds baseoa/pak0.pk3 or baseq3/")
            return cls(*found)
        installs = [places.unpacked_game_dir() / _DEBIAN_BASE, *map(Path, _SYSTEM_BASES)]
        homes = [Path(os.path.expanduser("~"), base) for base in _HOME_BASES]  # noqa: PTH111 - works with no home
        for game in _GAME_FOLDERS:
            installed = [base / game for base in installs if _paks_in(base / game)][:1]
            downloaded = [base / game for base in homes if _paks_in(base / game)]
            if installed or downloaded:
                return cls(*installed, *downloaded)
        raise GameDataError(
            "The game's pk3 files were not found: run `botclient setup`, or name their folder with --data"
        )

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """Return a file's bytes. Case does not matter."""
        try:
            pak, entry = self._index[_fold(name)]
        except KeyError:
            raise GameDataError(f"{name!a} is in no pk3 file: put the pk3 that holds it in {self.folder}") from None
        if entry.file_size > limit:
            raise GameDataError(f"{name!a} in {pak} is larger than the limit of {limit} bytes: remove that pk3")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a limit
            raise GameDataError(f"{name!a} in {pak} is packed in a way that the game cannot read: remove that pk3")
        try:
            with zipfile.ZipFile(pak) as archive, archive.open(entry) as file:
                return file.read(entry.file_size)
        except _ZIP_ERRORS as error:
            raise GameDataError(f"{name!a} in {pak} is damaged: fetch that pk3 again") from error

    def names(self, prefix: str = "", suffix: str = "") -> list[str]:
        """List the files whose names begin and end like this, in lower case and sorted."""
        prefix, suffix = _fold(prefix), _fold(suffix)
        return sorted(name for name in self._index if name.startswith(prefix) and name.endswith(suffix))

    def maps(self) -> list[MapInfo]:
        """List every map. One that no arena script names has no modes."""
        arenas = {arena.get("map", "").lower(): arena for arena in self.script_entries("arenas.txt", ".arena")}
        found = []
        for path in self.names("maps/", ".bsp"):
            name = path.removeprefix("maps/").removesuffix(".bsp")
            arena = arenas.get(name, {})
            types = arena.get("type", "ffa" if arena else "").lower().split()
            modes = tuple(mode for word, mode in _MODES.items() if word in types)
            found.append(MapInfo(name, arena.get("longname", name), modes))
        return found

    def script_entries(self, main_list: str, suffix: str) -> Iterator[dict[str, str]]:
        """Yield each `{ key value ... }` of the game's list of arenas or bots, and of the scripts that add to it."""
        scripts = self.names(f"scripts/{main_list}") + self.names("scripts/", suffix)
        if sum(self._index[script][1].file_size for script in scripts) > MAX_SCRIPT_BYTES:
            raise GameDataError(f"The {suffix} scripts in {self.folder} exceed {MAX_SCRIPT_BYTES} bytes: remove a pk3")
        for script in scripts:
            yield from _entries(self.read(script).decode("latin-1"))

    @cached_property
    def _index(self) -> dict[str, tuple[Path, zipfile.ZipInfo]]:
        return {_fold(entry.filename): (pak, entry) for pak in reversed(self.paks) for entry in pak_entries(pak)}


def pak_entries(pak: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(pak) as archive:
            return archive.infolist()
    except _ZIP_ERRORS as error:
        raise GameDataError(f"{pak} is not a readable pk3 file: fetch it again, or remove it") from error


def _fold(name: str) -> str:
    return name.lower().replace("\\", "/")


def _paks_in(folder: Path) -> list[Path]:
    try:
        paks = [path for path in folder.iterdir() if path.suffix.lower() == ".pk3" and path.is_file()]
    except OSError:
        return []
    return sorted(paks, key=lambda path: path.name.upper(), reverse=True)


def _game_folders(bases: list[Path]) -> list[Path]:
    return [base / game for game in _GAME_FOLDERS for base in bases if _paks_in(base / game)][:1]


def _entries(script: str) -> Iterator[dict[str, str]]:
    words: list[str] = []
    for token in _ARENA_TOKEN.finditer(script):
        quoted, bare = token.groups()
        if bare == "{":
            words = []
        elif bare == "}":
            yield {key.lower(): value for key, value in zip(words[::2], words[1::2], strict=False)}
        elif bare or quoted is not None:
            words.append(bare or quoted)
