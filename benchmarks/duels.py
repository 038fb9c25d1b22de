"""What the benchmarks of brains share: duels against the strongest built-in bots, and printing tables."""

import argparse
import asyncio
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks.wandering import DEVELOPMENT_MAPS
from botclient import Entrant, Intent, Match, MatchPlan, MatchResult, Mode, Native, ServerOptions, World
from botclient.arena.result import PlayerResult
from botclient.arena.tournament.statistics import Estimate, frag_share, mean_interval

STRONGEST = ("Tanisha", "Dark", "Gargoyle")
"""The built-in bots that duel best."""
HELD_OUT_MAPS = ("am_lavaarena", "blitzkrieg3", "dm6ish", "oa_dm7", "oa_minia", "slimefac")
"""Chosen before any tuning, and never watched during it."""


def parser(description: str | None, parts: Iterable[str], *, can_resume: bool = True) -> argparse.ArgumentParser:
    """Return the options that these benchmarks share."""
    made = argparse.ArgumentParser(description=description)
    made.add_argument("parts", nargs="*", default=list(parts), help="default: %(default)s")
    made.add_argument("--matches", type=int, help="for each figure, in place of the part's own number")
    if can_resume:
        made.add_argument("--out", type=Path, help="keep the matches here, and resume from them")
    made.add_argument("--jobs", type=int, help="matches at once; default: one for each core")
    return made


def duels(
    entrant: Entrant,
    count: int,
    minutes: float,
    maps: Sequence[str] = DEVELOPMENT_MAPS,
    opponents: Sequence[str] = STRONGEST,
    skill: float = 5,
) -> list[MatchPlan]:
    """Cycle through the maps, and on each through the opponents and the join order. The seed is the match's number."""
    plans = []
    for seed in range(count):
        turn, index = divmod(seed, len(maps))
        players: list[Entrant | Native] = [entrant, Native(opponents[(turn + index) % len(opponents)], skill)]
        options = ServerOptions(maps[index], Mode.DUEL, "max")
        if (turn + index) % 2 == 0:
            players.reverse()
        plans.append(MatchPlan(players, minutes, seed, options))
    return plans


def play_watched(match: Match, watch: Callable[[World, Intent], None]) -> MatchResult:
    """Play in this process, and show each step of our bot's to `watch`."""
    seat = match.seats[0]

    def watch_once_started(world: World, intent: Intent) -> None:
        if seat.started:
            watch(world, intent)

    seat.bot.listeners.append(watch_once_started)
    return asyncio.run(match.play(record=None))


def ours(result: MatchResult) -> PlayerResult:
    """Return the figures of our first bot."""
    return next(player for player in result.players if player.brain)


def side_total(results: Iterable[MatchResult], figure: str, *, is_ours: bool) -> int:
    """Add up a field of `PlayerResult` over our bots, or over the built-in ones."""
    players = [player for result in results for player in result.players]
    return sum(getattr(player, figure) for player in players if bool(player.brain) == is_ours)


def shares(results: Iterable[MatchResult]) -> list[float]:
    """Return our bot's frag share in each match."""
    return [frag_share(result, ours(result).name) for result in results]


def share_interval(results: Iterable[MatchResult]) -> Estimate:
    """Return our bot's mean frag share, with its 95% interval cut to what a share can be."""
    return mean_interval(shares(results)).clipped()


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
