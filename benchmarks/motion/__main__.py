"""Lay a bot's motion beside that of the people in some demos, and try to tell them apart.

python -m benchmarks.motion DEMO... [--bot BRAIN:CHARACTER] [--bot-demos DEMO...] [--chart FILE.png]
"""

import argparse
import asyncio
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.duels import duels, print_table
from benchmarks.motion.chart import draw
from benchmarks.motion.classifier import MIN_DEMOS, features, judge, stretches
from benchmarks.motion.figures import describe
from benchmarks.motion.tracks import Numbers, Track, read_tracks
from botclient import Entrant, Match, MatchPlan
from botclient.errors import BotclientError, UsageError
from protocol.quake3.errors import MalformedData

Demo = list[Track]  # its stretches of play

_MATCH_MINUTES = 3


def record_duels(bot: str, count: int, folder: Path, jobs: int | None) -> list[Path]:
    """Play duels against the strongest built-in bots, and return their demos."""
    plans = duels(Entrant.parse(bot), count, _MATCH_MINUTES)
    paths = [folder / f"duel-{plan.seed}.dm_71" for plan in plans]
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(jobs or os.cpu_count()) as pool:
        list(pool.map(_record, plans, paths))
    return paths


def read_demos(paths: Sequence[Path]) -> list[Demo]:
    """Return the play in each demo that has any. Raises UsageError."""
    demos = []
    for path in paths:
        try:
            demos.append(stretches(read_tracks(path)))
        except (OSError, MalformedData) as error:
            raise UsageError(f"Cannot read {path} as a Quake III demo: {error}.") from error
    if not any(demos):
        raise UsageError("The demos hold no ten seconds of unbroken play; give longer ones.")
    return [demo for demo in demos if demo]


def print_figures(people: Sequence[Demo], bots: Sequence[Demo], bot_name: str) -> None:
    """Print each figure over all of a side's play, and its range over that side's demos."""
    columns = [_column(people), _column(bots)]
    rows = [(title, *(column[title] for column in columns)) for title in columns[0]]
    print_table("Motion (lowest to highest demo)", ("", "People", bot_name), rows)


def print_verdict(people: Sequence[Demo], bots: Sequence[Demo]) -> None:
    """Print how often the classifier tells the sides apart."""
    if min(len(people), len(bots)) < MIN_DEMOS:
        print(f"\nThe classifier needs {MIN_DEMOS} demos or more on each side.")
        return
    verdict = judge(_feature_rows(people), _feature_rows(bots))
    print(f"\nThe classifier is right {verdict.accuracy:.1%} of the time ({verdict.low:.1%} to {verdict.high:.1%}).")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("demos", nargs="+", type=Path, metavar="DEMO", help="people's Quake III demos")
    parser.add_argument("--bot", default="adaptive:human", help="default: %(default)s")
    parser.add_argument("--matches", type=int, default=12, help="duels of 3 minutes; default: %(default)s")
    parser.add_argument("--bot-demos", nargs="+", type=Path, metavar="DEMO", help="read these, and play no duels")
    parser.add_argument("--out", type=Path, help="keep the duels' demos here")
    parser.add_argument("--jobs", type=int, help="matches at once; default: one for each core")
    parser.add_argument("--chart", type=Path, default=Path("results/motion.png"), help="default: %(default)s")
    given = parser.parse_args(arguments)
    try:
        people = read_demos(given.demos)
        with tempfile.TemporaryDirectory() as scratch:
            folder = given.out or Path(scratch)
            bots = read_demos(given.bot_demos or record_duels(given.bot, given.matches, folder, given.jobs))
    except BotclientError as error:
        parser.exit(1, f"{error}\n")
    bot_name = "The bot" if given.bot_demos else given.bot
    print_figures(people, bots, bot_name)
    print_verdict(people, bots)
    draw({"People": _pooled(people), bot_name: _pooled(bots)}, given.chart)
    print(f"The chart is in {given.chart}.")


def _record(plan: MatchPlan, path: Path) -> None:
    path.unlink(missing_ok=True)
    asyncio.run(Match(plan).play(record=path))


def _pooled(demos: Sequence[Demo]) -> list[Track]:
    return [stretch for demo in demos for stretch in demo]


def _feature_rows(demos: Sequence[Demo]) -> list[Numbers]:
    return [np.array([features(stretch) for stretch in demo]) for demo in demos]


def _column(demos: Sequence[Demo]) -> dict[str, str]:
    by_demo = [describe(demo) for demo in demos]
    cells = {"Demos, and their stretches of 10 s": f"{len(demos)}, {len(_pooled(demos))}"}
    for title, overall in describe(_pooled(demos)).items():
        values = [figures[title] for figures in by_demo]
        cells[title] = f"{_rounded(overall)} ({_rounded(np.nanmin(values))} to {_rounded(np.nanmax(values))})"
    return cells


def _rounded(value: float) -> str:
    """Keep two significant digits, and every digit before the point."""
    return f"{value:.0f}" if abs(value) >= 10 else f"{value:.2g}"


if __name__ == "__main__":
    main()
