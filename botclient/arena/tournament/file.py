"""The tournament file: its keys, and the checks that need no game. docs/guides/tournaments.md describes it."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from botclient.arena.plan import DEFAULT_JOIN_TIMEOUT_S, MAX_JOIN_TIMEOUT_S, MAX_MINUTES, NEEDS_FIXED_SPEED, Program
from botclient.arena.tournament.gsprt import LEAST_SAMPLES
from botclient.bot.paths import beside, locate, locate_setting
from botclient.errors import UsageError
from botclient.games.hosting import MAX_PLAYERS, Speed, parse_speed
from botclient.world.mode import Mode
from characteristics.loader import DEFAULT_CHARACTER
from characteristics.toml_files import InvalidFile, nearest_name, read_toml, validate

FORMAT_VERSION = 2  # which added `program` and `[sequential]`
MAX_ENTRANTS = 64
MAX_ROUNDS = 10_000
_MAX_NAME_CHARS = 24  # leaves room for a team member's number
_NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_.-")
_KEYS_BY_KIND = {
    "brain": {"character", "settings", "memory", "omniscient"},
    "native": {"skill"},
    "program": {"folder", "environment", "join_timeout_s"},
}


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Name = Annotated[str, BeforeValidator(_fold)]
Names = Annotated[list[Name], BeforeValidator(_listed)]
Verbatim = Annotated[str, StringConstraints(strip_whitespace=False)]
Hypotheses = Annotated[list[Annotated[float, Field(strict=True)]], Field(min_length=2, max_length=2)]
ErrorRate = Annotated[float, Field(ge=0.001, le=0.25, strict=True)]
# The schema is spelt out, so that an error can suggest the nearest mode for a table's key too.
_MODE_SCHEMA = {"type": "string", "enum": [mode.value for mode in Mode]}
ModeName = Annotated[Mode, BeforeValidator(_fold), WithJsonSchema(_MODE_SCHEMA)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class EntrantSpec(_Table):
    """One table of `[[entrants]]`: one of our bots, a built-in one, or an outside program."""

    name: Name = ""
    """What the results call it; by default after its brain, its program, or its built-in bot and skill."""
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
    program: list[Verbatim] | None = Field(None, min_length=1)
    """An outside program and its arguments, in place of `brain`."""
    folder: str = ""
    """Where the program runs; by default the file's own folder."""
    environment: Annotated[list[Verbatim], BeforeValidator(_listed)] = []
    """The program's variables, each as `NAME=VALUE`. A table's keys would lose their letter case."""
    join_timeout_s: float = Field(DEFAULT_JOIN_TIMEOUT_S, gt=0, le=MAX_JOIN_TIMEOUT_S, strict=True)
    """The wall seconds that the program may take to join."""

    def as_program(self) -> Program:
        """Return the outside program that it is."""
        variables = {name.strip(): value for name, _, value in (each.partition("=") for each in self.environment)}
        return Program(
            self.program or (), folder=Path(self.folder), environment=variables, join_timeout_s=self.join_timeout_s
        )

    @field_validator("program", mode="before")
    @classmethod
    def _refuse_one_text(cls, value: object) -> object:
        if isinstance(value, str):
            raise ValueError('no shell reads it, so write a list of arguments, such as ["./bot", "{address}"]')
        return value

    @field_validator("environment", mode="before")
    @classmethod
    def _check_variables(cls, value: object) -> object:
        variables = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and "=" in each for each in variables):
            raise ValueError('write a list of NAME=VALUE, such as ["PYTHONPATH=old"]')
        return value

    @model_validator(mode="after")
    def _check(self) -> Self:
        kinds = [kind for kind in _KEYS_BY_KIND if getattr(self, kind) is not None]
        if len(kinds) != 1:
            raise ValueError(
                "give either 'brain', for one of our bots, or 'native', for a built-in one, or 'program', for another"
            )
        foreign = {key for kind, keys in _KEYS_BY_KIND.items() if kind != kinds[0] for key in keys}
        if misplaced := sorted(foreign & self.model_fields_set):
            raise ValueError(f"{misplaced[0]!r} does not go with {kinds[0]!r}; remove it")
        if not self.name:
            self.name = self._default_name()
        elif len(self.name) > _MAX_NAME_CHARS or not set(self.name) <= _NAME_CHARS or not self.name[0].isalnum():
            raise ValueError(
                f"the name {self.name!r:.40} is also a player's, so it takes only a-z, 0-9 and, after the first, _.-; "
                f"{_MAX_NAME_CHARS} characters at most"
            )
        return self

    def _default_name(self) -> str:
        if self.brain:
            own = Path(self.brain.rpartition(":")[2]).stem
        elif self.program:
            own = Path(self.program[0]).stem
        else:
            own = f"{self.native}-{self.skill:g}"
        return "".join(each if each in _NAME_CHARS else "_" for each in own.lower())[:_MAX_NAME_CHARS]


