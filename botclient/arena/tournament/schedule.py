"""From a tournament file to its matches: who meets whom, where, in which order and on which side."""

import contextlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from botclient.arena.plan import Entrant, MatchPlan, Native, PlannedPlayer
from botclient.arena.result import MatchResult
from botclient.arena.tournament.file import EntrantSpec, TournamentFile
from botclient.arena.tournament.pool import check_plans
from botclient.bot.characters import find_character
from botclient.bot.registry import find_brain, make_brain
from botclient.errors import UsageError
from botclient.games.hosting import ServerOptions
from botclient.games.registry import default_game
from botclient.world.mode import Mode
from botclient.world.things import Team
from characteristics.toml_files import nearest_name

MAX_MATCHES = 100_000
_MATCH_SEEDS = 1_000_000


@dataclass(frozen=True)
class Fixture:
    """One match of a tournament."""

    plan: MatchPlan
    """What is played."""
    seed: int
    """The one of the file's seeds that it belongs to."""
    round: int
    """Its round, from 1."""
    sides: Mapping[str, Sequence[str]]
    """The names of each entrant's players, in the order of joining."""

    def scores(self, result: MatchResult) -> dict[str, int]:
        """Return what decides the match, for each entrant: its team's points or captures, or else its score."""
        mode = Mode(result.mode)
        if result.team_scores and not mode.scores_frags:
            teams = {player.name: player.team for player in result.players}
            return {entrant: result.team_scores[teams[names[0]]] for entrant, names in self.sides.items()}
        by_captures = mode.scores_captures
        points = {player.name: player.captures if by_captures else player.score for player in result.players}
        return {entrant: sum(points[name] for name in names) for entrant, names in self.sides.items()}


class _Meeting(NamedTuple):
    """Who meets where. Each round plays it once for each seed."""

    mode: Mode
    map_index: int
    map_name: str
    lineup: Sequence[EntrantSpec]


def schedule(spec: TournamentFile, folder: Path, server: ServerOptions) -> list[Fixture]:
    """Return the checked matches, round by round, so that a tournament cut short is still balanced.

    Memories lie in `folder`. `server` gives the program and the data. Raises UsageError, which names the key.
    """
    server = replace(server, speed=spec.speed, cvars=spec.cvars)
    _check(spec, server)
    meetings = [
        _Meeting(mode, map_index, map_name, lineup)
        for mode in spec.modes
        for map_index, map_name in enumerate(spec.maps_for(mode))
        for lineup in _lineups(spec, mode)
    ]
    count = len(meetings) * spec.rounds * len(spec.seeds)
    if count > MAX_MATCHES:
        raise UsageError(f"rounds: that makes {count} matches, and the limit is {MAX_MATCHES}; split the tournament.")
    fixtures = []
    for round_index, (seed_index, seed), meeting in product(range(spec.rounds), enumerate(spec.seeds), meetings):
        seated = {}
        for entrant, team in _joining_order(meeting, round_index, offset=meeting.map_index + seed_index):
            memory = folder / "memory" / f"{entrant.name}-seed{seed}.sqlite"
            seated[entrant.name] = _players(spec, entrant, team, memory)
        players = [player for one_of_each in zip(*seated.values(), strict=True) for player in one_of_each]
        match_seed = zlib.crc32(f"{seed} {round_index} {meeting.mode} {meeting.map_name}".encode()) % _MATCH_SEEDS
        plan = MatchPlan(players, spec.minutes, match_seed, replace(server, map=meeting.map_name, mode=meeting.mode))
        sides = {name: [player.name for player in side] for name, side in seated.items()}
        fixtures.append(Fixture(plan, seed, round_index + 1, sides))
    plans = check_plans(fixture.plan for fixture in fixtures)
    return [replace(fixture, plan=plan) for fixture, plan in zip(fixtures, plans, strict=True)]


def _lineups(spec: TournamentFile, mode: Mode) -> list[tuple[EntrantSpec, ...]]:
    challengers = [entrant for entrant in spec.entrants if entrant.name in spec.challengers]
    others = [entrant for entrant in spec.entrants if entrant.name not in spec.challengers]
    if mode is Mode.FFA:
        return [(challenger, *others) for challenger in challengers] or [tuple(others)]
    return list(product(challengers, others) if challengers else combinations(others, 2))


def _joining_order(meeting: _Meeting, round_index: int, offset: int) -> Iterator[tuple[EntrantSpec, Team | None]]:
    """Two rounds give each entrant both places and both sides; four give it every pairing of the two."""
    red_index = (round_index + round_index // 2 + offset + offset // 2) % 2
    for place in range(len(meeting.lineup)):
        index = (place + round_index + offset) % len(meeting.lineup)
        team = Team.RED if index == red_index else Team.BLUE
        yield meeting.lineup[index], team if meeting.mode.has_teams else None


def _players(spec: TournamentFile, entrant: EntrantSpec, team: Team | None, memory: Path) -> list[PlannedPlayer]:
    """Return the one player that an entrant is, or its whole team."""
    player: PlannedPlayer
    if entrant.brain:
        player = Entrant(
            entrant.brain,
            entrant.character,
            entrant.settings,
            omniscient=entrant.omniscient,
            memory=memory if spec.remembers(entrant) else None,
        )
    elif entrant.program:
        player = entrant.as_program()
    else:
        player = Native(entrant.native or "", entrant.skill)
    if team is None:
        return [replace(player, name=entrant.name)]
    return [replace(player, name=f"{entrant.name}.{number}", team=team) for number in range(1, spec.team_size + 1)]


def _check(spec: TournamentFile, server: ServerOptions) -> None:
    hosting = default_game().hosting()
    for limit in hosting.limit_settings:
        if str(spec.cvars.get(limit, 0)) != "0":
            raise UsageError(f"cvars.{limit}: would restart the game and its scores; set 'minutes' instead")
    library = default_game().library(server.data)
    with _blaming("cvars"):
        hosting.check_settings(server)
    built_in_bots = library.built_in_bots()
    for number, entrant in enumerate(spec.entrants, 1):
        _check_entrant(entrant, f"entrants[{number}]", server, built_in_bots)
    known = [info.name for info in library.maps()]
    for mode in spec.modes:
        key = f"mode_maps.{mode}" if mode in spec.mode_maps else "maps"
        for number, name in enumerate(spec.maps_for(mode), 1):
            with _blaming(f"{key}[{number}]"):
                if name not in known:
                    raise UsageError(f"There is no map {name!r}. {nearest_name(name, known)}")
                if missing := hosting.missing_objective(replace(server, map=name, mode=mode)):
                    raise UsageError(f"{name} has no {missing}, so it is no {mode} map; name others under [mode_maps].")


def _check_entrant(entrant: EntrantSpec, key: str, server: ServerOptions, built_in_bots: Sequence[str]) -> None:
    if entrant.brain:
        with _blaming(f"{key}.brain"):
            find_brain(entrant.brain)
        with _blaming(f"{key}.character"):
            find_character(entrant.character, server.data)
        with _blaming(f"{key}.settings"):
            make_brain(entrant.brain, entrant.character, 0, entrant.settings, data=server.data).finish()
    elif entrant.program:
        with _blaming(f"{key}.program"):
            entrant.as_program().check()
    elif entrant.native not in [name.lower() for name in built_in_bots]:
        advice = nearest_name(entrant.native or "", built_in_bots)
        raise UsageError(f"{key}.native: There is no built-in bot {entrant.native!r}. {advice}")


@contextlib.contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{key}: {error}") from None
