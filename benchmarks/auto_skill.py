"""Stand-ins for people against `--skill auto`, in lockstep: python -m benchmarks.auto_skill [CASE...]"""

import argparse
import asyncio
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from benchmarks.duels import parser, print_table
from botclient import Entrant, Intent, Kill, Match, MatchPlan, Party, ServerOptions, World, tune_process
from botclient.arena.tournament.statistics import ratio_interval
from botclient.fill.courtesy import Courtesy
from botclient.fill.difficulty import FIRST_LEVEL, LevelMatcher, Levels
from botclient.world.plain_memory import PlainMemory

MAPS = ("aggressor", "oa_dm7", "oa_dm4", "oa_minia")
SETTLING_MS = 5 * 60_000


class Case(NamedTuple):
    people: tuple[str, ...]
    bots: int


CASES = {
    **{name: Case((name,), 1) for name in ("breaker:novice", "sqlitebot:human", "adaptive:human")},
    "weak-in-a-crowd": Case(("breaker:novice",), 3),
    "both": Case(("breaker:novice", "adaptive:human"), 3),
}


class Outcome(NamedTuple):
    kills: int
    deaths: int
    level: float


def play(case: Case, seed: int, minutes: float) -> dict[str, Outcome]:
    """Return what each stand-in did after the first five minutes. The bots have the service's own parts."""
    tune_process()
    people = [replace(Entrant.parse(text), name=text.replace(":", "-")) for text in case.people]
    bots = [Entrant("adaptive", f"level:{FIRST_LEVEL}", name=f"filler-{number}") for number in range(case.bots)]
    match = Match(MatchPlan([*bots, *people], minutes, seed, ServerOptions(MAPS[seed % len(MAPS)], speed="max")))
    party = Party()
    levels = Levels(PlainMemory(), party)
    for seat in match.seats[: case.bots]:
        party.enrol(seat.name, seat.name)
        seat.bot.mind.amenders.append(Courtesy(party, random.Random(seed)))
        seat.bot.listeners.append(LevelMatcher(seat.bot, None, levels))
    kills: Counter[str] = Counter()
    deaths: Counter[str] = Counter()

    def witness(late_world: World, intent: Intent) -> None:
        world = match.seats[0].link.world
        levels.observe(world)
        for kill in world.events_of(Kill):
            if match.elapsed_ms >= SETTLING_MS and not kill.is_suicide:
                kills[world.name_of(kill.killer)] += 1
                deaths[world.name_of(kill.victim)] += 1

    match.seats[0].bot.listeners.append(witness)
    asyncio.run(match.play(record=None))
    return {each.name: Outcome(kills[each.name], deaths[each.name], levels.of(each.name)) for each in people}


def rows(name: str, arguments: argparse.Namespace, pool: ProcessPoolExecutor) -> list[list[object]]:
    plays = [pool.submit(play, CASES[name], seed, arguments.minutes) for seed in range(arguments.matches or 4)]
    matches = [each.result() for each in plays]
    found = []
    for person in matches[0]:
        outcomes = [match[person] for match in matches]
        share = ratio_interval([each.kills for each in outcomes], [each.kills + each.deaths for each in outcomes])
        share = share.clipped()
        scores = ", ".join(f"{each.kills}:{each.deaths}" for each in outcomes)
        found.append([person, CASES[name].bots, share, scores, ", ".join(f"{each.level:.1f}" for each in outcomes)])
    return found


def main() -> None:
    options = parser(__doc__, CASES, can_resume=False)
    options.add_argument("--minutes", type=float, default=12)
    arguments = options.parse_args()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        table = (row for name in arguments.parts for row in rows(name, arguments, pool))
        print_table("After the first five minutes", ("Stand-in", "Bots", "Share", "By match", "Last level"), table)


if __name__ == "__main__":
    main()
