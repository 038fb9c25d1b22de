"""The roster file: the service's options, its bots, and what they say."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from botclient.bot.characters import find_character
from botclient.bot.paths import locate, locate_setting
from botclient.bot.registry import DEFAULT_BRAIN, make_brain
from botclient.errors import BotclientError, UsageError
from botclient.games.hosting import MAX_PLAYERS
from botclient.text import plain
from characteristics import Character, InvalidFile
from characteristics.levels import HIGHEST_LEVEL, LOWEST_LEVEL, level_character
from characteristics.toml_files import read_toml, validate

FORMAT_VERSION = 1
DEFAULT_ROSTER = Path(__file__).with_name("roster.toml")
MAX_BOTS = 256
MAX_LINES = 200  # for one occasion
MAX_LINE_CHARS = 110  # which leaves room for a player's name
MAX_NAME_CHARS = 28

_NAME = re.compile(r"[ !#$&'()*+,./0-9:<=>?@A-Z\[\]^_`a-z{|}~-]+")
_MODEL = re.compile(r"[\w*-]{1,30}(/[\w-]{1,30})?", re.ASCII)


def parse_skill(value: object) -> object:
    """Take "auto" in any letter case, or a level as a number or as text."""
    text = str(value).strip().lower()
    if text == "auto":
        return text
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,9})?", text) or not LOWEST_LEVEL <= float(text) <= HIGHEST_LEVEL:
        raise ValueError(f"{value!r:.40} is not a skill; write auto, or a level from {LOWEST_LEVEL} to {HIGHEST_LEVEL}")
    return float(text)


def _check_line(line: str) -> str:
    if re.search(r"\{(?!name\})\w+\}", line):
        raise ValueError(f"{line!r} has an unknown placeholder; the only one is {{name}}")
    return line


Skill = Annotated[Literal["auto"] | float, BeforeValidator(parse_skill)]
_Line = Annotated[str, Field(min_length=1, max_length=MAX_LINE_CHARS), AfterValidator(_check_line)]
_Lines = Annotated[tuple[_Line, ...], Field(max_length=MAX_LINES)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ChatLines(_Table):
    """What a bot may say on each occasion. None leaves that to the roster, and then to the shipped one."""

    greeting: _Lines | None = None
    kill: _Lines | None = None
    death: _Lines | None = None
    match_end: _Lines | None = None
    asked: _Lines | None = None

    @field_validator("asked")
    @classmethod
    def _own_up(cls, lines: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if lines is not None and not (lines and all(re.search(r"\bbots?\b", line, re.IGNORECASE) for line in lines)):
            raise ValueError("a bot says that it is one when asked, so give at least one line, each with the word bot")
        return lines

    def over(self, defaults: "ChatLines") -> "ChatLines":
        return defaults.model_copy(update=self.model_dump(exclude_none=True))


class BotEntry(_Table):
    """One `[[bots]]` table."""

    name: Annotated[str, Field(max_length=MAX_NAME_CHARS)]
    model: str | None = None
    character: str | None = None
    skill: Skill | None = None
    brain: str = DEFAULT_BRAIN
    settings: dict[str, Any] = {}
    lines: ChatLines = ChatLines()

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not _NAME.fullmatch(name) or not plain(name):
            raise ValueError(f'{name!r} is not a name that the game takes: plain ASCII, without " % ; or a backslash')
        return name.strip()

    @field_validator("model")
    @classmethod
    def _check_model(cls, model: str) -> str:
        if not _MODEL.fullmatch(model):
            raise ValueError(f"{model!r} is not a model; write MODEL or MODEL/SKIN, such as sarge/indigo")
        return model.lower()


class RosterFile(_Table):
    """The whole file."""

    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    players: Annotated[int, Field(ge=0, le=MAX_PLAYERS)] = 6
    skill: Skill = "auto"
    chat: bool = True
    rest: bool = False
    lines: ChatLines = ChatLines()
    bots: Annotated[tuple[BotEntry, ...], Field(max_length=MAX_BOTS)] = ()

    @field_validator("bots")
    @classmethod
    def _check_names_differ(cls, bots: tuple[BotEntry, ...]) -> tuple[BotEntry, ...]:
        names = [plain(bot.name).lower() for bot in bots]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two bots are called {twice!r}; give each a name of its own")
        return bots


class RosterBot(NamedTuple):
    """A bot of the roster, with all that it takes from elsewhere filled in. Equal ones play alike."""

    name: str
    model: str | None
    tastes: Character | None
    skill: Literal["auto"] | float
    brain: str
    settings: Mapping[str, Any]
    lines: ChatLines


class Roster(NamedTuple):
    """A roster that has been checked. It has at least `players` bots."""

    players: int
    chat: bool
    rest: bool
    bots: tuple[RosterBot, ...]


def read_roster(path: Path | None, overrides: Mapping[str, object] = {}, data: Path | None = None) -> Roster:
    """Read and check a file, or the shipped one, with the command line's options over its own. Raises UsageError."""
    shipped = _read(DEFAULT_ROSTER)
    file = _read(path) if path else shipped
    try:
        options = validate(
            RosterFile, file.model_dump(include={"players", "skill", "chat", "rest"}) | dict(overrides), ""
        )
    except InvalidFile as error:
        raise UsageError(f"--{str(error).removeprefix(': ')}") from None
    lines, folder = file.lines.over(shipped.lines), (path or DEFAULT_ROSTER).parent
    bots = []
    for entry in file.bots or shipped.bots:
        try:
            bots.append(_resolve(entry, options.skill, lines, folder, data))
        except BotclientError as error:
            raise UsageError(f"{path or DEFAULT_ROSTER}: the bot {entry.name}: {error}") from None
    return Roster(options.players, options.chat, options.rest, _with_namesakes(bots))


def _read(path: Path) -> RosterFile:
    try:
        values = read_toml(path)
        if not values:  # as an editor leaves it for a moment while it saves
            raise InvalidFile(f"{path}: is empty; give it at least version = {FORMAT_VERSION}")
        return validate(RosterFile, values, str(path))
    except InvalidFile as error:
        raise UsageError(str(error)) from None


def _resolve(
    entry: BotEntry, skill: Literal["auto"] | float, lines: ChatLines, folder: Path, data: Path | None
) -> RosterBot:
    tastes = find_character(locate(entry.character, folder), data) if entry.character else None
    brain = locate(entry.brain, folder)
    settings = {key: locate_setting(value, folder) for key, value in entry.settings.items()}
    make_brain(brain, level_character(LOWEST_LEVEL, tastes), settings=settings).finish()
    return RosterBot(entry.name, entry.model, tastes, entry.skill or skill, brain, settings, entry.lines.over(lines))


def _with_namesakes(bots: list[RosterBot]) -> tuple[RosterBot, ...]:
    """A short roster comes round again with numbers, so that there is a bot for every seat."""
    more = [bot._replace(name=f"{bot.name}-{turn}") for turn in range(2, 2 + MAX_PLAYERS // len(bots)) for bot in bots]
    return (*bots, *more)
