"""Three `adaptive` bots against three of skill 5 in each mode and mutator: python -m benchmarks.modes [CASE...]"""

import argparse
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.duels import STRONGEST, parser, print_table, side_total
from botclient import Entrant, MatchPlan, MatchResult, Mode, Native, ServerOptions, Team
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import Estimate, ratio_interval

# In each, the first two were watched during tuning and the last two were not.
BASE_MAPS = ("oasago2", "am_lavactf", "pul1ctf", "oa_ctf2")
OPEN_MAPS = ("mlca1", "aggressor", "czest1dm", "sleekgrinder")
RUNE_MAPS = ("am_lavactf", "oa_bases3", "oa_spirit3", "oa_bases7")


class Case(NamedTuple):
    mode: Mode
    maps: Sequence[str]
    cvars: Mapping[str, object] = {}


CASES = {
    **{mode.value: Case(mode, BASE_MAPS) for mode in (Mode.ONE_FLAG, Mode.OVERLOAD, Mode.HARVESTER)},
    "double-domination": Case(Mode.DOUBLE_DOMINATION, BASE_MAPS),
    "domination": Case(Mode.DOMINATION, OPEN_MAPS),
    "ctf": Case(Mode.CTF, BASE_MAPS),
    "elimination": Case(Mode.ELIMINATION, OPEN_MAPS),
    "ctf-elimination": Case(Mode.CTF_ELIMINATION, BASE_MAPS),
    "lms": Case(Mode.LAST_MAN_STANDING, OPEN_MAPS),
    "instagib": Case(Mode.TDM, OPEN_MAPS, {"g_instantgib": 1}),
    "rockets": Case(Mode.TDM, OPEN_MAPS, {"g_rockets": 1}),
    "vampire": Case(Mode.TDM, OPEN_MAPS, {"g_vampire": 0.5}),
    "regeneration": Case(Mode.TDM, OPEN_MAPS, {"g_regen": 5}),
    "runes": Case(Mode.CTF, RUNE_MAPS, {"g_runes": 1}),
}


def plan(
    case: Case, character: str, seed: int, minutes: float, settings: Mapping[str, object] | None = None
) -> MatchPlan:
    """The seed picks the map. After each turn through the maps, the sides swap colours and join order."""
    turn, index = divmod(seed, len(case.maps))
    joins_first = turn % 2 == 1
    teams = (Team.RED, Team.BLUE) if joins_first else (Team.BLUE, Team.RED)
    our_team, their_team = teams if case.mode.has_teams else (None, None)
    players: list[Entrant | Native] = [Entrant("adaptive", character, settings or {}, team=our_team)] * len(STRONGEST)
    players += [Native(name, skill=5, team=their_team) for name in STRONGEST]
    if not joins_first:
        players.reverse()
    return MatchPlan(players, minutes, seed, ServerOptions(case.maps[index], case.mode, "max", cvars=case.cvars))


def points(result: MatchResult) -> tuple[int, int]:
    """Return our side's points and the other's. Without teams, those are the rounds that each side's players won."""
    if not result.team_scores:
        return side_total([result], "score", is_ours=True), side_total([result], "score", is_ours=False)
    our_team = next(player.team for player in result.players if player.brain)
    ours = result.team_scores[our_team]
    return max(0, ours), max(0, sum(result.team_scores.values()) - ours)


def share(results: Sequence[MatchResult]) -> Estimate:
    """Return our share of all points, with its interval over matches."""
    pairs = [points(result) for result in results]
    found = ratio_interval([ours for ours, _ in pairs], [ours + theirs for ours, theirs in pairs])
    return found.clipped()


def row(name: str, character: str, arguments: argparse.Namespace) -> list[object]:
    case = CASES[name]._replace(maps=CASES[name].maps[: arguments.maps])
    plans = [plan(case, character, seed, arguments.minutes) for seed in range(arguments.matches or 24)]
    results = play_matches(plans, arguments.out and arguments.out / f"{name}-{character}", jobs=arguments.jobs)
    by_map = [[points(result) for result in results if result.map == each] for each in case.maps]
    totals = ", ".join("{}:{}".format(*map(sum, zip(*pairs, strict=True))) for pairs in by_map if pairs)
    untuned = [result for result in results if result.map in case.maps[2:]]
    kills = f"{side_total(results, 'kills', is_ours=True)}:{side_total(results, 'kills', is_ours=False)}"
    return [name, character, len(results), share(results), share(untuned), totals, kills]


def main() -> None:
    options = parser(__doc__, CASES)
    options.add_argument("--characters", nargs="+", default=["champion", "human"])
    options.add_argument("--minutes", type=float, default=4)
    options.add_argument("--maps", type=int, default=4, help="how many of each case's four; default: %(default)s")
    arguments = options.parse_args()
    columns = ("Case", "Character", "Matches", "Share", "On the last two maps", "Points by map", "Kills")
    rows = (row(name, character, arguments) for name in arguments.parts for character in arguments.characters)
    print_table(f"Three against three, for {arguments.minutes:g} minutes", columns, rows)


if __name__ == "__main__":
    main()
