"""The game's own bots: which there are, and their character files, in its pk3 files or in a folder."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path

from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.sources import GameFile, fold
from characteristics import Character
from characteristics.quake3.folder import botfiles_root, folder_reader
from characteristics.quake3.mapping import read_bot
from characteristics.quake3.preprocessor import Read, file_key
from characteristics.toml_files import MAX_FILE_BYTES

SUFFIX = ".c"

_UNLISTED_BOT = re.compile(r"botfiles/(?P<file>bots/(?P<name>[\w-]+)_c\.c)")


def built_in_bots(game: GameData) -> list[str]:
    """Return the names that the server's `addbot` takes."""
    return sorted({entry["name"] for entry in game.script_entries("bots.txt", ".bot") if entry.get("name")})


def bot_files(game: GameData) -> dict[str, str]:
    """Return each bot's character file by its name: those that the scripts list, and then files that none names."""
    bots: dict[str, tuple[str, str]] = {}
    for entry in game.script_entries("bots.txt", ".bot"):
        name, file = entry.get("name"), file_key(entry.get("aifile", ""))
        if name and file:
            bots.setdefault(name.lower(), (name, file))
    for path in game.names("botfiles/bots/"):
        if found := _UNLISTED_BOT.fullmatch(path):
            bots.setdefault(found["name"], (found["name"].capitalize(), found["file"]))
    return dict(bots[key] for key in sorted(bots))


def character_in_game(bot: str, skill: float, game: GameData) -> Character | None:
    for name, file in bot_files(game).items():
        if name.lower() == bot.lower():
            return read_bot(file, skill, _pk3_reader(game), name)
    return None


def character_in_folder(file: Path, skill: float, data: Path | None) -> Character:
    """An add-on bot brings only its own files, so what its folder lacks is looked for in the game's."""
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        raise UsageError(f"There is no file {file}; name a bot's *_c.c file in a botfiles folder.")
    file = file.resolve()
    root = botfiles_root(file)
    own = folder_reader(root)

    @cache
    def installed() -> Read:
        try:
            return _pk3_reader(GameData.find(data))
        except GameDataError:
            if data:
                raise
            return lambda name: None

    def read(name: str) -> bytes | None:
        found = own(name)
        return installed()(name) if found is None else found

    return read_bot(file.relative_to(root).as_posix(), skill, read, file.stem)


def _pk3_reader(game: GameData) -> Read:
    """Return the same reader for as long as the files stay the same, so that what it gave is parsed once."""
    return _reader_of(tuple(game.files("botfiles/")))


@lru_cache(maxsize=4)
def _reader_of(files: tuple[GameFile, ...]) -> Read:
    by_name = {fold(file.name): file for file in files}

    @cache
    def read(name: str) -> bytes | None:
        file = by_name.get(f"botfiles/{name}")
        return file.read(MAX_FILE_BYTES) if file else None

    return read