class SequentialSpec(_Table):
    """The table `[sequential]`: a comparison that ends the tournament once it is decided."""

    entrant: Name
    """Who is tested."""
    against: Name
    """Whom it is compared with."""
    share: Hypotheses | None = None
    """H0 and H1 for the entrant's frag share in the matches between the two."""
    gain: Hypotheses | None = None
    """H0 and H1 for the entrant's frag share less the other's, where both are challengers."""
    alpha: ErrorRate = 0.05
    """The chance of accepting H1 when H0 is true."""
    beta: ErrorRate = 0.05
    """The chance of accepting H0 when H1 is true."""

    @property
    def hypotheses(self) -> tuple[float, float]:
        """H0 and H1, of whichever measure is given."""
        h0, h1 = self.share or self.gain or []
        return h0, h1

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.share is None) == (self.gain is None):
            raise ValueError("give either 'share', such as [0.5, 0.6], or for two challengers 'gain', such as [0, 0.1]")
        h0, h1 = self.hypotheses
        measure, least = ("share", 0) if self.share else ("gain", -1)
        if h0 >= h1 or h0 <= least or h1 >= 1:
            raise ValueError(f"{measure!r} takes two numbers between {least} and 1, the lower first")
        if self.entrant == self.against:
            raise ValueError("'entrant' and 'against' are the same; name two entrants")
        return self


class TournamentFile(_Table):
    """What a tournament file holds."""

    version: int = Field(1, ge=1, le=FORMAT_VERSION)
    """The number of the file's format; by default the lowest that has all its keys."""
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
    sequential: SequentialSpec | None = None
    """The comparison that may end the tournament before `rounds` does."""

    @property
    def programs(self) -> list[EntrantSpec]:
        """The entrants that are outside programs."""
        return [entrant for entrant in self.entrants if entrant.program]

    @property
    def has_memory(self) -> bool:
        """Whether any entrant keeps what it learns from match to match."""
        return any(map(self.remembers, self.entrants))

    def remembers(self, entrant: EntrantSpec) -> bool:
        """Tell whether an entrant keeps what it learns from match to match."""
        wanted = self.memory if entrant.memory is None else entrant.memory
        return wanted and entrant.brain is not None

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
        if self.programs and self.speed == "max":
            raise ValueError(f"speed: {NEEDS_FIXED_SPEED}")
        if self.sequential:
            self._check_comparison(self.sequential, names)
            self._check_samples(self.sequential)
        self._settle_version()
        return self

    def _settle_version(self) -> None:
        needed = 2 if self.programs or self.sequential else 1
        if "version" in self.model_fields_set and self.version < needed:
            raise ValueError(f"version: 'program' and [sequential] came with format 2; write version = {needed}")
        self.version = max(self.version, needed)

    def _check_comparison(self, test: SequentialSpec, names: list[str]) -> None:
        for key, name in (("entrant", test.entrant), ("against", test.against)):
            if name not in names:
                raise ValueError(f"sequential.{key}: there is no entrant {name!r}. {nearest_name(name, names)}")
        if len(self.modes) > 1:
            raise ValueError("sequential: modes are never pooled, so a test takes one; remove the others from 'modes'")
        challengers = len({test.entrant, test.against} & set(self.challengers))
        if test.gain and challengers < 2:
            raise ValueError("sequential.gain: compares two entrants by the same opponents; name both in 'challengers'")
        if test.share and self.modes == [Mode.FFA]:
            raise ValueError("sequential.share: is for two sides; in ffa, make both challengers and use 'gain'")
        if test.share and self.challengers and challengers != 1:
            raise ValueError("sequential.share: the two never meet; make just one a challenger, or use 'gain'")

    def _check_samples(self, test: SequentialSpec) -> None:
        """A file that could never reach a verdict is a mistake."""
        if self.rounds % 2:
            raise ValueError("rounds: a sequential test takes matches in pairs of both join orders; make it even")
        if self.has_memory and len(self.seeds) < LEAST_SAMPLES:
            raise ValueError(f"seeds: with memory a seed is one sample, and a sequential test needs {LEAST_SAMPLES}")
        meets_each = test.gain and self.modes != [Mode.FFA]
        lineups = len(self.entrants) - len(self.challengers) if meets_each else 1
        pairs = self.rounds // 2 * len(self.seeds) * len(self.maps_for(self.modes[0])) * lineups
        if pairs < LEAST_SAMPLES:
            raise ValueError(
                f"rounds: that makes {pairs} pairs of matches, and a sequential test needs {LEAST_SAMPLES}; "
                "give the most that you would play"
            )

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
            entrant.brain = locate(entrant.brain, folder)
            entrant.character = locate(entrant.character, folder)
            entrant.settings = {key: locate_setting(value, folder) for key, value in entrant.settings.items()}
        elif entrant.program:
            entrant.folder = beside(folder, entrant.folder)
    return spec
