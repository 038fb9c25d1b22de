"""sqlitebot's two ideas: hotspots against roaming to find an enemy, and hiding against fighting on when hurt."""

import argparse
import math
from collections.abc import Iterator
from statistics import fmean

from benchmarks.duels import duels, play_watched, print_table, shares
from botclient import Entrant, Intent, Kill, Match, MatchPlan, Spawned, World
from botclient.arena.tournament.statistics import mean_interval, paired_test

MINUTES = 5
MATCHES = 18
SURVIVAL_MS = 10_000  # a drop below half health is survived if the bot is alive this much later


class _Watcher:
    """Times the search after each spawn, and tells of each drop below half health whether the bot survived it."""

    def __init__(self) -> None:
        self.searches_s: list[float] = []
        self.survivals: list[bool] = []
        self._spawned_ms: int | None = None
        self._hurt_ms: int | None = None
        self._was_hurt = False

    def __call__(self, world: World, intent: Intent) -> None:
        died = any(kill.victim == world.me.id for kill in world.events_of(Kill))
        self._time_search(world, died)
        self._judge_survival(world, died)

    def _time_search(self, world: World, died: bool) -> None:
        if world.events_of(Spawned):
            self._spawned_ms = world.time_ms
        if self._spawned_ms is not None and (died or world.enemies.visible()):
            self.searches_s.append((world.time_ms - self._spawned_ms) / 1000)
            self._spawned_ms = None

    def _judge_survival(self, world: World, died: bool) -> None:
        is_hurt = world.me.alive and world.me.health < world.me.max_health / 2
        if self._hurt_ms is None:
            if is_hurt and not self._was_hurt:
                self._hurt_ms = world.time_ms
        elif died or world.time_ms - self._hurt_ms >= SURVIVAL_MS:
            self.survivals.append(not died)
            self._hurt_ms = None
        self._was_hurt = is_hurt


def _measure(plan: MatchPlan) -> tuple[float, float, float]:
    """Return the mean seconds from a spawn to the first sight of the enemy, the share survived, and the frag share.

    Means with nothing behind them are NaN.
    """
    watcher = _Watcher()
    result = play_watched(Match(plan), watcher)
    return fmean(watcher.searches_s or [math.nan]), fmean(watcher.survivals or [math.nan]), shares([result])[0]


def compare(arguments: argparse.Namespace) -> None:
    """Play `sqlitebot` as it is, and without each idea."""

    def play(**settings: object) -> list[tuple[float, ...]]:
        plans = duels(Entrant("sqlitebot", settings=settings), arguments.matches, MINUTES)
        return list(zip(*map(_measure, plans), strict=True))

    def rows() -> Iterator[list[object]]:
        whole = play()
        yield ["`sqlitebot`", *map(mean_interval, whole)]
        for name, settings in (
            ("navigation=roam", {"navigation": "roam"}),
            ("circle.evade=false", {"circle.evade": False}),
        ):
            other = play(**settings)
            yield [f"`{name}`", *map(mean_interval, other)]
            yield [
                "its difference",
                *(f"{paired_test(a, b).difference:+.2f}" for a, b in zip(other, whole, strict=True)),
            ]

    columns = ("", "Seconds from spawn to meeting", "Survival below half health", "Frag share")
    print_table(f"{MINUTES}-minute duels against skill 5, paired by map and opponent", columns, rows())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=MATCHES, help="for each figure; default: %(default)s")
    compare(parser.parse_args())
