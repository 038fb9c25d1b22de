"""What a match is to be: who plays, where, and for how long."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from botclient.arena.programs.command import check_command, find_executable
from botclient.bot.registry import DEFAULT_BRAIN
from botclient.errors import UsageError
from botclient.games.hosting import MAX_PLAYERS, Hosting, ServerOptions
from botclient.games.registry import default_game
from botclient.world.mode import Mode
from botclient.world.things import Team
from characteristics.loader import DEFAULT_CHARACTER

MAX_MINUTES = 7 * 24 * 60
MAX_NAME_CHARS = 28
DEFAULT_JOIN_TIMEOUT_S = 180.0  # an earlier release may have to compile its kernels first
MAX_JOIN_TIMEOUT_S = 500.0  # a tournament gives up a match that stands still for 600
NEEDS_FIXED_SPEED = "An outside program cannot play in lockstep; set a speed that it keeps up with, such as 1 or 2."

_BRAIN_AND_CHARACTER = re.compile(r"(?P<brain>.*?\.py(?::\w+)?|[^:]+)(?::(?P<character>.+))?", re.IGNORECASE)
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_.-]+")


@dataclass(frozen=True)
class Entrant:
    """One of our bots, as a player in a plan."""

    brain: str = DEFAULT_BRAIN
    """A registered brain's name, or `FILE.py[:Class]`."""
    character: str = DEFAULT_CHARACTER
    """A character's name, or its file."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The brain's settings, by the keys of `--set`."""
    name: str = ""
    """Its name on the server; by default `bot-` and its brain's. A name that is taken gets a number."""
    team: Team | None = None
    """Its team, in a mode that has teams. None leaves that to the match."""
    omniscient: bool = False
    """Show the brain all that the server sends. That is not fair play."""
    memory: str | Path | None = None
    """A file, or ":memory:"; bots that name the same one share it. None is private, and ends with the match."""

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        """Read `BRAIN[:CHARACTER]`."""
        match = _BRAIN_AND_CHARACTER.fullmatch(text.strip())
        if not match:
            raise UsageError(f"{text!r} is not a bot; write BRAIN or BRAIN:CHARACTER.")
        return cls(match["brain"], match["character"] or DEFAULT_CHARACTER)


@dataclass(frozen=True)
class Native:
    """One of the game's built-in bots, as a player in a plan."""

    bot: str = "Sarge"
    """Which one, as `botclient list` names them."""
    skill: float = 3
    """From 1, the weakest, to 5."""
    name: str = ""
    """Its name on the server; by default `bot`. A name that is taken gets a number."""
    team: Team | None = None
    """Its team, in a mode that has teams. None leaves that to the match."""

    @property
    def add_command(self) -> str:
        """The console line that adds it to a server."""
        return default_game().hosting().add_bot_command(self.bot, self.skill, self.name, self.team)

    @classmethod
    def parse(cls, text: str) -> "Native":
        """Read `NAME[:SKILL]`."""
        bot, _, skill = text.strip().partition(":")
        try:
            return cls(bot, float(skill)) if skill else cls(bot)
        except ValueError:
            raise UsageError(f"{text!r} is not a built-in bot; write NAME:SKILL, such as Sarge:3.") from None


@dataclass(frozen=True)
class Program:
    """An outside program that joins as one player, such as an earlier release or somebody else's client.

    It runs with our rights, and needs a server of fixed speed.
    """

    command: Sequence[str]
    """The program and its arguments, which no shell reads.

    In the arguments, `{address}`, `{host}`, `{port}`, `{name}`, `{team}` and `{seed}` stand for the match's own.
    """
    name: str = ""
    """Its name in the results; by default `bot-` and its file's. A name that is taken gets a number."""
    team: Team | None = None
    """The team that it must join, in a mode that has teams. None leaves that to the match."""
    folder: Path | None = None
    """Where it runs, and where a relative path to it starts. None is the present folder."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables that it gets besides ours. Their values may hold placeholders too."""
    join_timeout_s: float = DEFAULT_JOIN_TIMEOUT_S
    """The wall seconds that it may take to join, at most 500."""

    @classmethod
    def parse(cls, text: str) -> "Program":
        """Read a command line, with quotes as a shell has them."""
        try:
            return cls(shlex.split(text))
        except ValueError as error:
            raise UsageError(f"{text!r} is not a command line ({error}); check its quotes.") from None

    def check(self) -> None:
        """Raise UsageError for a mistake that shows without running it."""
        check_command(self.command, self.environment)
        find_executable(self.command[0], self.folder, self.environment)
        if not 0 < self.join_timeout_s <= MAX_JOIN_TIMEOUT_S:
            raise UsageError(f"A program's join_timeout_s is more than 0 and at most {MAX_JOIN_TIMEOUT_S:g}.")


