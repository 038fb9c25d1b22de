"""Team play: strength against built-in bots, the cost of deciding, and how the strategies look."""

import argparse
import asyncio
import random
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.duels import parser, print_table, side_total
from benchmarks.modes import Case, plan
from botclient import Entrant, Intent, Match, MatchPlan, MatchResult, Mode, Native, ServerOptions, Vec3, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, ratio_interval
from brains import Strategist
from brains.plans import Stance
from brains.teams.radio import STRATEGIES

FLAG_MAPS = ("oasago2", "am_lavactf", "ps37ctf2", "oa_bases3")
TEAM_MAPS = ("mlca1", "am_underworks2")
SQUAD_SIZE = 3
TIMED_RUNS = 100
IMAGES = Path("docs/images")
Settings = Mapping[str, object]


def _tally(results: Sequence[MatchResult], figure: str) -> tuple[int, int]:
    return side_total(results, figure, is_ours=True), side_total(results, figure, is_ours=False)


def strength(arguments: argparse.Namespace) -> None:
    """Play team matches against the strongest built-in bots."""

    def row(mode: Mode, maps: Sequence[str], figure: str, settings: Settings) -> list[object]:
        seeds = range(arguments.matches or 2 * len(maps))
        plans = [plan(Case(mode, maps), "champion", seed, 5, settings) for seed in seeds]
        results = play_matches(plans, arguments.out, jobs=arguments.jobs)
        by_match = [_tally([result], figure) for result in results]
        share = ratio_interval([own for own, _ in by_match], [own + other for own, other in by_match])
        by_map = []
        for name in maps:
            own, other = _tally([result for result in results if result.map == name], figure)
            by_map.append(f"{name} {own}:{other}")
        return [mode, len(results), f"{share} of {figure}", ", ".join(by_map)]

    cases = ((Mode.CTF, FLAG_MAPS, "captures", {"commander": "sap"}), (Mode.TDM, TEAM_MAPS, "kills", {}))
    title = "Three `champion` bots against three of skill 5, for 5 minutes"
    print_table(title, ("Mode", "Matches", "Share", "Ours : theirs"), (row(*case) for case in cases))


def _milliseconds_to_decide(count: int) -> float:
    rng = random.Random(0)
    injection = {name: {name: 2.0, "rush": 0.1} for name in STRATEGIES}
    commander, *others = (Strategist(STRATEGIES, list(Stance), injection, rng=rng) for _ in range(count))
    started_s = time.process_time()
    commander.reinforce(rng.random())
    order = squad_order = commander.decide().strategy
    for index, agent in enumerate(others):
        agent.reinforce(rng.random())
        if index % SQUAD_SIZE == 0:
            squad_order = agent.decide(order).strategy
        else:
            agent.decide(squad_order)
    return (time.process_time() - started_s) * 1000


def scaling(arguments: argparse.Namespace) -> None:
    """Time one decision of a whole chain of command."""
    rows = (
        [count, mean_interval(_milliseconds_to_decide(count) for _ in range(TIMED_RUNS))]
        for count in (10, 100, 300, 1000)
    )
    print_table("CPU time for a chain of command to decide once", ("Agents", "Milliseconds"), rows)


def tracks(arguments: argparse.Namespace) -> None:
    """Draw where a team spends two minutes under each strategy."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 3.6), layout="constrained")
    for axes, strategy in zip(figure.subplots(1, len(STRATEGIES)), STRATEGIES, strict=True):
        players = [Entrant(settings={"commander": strategy.replace(" ", "-")}), Native("Sarge", 3)] * 3
        match = Match(MatchPlan(players, minutes=2, server=ServerOptions(FLAG_MAPS[0], Mode.CTF, "max")))
        trails: list[list[Vec3]] = [[] for _ in match.seats]
        worlds: set[World] = set()
        for seat, trail in zip(match.seats, trails, strict=True):
            seat.bot.listeners.append(partial(_note_position, trail, worlds))
        asyncio.run(match.play(record=None))
        world = worlds.pop()
        assert world.navigation
        axes.scatter(*world.navigation.points[:, :2].T, s=2, color="0.9", marker="s")
        for trail, colour in zip(trails, ("C1", "C2", "C4"), strict=True):
            axes.scatter(*np.array(trail)[::2, :2].T, s=0.6, color=colour)
        for flag in world.flags.values():
            axes.scatter(*flag.home[:2], s=120, marker="*", color=flag.team.value)
        axes.set(title=strategy, aspect="equal")
        axes.axis("off")
    IMAGES.mkdir(parents=True, exist_ok=True)
    figure.savefig(IMAGES / "strategies.png", dpi=80)


def _note_position(trail: list[Vec3], worlds: set[World], world: World, intent: Intent) -> None:
    worlds.add(world)
    trail.append(world.me.position)


PARTS = {part.__name__: part for part in (strength, scaling, tracks)}

if __name__ == "__main__":
    given = parser(__doc__, PARTS).parse_args()
    for part in given.parts:
        PARTS[part](given)
