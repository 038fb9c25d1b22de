"""The experiments of the Tactical Agent Personality paper, on the real server, with short rounds in lockstep."""

import argparse
import asyncio
import hashlib
import json
import multiprocessing
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import stats

from benchmarks.duels import HELD_OUT_MAPS, STRONGEST, parser, print_table
from benchmarks.learning.bouts import JUDGED, play_bouts
from benchmarks.teams import IMAGES
from botclient import Entrant, Match, MatchPlan, Mode, Native, ServerOptions, Team
from botclient.arena.tournament.statistics import mean_interval
from brains import AssembledBrain
from brains.plans import Stance
from brains.teams.personality import EVEN_WEIGHT
from brains.teams.radio import STRATEGIES

SKIRMISH = ServerOptions("aggressor", Mode.TDM, "max")
FLAG_GAME = ServerOptions("ps37ctf2", Mode.CTF, "max")
TAP_ROUND_MS = 10_000
SAP_ROUND_MS = 20_000
SMALLEST_P = 0.001
SMOOTHING_PARTS = 5  # a curve shows the running mean over this part of its length
ADAPTERS = ("none", "player", "team")
OTHER_LEARNERS = ("exchange", "aim", "footwork", "places", "hotspots")
INDEPENDENT_MATCHES = 36
Settings = Mapping[str, object]


class Rounds(NamedTuple):
    """A match as its first bot counted it."""

    errors: list[float]
    """Of each round of its personality, from 0 for the best to 1."""
    rewards: list[float]
    """Of each round of its chain of command. A capture is 1."""
    strategies: list[str]
    """The strategy in each of those rounds."""


def _play(plan: MatchPlan, folder: Path | None) -> Rounds:
    digest = hashlib.sha256(repr(plan).encode()).hexdigest()
    kept = folder / f"rounds-{digest:.16}.json" if folder else None
    if kept and kept.exists():
        return Rounds(**json.loads(kept.read_text()))
    match = Match(plan)
    asyncio.run(match.play(record=None))
    brain = match.seats[0].bot.brain
    assert isinstance(brain, AssembledBrain)
    rounds = Rounds(
        list(brain.tactics.errors) if brain.tactics else [],
        [reward for _, reward in brain.command.rounds],
        [strategy for strategy, _ in brain.command.rounds],
    )
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(rounds._asdict()))
    return rounds


def _play_all(plans: Sequence[MatchPlan], arguments: argparse.Namespace) -> Iterator[Rounds]:
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(partial(_play, folder=arguments.out), plans)


def _personality_team(adapt: str, team: Team, leader: Settings, tactics: str = "tap") -> list[Entrant]:
    """A leader that does not adapt, and two that may."""
    shared = {"tactics": tactics, "tap.round_ms": TAP_ROUND_MS}
    members = [shared | {"tap.adapt": "none", **leader}, *[shared | {"tap.adapt": adapt}] * 2]
    return [Entrant("adaptive", "novice", settings, team=team) for settings in members]


def _adapter_plans(leader: Settings, rounds: int) -> list[MatchPlan]:
    enemies = [Native(name, 5) for name in STRONGEST]
    minutes = rounds * TAP_ROUND_MS / 60_000
    return [
        MatchPlan([*_personality_team(adapt, Team.RED, leader), *enemies], minutes, 0, SKIRMISH) for adapt in ADAPTERS
    ]


_ADAPTER_COLUMNS = ("Fixed", "Adapts to the leader", "Adapts to the team", "p, leader < fixed", "p, team < leader")


def _adapter_cells(fixed: Sequence[float], to_leader: Sequence[float], to_team: Sequence[float]) -> list[object]:
    pairs = ((to_leader, fixed), (to_team, to_leader))
    tests = (stats.ttest_ind(*pair, equal_var=False, alternative="less").pvalue for pair in pairs)
    errors = (fixed, to_leader, to_team)
    return [min(map(len, errors)), *(f"{mean_interval(each):.3f}" for each in errors), *map(_p_value, tests)]


