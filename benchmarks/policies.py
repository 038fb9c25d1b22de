"""Policies: the strength and cost of `neural`, and the cost of a depth image."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.duels import HELD_OUT_MAPS, duels, ours, parser, play_watched, print_table, share_interval, side_total
from botclient import Entrant, Match, World, depth_image
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval

DUELS, MINUTES, SKILL = 48, 3, 4


def _entrant(arguments: argparse.Namespace) -> Entrant:
    return Entrant("policy", settings={"model": arguments.model}) if arguments.model else Entrant("neural")


def strength(arguments: argparse.Namespace) -> None:
    plans = duels(_entrant(arguments), arguments.matches or DUELS, MINUTES, HELD_OUT_MAPS, skill=SKILL)
    results = play_matches(plans, arguments.out, jobs=arguments.jobs)

    def rows() -> Iterator[list[object]]:
        for name in (*HELD_OUT_MAPS, "all"):
            there = [each for each in results if name in (each.map, "all")]
            kills = ":".join(str(side_total(there, "kills", is_ours=is_ours)) for is_ours in (True, False))
            suicides = mean_interval(ours(each).suicides / each.minutes for each in there).mean
            yield [name, len(there), f"{share_interval(there):.2f}", kills, f"{suicides:.2f}"]

    print_table(f"Duels against skill {SKILL}", ("Map", "Duels", "Frag share", "Kills", "Suicides a minute"), rows())


def cost(arguments: argparse.Namespace) -> None:
    """Time the brain's steps in a duel on each map, and a depth image of each."""
    spent_ms: dict[str, list[float]] = {"the brain's step": [], "a depth image": []}

    def timed(name: str, work: Callable[[World], object], world: World, *_: object) -> object:
        started_s = time.thread_time()
        result = work(world)
        spent_ms[name].append(1000 * (time.thread_time() - started_s))
        return result

    for plan in duels(_entrant(arguments), len(HELD_OUT_MAPS), 0.5, HELD_OUT_MAPS, skill=SKILL):
        match = Match(plan)
        brain = match.seats[0].bot.brain
        brain.step = partial(timed, "the brain's step", brain.step)
        play_watched(match, partial(timed, "a depth image", depth_image))
    rows = [
        [name, *(f"{each:.2f}" for each in np.percentile(times_ms, [50, 95]))] for name, times_ms in spent_ms.items()
    ]
    print_table("CPU milliseconds", ("Of", "Median", "95th percentile"), rows)


PARTS = {part.__name__: part for part in (strength, cost)}

if __name__ == "__main__":
    options = parser(__doc__, PARTS)
    options.add_argument("--model", help="a model's file, in place of neural's")
    given = options.parse_args()
    for part in given.parts:
        PARTS[part](given)