PlannedPlayer = Entrant | Native | Program
"""Any kind of player in a plan."""


@dataclass(frozen=True)
class MatchPlan:
    """Who plays a match, where, and for how long."""

    players: Sequence[PlannedPlayer]
    """They join in this order. Where teams are needed and not given, ours are red and the others blue;
    with only ours or only others, they alternate."""
    minutes: float = 2.0
    """Its length in game minutes."""
    seed: int = 0
    """Seeds our bots' randomness, but not the server's."""
    server: ServerOptions = field(default_factory=ServerOptions)
    """The map, the mode, the speed and the server's settings."""


class PracticePlan(MatchPlan):
    """A plan that needs no opponent, even in a duel."""


def settle(plan: MatchPlan, *, hosting: Hosting | None = None) -> MatchPlan:
    """Check a plan, and give every player a name of its own and, where needed, a team. Raises UsageError.

    To check many plans, pass them one `hosting`, which then reads the game's files once.
    """
    hosting = hosting or default_game().hosting()
    server = replace(plan.server, map=plan.server.map.lower(), mode=Mode(plan.server.mode))
    count = len(plan.players)
    if not 0 < plan.minutes <= MAX_MINUTES:
        raise UsageError(f"A match lasts more than 0 and at most {MAX_MINUTES} minutes.")
    if not 1 <= count <= MAX_PLAYERS:
        raise UsageError(f"A match takes 1 to {MAX_PLAYERS} players, not {count}.")
    hosting.check_built_in_count(_count_natives(plan.players))
    if server.mode is Mode.DUEL and count != 2 and not isinstance(plan, PracticePlan):
        raise UsageError(f"A duel takes two players, not {count}; use the mode ffa for more.")
    hosting.check_map(server)
    players = list(plan.players)
    for index, player in enumerate(players):
        if isinstance(player, Native):
            players[index] = replace(player, bot=hosting.check_built_in_bot(player.bot, player.skill, server))
        elif isinstance(player, Program):
            player.check()
            if server.speed == "max":
                raise UsageError(NEEDS_FIXED_SPEED)
    return replace(plan, players=_with_teams(_with_names(players), server.mode), server=server)


def _count_natives(players: Sequence[PlannedPlayer]) -> int:
    return sum(isinstance(player, Native) for player in players)


def _with_names(players: Sequence[PlannedPlayer]) -> list[PlannedPlayer]:
    """The server renames a player whose name is taken, and our results go by name."""
    taken: set[str] = set()
    named = []
    for player in players:
        stem = _NOT_IN_NAMES.sub("_", player.name or _default_name(player))[:MAX_NAME_CHARS]
        name = stem
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.lower())
        named.append(replace(player, name=name))
    return named


def _default_name(player: PlannedPlayer) -> str:
    if isinstance(player, Native):
        return player.bot
    if isinstance(player, Program):
        return f"bot-{Path(player.command[0]).stem.lower()}"
    class_or_file = player.brain.rpartition(":")[2]
    return f"bot-{Path(class_or_file).stem.lower()}"


def _with_teams(players: Sequence[PlannedPlayer], mode: Mode) -> list[PlannedPlayer]:
    if not mode.has_teams:
        return [replace(player, team=None) for player in players]
    has_both_kinds = len({isinstance(player, Entrant) for player in players}) > 1
    placed = []
    for index, player in enumerate(players):
        is_blue = not isinstance(player, Entrant) if has_both_kinds else index % 2 == 1
        default_team = Team.BLUE if is_blue else Team.RED
        placed.append(replace(player, team=player.team or default_team))
    return placed
