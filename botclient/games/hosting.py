"""What a game offers for running a server of our own, and the plain data that goes with it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, Self

from botclient.errors import ServerError, UsageError
from botclient.games.address import Address
from botclient.games.link import GameLink
from botclient.text import without_passwords
from botclient.world.mode import Mode
from botclient.world.things import ItemKind, Team
from botclient.world.vector import Vec3

if TYPE_CHECKING:  # it brings in scipy, which a guest must not wait for before it claims its name
    from botclient.games.library import Progress

Speed = int | Literal["max"]
"""Game seconds for each wall second, or "max" for lockstep."""

SPEEDS = (1, 2, 5, 10, 25, 50)
"""The fixed speeds. Only the divisors of 50 keep the server's frames 50 ms long."""

MAX_PLAYERS = 32
"""The most on a server of our own. With more, it can run out of entities or drop everyone on a restart."""


def parse_speed(text: str | int) -> Speed:
    """Read a speed as a user writes it. Raises UsageError."""
    word = str(text).strip().lower()
    if word == "max":
        return "max"
    if word not in map(str, SPEEDS):
        raise UsageError(f"The speed must be max or one of {', '.join(map(str, SPEEDS))}, which keep frames at 50 ms.")
    return int(word)


@dataclass(frozen=True)
class ServerOptions:
    """How to set up a server of our own."""

    map: str = "oa_dm1"
    """The map's name, as `botclient list maps` gives it."""
    mode: Mode = Mode.FFA
    """The game type."""
    speed: Speed = 1
    """1, 2, 5, 10, 25 or 50 times real time; or "max", which readies it for lockstep and is 50 until that begins."""
    cheats: bool = False
    """Whether players may use the game's cheat commands."""
    cvars: Mapping[str, object] = field(default_factory=dict)
    """Server settings by the game's own names. They override our defaults."""
    program: Path | None = None
    """The dedicated server to run; found by itself if None."""
    data: Path | None = None
    """The folder of the game's files; found by itself if None."""
    port: int = 0
    """The port to listen on. 0 takes a free one."""
    listen: str = "127.0.0.1"
    """The address to listen on. "0.0.0.0" is for the inside of a container; `address` stays on loopback."""
    ruleset: str | None = None
    """As in `JoinOptions`, for our bots on it."""

    def __repr__(self) -> str:
        shown = vars(self) | {"cvars": without_passwords(self.cvars)}  # keeps them out of logs and tracebacks
        return f"ServerOptions({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


@dataclass
class Tally:
    """One player's figures by the server's log."""

    name: str
    """The player's name, without colour codes."""
    team: Team = Team.FREE
    """Its latest team."""
    in_game: bool = False
    """Whether it has entered the game and not left."""
    score: int = 0
    """Its points by the game's rules."""
    kills: int = 0
    """How many enemies it killed. A team-mate does not count."""
    deaths: int = 0
    """How often it died, `suicides` included."""
    suicides: int = 0
    """How often it died by its own hand or by the map."""
    captures: int = 0
    """How many flags or skulls it brought in, or obelisks it destroyed."""
    items: Counter[str] = field(default_factory=Counter)
    """How many items it took, by their class names."""
    killed_by: Counter[str] = field(default_factory=Counter)
    """Its deaths, by the game's name for the means."""


class Start(NamedTuple):
    """How a player is to begin. What is None stays as the game has it."""

    place: Vec3 | None = None
    yaw_deg: float = 0.0
    """Where it looks, if it has a place."""
    weapons: Sequence[str] = ()
    """Given besides the usual ones, each with the ammunition that it comes with."""
    health: int | None = None
    armor: int | None = None


class ShotCount(NamedTuple):
    """The server's count for one weapon of one player."""

    shots: int
    """How many it fired."""
    hits: int
    """How many of them hit."""


class Server(Protocol):
    """A server of our own. It is up on entering `with` or `async with`, and gone on leaving."""

    options: ServerOptions
    """How it is set up."""
    address: Address
    """Where to join it, once it is up."""
    folder: Path
    """Its own files, while it is up."""
    console: deque[str]
    """The latest lines that it printed."""
    listeners: list[Callable[[str], bool | None]]
    """Given each line that it prints, on any thread. One that returns True keeps the line out of `console`."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *exception: object) -> None: ...

    @property
    def log_path(self) -> Path:
        """Its log of the game."""

    @property
    def pid(self) -> int:
        """The number of its process."""

    @property
    def stopped(self) -> bool:
        """Whether it has failed or exited."""

    def command(self, line: str) -> None:
        """Type a line into its console."""

    def check(self) -> None:
        """Raise ServerError if it has stopped."""

    def kill(self) -> None:
        """End it at once, with no goodbye to its clients."""


class LockstepUnavailable(ServerError):
    """This system or server cannot run in lockstep."""


class Lockstep(Protocol):
    """Holds a server still, and lets it run one frame at a time."""

    async def step(self) -> None:
        """Run one frame. On return the server has begun to send it, and waits again."""

    async def idle(self) -> bool:
        """Let the server send and read packets while the game stands still, or return False if a frame is due."""


class ServerLog(ABC):
    """The figures of the latest game in a server's log."""

    players: dict[str, Tally]
    """By name, so that a player who rejoins keeps its own."""
    games_started: int
    """How many games the log has begun. A restart of the map begins one."""
    server_version: str
    """What the server calls itself."""
    team_scores: Mapping[Team, int] = MappingProxyType({})
    """Each team's points; empty in a mode without teams, or if the game does not log them."""

    @abstractmethod
    def refresh(self) -> None:
        """Read the whole lines that were added since the last call."""


