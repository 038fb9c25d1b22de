"""sqlitebot's two ideas: hotspots against roaming to find an enemy, and hiding against fighting on when hurt."""

import argparse
import math
from collections.abc import Iterator
from statistics import fmean

from benchmarks.duels import duels, parser, play_watched, print_table, shares
from botclient import Entrant, Intent, Kill, Match, MatchPlan, Spawned, World
from botclient.arena.tournament.statistics import mean_interval, paired_test

MINUTES = 5
SURVIVAL_MS = 10_000


def _measure(plan: MatchPlan) -> tuple[float, float, float]:
    """Return the mean seconds from a spawn to the first sight of the enemy, the share survived, and the frag share.

    A drop below half health is survived if the bot is alive 10 seconds later. Means with nothing behind them are NaN.
    """
    searches_s: list[float] = []
    survivals: list[bool] = []
    spawned_ms: int | None = None
    hurt_ms: int | None = None
    was_hurt = False

    def watch(world: World, intent: Intent) -> None:
        nonlocal spawned_ms, hurt_ms, was_hurt
        now, me = world.time_ms, world.me
        died = any(kill.victim == me.id for kill in world.events_of(Kill))
        if world.events_of(Spawned):
            spawned_ms = now
        if spawned_ms is not None and (died or world.enemies.visible()):
            searches_s.append((now - spawned_ms) / 1000)
            spawned_ms = None
        is_hurt = me.alive and me.health < me.max_health / 2
        if hurt_ms is None and is_hurt and not was_hurt:
            hurt_ms = now
        elif hurt_ms is not None and (died or now - hurt_ms >= SURVIVAL_MS):
            survivals.append(not died)
            hurt_ms = None
        was_hurt = is_hurt

    result = play_watched(Match(plan), watch)
    return fmean(searches_s or [math.nan]), fmean(survivals or [math.nan]), shares([result])[0]


def compare(arguments: argparse.Namespace) -> None:
    def play(**settings: object) -> list[tuple[float, ...]]:
        plans = duels(Entrant("sqlitebot", settings=settings), arguments.matches or 18, MINUTES)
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
    compare(parser(__doc__, ["compare"]).parse_args())
