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

from botclient.memory import rows, schema
from botclient.memory.archive import Archive
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.world.events import Kill
from botclient.world.state import World
from botclient.world.vector import Vec3

MAPS = 10
FIGHTS_PER_MATCH = 100
SEED_MATCHES = 200  # these go through the product's own writer; the rest are copies of them in new matches
FIGHTS_PER_PROCESS = 5000
SAMPLES = 1000


def random_place(rng: random.Random) -> Vec3:
    return Vec3(rng.uniform(-1280, 1280), rng.uniform(-1280, 1280), rng.choice((24.0, 280.0)))


def world_of(match: int) -> World:
    return World(map_name=f"map{match % MAPS}", match_id=f"match{match}")


def record(memory: SqliteMemory, world: World, rng: random.Random, victim: int = 1) -> None:
    world.time_ms += 5000
    memory.record_fight(world, Kill(world.time_ms, 0, victim, "MOD_ROCKET", "rocket", random_place(rng)))


def seed_file(path: Path, rng: random.Random) -> None:
    with SqliteMemory(path) as memory:
        for world in map(world_of, range(SEED_MATCHES)):
            for _ in range(FIGHTS_PER_MATCH):
                record(memory, world, rng)


def grow(path: Path, wanted: int) -> int:
    """Return the number of matches."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA cache_size = -200000")
        (matches,) = database.execute("SELECT count(*) FROM matches").fetchone()
        while matches * FIGHTS_PER_MATCH < wanted:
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


def report(label: str, action: Callable[[], object], samples: int = SAMPLES) -> None:
    """Time is this thread's CPU time, so that a busy machine does not count."""
    took_ms = []
    for _ in range(samples):
        started = time.thread_time()
        action()
        took_ms.append(1000 * (time.thread_time() - started))
    median, tail = np.percentile(took_ms, [50, 99])
    print(f"  {label:<44} median {median:8.3f} ms   99% {tail:8.3f} ms   n={samples}", flush=True)


def measure(path: Path, matches: int, rng: random.Random) -> None:
    print(f"{matches * FIGHTS_PER_MATCH:,} fights, {path.stat().st_size / 1e6:.0f} MB")
    report("open", lambda: SqliteMemory(path).close(), 5)
    with closing(schema.connect(path, read_only=True)) as database:

        def newest() -> None:
            world = world_of(rng.randrange(matches))
            assert len(rows.newest_fights(database, world.map_name, world.match_id, 3)) == 3

        report("3 newest fights of a random match, from file", newest)
    with Archive(path) as archive:
        report("20 newest within 128 units, from file", lambda: archive.fights_near("map0", random_place(rng), 128, 20))
        report("heat of a map, from file", lambda: archive.heat("map0"), 100)
        report("10,000 rows for a death map, from file", lambda: archive.deaths("map0"), 5)
    with SqliteMemory(path) as memory:
        world = world_of(matches - 1)
        world.time_ms = (FIGHTS_PER_MATCH + 1) * 5000
        report("record_fight", lambda: record(memory, world, rng))
        report("recent_hotspots", lambda: memory.recent_hotspots(world))
        report("record_fight and then heat", lambda: (record(memory, world, rng), memory.heat(world.map_name)))


def write_fights(path: Path, number: int) -> None:
    rng, world = random.Random(number), world_of(0)
    with SqliteMemory(path) as memory:
        for count in range(FIGHTS_PER_PROCESS):
            record(memory, world, rng, victim=1 + number)
            if count % 50 == 0:
                memory.flush()  # many short transactions, to make the processes contend


def contend(path: Path, processes: int) -> None:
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
