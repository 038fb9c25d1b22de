"""Finding characters: a shipped one, a TOML file, one of the game's bots, or a bot's `*_c.c` file."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.files.gamedata import GameData
from characteristics import Character, InvalidFile, load_character, shipped_characters
from characteristics.quake3.folder import botfiles_root, folder_reader
from characteristics.quake3.mapping import read_bot
from characteristics.quake3.preprocessor import Read, file_key
from characteristics.toml_files import MAX_FILE_BYTES, nearest_name

DEFAULT_SKILL = 3.0

_NAME_AND_SKILL = re.compile(r"(.*?)(?::([^:/\\]*))?", re.DOTALL)
_LOOSE_BOT = re.compile(r"botfiles/(bots/([\w-]+)_c\.c)")


def find_character(name: str, data: Path | None = None) -> Character:
    """`data` is the game's folder, which is looked at only for the game's bots."""
    try:
        path = Path(name)
        is_toml = path.suffix.lower() == ".toml" or (path.suffix.lower() != ".c" and _is_file(path))
        if is_toml or name.lower() in shipped_characters():
            return load_character(name)
        bot, skill_text = _NAME_AND_SKILL.fullmatch(name.strip()).groups()  # type: ignore[union-attr]
        try:
            skill = DEFAULT_SKILL if skill_text is None else float(skill_text)
        except ValueError:
            raise UsageError(f"{name!r} is not a character; write NAME or NAME:SKILL, such as Sarge:3.") from None
        if bot.lower() in shipped_characters() or bot.lower().endswith(".toml"):
            raise UsageError(f"Only the game's own bots have a skill; write just {bot}.")
        if bot.lower().endswith(".c"):
            return _from_folder(Path(bot), skill, data)
        return _from_game(bot, skill, data)
    except InvalidFile as error:
        raise UsageError(str(error)) from None


def game_bots(game: GameData) -> dict[str, str]:
    """Return each bot's character file by its name: those that the scripts list, and then files that none names."""
    bots: dict[str, tuple[str, str]] = {}
    for entry in game.script_entries("bots.txt", ".bot"):
        if entry.get("name") and (file := file_key(entry.get("aifile", ""))):
            bots.setdefault(entry["name"].lower(), (entry["name"], file))
    for found in filter(None, map(_LOOSE_BOT.fullmatch, game.names("botfiles/bots/"))):
        bots.setdefault(found[2], (found[2].capitalize(), found[1]))
    return dict(bots[key] for key in sorted(bots))


def _is_file(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file()
    return False


def _from_game(bot: str, skill: float, data: Path | None) -> Character:
    try:
        game = GameData.find(data)
    except GameDataError as error:
        advice = nearest_name(bot, shipped_characters())
        raise UsageError(f"There is no character {bot!r}. {advice} For the game's own bots: {error}") from None
    bots = game_bots(game)
    for name, file in bots.items():
        if name.lower() == bot.lower():
            return read_bot(file, skill, _pk3_reader(game), name)
    advice = nearest_name(bot, [*shipped_characters(), *bots])
    raise UsageError(f"There is no character {bot!r}. {advice} See: botclient list characters.")


def _from_folder(file: Path, skill: float, data: Path | None) -> Character:
    """An add-on bot brings only its own files, so what its folder lacks is looked for in the game's."""
    if not _is_file(file):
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
    return _reader_of(tuple((pak, pak.stat().st_mtime_ns) for pak in game.paks))


@lru_cache(maxsize=4)
def _reader_of(paks: tuple[tuple[Path, int], ...]) -> Read:
    game = GameData(*dict.fromkeys(pak.parent for pak, _ in paks))
    present = set(game.names("botfiles/"))
    return cache(lambda name: game.read(f"botfiles/{name}", MAX_FILE_BYTES) if f"botfiles/{name}" in present else None)
