"""Our files as a server sees them: its checksums decide, and what we lack is named."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from botclient import places
from botclient.errors import GameDataError
from botclient.games.quake3.files.gamedata import GameData, map_path
from botclient.games.quake3.files.installation import BASE_GAMES, Installation
from botclient.games.quake3.files.pak_lists import PakLists, WantedPak
from botclient.games.quake3.files.pure import find_program_paks, missing_paks_error
from botclient.games.quake3.files.sources import Pak, children, is_pak, open_pak
from botclient.games.quake3.matching.map_choice import MapChooser
from botclient.games.quake3.matching.map_signs import MapSigns
from botclient.text import printable
from protocol.quake3.message_kernel import Words
from protocol.quake3.stream import SERVER_INFO, SYSTEM_INFO
from protocol.quake3.text import parse_info

_PLAIN_PAK_NAME = re.compile(r"(?P<folder>[\w+!-][\w.+!-]{0,63})/(?P<file>[^\x00-\x20\x7f-\x9f/\\:*?\"<>|]{1,100})")
_DOWNLOAD_NAME = "{file}.{checksum:08x}.pk3"
_UNSIGNED = 0xFFFFFFFF
_GAME_VERSION = 20  # the configstring, such as "baseoa-1"
_MAX_MODS = 8  # that lie on top of each other


def download_path(pak: WantedPak) -> Path:
    """Return where in the cache a download belongs. Raises GameDataError for a name that is no plain folder/file."""
    parts = _PLAIN_PAK_NAME.fullmatch(pak.name)
    if not parts or ".." in pak.name:
        raise GameDataError(f"The server names a file {pak.name[:80]!a}, which is no plain folder/file: not fetched.")
    name = _DOWNLOAD_NAME.format(file=parts["file"], checksum=pak.checksum & _UNSIGNED)
    return _downloads_dir() / parts["folder"] / name


def pak_checksum_of(path: Path) -> int:
    """Return the number by which servers know a pk3 file. Raises GameDataError if it is no readable pk3."""
    return Pak(path).checksum


def files_for(
    data: Path | None,
    gamestate_configstrings: Mapping[int, str],
    baselines: Words | None = None,
    *,
    wants_all: bool = False,
) -> GameData:
    """Return the files with which to play on a server. It blocks. Raises MissingPaks or GameDataError.

    With `wants_all`, a pk3 counts as missing even if it only might overrule ours.
    """
    files = map_files_for(data, gamestate_configstrings, baselines, wants_all=wants_all)
    lists = PakLists(parse_info(gamestate_configstrings.get(SYSTEM_INFO, "")))
    if lists.is_pure:
        in_doubt = find_program_paks(files, lists).in_doubt
        if in_doubt and wants_all:
            raise missing_paks_error(in_doubt, files)
    return files


def map_files_for(
    data: Path | None, configstrings: Mapping[int, str], baselines: Words | None = None, *, wants_all: bool = False
) -> GameData:
    """Like `files_for`, but only the map has to be there, which is enough for a replay."""
    installation = Installation.find(data)
    lists = PakLists(parse_info(configstrings.get(SYSTEM_INFO, "")))
    folders = _folders_of_server(installation, lists, configstrings.get(_GAME_VERSION, ""))
    usual_paks = GameData(*folders).paks
    paks = _find_paks(lists, usual_paks, installation)
    extra_paks = [pak.path for pak in paks.values() if pak.path not in usual_paks]
    chooser = MapChooser(GameData(*folders, extra_paks=extra_paks), lists, paks, MapSigns(configstrings, baselines))
    name = parse_info(configstrings.get(SERVER_INFO, "")).get("mapname", "")
    chosen = {map_path(printable(name)): chooser.choose(name, wants_all)}
    return GameData(*folders, extra_paks=extra_paks, chosen=chosen)


def _folders_of_server(installation: Installation, lists: PakLists, game_version: str) -> list[Path]:
    """Return our game folders in the server's order. It names its mod, but its base game only with its pk3 files."""
    games = list(dict.fromkeys([lists.mod, *(pak.folder for pak in lists.referenced)]))
    hints = [*games, game_version.partition("-")[0]]
    base = installation.base_folders(preferred=[game for game in hints if game in BASE_GAMES])
    mods = [game for game in games if game and game not in BASE_GAMES][:_MAX_MODS]
    folders = [folder for mod in mods for folder in installation.mod_folders(mod) if folder not in base]
    return [*folders, *base]


def _find_paks(lists: PakLists, usual_paks: list[Path], installation: Installation) -> dict[int, Pak]:
    """Find the server's pk3 files by their checksums, looking further afield only for those that it uses."""
    referenced = {pak.checksum for pak in lists.referenced or lists.loaded}
    listed = referenced | {pak.checksum for pak in lists.loaded}
    found: dict[int, Pak] = {}

    def consider(path: Path) -> None:
        pak = open_pak(path)
        if pak and pak.checksum in listed:
            found.setdefault(pak.checksum, pak)

    for path in usual_paks:
        consider(path)
    for path in itertools.chain(_downloads_of(lists.referenced or lists.loaded), _installed_paks(installation)):
        if referenced <= found.keys():
            break
        consider(path)
    return found


def _downloads_of(paks: Iterable[WantedPak]) -> Iterator[Path]:
    """Go by name as well as checksum, which is the same for one map that was packed under two names."""
    for pak in paks:
        with suppress(GameDataError):
            if os.path.lexists(download_path(pak)):
                yield download_path(pak)


def _installed_paks(installation: Installation) -> Iterator[Path]:
    for folder in installation.all_folders():
        yield from filter(is_pak, children(folder))


def _downloads_dir() -> Path:
    return places.cache_dir() / "downloads"
