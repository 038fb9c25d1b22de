"""The tournament file: its keys, and the checks that need no game. docs/guides/tournaments.md describes it."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from botclient.arena.plan import MAX_MINUTES, MAX_PLAYERS
from botclient.arena.tournament.jobs import split_file
from botclient.errors import UsageError
from botclient.games.hosting import Speed, parse_speed
from characteristics.loader import DEFAULT_CHARACTER
from characteristics.toml_files import InvalidFile, nearest_name, read_toml, validate

FORMAT_VERSION = 1
MAX_ENTRANTS = 64
MAX_ROUNDS = 10_000
_MAX_NAME_CHARS = 24  # leaves room for a team member's number
_LIMITS = ("fraglimit", "timelimit", "capturelimit")
_NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_.-")


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Name = Annotated[str, BeforeValidator(_fold)]
Names = Annotated[list[Name], BeforeValidator(_listed)]
ModeName = Annotated[Literal["duel", "ffa", "tdm", "ctf"], BeforeValidator(_fold)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class EntrantSpec(_Table):
    name: Name = ""
    brain: str | None = Field(None, min_length=1)
    character: str = DEFAULT_CHARACTER
    settings: dict[str, Any] = {}
    memory: bool | None = None
    omniscient: bool = False
    native: Name | None = Field(None, min_length=1)
    skill: float = Field(3.0, ge=1, le=5, strict=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.brain is None) == (self.native is None):
            raise ValueError("give either 'brain', for one of our bots, or 'native', for a built-in one")
        foreign = {"skill"} if self.brain else {"character", "settings", "memory", "omniscient"}
        if misplaced := sorted(foreign & self.model_fields_set):
            raise ValueError(f"{misplaced[0]!r} does not go with {'brain' if self.brain else 'native'!r}; remove it")
        if not self.name:
            own = Path(self.brain.rpartition(":")[2]).stem if self.brain else f"{self.native}-{self.skill:g}"
            self.name = "".join(each if each in _NAME_CHARS else "_" for each in own.lower())[:_MAX_NAME_CHARS]
        elif len(self.name) > _MAX_NAME_CHARS or not set(self.name) <= _NAME_CHARS or not self.name[0].isalnum():
            raise ValueError(
                f"the name {self.name!r:.40} is also a player's, so it takes only a-z, 0-9 and, after the first, _.-; "
                f"{_MAX_NAME_CHARS} characters at most"
            )
        return self


class TournamentFile(_Table):
    version: int = Field(FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    modes: Annotated[list[ModeName], BeforeValidator(_listed)] = Field(["duel"], min_length=1)
    maps: Names = []
    mode_maps: dict[ModeName, Names] = {}
    minutes: float = Field(5.0, gt=0, le=MAX_MINUTES, strict=True)
    rounds: int = Field(2, ge=1, le=MAX_ROUNDS, strict=True)
    seeds: Annotated[list[int], BeforeValidator(_listed)] = Field([0], min_length=1)
    speed: Speed = "max"
    team_size: int = Field(2, ge=1, le=MAX_PLAYERS // 2, strict=True)
    memory: bool = False
    challengers: Names = []
    retries: int = Field(2, ge=0, le=10, strict=True)
    record: bool = False
    cvars: dict[str, Any] = {}
    entrants: list[EntrantSpec] = Field(min_length=2, max_length=MAX_ENTRANTS)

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
        lists: dict[str, list[Any]] = {"modes": self.modes, "maps": self.maps, "seeds": self.seeds}
        lists |= {f"mode_maps.{mode}": maps for mode, maps in self.mode_maps.items()}
        for key, values in (lists | {"challengers": self.challengers, "entrants": names}).items():
            if len(set(values)) < len(values):
                twice = max(values, key=values.count)
                remedy = "give each a 'name' of its own" if key == "entrants" else "remove one"
                raise ValueError(f"{key}: {twice!r} stands twice; {remedy}")
        for number, name in enumerate(self.challengers, 1):
            if name not in names:
                raise ValueError(f"challengers[{number}]: there is no entrant {name!r}. {nearest_name(name, names)}")
        if len(self.challengers) == len(names):
            raise ValueError("challengers: nobody is left to play against; remove the key for a round robin")
        for mode in self.modes:
            if not self.maps_for(mode):
                raise ValueError(f"the key 'maps' is missing, so {mode} has no map; see `botclient list maps`")
        for limit in _LIMITS:
            if str(self.cvars.get(limit, 0)) != "0":
                raise ValueError(f"cvars.{limit}: would restart the game and its scores; set 'minutes' instead")
        if unused := sorted(set(self.mode_maps) - set(self.modes)):
            raise ValueError(f"mode_maps.{unused[0]}: that mode is not played; add it to 'modes'")
        return self

    def maps_for(self, mode: ModeName) -> list[str]:
        return self.mode_maps.get(mode, self.maps)


def read_tournament(path: Path) -> TournamentFile:
    """Paths in the file are taken from its own folder. Raises UsageError."""
    try:
        spec = validate(TournamentFile, read_toml(path), str(path))
    except InvalidFile as error:
        raise UsageError(str(error)) from None
    folder = path.resolve().parent
    for entrant in spec.entrants:
        if entrant.brain:
            entrant.brain, entrant.character = _locate(entrant.brain, folder), _locate(entrant.character, folder)
            for key, value in entrant.settings.items():
                # A value is a path only if it names a file; os.path, as it raises on no text.
                if isinstance(value, str) and Path(value).suffix and os.path.isfile(file := _beside(folder, value)):  # noqa: PTH113
                    entrant.settings[key] = file
    return spec


def _locate(name_or_path: str, folder: Path) -> str:
    file, suffix = split_file(name_or_path)
    return _beside(folder, file) + suffix if file else name_or_path.lower()


def _beside(folder: Path, file: str) -> str:
    return str(folder / os.path.expanduser(file.replace("\\", "/")))  # noqa: PTH111 - works with no home