class LiveLog(ServerLog):
    """The log of a running server, which can also be asked for what it does not log."""

    has_final_scores: bool
    """Whether the answer to `request_final_scores` has come."""
    lost_lines: int = 0
    """How many lines the server had by then failed to write."""

    def keep_counting(self) -> None:
        """Let the figures run on from now through restarts, such as a frag limit brings."""

    @abstractmethod
    def request_final_scores(self) -> None:
        """Ask the server for the scores that its players see, which then overrule those of the log."""


class MatchLog(ServerLog):
    """The log of a match that outlives its servers: their logs end to end. Figures run on through restarts."""

    played_s: int
    """The game seconds that it covers."""

    @property
    @abstractmethod
    def is_complete(self) -> bool:
        """Whether it has reached the match's length. It takes no lines after that."""

    @abstractmethod
    def follow(self, source: Path) -> None:
        """Take over a server's log from the next game that it starts."""

    @abstractmethod
    def catch_up(self) -> bool:
        """Copy and count the server's new lines, and tell whether there were any."""


class Hosting(ABC):
    """Gets and runs one game's dedicated server."""

    recording_suffix: str
    """How the name of a match's recording ends, unless the user names another."""
    default_opponents: Sequence[str]
    """The built-in bots of a match that names none, each as `NAME:SKILL`."""
    major_items: Mapping[str, str]
    """The items worth fighting over: a short title for each class name."""
    limit_settings: Sequence[str]
    """The server settings that end a game early, unless they are 0."""

    @abstractmethod
    def find_program(self, named: Path | None = None) -> Path:
        """Return the named server program, or else an installed one. Raises ServerError."""

    @abstractmethod
    def install(self, report: Callable[[str], None]) -> Path:
        """Get the server and its data without root, and return where they are. `report` is told of each stage."""

    @abstractmethod
    def default_map(self, mode: Mode) -> str:
        """Return the map for a match that names none."""

    @abstractmethod
    def check_settings(self, options: ServerOptions) -> None:
        """Raise UsageError if a server setting is reserved or cannot be passed on."""

    @abstractmethod
    def check_map(self, options: ServerOptions) -> None:
        """Raise UsageError unless the map is installed. Its name must be in lower case."""

    @abstractmethod
    def missing_objective(self, options: ServerOptions) -> str | None:
        """Name what the mode is played for if the map lacks it, such as "flags"."""

    @abstractmethod
    def check_built_in_count(self, count: int) -> None:
        """Raise UsageError if a server cannot run this many built-in bots."""

    @abstractmethod
    def check_built_in_bot(self, bot: str, skill: float, options: ServerOptions) -> str:
        """Return the bot's name as the game spells it. Raises UsageError if it cannot play the map at that skill."""

    @abstractmethod
    def settings_for_guests(self, settings: Mapping[str, object], password: str) -> dict[str, object]:
        """Add to the user's server settings those that let in players from other machines."""

    @abstractmethod
    def prepare(self, options: ServerOptions, progress: Progress | None = None) -> None:
        """Load the map and compile what a bot needs, so that none stalls in the game. It blocks."""

    @abstractmethod
    def make_server(self, options: ServerOptions) -> Server:
        """Return a server that has not started yet."""

    @abstractmethod
    def lockstep(self, server: Server) -> AbstractAsyncContextManager[Lockstep]:
        """Gate a running server whose speed is "max". Entering raises LockstepUnavailable; leaving ends the server."""

    @abstractmethod
    def add_bot_command(self, bot: str, skill: float, name: str, team: Team | None) -> str:
        """Return the console line that adds a built-in bot, which will play under `name`."""

    @abstractmethod
    def restart_map(self, server: Server) -> None:
        """Start the game afresh with the same players, each of whom then gets a `MapStarted`."""

    def rotate(self, server: Server, stops: Sequence[ServerOptions]) -> None:
        """Have a running server play these maps and modes in turn, for ever. It is on the first now."""
        raise UsageError("This game's server cannot be given a rotation.")

    def stage(self, link: GameLink, start: Start) -> Iterator[None]:
        """Give a player its start, on a server with cheats. A frame must pass at each yield, with the player still."""
        raise UsageError("This game's server cannot set a player's start.")

    def compilations(self) -> Sequence[Callable[[], object]]:
        """Return work that fills the cache of compiled kernels, and needs no game. Each may run in another process."""
        return ()

    def unknown_settings(self, server: Server) -> Sequence[str]:
        """Return the names among a running server's settings that it has no use for."""
        return ()

    def settings_for_the_public(self, minutes: float, slots: int) -> dict[str, object]:
        """Return the server settings of a lasting server, on which each map lasts so long."""
        return {}

    @abstractmethod
    def server_log(self, server: Server) -> LiveLog:
        """Return a reader of the log that a server is writing."""

    @abstractmethod
    def match_log(self, path: Path, length_s: float) -> MatchLog:
        """Begin the log of a match of so many game seconds, or go on with the one in the file."""

    @abstractmethod
    def request_shot_counts(self, link: GameLink) -> None:
        """Ask the server for its count of a player's shots. The answer takes some steps."""

    @abstractmethod
    def shot_counts(self, link: GameLink) -> Mapping[str, ShotCount]:
        """Return the latest answer to `request_shot_counts`, by weapon; nothing if there has been none."""

    @abstractmethod
    def item_kind(self, classname: str) -> ItemKind | None:
        """Tell whether the item that maps and logs call so is a weapon, armour or health; None for any other."""

    @abstractmethod
    def is_touching(self, player: Vec3, item: Vec3) -> bool:
        """Tell whether the server would hand an item at one position to a player at the other."""
