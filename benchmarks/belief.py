"""How well the belief of where an unseen enemy is fits the truth, on recordings of both players of a duel."""

import argparse
import asyncio
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.duels import print_table
from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import Entrant, Match, MatchPlan, Mode, Player, Recording, ServerOptions, Vec3, World
from botclient.arena.tournament.statistics import mean_interval, paired_test
from botclient.perception.perception import Perception
from botclient.world.plain_memory import PlainMemory
from brains.combat.lookout import Lookout
from brains.contacts import Contacts
from brains.places.layout import Floats, Layout
from brains.places.places import Places
from brains.places.settings import PlaceSettings
from characteristics import load_character

CHARACTER = "human"
SCORED_EVERY_MS = 250
UNNOTICED_MS = 1000  # the belief is scored while the enemy has been neither seen nor heard for this long
HIDDEN_MS = 1000  # an appearance is a line of sight after this long without one
ON_TARGET_DEG = 20.0
IN_VIEW_DEG = 60.0
NEAR_S = 1.0
FIGURES = ("Bits over chance", "Within 1 s of the truth", "Appeared within 20°", "Appeared in view")

_LEAST_CHANCE_SHARE = 0.02  # of every belief is spread over the map, so that no single miss decides a mean
_SPREAD_S = 0.4  # of the last known place, at first...
_SPREAD_GROWTH = 0.3  # ...and for each second since

Truth = Mapping[int, Vec3]
"""Where a player was at each game time at which it lived."""
Scores = dict[str, list[float]]
"""The samples of each figure."""


class LastKnownPlace:
    """The baseline: the enemy is around its last known place, the more widely the longer ago, and we look there."""

    def __init__(self) -> None:
        self.contacts = Contacts(hearing=True)

    def observe(self, world: World) -> None:
        """Take in a step."""
        self.contacts.observe(world)

    def chances(self, world: World, layout: Layout, enemy: Player) -> Floats:
        """Return the chance of each cell."""
        contact = self.contacts.by_id.get(enemy.id)
        if contact is None:
            return layout.floor_shares
        spread_s = _SPREAD_S + _SPREAD_GROWTH * (world.time_ms - contact.time_ms) / 1000
        weights: Floats = layout.floor_shares * np.exp(-layout.seconds[layout.cell_at(contact.position)] / spread_s)
        return weights / weights.sum()

    def look(self, world: World) -> Vec3 | None:
        """Return the point to look at."""
        contact = self.contacts.latest(world)
        return contact.position if contact else None


class Believer(LastKnownPlace):
    """The shipped belief and lookout."""

    def __init__(self, learn: bool, memory: PlainMemory) -> None:
        super().__init__()
        character = load_character(CHARACTER)
        self.places = Places(PlaceSettings(learn=learn), character, memory, self.contacts)
        self._lookout = Lookout(self.contacts, character, self.places)

    def observe(self, world: World) -> None:
        """Take in a step."""
        super().observe(world)
        self.places.observe(world)
        self._lookout.observe(world)

    def chances(self, world: World, layout: Layout, enemy: Player) -> Floats:
        """Return the chance of each cell."""
        belief = self.places.beliefs.get(enemy.id)
        return belief.cells if belief else layout.floor_shares

    def look(self, world: World) -> Vec3 | None:
        """Return the point to look at."""
        return self._lookout.point(world)


def record(folder: Path, map_name: str, opponent: Entrant, minutes: float, seed: int) -> None:
    """Play a duel, and keep each player's recording, unless the folder has them."""
    if (folder / "result.json").exists():
        return
    players = [Entrant("adaptive", CHARACTER, name="watcher"), replace(opponent, name="watched")]
    match = Match(MatchPlan(players, minutes, seed, ServerOptions(map_name, Mode.DUEL, "max")))
    for seat in match.seats:
        seat.bot.options = replace(seat.bot.options, record=folder / f"{seat.name}.dm_71")
    asyncio.run(match.play(folder, record=None))


def true_places(recording: Path) -> Truth:
    """Return where the recorded player was."""
    steps = Recording(recording).steps(use_map=False)
    return {world.time_ms: world.me.position for world, _ in steps if world.me.alive}


def perceived(recording: Path) -> Iterator[World]:
    """Yield the world as the recorded bot's brain had it."""
    perception = Perception(load_character(CHARACTER))
    for world, _ in Recording(recording).steps(use_map=True):
        yield perception.perceive(world)


