"""Team play: strength against built-in bots, the cost of deciding, and how the strategies look."""

import argparse
import asyncio
import random
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.duels import STRONGEST, parser, print_table
from botclient import Entrant, Intent, Match, MatchPlan, MatchResult, Mode, Native, ServerOptions, Team, Vec3, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, ratio_interval
from brains import Strategist
from brains.parts import Stance
from brains.teams.radio import STRATEGIES

FLAG_MAPS = ("oasago2", "am_lavactf", "ps37ctf2", "oa_bases3")
TEAM_MAPS = ("mlca1", "am_underworks2")
IMAGES = Path("docs/images")
Settings = Mapping[str, object]


def strength(arguments: argparse.Namespace) -> None:
    def row(mode: Mode, maps: Sequence[str], figure: str, settings: Settings) -> list[object]:
        plans = []
        for seed in range((arguments.matches or 2) * len(maps)):
            turn, index = divmod(seed, len(maps))
            ours, theirs = (Team.RED, Team.BLUE)[:: 1 if turn % 2 else -1]
            players: list[Entrant | Native] = [Entrant("adaptive", "champion", settings, team=ours)] * 3
            players += [Native(name, 5, team=theirs) for name in STRONGEST]
            plans.append(MatchPlan(players[:: 1 if turn % 2 else -1], 5, seed, ServerOptions(maps[index], mode, "max")))
        results = play_matches(plans, arguments.out, jobs=arguments.jobs)

        def total(some: Sequence[MatchResult], is_ours: bool) -> int:
            return sum(
                getattr(each, figure) for result in some for each in result.players if bool(each.brain) == is_ours
            )

        by_map = {name: [each for each in results if each.map == name] for name in maps}
        own = [total([each], True) for each in results]
        share = ratio_interval(own, [count + total([each], False) for count, each in zip(own, results, strict=True)])
        tallies = ", ".join(f"{name} {total(some, True)}:{total(some, False)}" for name, some in by_map.items())
        return [mode, len(results), f"{share} of {figure}", tallies]

    cases = ((Mode.CTF, FLAG_MAPS, "captures", {"commander": "sap"}), (Mode.TDM, TEAM_MAPS, "kills", {}))
    title = "Three `champion` bots against three of skill 5, for 5 minutes"
    print_table(title, ("Mode", "Matches", "Share", "Ours : theirs"), (row(*case) for case in cases))


def scaling(arguments: argparse.Namespace) -> None:
    def milliseconds(count: int) -> float:
        rng, injection = random.Random(0), {name: {name: 2.0, "rush": 0.1} for name in STRATEGIES}
        chief, *others = (Strategist(STRATEGIES, list(Stance), injection, rng=rng) for _ in range(count))
        started = time.process_time()
        chief.reinforce(rng.random())
        order = squad_order = chief.decide().strategy
        for index, agent in enumerate(others):
            agent.reinforce(rng.random())
            decision = agent.decide(squad_order if index % 3 else order)
            squad_order = squad_order if index % 3 else decision.strategy
        return (time.process_time() - started) * 1000

    rows = ([count, mean_interval(milliseconds(count) for _ in range(100))] for count in (10, 100, 300, 1000))
    print_table("CPU time for a chain of command to decide once", ("Agents", "Milliseconds"), rows)


def tracks(arguments: argparse.Namespace) -> None:
    """Draw where a team spends two minutes under each strategy."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 3.6), layout="constrained")
    for axes, strategy in zip(figure.subplots(1, len(STRATEGIES)), STRATEGIES, strict=True):
        players = [Entrant(settings={"commander": strategy.replace(" ", "-")}), Native("Sarge", 3)] * 3
        match = Match(MatchPlan(players, 2, 0, ServerOptions(FLAG_MAPS[0], Mode.CTF, "max")))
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