def _p_value(value: float) -> str:
    return f"{value:.3f}" if value >= SMALLEST_P else f"< {SMALLEST_P}"


def _above_zero(values: Sequence[float]) -> list[object]:
    return [f"{mean_interval(values):.3f}", _p_value(stats.ttest_1samp(values, 0, alternative="greater").pvalue)]


def adapters(arguments: argparse.Namespace) -> None:
    """Compare fixed personalities with those that adapt to the leader, and to the team."""
    errors = [each.errors for each in _play_all(_adapter_plans({}, arguments.rounds), arguments)]
    second_halves = [each[len(each) // 2 :] for each in errors]
    rows = (["all", *_adapter_cells(*errors)], ["second half", *_adapter_cells(*second_halves)])
    print_table("Mean error of a round", ("Rounds", "Count", *_ADAPTER_COLUMNS), rows)
    curves = {f"tap.adapt={name}": values for name, values in zip(ADAPTERS, errors, strict=True)}
    _draw(curves, "error (lower is better)", "personalities.png")


def sweep(arguments: argparse.Namespace) -> None:
    """Repeat that with each of the leader's weights at 0 and at 1."""
    even = {f"tap.{stance}": EVEN_WEIGHT for stance in Stance}
    leaders = {f"{stance} = {weight:g}": even | {f"tap.{stance}": weight} for stance in Stance for weight in (0.0, 1.0)}
    plans = [plan for leader in leaders.values() for plan in _adapter_plans(leader, arguments.rounds)]
    played = iter(list(_play_all(plans, arguments)))
    pooled: list[list[float]] = [[] for _ in ADAPTERS]
    rows = []
    for name in leaders:
        errors_by_adapter = [next(played).errors for _ in ADAPTERS]
        rows.append([name, *_adapter_cells(*errors_by_adapter)])
        for all_errors, errors in zip(pooled, errors_by_adapter, strict=True):
            all_errors.extend(errors)
    rows.append(["all six", *_adapter_cells(*pooled)])
    print_table("The same, with the leader's personality swept", ("Leader", "Count", *_ADAPTER_COLUMNS), rows)


def stances(arguments: argparse.Namespace) -> None:
    """Measure how much there is to learn: the two who would adapt each keep to one stance."""

    def plan(stance: Stance) -> MatchPlan:
        usual = _adapter_plans({}, arguments.rounds)[0]
        leader, *others = usual.players
        fixed = [replace(each, settings={**each.settings, **_one_sided(stance)}) for each in others[:2]]
        return replace(usual, players=[leader, *fixed, *others[2:]])

    played = zip(Stance, _play_all([plan(stance) for stance in Stance], arguments), strict=True)
    rows = ([stance, len(each.errors), f"{mean_interval(each.errors):.3f}"] for stance, each in played)
    print_table("The error with one stance only", ("Stance", "Rounds", "Error"), rows)


def commander(arguments: argparse.Namespace) -> None:
    """Play a learning commander against each fixed strategy, and against a random one."""

    def plan(opponent: str) -> MatchPlan:
        sides = (("sap", Team.RED), (opponent, Team.BLUE))
        pair = [Entrant(settings={"commander": name, "sap.round_ms": SAP_ROUND_MS}, team=team) for name, team in sides]
        return MatchPlan(pair * 3, arguments.rounds * SAP_ROUND_MS / 60_000, 0, FLAG_GAME)

    def row(opponent: str, played: Rounds) -> list[object]:
        half = len(played.rewards) // 2
        late = played.strategies[half:]
        favourite = max(STRATEGIES, key=late.count)
        used = f"{favourite}, {late.count(favourite) / len(late):.0%}"
        return [opponent, len(played.rewards), *_above_zero(played.rewards), *_above_zero(played.rewards[half:]), used]

    opponents = [*(name.replace(" ", "-") for name in STRATEGIES), "random"]
    played = dict(zip(opponents, _play_all([plan(name) for name in opponents], arguments), strict=True))
    columns = ("Against", "Rounds", "Reward", "p, above 0", "In the second half", "p, above 0", "Then most used")
    print_table("`commander=sap`, three against three", columns, (row(*each) for each in played.items()))
    _draw({f"against {name}": each.rewards for name, each in played.items()}, "reward", "commander.png")


def temporal(arguments: argparse.Namespace) -> None:
    """Play temporal personalities against plain ones."""
    players = [*_personality_team("team", Team.RED, {}, "temporal-tap"), *_personality_team("team", Team.BLUE, {})]
    (played,) = _play_all([MatchPlan(players, arguments.rounds * TAP_ROUND_MS / 60_000, 0, SKIRMISH)], arguments)
    columns = ("Stretches of 30 s", "Reward", "p, above 0")
    print_table("Temporal against plain personalities", columns, [[len(played.rewards), *_above_zero(played.rewards)]])
    _draw({"temporal against plain": played.rewards}, "reward", "temporal.png")


def _draw(curves: Mapping[str, Sequence[float]], label: str, file_name: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    window = max(1, min(map(len, curves.values())) // SMOOTHING_PARTS)
    for name, values in curves.items():
        means = np.convolve(values, np.ones(window) / window, "valid")
        axes.plot(np.arange(window, len(values) + 1), means, label=name)
    if label == "reward":
        axes.axhline(0, color="0.6", linewidth=0.8)
    axes.set(xlabel="round", ylabel=label, title=f"Mean of the last {window} rounds")
    figure.legend(loc="outside right center", fontsize="small")
    IMAGES.mkdir(parents=True, exist_ok=True)
    figure.savefig(IMAGES / file_name, dpi=90)


def _one_sided(stance: Stance) -> Settings:
    return {"tap.adapt": "none"} | {f"tap.{each}": float(each is stance) for each in Stance}


def matches(arguments: argparse.Namespace) -> None:
    """Play two adapting bots against two with random personalities. Each pair has a team-mate with one stance only."""
    shared = {"tactics": "tap"} | {f"{group}.learn": False for group in OTHER_LEARNERS}

    def team(name: str, side: Team, adapt: str, stance: Stance) -> list[Entrant]:
        members = ({"tap.adapt": adapt}, {"tap.adapt": adapt}, _one_sided(stance))
        return [Entrant("adaptive", "human", {**shared, **own}, name=name, team=side) for own in members]

    plans = []
    for seed in range(arguments.matches or INDEPENDENT_MATCHES):
        turn, index = divmod(seed, len(HELD_OUT_MAPS))
        stance = list(Stance)[(turn + index) % len(Stance)]
        ours, theirs = (Team.RED, Team.BLUE) if (turn + index) % 2 else (Team.BLUE, Team.RED)
        players = [*team(JUDGED, ours, "team", stance), *team("random", theirs, "none", stance)]
        plans.append(MatchPlan(players, arguments.minutes, seed, replace(SKIRMISH, map=HELD_OUT_MAPS[index])))
    bouts = play_bouts(plans, arguments)
    frags = mean_interval(bout.frag_share() for bout in bouts)
    late_frags = mean_interval(bout.frag_share(int(arguments.minutes / 2)) for bout in bouts)
    damage = mean_interval(bout.damage_share() for bout in bouts)
    columns = ("Matches", "Frag share", "In the second half", "Damage share")
    print_table(
        "Adapting against random", columns, [[len(bouts), f"{frags:.3f}", f"{late_frags:.3f}", f"{damage:.3f}"]]
    )


PARTS = {part.__name__: part for part in (matches, adapters, stances, sweep, commander, temporal)}

if __name__ == "__main__":
    options = parser(__doc__, PARTS)
    options.add_argument("--rounds", type=int, default=500, help="of each experiment; default: the paper's %(default)s")
    options.add_argument("--minutes", type=float, default=10.0, help="of each of `matches`; default: %(default)s")
    given = options.parse_args()
    for part in given.parts:
        PARTS[part](given)
