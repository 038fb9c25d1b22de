"""Weapon selection: the paper's experiment, the learners against the baseline, and the cost of a choice."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.duels import duels, parser, play_watched, print_table, shares
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import STEP_MS, Entrant, Intent, Match, MatchPlan, World
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.statistics import mean_interval, welch_test
from brains.assembled import AssembledBrain
from brains.parts import Aiming
from brains.weapons.fuzzy_selector import INPUTS, FuzzySelector

MAPS = ("aggressor", "oa_dm4")  # they have all four of the paper's weapons
WEAPONS = ("plasma", "rocket", "shotgun", "grenade")
PAPER_WEIGHTS = {"plasma": 0.2, "rocket": 0.55}
MINUTES, BIN_S = 10, 20
CURVES = Path("docs/images/weapon-learning.png")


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
            known = selector.notebook.page(world, next(iter(world.players_by_id)))
            weights[row] = [known[name].weights[INPUTS.index("medium")] if name in known else 0.5 for name in WEAPONS]
        if (
            intent.weapon in WEAPONS
            and world.me.can_fire("plasma")
            and world.me.can_fire("rocket")
            and world.enemies.visible()
        ):
            steps[row, WEAPONS.index(intent.weapon)] += 1
            choices.append(intent.weapon)

    play_watched(match, watch)
    return weights, steps, choices


def experiment(arguments: argparse.Namespace) -> None:
    plans = duels(
        Entrant("sqlitebot", "misguided", {"weapons": "fuzzy", "navigation": "items"}),
        arguments.matches or 20,
        MINUTES,
        MAPS,
        skill=4,
    )
    all_weights, all_steps, choices = zip(*map(_learning_curves, plans), strict=True)
    weights, steps = np.array(all_weights), np.array(all_steps)
    late = steps[:, -120 // BIN_S :].sum(axis=1)
    rows = (
        [
            name,
            mean_interval(each[:20].count(name) / len(each[:20]) for each in choices if each),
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
        right.plot(minutes + BIN_S / 120, pooled[:, index] / np.maximum(pooled.sum(axis=1), 1), label=name)
    left.set(title="Medium-range weight (mean, 95% interval)", xlabel="game minutes", ylim=(0, 0.7))
    right.set(
        title="Choice in a fight, with plasma and rockets at hand", xlabel="game minutes", ylabel="share of steps"
    )
    left.legend(ncols=3, fontsize="small", loc="lower center")
    right.legend(fontsize="small")
    CURVES.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(CURVES, dpi=90)


def learners(arguments: argparse.Namespace) -> None:
    def play(character: str, selector: str) -> list[float]:
        entrant = Entrant("adaptive", character, {} if selector == "fuzzy" else {"weapons": selector})
        plans = duels(entrant, arguments.matches or 18, 5, MAPS if character == "misguided" else DEVELOPMENT_MAPS)
        return shares(play_matches(plans, arguments.out, jobs=arguments.jobs))

    def rows() -> Iterator[list[object]]:
        for character in ("misguided", "human"):
            fixed = play(character, "fixed")
            yield [character, "fixed", mean_interval(fixed), ""]
            for selector in ("fuzzy", "tree"):
                values = play(character, selector)
                yield [character, selector, mean_interval(values), f"{welch_test(values, fixed).difference:+.2f}"]

    columns = ("Character", "Selector", "Frag share", "Gain over `fixed`")
    print_table("`adaptive` in 5-minute duels against skill 5", columns, rows())


def _steadiness(name: str) -> list[object]:
    match = Match(duels(Entrant("adaptive", settings={"weapons": name}), 1, 5, MAPS)[0])
    brain = match.seats[0].bot.brain
    assert isinstance(brain, AssembledBrain)
    switches: list[tuple[int, str]] = []
    final = World()

    def watch(world: World, intent: Intent) -> None:
        nonlocal final
        final = world
        if world.me.alive and (not switches or switches[-1][1] != world.me.weapon):
            switches.append((world.time_ms, world.me.weapon))

    play_watched(match, watch)
    undone = sum(
        a[1] == c[1] and c[0] - b[0] < 1000 - STEP_MS
        for a, b, c in zip(switches, switches[1:], switches[2:], strict=False)
    )
    final.me.ammo = {weapon: 50 for weapon in final.weapons if weapon not in ("nailgun", "mines", "chaingun")}
    enemy, rounds, started = next(iter(final.players_by_id.values())), 20_000, time.process_time()
    for number in range(rounds):
        final.time_ms += 1000  # so that no choice is answered from the one before
        brain.holster.choose(final, Aiming(enemy, number % 1500, 0, True))
    return [name, f"{len(switches) / 5:.1f}", undone, f"{(time.process_time() - started) / rounds * 1e6:.0f}"]


def cost(arguments: argparse.Namespace) -> None:
    columns = ("Selector", "Switches a minute", "Undone within a second", "Microseconds to choose among 9 weapons")
    print_table("One 5-minute duel of `adaptive:human` each", columns, map(_steadiness, ("fixed", "fuzzy", "tree")))


PARTS = {part.__name__: part for part in (experiment, learners, cost)}

if __name__ == "__main__":
    given = parser(__doc__, PARTS).parse_args()
    for part in given.parts:
        PARTS[part](given)