def judge(worlds: Iterable[World], truth: Truth, methods: Mapping[str, LastKnownPlace]) -> dict[str, Scores]:
    """Show a duel to each method, and score it. Nothing that a method is scored on has been shown to it yet."""
    scores: dict[str, Scores] = {name: defaultdict(list) for name in methods}
    looks: dict[str, Vec3 | None] = dict.fromkeys(methods)
    layout, in_sight_ms = None, -math.inf
    for world in worlds:
        for method in methods.values():
            method.observe(world)
        true_at, enemy = truth.get(world.time_ms), next(iter(world.enemies), None)
        if not (true_at and enemy and world.navigation and world.me.alive):
            in_sight_ms = world.time_ms
            continue
        layout = layout or Layout(world, world.navigation)
        if world.terrain.line_of_sight(world.me.eye, true_at.raised(world.me.eye_height)):
            if world.time_ms - in_sight_ms >= HIDDEN_MS:
                for name in methods:
                    _score_look(scores[name], world, looks[name], true_at)
            in_sight_ms = world.time_ms
        if not enemy.visible:
            looks = {name: method.look(world) for name, method in methods.items()}
        if world.time_ms % SCORED_EVERY_MS == 0 and world.time_ms - enemy.last_sensed_ms >= UNNOTICED_MS:
            for name, method in methods.items():
                _score_belief(scores[name], layout, method.chances(world, layout, enemy), layout.cell_at(true_at))
    return scores


def _score_belief(scores: Scores, layout: Layout, chances: Floats, cell: int) -> None:
    ratio = chances[cell] / layout.floor_shares[cell]
    scores[FIGURES[0]].append(math.log2(_LEAST_CHANCE_SHARE + (1 - _LEAST_CHANCE_SHARE) * ratio))
    scores[FIGURES[1]].append(float(chances[layout.seconds[:, cell] <= NEAR_S].sum()))


def _score_look(scores: Scores, world: World, look: Vec3 | None, true_at: Vec3) -> None:
    """With nothing to look at, a bot looks where it goes."""
    me = world.me
    direction = look - me.eye if look else me.velocity.flat()
    cosine = direction.unit().dot((true_at - me.position).unit())
    scores[FIGURES[2]].append(cosine >= math.cos(math.radians(ON_TARGET_DEG)))
    scores[FIGURES[3]].append(cosine >= math.cos(math.radians(IN_VIEW_DEG)))


def _judge_duel(folder: Path, earlier: Path) -> dict[str, Scores]:
    """Judge one duel, also with a memory of an earlier one."""
    memory = PlainMemory()
    student = Believer(learn=True, memory=memory)
    for world in perceived(earlier / "watcher.dm_71"):
        student.observe(world)
    student.places.finish()
    methods = {
        "Last known place": LastKnownPlace(),
        "Belief, not learning": Believer(learn=False, memory=PlainMemory()),
        "Belief, learning": Believer(learn=True, memory=PlainMemory()),
        "Belief, after another duel": Believer(learn=True, memory=memory),
    }
    return judge(perceived(folder / "watcher.dm_71"), true_places(folder / "watched.dm_71"), methods)


def _rows(duels: list[dict[str, Scores]]) -> Iterator[list[str]]:
    def means(method: str, figure: str) -> list[float]:
        return [fmean(duel[method][figure] or [math.nan]) for duel in duels]

    methods = list(duels[0])
    for method in methods:
        yield [method, *(f"{mean_interval(means(method, figure))}" for figure in FIGURES)]
    for method in methods[2:]:
        gains = [paired_test(means(method, figure), means(methods[1], figure)).difference for figure in FIGURES]
        yield [f"{method}: gain over not learning", *(f"{gain:+.3f}" for gain in gains)]
    yield ["Samples", *(str(sum(len(duel[methods[0]][figure]) for duel in duels)) for figure in FIGURES)]


def main() -> None:
    """Record two duels on each map, and judge each of them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", nargs="+", default=DEVELOPMENT_MAPS, help="default: %(default)s")
    parser.add_argument("--opponent", default=f"adaptive:{CHARACTER}", help="BRAIN:CHARACTER; default: %(default)s")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the opponent")
    parser.add_argument("--minutes", type=float, default=10.0, help="of each duel; default: %(default)s")
    parser.add_argument("--out", type=Path, help="keep the recordings here, and use those that are there")
    arguments = parser.parse_args()
    settings = dict(setting.partition("=")[::2] for setting in arguments.set)
    opponent = replace(Entrant.parse(arguments.opponent), settings=settings)
    duels = []
    with tempfile.TemporaryDirectory() as scratch:
        for map_name in arguments.maps:
            first, second = (Path(arguments.out or scratch, f"{map_name}-{seed}") for seed in (0, 1))
            for seed, folder in enumerate((first, second)):
                record(folder, map_name, opponent, arguments.minutes, seed)
            duels += [_judge_duel(first, earlier=second), _judge_duel(second, earlier=first)]
    title = f"{len(duels)} duels of {arguments.minutes:g} minutes against {arguments.opponent}"
    print_table(title, ("", *FIGURES), _rows(duels))


if __name__ == "__main__":
    main()
