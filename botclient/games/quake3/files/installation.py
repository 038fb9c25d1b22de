"""Where the game is installed: its roots, and the game folders in them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from botclient import places
from botclient.errors import GameDataError
from botclient.games.quake3.files.sources import children, is_folder, packages_in

BASE_GAMES = ("baseoa", "baseq3")  # the first that is installed is the default
_DEBIAN_ROOT = "usr/share/games/openarena"
_SYSTEM_ROOTS = (f"/{_DEBIAN_ROOT}", "/usr/share/openarena", "/opt/openarena", "/usr/share/games/quake3")
_HOME_ROOTS = (
    ".openarena",
    "Library/Application Support/OpenArena",
    "AppData/Roaming/OpenArena",
    ".local/share/Quake3",
    ".q3a",
    "Library/Application Support/Quake3",
    "AppData/Roaming/Quake3",
)


class Installation(NamedTuple):
    """The folders in which the engine would look. A root holds game folders: a base game's, and one for each mod."""

    homes: list[Path]
    """The user's own roots, which overrule the others."""
    installs: list[Path]
    """The roots that the game may be installed in. Of each game folder only the first found is used."""
    named_base: Path | None = None
    """The base game's folder, if the user named that and not its root."""

    @classmethod
    def find(cls, folder: Path | None = None) -> Installation:
        """Look in `folder`, else in $BOTCLIENT_DATA, else in the usual places. Raises GameDataError."""
        if named := folder or os.environ.get("BOTCLIENT_DATA"):
            return cls._in_folder(Path(named).expanduser().absolute())
        home = Path(os.path.expanduser("~"))  # noqa: PTH111 - works with no home
        installs = [unpacked_game_dir() / _DEBIAN_ROOT, *map(Path, _SYSTEM_ROOTS)]
        installation = cls([home / root for root in _HOME_ROOTS], installs)
        if not installation.base_folders():
            raise GameDataError(
                "The game's pk3 files were not found: run `botclient setup`, or name their folder with --data"
            )
        return installation

    @classmethod
    def _in_folder(cls, folder: Path) -> Installation:
        installation = cls([], [folder, folder / _DEBIAN_ROOT])
        if installation.base_folders():
            return installation
        if _holds_game_files(folder):
            return cls([], [folder.parent], named_base=folder)
        raise GameDataError(f"No pk3 files in {folder}: name the folder that holds baseoa/pak0.pk3 or baseq3/")

    def base_folders(self, preferred: Iterable[str] = ()) -> list[Path]:
        """Return the folders of the first base game that is installed, from the highest priority to the lowest."""
        if self.named_base:
            return [self.named_base]
        for game in (*preferred, *BASE_GAMES):
            if folders := self._folders_of(game, must_hold_files=True):
                return folders
        return []

    def mod_folders(self, mod: str) -> list[Path]:
        """Return a mod's folders, from the highest priority to the lowest. Any text is safe as `mod`."""
        return self._folders_of(mod, must_hold_files=False)

    def all_folders(self) -> list[Path]:
        """Return every game folder of every root."""
        if self.named_base and self.named_base.name.lower() not in BASE_GAMES:
            return [self.named_base]  # what lies beside it may be anything
        roots = [*self.homes, *self.installs]
        return [folder for root in roots for folder in children(root) if is_folder(folder)]

    def _folders_of(self, game: str, must_hold_files: bool) -> list[Path]:
        def found_in(roots: list[Path]) -> list[Path]:
            folders = [child for root in roots for child in children(root) if child.name.lower() == game.lower()]
            return list(filter(_holds_game_files if must_hold_files else is_folder, folders))

        return [*found_in(self.homes), *found_in(self.installs)[:1]]


def _holds_game_files(folder: Path) -> bool:
    return bool(packages_in(folder)) or is_folder(folder / "maps")


def unpacked_game_dir() -> Path:
    """Return the root under which `botclient setup` unpacks Debian's packages."""
    return places.cache_dir() / "openarena"
