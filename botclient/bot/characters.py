"""Finding characters: a shipped one, a level, a TOML file, or one of the game's own bots."""

import os
import re
from pathlib import Path

from botclient.errors import GameDataError, UsageError
from botclient.games.registry import default_game
from characteristics import Character, InvalidFile, load_character, shipped_characters
from characteristics.levels import HIGHEST_LEVEL, LOWEST_LEVEL, level_character
from characteristics.toml_files import nearest_name

DEFAULT_SKILL = 3.0

_LEVEL = "level"
_SKILL = re.compile(r":([^:/\\]*)\Z")  # the colon of a Windows drive has a path behind it


def find_character(name: str, data: Path | None = None) -> Character:
    """`data` is the game's folder, which is looked at only for the game's bots."""
    try:
        if name.lower() in shipped_characters() or _is_our_file(Path(name)):
            return load_character(name)
        bot, skill = _split_skill(name)
        if bot.lower() == _LEVEL:
            if not LOWEST_LEVEL <= skill <= HIGHEST_LEVEL:
                raise UsageError(f"The levels run from level:{LOWEST_LEVEL} to level:{HIGHEST_LEVEL}.")
            return level_character(skill)
        if bot.lower() in shipped_characters() or bot.lower().endswith(".toml"):
            raise UsageError(f"Only the game's own bots have a skill; write just {bot}.")
        return _from_game(bot, skill, data)
    except InvalidFile as error:
        raise UsageError(str(error)) from None


def _is_our_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return True
    exists = os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises for a name that is too long
    return exists and suffix not in default_game().character_suffixes


def _split_skill(name: str) -> tuple[str, float]:
    text = name.strip()
    found = _SKILL.search(text)
    if not found:
        return text, DEFAULT_SKILL
    try:
        return text[: found.start()], float(found[1])
    except ValueError:
        raise UsageError(f"{name!r} is not a character; write NAME or NAME:SKILL, such as Sarge:3.") from None


def _from_game(bot: str, skill: float, data: Path | None) -> Character:
    game = default_game()
    names = list(shipped_characters())
    if not bot.lower().endswith(game.character_suffixes):
        try:
            library = game.library(data)
        except GameDataError as error:
            advice = nearest_name(bot, names)
            raise UsageError(f"There is no character {bot!r}. {advice} For the game's own bots: {error}") from None
        names += library.bot_files()
    character = game.bot_character(bot, skill, data)
    if character is None:
        raise UsageError(f"There is no character {bot!r}. {nearest_name(bot, names)} See: botclient list characters.")
    return character
