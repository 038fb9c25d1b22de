"""The game's pk3 archives and loose files, read as one tree the way the engine layers them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from botclient.errors import GameDataError
from botclient.games.library import MapInfo
from botclient.games.quake3.files.installation import Installation
from botclient.games.quake3.files.sources import (
    MAX_FILE_BYTES,
    GameFile,
    fold,
    is_pak,
    loose_files,
    open_pak,
    packages_in,
    warn_unreadable,
)

MAX_SCRIPT_BYTES = 4 * 2**20  # of one kind, together
_MODES = {
    "ffa": "ffa", "tourney": "duel", "team": "tdm", "ctf": "ctf", "oneflag": "oneflag", "overload": "overload",
    "harvester": "harvester", "elimination": "elimination", "ctfelim": "ctf-elimination", "lms": "lms",
    "dd": "double-domination", "dom": "domination",
}  # fmt: skip
_ARENA_TOKEN = re.compile(r'//[^\n]*|"([^"\n]*)"|([{}]|[^\s{}"]+)')


class GameData:
    """The files of one game, as they were when first asked for. Letter case does not matter in their names."""

    def __init__(
        self, *folders: Path, extra_paks: Sequence[Path] = (), chosen: Mapping[str, GameFile] | None = None
    ) -> None:
        """Layer these game folders, the first on top, and `extra_paks` below them. `chosen` files overrule all."""
        self.folders = folders
        self.folder = folders[-1]
        """The base game's folder, where missing files belong."""
        self._chosen = chosen or {}
        self._sources = [source for folder in folders for source in (folder, *packages_in(folder))]
        self._sources += extra_paks
        self.paks = list(filter(is_pak, self._sources))
        """From the highest priority to the lowest."""

    @classmethod
    def find(cls, folder: Path | None = None, mod: str = "") -> GameData:
        """Find the game in `folder`, else in $BOTCLIENT_DATA, else in the usual places, with a mod on top."""
        installation = Installation.find(folder)
        base = installation.base_folders()
        if not mod or mod.lower() == base[-1].name.lower():
            return cls(*base)
        mod_folders = installation.mod_folders(mod)
        if not mod_folders:
            raise GameDataError(f"There is no mod {mod!a}: put its folder in {base[-1].parent}")
        return cls(*mod_folders, *base)

    def file(self, name: str) -> GameFile | None:
        """Return the copy of a file that overrules the others."""
        return self._index.get(fold(name))

    def copies(self, name: str) -> list[GameFile]:
        """Return every copy of a file, from the highest priority to the lowest."""
        name = fold(name)
        return [layer[name] for layer in self._layers if name in layer]

    def files(self, prefix: str = "") -> list[GameFile]:
        """Return the copy in force of each file whose name begins like this."""
        return [self._index[name] for name in self.names(prefix)]

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """Return a file's bytes."""
        file = self.file(name)
        if file is None:
            raise GameDataError(f"{name!a} is in no pk3 file: put the pk3 that holds it in {self.folder}")
        return file.read(limit)

    def names(self, prefix: str = "", suffix: str = "") -> list[str]:
        """List the files whose names begin and end like this, in lower case and sorted."""
        prefix, suffix = fold(prefix), fold(suffix)
        return sorted(name for name in self._index if name.startswith(prefix) and name.endswith(suffix))

    def map_names(self) -> list[str]:
        """List the maps' names, in lower case and sorted."""
        return [path.removeprefix("maps/").removesuffix(".bsp") for path in self.names("maps/", ".bsp")]

    def maps(self) -> list[MapInfo]:
        """List every map. One that no arena script names has no modes."""
        arenas = {fold(arena.get("map", "")): arena for arena in self.script_entries("arenas.txt", ".arena")}
        found = []
        for name in self.map_names():
            arena = arenas.get(name, {})
            types = arena.get("type", "ffa" if arena else "").lower().split()
            modes = tuple(mode for word, mode in _MODES.items() if word in types)
            found.append(MapInfo(name, arena.get("longname", name), modes))
        return found

    def script_entries(self, main_list: str, suffix: str) -> Iterator[dict[str, str]]:
        """Yield each `{ key value ... }` of the game's list of arenas or bots, and of the scripts that add to it."""
        names = self.names(f"scripts/{main_list}") + self.names("scripts/", suffix)
        scripts = [self._index[name] for name in names]
        if sum(script.size_bytes for script in scripts) > MAX_SCRIPT_BYTES:
            raise GameDataError(f"The {suffix} scripts in {self.folder} exceed {MAX_SCRIPT_BYTES} bytes: remove a pk3")
        for script in scripts:
            try:
                text = script.read().decode("latin-1")
            except GameDataError as error:
                warn_unreadable(str(error))
            else:
                yield from _entries(text)

    @cached_property
    def _layers(self) -> list[Mapping[str, GameFile]]:
        layers = []
        for source in self._sources:
            if not is_pak(source):
                layers.append(loose_files(source))
            elif pak := open_pak(source):
                layers.append(pak.files)
        return layers

    @cached_property
    def _index(self) -> dict[str, GameFile]:
        index: dict[str, GameFile] = {}
        for layer in (*reversed(self._layers), self._chosen):
            index.update(layer)
        return index


def map_path(name: str) -> str:
    """Return the folded name of a map's file."""
    return fold(f"maps/{name}.bsp")


def _entries(script: str) -> Iterator[dict[str, str]]:
    words: list[str] = []
    for token in _ARENA_TOKEN.finditer(script):
        quoted, bare = token.groups()
        if bare == "{":
            words = []
        elif bare == "}":
            yield {key.lower(): value for key, value in zip(words[::2], words[1::2], strict=False)}
            words = []
        elif bare or quoted is not None:
            words.append(bare or quoted)
