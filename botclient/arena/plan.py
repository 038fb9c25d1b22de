"""What a match is to be: who plays, where, and for how long."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from botclient.bot.registry import DEFAULT_BRAIN
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.files.bots import built_in_bots
from botclient.games.quake3.files.gamedata import GameData
from botclient.world.state import Mode
from botclient.world.things import Team
from characteristics.loader import DEFAULT_CHARACTER
from characteristics.toml_files import nearest_name

MAX_PLAYERS = 32  # with more, the server can run out of entities or drop everyone on a restart
MAX_BUILT_IN_BOTS = 25  # OpenArena has no memory for more
MAX_MINUTES = 7 * 24 * 60
MAX_NAME_CHARS = 28

_BRAIN_AND_CHARACTER = re.compile(r"(.*?\.py(?::\w+)?|[^:]+)(?::(.+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Entrant:
    """One of our bots."""

    brain: str = DEFAULT_BRAIN
    character: str = DEFAULT_CHARACTER
    settings: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    team: Team | None = None
    omniscient: bool = False
    memory: str | Path | None = None
    """A file, or ":memory:"; bots that name the same one share it. None is private, and ends with the match."""

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        """Read `BRAIN[:CHARACTER]`."""
        match = _BRAIN_AND_CHARACTER.fullmatch(text.strip())
        if not match:
            raise UsageError(f"{text!r} is not a bot; write BRAIN or BRAIN:CHARACTER.")
        return cls(match[1], match[2] or DEFAULT_CHARACTER)


@dataclass(frozen=True)
class Native:
    """One of the game's built-in bots."""

    bot: str = "Sarge"
    skill: float = 3
    name: str = ""
    team: Team | None = None

    @property
    def add_command(self) -> str:
        """The console line that adds it to a server."""
        return f"addbot {self.bot} {self.skill:g} {self.team or 'free'} 0 {self.name}"

    @classmethod
    def parse(cls, text: str) -> "Native":
        """Read `NAME[:SKILL]`."""
        bot, _, skill = text.strip().partition(":")
        try:
            return cls(bot, float(skill)) if skill else cls(bot)
        except ValueError:
            raise UsageError(f"{text!r} is not a built-in bot; write NAME:SKILL, such as Sarge:3.") from None


@dataclass(frozen=True)
class MatchPlan:
    """Players join in this order. In team modes those without a team are placed: ours red, the built-in ones blue."""

    players: Sequence[Entrant | Native]
    minutes: float = 2.0
    seed: int = 0
    server: ServerOptions = field(default_factory=ServerOptions)


def settle(plan: MatchPlan, data: GameData) -> MatchPlan:
    """Check a plan, and give every player a name of its own and, where needed, a team. Raises UsageError."""
    mode, map_name = Mode(plan.server.mode), plan.server.map.lower()
    if not 0 < plan.minutes <= MAX_MINUTES:
        raise UsageError(f"A match lasts more than 0 and at most {MAX_MINUTES} minutes.")
    if not 1 <= len(plan.players) <= MAX_PLAYERS:
        raise UsageError(f"A match takes 1 to {MAX_PLAYERS} players, not {len(plan.players)}.")
    if (natives := sum(isinstance(player, Native) for player in plan.players)) > MAX_BUILT_IN_BOTS:
        raise UsageError(f"A match takes at most {MAX_BUILT_IN_BOTS} built-in bots, not {natives}.")
    if mode is Mode.DUEL and len(plan.players) != 2:
        raise UsageError(f"A duel takes two players, not {len(plan.players)}; use the mode ffa for more.")
    maps = [path.removeprefix("maps/").removesuffix(".bsp") for path in data.names("maps/", ".bsp")]
    if map_name not in maps:
        raise UsageError(f"The map {map_name!r} is in no pk3 file in {data.folder}. {nearest_name(map_name, maps)}")
    players = [_check_native(each, map_name, data) if isinstance(each, Native) else each for each in plan.players]
    players = _place(_name(players), mode)
    return replace(plan, players=players, server=replace(plan.server, map=map_name, mode=mode))


def _check_native(native: Native, map_name: str, data: GameData) -> Native:
    known = {name.lower(): name for name in built_in_bots(data)}
    if native.bot.lower() not in known:
        raise UsageError(f"There is no built-in bot {native.bot!r}. {nearest_name(native.bot, list(known.values()))}")
    if not 1 <= native.skill <= 5:
        raise UsageError(f"The skill of {native.bot} must be from 1 to 5, not {native.skill:g}.")
    if not data.names(f"maps/{map_name}.aas"):
        raise UsageError(f"Built-in bots cannot play {map_name}, which has no .aas file; use only our own bots there.")
    return replace(native, bot=known[native.bot.lower()])


def _name(players: list[Entrant | Native]) -> list[Entrant | Native]:
    """The server renames a player whose name is taken, and our results go by name."""
    taken: set[str] = set()
    named = []
    for player in players:
        own = player.bot if isinstance(player, Native) else f"bot-{Path(player.brain.rpartition(':')[2]).stem.lower()}"
        stem = name = re.sub(r"[^A-Za-z0-9_.-]+", "_", player.name or own)[:MAX_NAME_CHARS]
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.lower())
        named.append(replace(player, name=name))
    return named


def _place(players: list[Entrant | Native], mode: Mode) -> list[Entrant | Native]:
    if not mode.has_teams:
        return [replace(player, team=None) for player in players]
    is_mixed = len({type(player) for player in players}) > 1
    is_blue = [isinstance(each, Native) if is_mixed else index % 2 for index, each in enumerate(players)]
    return [
        replace(player, team=player.team or (Team.BLUE if blue else Team.RED))
        for player, blue in zip(players, is_blue, strict=True)
    ]
