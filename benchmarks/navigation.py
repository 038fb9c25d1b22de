"""Live tours of maps, and the cost of their nav graphs: python -m benchmarks.navigation [--all] [MAP...]

With `--against FOLDER`, the copy of botclient in that folder makes the same tours, and the times are compared.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from scipy.stats import chi2

from benchmarks.wandering import DEVELOPMENT_MAPS, share
from botclient.arena.tour import REACHED, TourResult, Visit, tour
from botclient.arena.tournament.statistics import ratio_interval
from botclient.cli.options import parse_pairs
from botclient.games.hosting import ServerOptions, parse_speed
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.navigation.cache import cache_path, read_graph, write_graph

_TOUR_ELSEWHERE = """
import asyncio, json, sys
from botclient import ServerOptions
from botclient.arena.tour import tour
result = asyncio.run(tour(ServerOptions(sys.argv[1], speed="max"), int(sys.argv[2])))
print(json.dumps([result.visits, result.deaths, result.minutes]))
"""


def tour_elsewhere(folder: Path, name: str, seed: int) -> TourResult:
    """Make a tour with the copy of botclient in a folder."""
    command = [sys.executable, "-c", _TOUR_ELSEWHERE, name, str(seed)]
    visits, deaths, minutes = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)
    return TourResult([Visit(*visit) for visit in visits], deaths, minutes)


def shared_seconds(ours: TourResult, theirs: TourResult) -> tuple[float, float]:
    """Return each tour's time on the trips that both made, from the same item to the same item."""
    pairs = list(zip(ours.visits, theirs.visits, strict=True))
    made = [mine.outcome == other.outcome == REACHED for mine, other in pairs]
    shared = [pair for index, pair in enumerate(pairs) if index and made[index - 1] and made[index]]
    return sum(mine.seconds for mine, _ in shared), sum(other.seconds for _, other in shared)


def compare(results: dict[str, TourResult], folder: Path, seed: int) -> None:
    """Print how the tours compare with those of another copy. The intervals are over maps."""
    others = {name: tour_elsewhere(folder, name, seed) for name in results}
    print(summary("The other copy", list(others.values())))
    for label, is_development in (("development", {True}), ("other", {False}), ("all", {True, False})):
        names = [name for name in results if (name in DEVELOPMENT_MAPS) in is_development]
        if names:
            ours, theirs = zip(*(shared_seconds(results[name], others[name]) for name in names), strict=True)
            print(f"On {label} maps, trips take {ratio_interval(ours, theirs):.3f} of its time.")


def build_and_load_seconds(data: GameData, name: str) -> tuple[float, float]:
    """Return the CPU time to build a graph with its survey, and to load it. It replaces the one in the cache."""
    level = load_level(data, name, navigation=False)
    path = cache_path(level.checksum, level.game_type)
    started = time.process_time()
    graph = level.build_graph()
    build_seconds = time.process_time() - started
    write_graph(path, graph)
    started = time.process_time()
    assert read_graph(path)
    return build_seconds, time.process_time() - started


def summary(label: str, results: list[TourResult]) -> str:
    reached, total = map(sum, zip(*(result.essentials for result in results), strict=True))
    deaths, minutes = sum(len(result.deaths) for result in results), sum(result.minutes for result in results)
    most = chi2.ppf(0.975, 2 * deaths + 2) / 2 / minutes  # the upper end of the exact 95% Poisson interval
    return (
        f"{label}: {reached} of {total} reached, {share(reached, total)}; {deaths} deaths in {minutes:.0f} minutes, "
        f"{deaths / minutes:.3f} a minute (at most {most:.3f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=DEVELOPMENT_MAPS)
    parser.add_argument("--all", action="store_true", help="every map that lists deathmatch or duel")
    parser.add_argument("--speed", default="max")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cvar", action="append", metavar="NAME=VALUE", help="a server setting; repeatable")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="the source of another copy, as of a release")
    arguments = parser.parse_args()
    speed, cvars = parse_speed(arguments.speed), parse_pairs(arguments.cvar)
    data = GameData.find()
    names = (
        [info.name for info in data.maps() if {"ffa", "duel"} & set(info.modes)] if arguments.all else arguments.maps
    )
    results, times = {}, []
    print("| Map | Points | Build s | Load s | Reached | Minutes | Deaths | Not reached |\n|-|-|-|-|-|-|-|-|")
    for name in names:
        times.append(build_and_load_seconds(data, name))
        result = results[name] = asyncio.run(tour(ServerOptions(name, speed=speed, cvars=cvars), arguments.seed))
        missed = Counter(f"{v.classname.partition('_')[2]} ({v.outcome})" for v in result.missed if v.essential)
        cells = (
            name,
            len(load_level(data, name).graph().points),
            f"{times[-1][0]:.1f}",
            f"{times[-1][1]:.2f}",
            "{} of {}".format(*result.essentials),
            f"{result.minutes:.1f}",
            len(result.deaths),
            ", ".join(what if count == 1 else f"{count} {what}" for what, count in missed.items()),
        )
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if development := [result for name, result in results.items() if name in DEVELOPMENT_MAPS]:
        print(summary("Development maps", development))
    print(summary("All", list(results.values())))
    build_seconds, load_seconds = map(statistics.median, zip(*times, strict=True))
    print(f"The median graph takes {build_seconds:.1f} s to build and {load_seconds:.3f} s to load.")
    if arguments.against:
        compare(results, arguments.against, arguments.seed)


if __name__ == "__main__":
    main()
