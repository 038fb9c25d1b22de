"""How fast lockstep runs, and whether speed changes the game: python -m benchmarks.lockstep [rate|sameness]"""

import argparse
import asyncio
import math
import os
import time
from collections.abc import Callable
from pathlib import Path

from botclient.arena.match import Match
from botclient.arena.plan import Entrant, MatchPlan, Native
from botclient.arena.result import MatchResult, PlayerResult
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import frag_share, mean_interval, welch_test
from botclient.bot.registry import DEFAULT_BRAIN
from botclient.games.hosting import ServerOptions, Speed, parse_speed
from botclient.world.mode import Mode
from botclient.world.state import STEP_MS

OURS = "ours"
OPPONENTS = [Native("Sarge", 5), Native("Tanisha", 5), Native("Major", 5)]


def measure_rate(brain: str, map_name: str, matches: int, minutes: float) -> None:
    """Duels, one at a time. CPU time is that of this process and the server, with the server's start."""
    by_wall, by_cpu, missed = [], [], 0
    for seed in range(matches + 1):
        length = minutes if seed else 0.1  # the first one loads the map and the kernels
        plan = MatchPlan(
            [Entrant(brain, name=OURS), OPPONENTS[0]], length, seed, ServerOptions(map_name, Mode.DUEL, "max")
        )
        before_s = cpu_seconds()
        result = asyncio.run(Match(plan).play())
        if seed:
            by_wall.append(60 * minutes / result.wall_seconds)
            by_cpu.append(60 * minutes / (cpu_seconds() - before_s))
            missed += _ours(result).missed_steps
    print(f"{brain} against Sarge:5 on {map_name}, {matches} duels of {minutes:g} minutes, speed {result.speed}")
    print(f"  times real time, by the clock: {mean_interval(by_wall):.0f}")
    print(f"  game seconds for a CPU second: {mean_interval(by_cpu):.0f}")
    print(f"  missed steps: {missed}; load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def play_at(speed: Speed, options: argparse.Namespace) -> list[MatchResult]:
    """One of ours and three built-in bots. The order of joining rotates."""
    players = [Entrant(options.brain, name=OURS), *OPPONENTS]
    server = ServerOptions(options.map, Mode.FFA, speed)
    plans = []
    for seed in range(options.matches):
        first = seed % len(players)
        plans.append(MatchPlan(players[first:] + players[:first], options.minutes, seed, server))
    return play_matches(plans, options.out, jobs=options.real_time_jobs if speed == 1 else options.jobs)


def compare(results: dict[Speed, list[MatchResult]]) -> None:
    """Each speed's figures, and their difference from the first speed's."""
    figures: dict[str, Callable[[MatchResult], float]] = {
        "kills a minute by each built-in bot": _built_in_kill_rate,
        "our kills a minute": lambda result: _ours(result).kills / result.minutes,
        "our frag share": lambda result: frag_share(result, OURS),
        "our accuracy": _accuracy,
    }
    first, *_ = results
    for title, figure in figures.items():
        print(title)
        for speed, own in results.items():
            line = f"  speed {speed!s:>3}: {mean_interval(map(figure, own)):.3f}"
            if speed != first:
                test = welch_test(map(figure, own), map(figure, results[first]))
                line += f"   minus speed {first}: {test.difference:+.3f}, p = {test.p_value:.2f}"
            print(line)
    print("missed steps, and the speed reached")
    for speed, own in results.items():
        missed = sum(_ours(result).missed_steps for result in own)
        steps = sum(result.minutes for result in own) * 60_000 / STEP_MS
        reached = steps * STEP_MS / 1000 / sum(result.wall_seconds for result in own)
        print(f"  speed {speed!s:>3}: {missed} of {steps:.0f} ({missed / steps:.2%}), {reached:.1f} times real time")


def _ours(result: MatchResult) -> PlayerResult:
    return next(player for player in result.players if player.name == OURS)


def _built_in_kill_rate(result: MatchResult) -> float:
    return sum(player.kills for player in result.players if not player.brain) / len(OPPONENTS) / result.minutes


def _accuracy(result: MatchResult) -> float:
    """By the server's count, over all weapons."""
    weapons = _ours(result).weapons.values()
    shots = sum(each.server_shots or 0 for each in weapons)
    return sum(each.server_hits or 0 for each in weapons) / shots if shots else math.nan


def cpu_seconds() -> float:
    """Return the CPU time of this process, and of its children that have ended."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["rate", "sameness"], help="default: both")
    parser.add_argument("--brain", default=DEFAULT_BRAIN)
    parser.add_argument("--map", default="aggressor")
    parser.add_argument("--minutes", type=float, default=3.0)
    parser.add_argument("--duels", type=int, default=5, help="for the rate")
    parser.add_argument("--matches", type=int, default=16, help="at each speed")
    parser.add_argument("--speeds", nargs="+", default=["1", "10", "max"])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--real-time-jobs", type=int, default=8)
    parser.add_argument("--out", type=Path, help="keeps the matches, so that a run can resume")
    options = parser.parse_args()
    if options.part != "sameness":
        measure_rate(options.brain, options.map, options.duels, options.minutes)
    if options.part != "rate":
        print(f"{options.brain} on {options.map}, {options.matches} matches of {options.minutes:g} minutes a speed")
        compare({speed: play_at(speed, options) for speed in map(parse_speed, options.speeds)})


if __name__ == "__main__":
    main()
