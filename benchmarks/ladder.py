"""The levels of `botclient fill` against each other and the built-in bots: python -m benchmarks.ladder [PART...]"""

import argparse
from collections.abc import Iterator

from benchmarks.duels import HELD_OUT_MAPS, duels, parser, print_table
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import Entrant, MatchPlan, MatchResult, Mode, ServerOptions
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import Estimate, ratio_interval

MAPS = [name for pair in zip(DEVELOPMENT_MAPS, HELD_OUT_MAPS, strict=True) for name in pair]
BUILT_IN = ("Sarge", "Major", "Grunt")
PAIRINGS = ((1, 1), (1, 2), (2, 2), (3, 3), (4, 3), (5, 4), (6, 5))
"""A level, and a built-in skill near it."""


def at_level(level: int) -> Entrant:
    return Entrant("adaptive", f"level:{level}", name=f"level-{level}")


def share(results: list[MatchResult], level: int) -> tuple[Estimate, str]:
    """Return a level's share of all kills with its interval over matches, and the kills of both sides."""
    own = [each.kills for result in results for each in result.players if each.name == at_level(level).name]
    totals = [sum(each.kills for each in result.players) for result in results]
    found = ratio_interval(own, totals)
    return found.clipped(), f"{sum(own)}:{sum(totals) - sum(own)}"


def steps(arguments: argparse.Namespace) -> Iterator[list[object]]:
    for level in arguments.levels or range(2, 11):
        plans = []
        for seed in range(arguments.matches or 12):
            players = [at_level(level), at_level(level - 1)][:: 1 if seed // 2 % 2 else -1]
            plans.append(MatchPlan(players, arguments.minutes, seed, ServerOptions(MAPS[seed % 12], Mode.DUEL, "max")))
        results = play_matches(plans, arguments.out and arguments.out / f"step-{level}", jobs=arguments.jobs)
        yield [level, f"level {level - 1}", *share(results, level)]


def built_in(arguments: argparse.Namespace) -> Iterator[list[object]]:
    for level, skill in PAIRINGS:
        if not arguments.levels or level in arguments.levels:
            plans = duels(at_level(level), arguments.matches or 12, arguments.minutes, MAPS, BUILT_IN, skill)
            results = play_matches(plans, arguments.out and arguments.out / f"{level}-{skill}", jobs=arguments.jobs)
            yield [level, f"skill {skill}", *share(results, level)]


def main() -> None:
    parts = {"steps": steps, "built-in": built_in}
    options = parser(__doc__, parts)
    options.add_argument("--minutes", type=float, default=3)
    options.add_argument("--levels", type=int, nargs="+", help="only these")
    arguments = options.parse_args()
    for name in arguments.parts:
        columns = ("Level", "Against", "Frag share", "Kills")
        print_table(f"Duels of {arguments.minutes:g} minutes", columns, parts[name](arguments))


if __name__ == "__main__":
    main()
