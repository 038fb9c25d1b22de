"""How quick the memory is as its file grows, and whether processes that share a file lose rows.

    python -m benchmarks.memory [--rows 1000000 10000000] [--processes 8]

Ten million rows need about 1.5 GB in the temporary folder.
"""

import argparse
import multiprocessing
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from botclient.memory import rows
from botclient.memory.archive import Archive
from botclient.memory.database import connect
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.world.events import Kill
from botclient.world.state import World
from botclient.world.vector import Vec3

MAPS = 10
FIGHTS_PER_MATCH = 100
SEED_MATCHES = 200  # these go through the product's own writer; the rest are copies of them in new matches
FIGHTS_PER_PROCESS = 5000
FIGHTS_PER_FLUSH = 50  # many short transactions, to make the processes contend
FIGHT_INTERVAL_MS = 5000
MAP_HALF_WIDTH = 1280.0
FLOOR_HEIGHTS = (24.0, 280.0)
GROWING_CACHE_KIB = 200_000
SAMPLES = 1000


def random_place(rng: random.Random) -> Vec3:
    x = rng.uniform(-MAP_HALF_WIDTH, MAP_HALF_WIDTH)
    y = rng.uniform(-MAP_HALF_WIDTH, MAP_HALF_WIDTH)
    return Vec3(x, y, rng.choice(FLOOR_HEIGHTS))


def world_of(match: int) -> World:
    return World(map_name=f"map{match % MAPS}", match_id=f"match{match}")


def record(memory: SqliteMemory, world: World, rng: random.Random, victim: int = 1) -> None:
    world.time_ms += FIGHT_INTERVAL_MS
    memory.record_fight(world, Kill(world.time_ms, 0, victim, "MOD_ROCKET", "rocket", random_place(rng)))


def seed_file(path: Path, rng: random.Random) -> None:
    with SqliteMemory(path) as memory:
        for world in map(world_of, range(SEED_MATCHES)):
            for _ in range(FIGHTS_PER_MATCH):
                record(memory, world, rng)


def grow(path: Path, wanted_fights: int) -> int:
    """Copy the seed matches until the file has that many fights, and return the number of matches."""
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA cache_size = -{GROWING_CACHE_KIB}")
        (matches,) = database.execute("SELECT count(*) FROM matches").fetchone()
        while matches * FIGHTS_PER_MATCH < wanted_fights:
            values = {"offset": matches, "seeds": SEED_MATCHES, "fights": SEED_MATCHES * FIGHTS_PER_MATCH}
            database.execute(
                """INSERT INTO matches SELECT id + :offset, map_id, 'match' || (id + :offset - 1)
                FROM matches WHERE id <= :seeds""",
                values,
            )
            database.execute(
                """INSERT INTO fights SELECT NULL, wall_s, game_ms, match_id + :offset, cell_id, survey_id, nav_point,
                x, y, z, weight, killer, victim, victim_slot, weapon, means, witness FROM fights WHERE id <= :fights""",
                values,
            )
            matches += SEED_MATCHES
        database.commit()
        return int(matches)


def report(label: str, action: Callable[[], object], *, samples: int = SAMPLES) -> None:
    """Print how long an action takes in this thread's CPU time, so that a busy machine does not count."""
    took_ms = []
    for _ in range(samples):
        started = time.thread_time()
        action()
        took_ms.append(1000 * (time.thread_time() - started))
    median, tail = np.percentile(took_ms, [50, 99])
    print(f"  {label:<44} median {median:8.3f} ms   99% {tail:8.3f} ms   n={samples}", flush=True)


def measure(path: Path, matches: int, rng: random.Random) -> None:
    print(f"{matches * FIGHTS_PER_MATCH:,} fights, {path.stat().st_size / 1e6:.0f} MB")
    report("open", lambda: SqliteMemory(path).close(), samples=5)
    with closing(connect(path, read_only=True)) as database:

        def newest() -> None:
            world = world_of(rng.randrange(matches))
            assert len(rows.newest_fights(database, world.map_name, world.match_id, 3)) == 3

        report("3 newest fights of a random match, from file", newest)
    with Archive(path) as archive:

        def nearby() -> None:
            archive.fights_near("map0", random_place(rng), radius=128, count=20)

        report("20 newest within 128 units, from file", nearby)
        report("heat of a map, from file", lambda: archive.heat("map0"), samples=100)
        report("10,000 rows for a death map, from file", lambda: archive.deaths("map0"), samples=5)
    with SqliteMemory(path) as memory:
        world = world_of(matches - 1)
        world.time_ms = (FIGHTS_PER_MATCH + 1) * FIGHT_INTERVAL_MS

        def record_and_rank() -> None:
            record(memory, world, rng)
            memory.heat(world.map_name)

        report("record_fight", lambda: record(memory, world, rng))
        report("recent_hotspots", lambda: memory.recent_hotspots(world))
        report("record_fight and then heat", record_and_rank)


def write_fights(path: Path, number: int) -> None:
    rng, world = random.Random(number), world_of(0)
    with SqliteMemory(path) as memory:
        for count in range(FIGHTS_PER_PROCESS):
            record(memory, world, rng, victim=1 + number)
            if count % FIGHTS_PER_FLUSH == 0:
                memory.flush()


def contend(path: Path, processes: int) -> None:
    """Have several processes write to one file at once, and print how many of their fights it holds."""
    started = time.monotonic()
    with multiprocessing.get_context("spawn").Pool(processes) as pool:
        pool.starmap(write_fights, [(path, number) for number in range(processes)], chunksize=1)
    with closing(sqlite3.connect(path)) as database:
        (found,) = database.execute("SELECT count(*) FROM fights").fetchone()
        (verdict,) = database.execute("PRAGMA integrity_check").fetchone()
    wrote = processes * FIGHTS_PER_PROCESS
    print(f"{processes} processes wrote {wrote} fights in {time.monotonic() - started:.1f} s: {found} found, {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grown.sqlite")
        seed_file(path, rng)
        for wanted in sorted(arguments.rows):
            measure(path, grow(path, wanted), rng)
        contend(Path(folder, "shared.sqlite"), arguments.processes)


if __name__ == "__main__":
    main()
