"""Weapon selection: the paper's experiment, the learners against the baseline, and the cost of a choice."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.duels import duels, parser, play_watched, print_table, shares
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import STEP_MS, Entrant, Intent, Match, MatchPlan, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, welch_test
from brains.assembled import SELECTORS, AssembledBrain
from brains.parts import Aiming
from brains.weapons.fuzzy_selector import INPUTS, FuzzySelector

MAPS = ("aggressor", "oa_dm4")  # they have all four of the paper's weapons
WEAPONS = ("plasma", "rocket", "shotgun", "grenade")
PAPER_WEIGHTS = {"plasma": 0.2, "rocket": 0.55}
MINUTES = 10
BIN_S = 20
LATE_S = 120
STEPS_PER_SECOND = 1000 // STEP_MS
DUEL_MINUTES = 5
UNDONE_WITHIN_MS = 1000 - STEP_MS
TIMED_CHOICES = 20_000
FURTHEST_TIMED = 1500  # game units
CURVES = Path("docs/images/weapon-learning.png")


def _medium_range_weight(selector: FuzzySelector, world: World, weapon: str) -> float:
    perceptrons = selector.models.model_for(world, opponent=next(iter(world.players_by_id)))
    if weapon not in perceptrons:
        return selector.settings.initial_weight
    return float(perceptrons[weapon].weights[INPUTS.index("medium")])


def _learning_curves(plan: MatchPlan) -> tuple[NDArray[np.float64], NDArray[np.float64], list[str]]:
    """Return for each stretch of time the medium-range weights, and the steps in which each weapon was the choice.

    Steps count only with an enemy in view and both plasma and rockets at hand. Also return every such choice in order.
    """
    match = Match(plan)
    brain = match.seats[0].bot.brain
    assert isinstance(brain, AssembledBrain)
    selector = brain.selector
    assert isinstance(selector, FuzzySelector)
    weights, steps = np.zeros((2, MINUTES * 60 // BIN_S, len(WEAPONS)))
    choices = []

    def watch(world: World, intent: Intent) -> None:
        row = min(match.elapsed_ms // (BIN_S * 1000), len(weights) - 1)
        if not weights[row].any():
            weights[row] = [_medium_range_weight(selector, world, name) for name in WEAPONS]
        has_both = world.me.can_fire("plasma") and world.me.can_fire("rocket")
        if intent.weapon in WEAPONS and has_both and world.enemies.visible():
            steps[row, WEAPONS.index(intent.weapon)] += 1
            choices.append(intent.weapon)

    play_watched(match, watch)
    return weights, steps, choices


def experiment(arguments: argparse.Namespace) -> None:
    """Repeat the paper's experiment: a bot that loves a weapon that it cannot hit with."""
    plans = duels(
        Entrant("sqlitebot", "misguided", {"weapons": "fuzzy", "navigation": "items"}),
        arguments.matches or 20,
        MINUTES,
        MAPS,
        skill=4,
    )
    all_weights, all_steps, choices = zip(*map(_learning_curves, plans), strict=True)
    weights, steps = np.array(all_weights), np.array(all_steps)
    late = steps[:, -LATE_S // BIN_S :].sum(axis=1)
    early = [each[:STEPS_PER_SECOND] for each in choices if each]
    rows = (
        [
            name,
            mean_interval(each.count(name) / len(each) for each in early),
            mean_interval(each[index] / each.sum() for each in late if each.any()),
            mean_interval(weights[:, -1, index]),
            PAPER_WEIGHTS.get(name, ""),
        ]
        for index, name in enumerate(WEAPONS)
    )
    columns = (
        "Weapon",
        "Chosen in the first second with both",
        "In the last 2 minutes",
        "Final medium-range weight",
        "The paper's",
    )
    print_table(f"`misguided` over {len(plans)} seeds", columns, rows)
    _draw(weights, steps)


def _draw(weights: NDArray[np.float64], steps: NDArray[np.float64]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    minutes, pooled = np.arange(weights.shape[1]) * BIN_S / 60, steps.sum(axis=0)
    for index, name in enumerate(WEAPONS):
        mean, low, high = np.array([mean_interval(column)[:3] for column in weights[:, :, index].T]).T
        left.plot(minutes, mean, color=f"C{index}", label=name)
        left.fill_between(minutes, low, high, color=f"C{index}", alpha=0.2, linewidth=0)
        if name in PAPER_WEIGHTS:
            left.axhline(PAPER_WEIGHTS[name], color=f"C{index}", linestyle=":", label=f"{name}, in the paper")
        right.plot(minutes + BIN_S / 60 / 2, pooled[:, index] / np.maximum(pooled.sum(axis=1), 1), label=name)
    left.set(title="Medium-range weight (mean, 95% interval)", xlabel="game minutes", ylim=(0, 0.7))
    right.set(
        title="Choice in a fight, with plasma and rockets at hand", xlabel="game minutes", ylabel="share of steps"
    )
    left.legend(ncols=3, fontsize="small", loc="lower center")
    right.legend(fontsize="small")
    CURVES.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(CURVES, dpi=90)


def learners(arguments: argparse.Namespace) -> None:
    """Compare the frag share of each learner with that of `fixed`."""

    def play(character: str, selector: str) -> list[float]:
        entrant = Entrant("adaptive", character, {"weapons": selector})
        maps = MAPS if character == "misguided" else DEVELOPMENT_MAPS
        plans = duels(entrant, arguments.matches or 18, DUEL_MINUTES, maps)
        return shares(play_matches(plans, arguments.out, jobs=arguments.jobs))

    def rows() -> Iterator[list[object]]:
        for character in ("misguided", "human"):
            fixed = play(character, "fixed")
            yield [character, "fixed", mean_interval(fixed), ""]
            for selector in ("fuzzy", "tree", "exchange"):
                values = play(character, selector)
                yield [character, selector, mean_interval(values), f"{welch_test(values, fixed).difference:+.2f}"]

    columns = ("Character", "Selector", "Frag share", "Gain over `fixed`")
    print_table("`adaptive` in 5-minute duels against skill 5", columns, rows())


class _Switch(NamedTuple):
    time_ms: int
    weapon: str


def _count_undone(switches: list[_Switch]) -> int:
    triples = zip(switches, switches[1:], switches[2:], strict=False)
    return sum(
        back.weapon == before.weapon and back.time_ms - away.time_ms < UNDONE_WITHIN_MS
        for before, away, back in triples
    )


def _microseconds_to_choose(brain: AssembledBrain, world: World) -> float:
    world.me.ammo = {weapon: 50 for weapon in world.weapons if weapon not in ("nailgun", "mines", "chaingun")}
    enemy = next(iter(world.players_by_id.values()))
    started_s = time.process_time()
    for number in range(TIMED_CHOICES):
        world.time_ms += 1000  # so that no choice is answered from the one before
        brain.switcher.choose(world, Aiming(enemy, number % FURTHEST_TIMED, visible=True))
    return (time.process_time() - started_s) / TIMED_CHOICES * 1e6


def _steadiness(name: str) -> list[object]:
    match = Match(duels(Entrant("adaptive", settings={"weapons": name}), 1, DUEL_MINUTES, MAPS)[0])
    brain = match.seats[0].bot.brain
    assert isinstance(brain, AssembledBrain)
    switches: list[_Switch] = []
    final = World()

    def watch(world: World, intent: Intent) -> None:
        nonlocal final
        final = world
        if world.me.alive and (not switches or switches[-1].weapon != world.me.weapon):
            switches.append(_Switch(world.time_ms, world.me.weapon))

    play_watched(match, watch)
    switches_a_minute = len(switches) / DUEL_MINUTES
    return [name, f"{switches_a_minute:.1f}", _count_undone(switches), f"{_microseconds_to_choose(brain, final):.0f}"]


def cost(arguments: argparse.Namespace) -> None:
    """Measure how steady each selector's choice is, and the time that one takes."""
    columns = ("Selector", "Switches a minute", "Undone within a second", "Microseconds to choose among 9 weapons")
    print_table("One 5-minute duel of `adaptive:human` each", columns, map(_steadiness, SELECTORS))


PARTS = {part.__name__: part for part in (experiment, learners, cost)}

if __name__ == "__main__":
    given = parser(__doc__, PARTS).parse_args()
    for part in given.parts:
        PARTS[part](given)
