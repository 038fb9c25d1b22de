"""The tournament file: its keys, and the checks that need no game. docs/guides/tournaments.md describes it."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, field_validator, model_validator

from botclient.arena.plan import MAX_MINUTES
from botclient.arena.tournament.jobs import split_file
from botclient.errors import UsageError
from botclient.games.hosting import MAX_PLAYERS, Speed, parse_speed
from botclient.world.mode import Mode
from characteristics.loader import DEFAULT_CHARACTER
from characteristics.toml_files import InvalidFile, nearest_name, read_toml, validate

FORMAT_VERSION = 1
MAX_ENTRANTS = 64
MAX_ROUNDS = 10_000
_MAX_NAME_CHARS = 24  # leaves room for a team member's number
_NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_.-")


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Name = Annotated[str, BeforeValidator(_fold)]
Names = Annotated[list[Name], BeforeValidator(_listed)]
# The schema is spelt out, so that an error can suggest the nearest mode for a table's key too.
_MODE_SCHEMA = {"type": "string", "enum": [mode.value for mode in Mode]}
ModeName = Annotated[Mode, BeforeValidator(_fold), WithJsonSchema(_MODE_SCHEMA)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class EntrantSpec(_Table):
    """One table of `[[entrants]]`: one of our bots, or a built-in one."""

    name: Name = ""
    """What the results call it; by default after its brain, or its built-in bot and skill."""
    brain: str | None = Field(None, min_length=1)
    """A registered brain's name, or `FILE.py[:Class]`."""
    character: str = DEFAULT_CHARACTER
    """A character's name, or its file."""
    settings: dict[str, Any] = {}
    """The brain's settings."""
    memory: bool | None = None
    """Whether it keeps what it learns from match to match. None follows the file's own `memory`."""
    omniscient: bool = False
    """Show the brain all that the server sends."""
    native: Name | None = Field(None, min_length=1)
    """A built-in bot's name, in place of `brain`."""
    skill: float = Field(3.0, ge=1, le=5, strict=True)
    """The built-in bot's skill."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.brain is None) == (self.native is None):
            raise ValueError("give either 'brain', for one of our bots, or 'native', for a built-in one")
        foreign = {"skill"} if self.brain else {"character", "settings", "memory", "omniscient"}
        if misplaced := sorted(foreign & self.model_fields_set):
            raise ValueError(f"{misplaced[0]!r} does not go with {'brain' if self.brain else 'native'!r}; remove it")
        if not self.name:
            self.name = self._default_name()
        elif len(self.name) > _MAX_NAME_CHARS or not set(self.name) <= _NAME_CHARS or not self.name[0].isalnum():
            raise ValueError(
                f"the name {self.name!r:.40} is also a player's, so it takes only a-z, 0-9 and, after the first, _.-; "
                f"{_MAX_NAME_CHARS} characters at most"
            )
        return self

    def _default_name(self) -> str:
        own = Path(self.brain.rpartition(":")[2]).stem if self.brain else f"{self.native}-{self.skill:g}"
        return "".join(each if each in _NAME_CHARS else "_" for each in own.lower())[:_MAX_NAME_CHARS]


class TournamentFile(_Table):
    """What a tournament file holds."""

    version: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    """The number of the file's format."""
    modes: Annotated[list[ModeName], BeforeValidator(_listed)] = Field([Mode.DUEL], min_length=1)
    """The modes to play, which are ranked apart."""
    maps: Names = []
    """The maps of each mode that `mode_maps` does not name."""
    mode_maps: dict[ModeName, Names] = {}
    """The maps of particular modes."""
    minutes: float = Field(5.0, gt=0, le=MAX_MINUTES, strict=True)
    """Each match's length in game minutes."""
    rounds: int = Field(2, ge=1, le=MAX_ROUNDS, strict=True)
    """How often each line-up meets on each map, for each seed."""
    seeds: Annotated[list[int], BeforeValidator(_listed)] = Field([0], min_length=1)
    """Each plays all the rounds, with memories of its own."""
    speed: Speed = "max"
    """How many times real time, or "max" for lockstep."""
    team_size: int = Field(2, ge=1, le=MAX_PLAYERS // 2, strict=True)
    """How many copies of an entrant make its team."""
    memory: bool = False
    """Whether our bots keep what they learn from match to match."""
    challengers: Names = []
    """Entrants who meet all the others, and not each other. With none, it is a round robin."""
    retries: int = Field(2, ge=0, le=10, strict=True)
    """How often a failed match is tried again."""
    record: bool = False
    """Whether each match leaves a recording."""
    cvars: dict[str, Any] = {}
    """Server settings for every match."""
    entrants: list[EntrantSpec] = Field(min_length=2, max_length=MAX_ENTRANTS)
    """Who plays."""

    @field_validator("speed", mode="before")
    @classmethod
    def _read_speed(cls, value: str | int) -> Speed:
        try:
            return parse_speed(value)
        except UsageError as error:
            raise ValueError(str(error)) from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [entrant.name for entrant in self.entrants]
        _check_unique("modes", [mode.value for mode in self.modes])
        _check_unique("maps", self.maps)
        _check_unique("seeds", self.seeds)
        for mode, maps in self.mode_maps.items():
            _check_unique(f"mode_maps.{mode}", maps)
        _check_unique("challengers", self.challengers)
        _check_unique("entrants", names, remedy="give each a 'name' of its own")
        for number, name in enumerate(self.challengers, 1):
            if name not in names:
                raise ValueError(f"challengers[{number}]: there is no entrant {name!r}. {nearest_name(name, names)}")
        if len(self.challengers) == len(names):
            raise ValueError("challengers: nobody is left to play against; remove the key for a round robin")
        for mode in self.modes:
            if not self.maps_for(mode):
                raise ValueError(f"the key 'maps' is missing, so {mode} has no map; see `botclient list maps`")
        if unused := sorted(set(self.mode_maps) - set(self.modes)):
            raise ValueError(f"mode_maps.{unused[0]}: that mode is not played; add it to 'modes'")
        return self

    def maps_for(self, mode: Mode) -> list[str]:
        """Return the maps that a mode is played on."""
        return self.mode_maps.get(mode, self.maps)


def _check_unique(key: str, values: list[Any], remedy: str = "remove one") -> None:
    if len(set(values)) < len(values):
        raise ValueError(f"{key}: {max(values, key=values.count)!r} stands twice; {remedy}")


def read_tournament(path: Path) -> TournamentFile:
    """Paths in the file are taken from its own folder. Raises UsageError."""
    try:
        spec = validate(TournamentFile, read_toml(path), str(path))
    except InvalidFile as error:
        raise UsageError(str(error)) from None
    folder = path.resolve().parent
    for entrant in spec.entrants:
        if entrant.brain:
            entrant.brain = _locate(entrant.brain, folder)
            entrant.character = _locate(entrant.character, folder)
            entrant.settings = {key: _locate_setting(value, folder) for key, value in entrant.settings.items()}
    return spec


def _locate_setting(value: object, folder: Path) -> object:
    """A value is taken for a path only if it names a file."""
    if not isinstance(value, str) or not Path(value).suffix:
        return value
    file = _beside(folder, value)
    return file if os.path.isfile(file) else value  # noqa: PTH113 - unlike Path, it raises on no text


def _locate(name_or_path: str, folder: Path) -> str:
    file, suffix = split_file(name_or_path)
    return _beside(folder, file) + suffix if file else name_or_path.lower()


def _beside(folder: Path, file: str) -> str:
    return str(folder / os.path.expanduser(file.replace("\\", "/")))  # noqa: PTH111 - works with no home
