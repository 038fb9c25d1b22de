"""Team play: strength against built-in bots, and the experiments of the Tactical Agent Personality paper."""

import argparse
import asyncio
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.duels import STRONGEST, parser, print_table
from botclient import Entrant, Intent, Match, MatchPlan, MatchResult, Mode, Native, ServerOptions, Team, Vec3, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, ratio_interval
from brains import AssembledBrain, Strategist
from brains.parts import Stance
from brains.teams.radio import STRATEGIES

FLAG_MAPS = ("oasago2", "am_lavactf", "ps37ctf2", "oa_bases3")
TEAM_MAPS = ("mlca1", "am_underworks2")
SKIRMISH_MAP, SMALL_FLAG_MAP = "aggressor", "ps37ctf2"
TAP_ROUND_MS, SAP_ROUND_MS = 10_000, 20_000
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


def _play(players: Sequence[Entrant | Native], options: ServerOptions, length_ms: float) -> list[AssembledBrain]:
    match = Match(MatchPlan(players, length_ms / 60_000, 0, options))
    asyncio.run(match.play(record=None))
    return [brain for seat in match.seats if isinstance(brain := seat.bot.brain, AssembledBrain)]


def _personality_team(adapt: str, team: Team, leader: Settings, tactics: str = "tap") -> list[Entrant]:
    """A leader that does not adapt, and two that may."""
    shared = {"tactics": tactics, "tap.round_ms": TAP_ROUND_MS}
    members = [shared | {"tap.adapt": "none", **leader}, *[shared | {"tap.adapt": adapt}] * 2]
    return [Entrant("adaptive", "novice", settings, team=team) for settings in members]


def _errors(brain: AssembledBrain) -> list[float]:
    return list(brain.tactics.errors if brain.tactics else ())


def _compare_adapters(leader: Settings, rounds: int) -> dict[str, list[float]]:
    enemies = [Native(name, 5) for name in STRONGEST]
    options = ServerOptions(SKIRMISH_MAP, Mode.TDM, "max")
    return {
        adapt: _errors(
            _play([*_personality_team(adapt, Team.RED, leader), *enemies], options, rounds * TAP_ROUND_MS)[0]
        )
        for adapt in ("none", "player", "team")
    }


_ADAPTER_COLUMNS = ("Fixed", "Adapts to the leader", "Adapts to the team", "p, leader < fixed", "p, team < leader")


def _adapter_cells(errors: Mapping[str, list[float]]) -> list[object]:
    pairs = (("player", "none"), ("team", "player"))
    tests = (stats.ttest_ind(errors[a], errors[b], equal_var=False, alternative="less").pvalue for a, b in pairs)
    return [*map(mean_interval, errors.values()), *(f"{p_value:.2f}" for p_value in tests)]


def adapters(arguments: argparse.Namespace) -> None:
    errors = _compare_adapters({}, arguments.rounds or 500)
    print_table(
        "Mean error of a round", ("Rounds", *_ADAPTER_COLUMNS), [[len(errors["none"]), *_adapter_cells(errors)]]
    )
    _draw(
        {f"tap.adapt={name}": values for name, values in errors.items()}, "error (lower is better)", "personalities.png"
    )


def sweep(arguments: argparse.Namespace) -> None:
    def row(stance: Stance, weight: float) -> list[object]:
        leader = {f"tap.{each}": weight if each is stance else 0.5 for each in Stance}
        errors = _compare_adapters(leader, arguments.rounds or 500)
        return [f"{stance} = {weight:g}", len(errors["none"]), *_adapter_cells(errors)]

    rows = (row(stance, weight) for stance in Stance for weight in (0.0, 1.0))
    print_table("The same, with the leader's personality swept", ("Leader", "Rounds", *_ADAPTER_COLUMNS), rows)


def _above_zero(values: Sequence[float]) -> list[object]:
    return [mean_interval(values), f"{stats.ttest_1samp(values, 0, alternative='greater').pvalue:.3f}"]


def commander(arguments: argparse.Namespace) -> None:
    curves: dict[str, list[float]] = {}

    def rows() -> Iterator[list[object]]:
        for opponent in (*(name.replace(" ", "-") for name in STRATEGIES), "random"):
            sides = (("sap", Team.RED), (opponent, Team.BLUE))
            players = [
                Entrant(settings={"commander": name, "sap.round_ms": SAP_ROUND_MS}, team=team) for name, team in sides
            ] * 3
            chief = _play(
                players, ServerOptions(SMALL_FLAG_MAP, Mode.CTF, "max"), (arguments.rounds or 500) * SAP_ROUND_MS
            )[0]
            rounds = list(chief.command.rounds)
            rewards, late = [reward for _, reward in rounds], rounds[len(rounds) // 2 :]
            curves[f"against {opponent}"] = rewards
            favourite = max(STRATEGIES, key=[strategy for strategy, _ in late].count)
            yield [
                opponent,
                len(rounds),
                *_above_zero(rewards),
                *_above_zero([reward for _, reward in late]),
                favourite,
            ]

    columns = ("Against", "Rounds", "Reward", "p, above 0", "In the second half", "p, above 0", "Then most used")
    print_table("`commander=sap`, three against three", columns, rows())
    _draw(curves, "reward", "commander.png")


def temporal(arguments: argparse.Namespace) -> None:
    players = [*_personality_team("team", Team.RED, {}, "temporal-tap"), *_personality_team("team", Team.BLUE, {})]
    brain = _play(players, ServerOptions(SKIRMISH_MAP, Mode.TDM, "max"), (arguments.rounds or 500) * TAP_ROUND_MS)[0]
    rewards = [reward for _, reward in brain.command.rounds]
    print_table(
        "Temporal against plain personalities",
        ("Stretches of 30 s", "Reward", "p, above 0"),
        [[len(rewards), *_above_zero(rewards)]],
    )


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


def _draw(curves: Mapping[str, Sequence[float]], label: str, file_name: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    window = max(1, min(map(len, curves.values())) // 5)
    for name, values in curves.items():
        axes.plot(
            np.arange(window, len(values) + 1), np.convolve(values, np.ones(window) / window, "valid"), label=name
        )
    axes.set(xlabel="round", ylabel=label, title=f"Mean of the last {window} rounds")
    figure.legend(loc="outside right center", fontsize="small")
    IMAGES.mkdir(parents=True, exist_ok=True)
    figure.savefig(IMAGES / file_name, dpi=90)


PARTS = {part.__name__: part for part in (strength, adapters, sweep, commander, temporal, scaling, tracks)}

if __name__ == "__main__":
    options = parser(__doc__, PARTS)
    options.add_argument("--rounds", type=int, help="of each experiment; default: the paper's 500")
    given = options.parse_args()
    for part in given.parts:
        PARTS[part](given)
