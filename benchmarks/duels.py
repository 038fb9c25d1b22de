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


def parser(description: str | None, parts: Iterable[str]) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("parts", nargs="*", default=list(parts), help="default: %(default)s")
    made.add_argument("--matches", type=int, help="for each figure, in place of the part's own number")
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
        plans.append(MatchPlan(players[:: 1 if (turn + index) % 2 else -1], minutes, seed, options))
    return plans


def play_watched(match: Match, watch: Callable[[World, Intent], None]) -> MatchResult:
    """Play in this process, and show each step of our bot's to `watch`."""
    seat = match.seats[0]
    seat.bot.listeners.append(lambda world, intent: watch(world, intent) if seat.started else None)
    return asyncio.run(match.play(record=None))


def ours(result: MatchResult) -> PlayerResult:
    return next(player for player in result.players if player.brain)


def shares(results: Iterable[MatchResult]) -> list[float]:
    return [frag_share(result, ours(result).name) for result in results]


def share_interval(results: Iterable[MatchResult]) -> Estimate:
    found = mean_interval(shares(results))
    return found._replace(low=max(found.low, 0.0), high=min(found.high, 1.0))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
