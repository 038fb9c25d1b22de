"""Filling a server's own folders with links, so that it has the same files as the bots, in the same order.

The server writes logs and settings there, so only what it merely reads is linked, and no folder of the user's.
"""

import contextlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from botclient.games.quake3.files.gamedata import GameData, map_path
from botclient.games.quake3.files.sources import children, fold, open_pak, rank_of

_LIBRARY_SUFFIXES = (".so", ".dll", ".dylib")
_SORTS_LAST = "~"
_DEBIAN_STUB = b"NTVE"  # how the stand-in for a game's code begins, which only Debian's engine can follow


class ServerFolders(NamedTuple):
    """What a server must be told of the files that were lent to it."""

    base_game: str
    """The name of its base game's folder."""
    mod: str
    """The name of its mod's folder, or empty."""
    map_name: str
    """The map, spelled so that the server finds it."""
    cvars: dict[str, object]
    """Settings without which it cannot use those files."""


def lend_files(data: GameData, home: Path, mod: str, map_name: str, debian: Path | None) -> ServerFolders:
    """Make the game folders in `home`. `data` is the game with that mod; what it lacks comes from `debian`."""
    base_game = "baseq3" if data.folder.name.lower() == "baseq3" else "baseoa"
    if mod.lower() in (base_game, data.folder.name.lower()):
        mod = ""
    if debian and not data.file("default.cfg"):  # the engine does not start without the game's own files
        data = GameData(*data.folders, debian / base_game)
    mod_folders = [folder for folder in data.folders if mod and folder.name.lower() == mod.lower()]
    base_folders = [folder for folder in data.folders if folder not in mod_folders]
    code = data.file("vm/qagame.qvm")
    needs_library = code is None or code.read().startswith(_DEBIAN_STUB)
    for game, folders in ((base_game, base_folders), (mod, mod_folders)):
        if game:
            (home / game).mkdir()
            _lend_paks(data, folders, home / game)
            _lend_libraries(folders, home / game)
            if debian and needs_library:
                _lend_libraries([debian / game], home / game)
    top_folder = home / (mod or base_game)
    map_name = _spelling_of_map(data, map_name)
    _lend_loose_files(data, top_folder, map_name)
    cvars: dict[str, object] = {}
    if needs_library:
        cvars["vm_game"] = 0
    map_file = data.file(map_path(map_name))
    if map_file and map_file.is_loose:
        cvars["sv_pure"] = 0  # a pure server's clients read maps from pk3 files only
    return ServerFolders(base_game, mod, map_name, cvars)


def _lend_paks(data: GameData, folders: list[Path], target: Path) -> None:
    """Several folders become one, so a higher one's files get a prefix if their names alone would sort too low."""
    highest = ""
    for folder in reversed(folders):
        paks = [path for path in data.paks if path.parent == folder and open_pak(path)]
        if not paks:
            continue
        prefix = ""
        if highest and rank_of(paks[-1].name) <= rank_of(highest):
            tildes = len(highest) - len(highest.lstrip(_SORTS_LAST))
            prefix = _SORTS_LAST * (tildes + 1) + "-"
        for pak in paks:
            _link(target / f"{prefix}{pak.name}", pak)
        highest = prefix + paks[0].name


def _lend_libraries(folders: list[Path], target: Path) -> None:
    for folder in folders:
        for path in children(folder):
            if path.suffix.lower() in _LIBRARY_SUFFIXES and os.access(path, os.R_OK):
                _link(target / path.name, path)


def _lend_loose_files(data: GameData, target: Path, map_name: str) -> None:
    """Only the copies in force are lent, so they may all lie on top, those from a pk3dir too."""
    loose = [file for file in data.files() if file.is_loose]
    for file in loose:
        _link(target / file.name, file.path)
        if fold(file.name).startswith("maps/"):
            _link(target / fold(file.name), file.path)
    # Outside a pk3, letter case matters to the server.
    for suffix in (".bsp", ".aas"):
        name = f"maps/{map_name}{suffix}"
        if (map_file := data.file(name)) and map_file.is_loose:
            _link(target / name, map_file.path)
    if loose:
        with contextlib.suppress(OSError):  # Quake3e ranks a game folder below all pk3 files, but a pk3dir among them
            (target / f"{_SORTS_LAST * 8}.pk3dir").symlink_to(".", target_is_directory=True)


def _spelling_of_map(data: GameData, name: str) -> str:
    """The engine knows the capitals of ASCII only."""
    file = data.file(map_path(name))
    if file is None or name.isascii():
        return name
    return file.name[len("maps/") : -len(".bsp")]


def _link(link: Path, file: Path) -> None:
    """Make a link, unless that name is taken."""
    if os.path.lexists(link):
        return
    link.parent.mkdir(parents=True, exist_ok=True)
    try:
        link.symlink_to(file.resolve())
    except OSError:
        shutil.copyfile(file, link)
