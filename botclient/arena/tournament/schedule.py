"""From a tournament file to its matches: who meets whom, where, in which order and on which side."""

import contextlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path

from botclient.arena.plan import Entrant, MatchPlan, Native
from botclient.arena.result import MatchResult
from botclient.arena.tournament.file import EntrantSpec, TournamentFile
from botclient.arena.tournament.pool import check_plans
from botclient.bot.characters import find_character
from botclient.bot.registry import find_brain, make_brain
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.files.bots import built_in_bots
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.bsp import read_bsp
from botclient.games.quake3.maps.entities import read_entities
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.server.options import configuration
from botclient.world.state import Mode
from botclient.world.things import Team
from characteristics.toml_files import nearest_name

MAX_MATCHES = 100_000
_FLAGS = {"team_ctf_redflag", "team_ctf_blueflag"}
_MATCH_SEEDS = 1_000_000


@dataclass(frozen=True)
class Fixture:
    """One match of a tournament. `sides` holds each entrant's players by name, in the order of joining."""

    plan: MatchPlan
    seed: int
    round: int
    sides: Mapping[str, Sequence[str]]

    def scores(self, result: MatchResult) -> dict[str, int]:
        """Return what decides the match, for each entrant: captures in ctf, and otherwise the score."""
        points = {player.name: player.captures if result.mode == "ctf" else player.score for player in result.players}
        return {entrant: sum(points[name] for name in names) for entrant, names in self.sides.items()}


def schedule(spec: TournamentFile, folder: Path, server: ServerOptions) -> list[Fixture]:
    """Return the checked matches, round by round, so that a tournament cut short is still balanced.

    Memories lie in `folder`. `server` gives the program and the data. Raises UsageError, which names the key.
    """
    server = replace(server, speed=spec.speed, cvars=spec.cvars)
    _check(spec, server)
    stages = [
        (Mode(mode), place, map_name, lineup)
        for mode in spec.modes
        for place, map_name in enumerate(spec.maps_for(mode))
        for lineup in _lineups(spec, Mode(mode))
    ]
    if (count := len(stages) * spec.rounds * len(spec.seeds)) > MAX_MATCHES:
        raise UsageError(f"rounds: that makes {count} matches, and the limit is {MAX_MATCHES}; split the tournament.")
    fixtures = []
    for turn, (series, seed), (mode, place, map_name, lineup) in product(
        range(spec.rounds), enumerate(spec.seeds), stages
    ):
        seated = _seat(spec, lineup, mode, turn, place + series, folder / "memory", seed)
        match_seed = zlib.crc32(f"{seed} {turn} {mode} {map_name}".encode()) % _MATCH_SEEDS
        players = [player for rank in zip(*seated.values(), strict=True) for player in rank]
        plan = MatchPlan(players, spec.minutes, match_seed, replace(server, map=map_name, mode=mode))
        sides = {name: [player.name for player in side] for name, side in seated.items()}
        fixtures.append(Fixture(plan, seed, turn + 1, sides))
    plans = check_plans(fixture.plan for fixture in fixtures)
    return [replace(fixture, plan=plan) for fixture, plan in zip(fixtures, plans, strict=True)]


def _lineups(spec: TournamentFile, mode: Mode) -> list[tuple[EntrantSpec, ...]]:
    challengers = [entrant for entrant in spec.entrants if entrant.name in spec.challengers]
    others = [entrant for entrant in spec.entrants if entrant.name not in spec.challengers]
    if mode is Mode.FFA:
        return [(challenger, *others) for challenger in challengers] or [tuple(others)]
    return list(product(challengers, others) if challengers else combinations(others, 2))


def _seat(
    spec: TournamentFile, lineup: Sequence[EntrantSpec], mode: Mode, turn: int, offset: int, memories: Path, seed: int
) -> dict[str, list[Entrant | Native]]:
    """Two rounds give each entrant both places and both sides; four give it every pairing of the two."""
    red = (turn + turn // 2 + offset + offset // 2) % 2
    seated = {}
    for step in range(len(lineup)):
        entrant = lineup[index := (step + turn + offset) % len(lineup)]
        remembers = spec.memory if entrant.memory is None else entrant.memory
        memory = memories / f"{entrant.name}-seed{seed}.sqlite" if remembers else None
        player: Entrant | Native = (
            Entrant(entrant.brain, entrant.character, entrant.settings, omniscient=entrant.omniscient, memory=memory)
            if entrant.brain
            else Native(entrant.native or "", entrant.skill)
        )
        if mode.has_teams:
            team = Team.RED if index == red else Team.BLUE
            numbers = range(1, spec.team_size + 1)
            seated[entrant.name] = [replace(player, name=f"{entrant.name}.{n}", team=team) for n in numbers]
        else:
            seated[entrant.name] = [replace(player, name=entrant.name)]
    return seated


def _check(spec: TournamentFile, server: ServerOptions) -> None:
    data = GameData.find(server.data)
    with _blaming("cvars"):
        configuration(server)
    for number, entrant in enumerate(spec.entrants, 1):
        _check_entrant(entrant, f"entrants[{number}]", server, data)
    known = [info.name for info in data.maps()]
    for mode in spec.modes:
        for number, name in enumerate(spec.maps_for(mode), 1):
            with _blaming(f"{f'mode_maps.{mode}' if mode in spec.mode_maps else 'maps'}[{number}]"):
                if name not in known:
                    raise UsageError(f"There is no map {name!r}. {nearest_name(name, known)}")
                if mode == "ctf" and not _has_flags(data, name):
                    raise UsageError(f"{name} has no flags, so it is no ctf map; name others under [mode_maps].")


def _check_entrant(entrant: EntrantSpec, key: str, server: ServerOptions, data: GameData) -> None:
    if entrant.brain:
        with _blaming(f"{key}.brain"):
            find_brain(entrant.brain)
        with _blaming(f"{key}.character"):
            find_character(entrant.character, server.data)
        with _blaming(f"{key}.settings"):
            make_brain(entrant.brain, entrant.character, 0, entrant.settings, data=server.data).finish()
    elif (bot := entrant.native or "") not in map(str.lower, known := built_in_bots(data)):
        raise UsageError(f"{key}.native: There is no built-in bot {bot!r}. {nearest_name(bot, known)}")


def _has_flags(data: GameData, name: str) -> bool:
    entities = read_entities(read_bsp(data.read(f"maps/{name}.bsp"), name).entities, GAME_TYPES[Mode.CTF])
    return {entity.classname for entity in entities} >= _FLAGS


@contextlib.contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{key}: {error}") from None
