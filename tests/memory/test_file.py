"""The file: what lasts, what is shared, and what is refused."""

import random
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from structlog.testing import capture_logs

from botclient import Kill, SqliteMemory, UsageError, Vec3
from botclient.memory import database, writer
from botclient.memory.archive import Archive
from botclient.memory.sqlite_memory import default_file, usable_default
from tests.live import PATIENCE_S
from tests.memory.fights import record_fight, sql, world_in_match, x_of_each

RECORDING_SCRIPT = """
import itertools, sys
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.world.events import Kill
from botclient.world.state import World
from botclient.world.vector import Vec3

memory, world, victim = SqliteMemory(sys.argv[1]), World(map_name="arena", match_id="one"), int(sys.argv[2])
for count in range(int(sys.argv[3])):
    memory.record_fight(world, Kill(2000 * count, 0, victim, "MOD_ROCKET", None, Vec3(count % 999, 0, 0)))
    if count % 20 == 9:
        memory.flush()
        print(count + 1, flush=True)
"""  # it never closes the memory, so its last rows are saved by the end of the process


def start_recording(path, victim, count):
    command = [sys.executable, "-c", RECORDING_SCRIPT, str(path), str(victim), str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd ?#% name" / "m.sqlite"


@pytest.fixture
def filled(path):
    with SqliteMemory(path) as memory:
        world = world_in_match()
        for count in range(500):
            record_fight(memory, world, 2 * count, x=count)
        memory.store("t", "arena", "Sarge", {"n": 1})
    return path


def test_all_comes_back_in_the_next_run(path):
    name = "x'); DROP TABLE fights; --\0\udc80"
    with SqliteMemory(path) as memory:
        world = world_in_match()
        world.players_by_id[1].name = name
        for count in range(50):
            record_fight(memory, world, 2 * count, x=37 * count % 700)
        memory.store("t", "arena", name, {"n": 1})
        heat, values = memory.heat("arena"), dict(memory.recall("t"))
    with SqliteMemory(path) as memory:
        assert memory.heat("arena") == heat
        assert dict(memory.recall("t")) == values
    row = sql(path, "SELECT map, match, game_ms, x, weight, killer, victim, weapon FROM deaths")[1]
    assert row == ("arena", "one", 2000, 37, 1, "bot0", name[:-1] + "?", "rocket")
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert list(path.parent.iterdir()) == [path]


def test_two_openings_share_a_match_and_count_a_death_once(path):
    with SqliteMemory(path) as first, SqliteMemory(path) as second:
        ours, theirs = world_in_match(me=0), world_in_match(me=1)
        record_fight(first, ours, 10, x=1)
        record_fight(second, theirs, 10.05, x=1)
        record_fight(second, theirs, 10.5, x=900, killer=1, victim=2)
        second.store("t", "", "", 7)
        for memory in (first, second, first):
            memory.flush()
        assert x_of_each(first.recent_hotspots(ours)) == [900, 1]
        assert len(first.heat("arena")) == 2
        assert first.recall("t")["", ""] == 7
    assert sql(path, "SELECT count(*) FROM fights") == [(2,)]


def test_a_latecomer_learns_the_fights_of_its_match(filled):
    world = world_in_match()
    world.time_ms = 1_000_000
    with SqliteMemory(filled) as memory:
        heat = memory.heat("arena")
        memory.recent_hotspots(world)
        memory.flush()
        assert x_of_each(memory.recent_hotspots(world)) == [499, 498, 497]
        assert memory.heat("arena") == heat


def test_eight_processes_make_and_fill_one_file(path):
    for process in [start_recording(path, victim, 200) for victim in range(1, 9)]:
        process.communicate(timeout=PATIENCE_S)
        assert process.returncode == 0
    assert sql(path, "SELECT count(*) FROM fights GROUP BY victim_slot") == [(200,)] * 8
    assert sql(path, "SELECT fights FROM maps") == [(1600,)]


def test_the_file_is_whole_after_a_kill(path):
    with start_recording(path, 1, 10**9) as process:
        flushed_counts = [int(process.stdout.readline()) for _ in range(10)]
        process.kill()
    SqliteMemory(path).close()
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    ((saved,),) = sql(path, "SELECT count(*) FROM fights")
    assert saved >= flushed_counts[-1]
    assert sql(path, "SELECT fights FROM maps") == [(saved,)]


def test_a_locked_file_stalls_no_brain_and_loses_nothing(path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_S", 0.05)
    with SqliteMemory(path) as memory, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        world = world_in_match()
        record_fight(memory, world, 10, x=3)
        assert x_of_each(memory.recent_hotspots(world)) == [3]
        with pytest.raises(UsageError, match=r"locked.*1 fights"):
            memory.flush()
        other.rollback()
    assert sql(path, "SELECT x FROM fights") == [(3,)]


def test_a_full_queue_holds_its_writers_back(path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_WAITING", 10)

    def play(victim):
        world = world_in_match()
        for count in range(100):
            record_fight(memory, world, 2 * count, victim=victim)

    with SqliteMemory(path) as memory:
        threads = [threading.Thread(target=play, args=(victim,)) for victim in (1, 2)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert sql(path, "SELECT count(*) FROM fights") >= [(190,)]
    assert sql(path, "SELECT count(*) FROM fights") == [(200,)]
    with pytest.raises(UsageError, match="closed"):
        memory.store("t", "", "", 1)


def make_foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name)")


def scramble_page(path):
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'fights_by_time'")
    ((page_bytes,),) = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * page_bytes)
        file.write(b"\xff" * page_bytes)


def make_newer_in_the_log(path):
    script = (
        "import os, sqlite3, sys; d = sqlite3.connect(sys.argv[1]); d.execute('PRAGMA user_version=2'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_text("notes\n" * 999), "not a botclient memory"),
        (lambda path: path.write_text("x"), "not a botclient memory"),
        (make_foreign, "not a botclient memory"),
        (lambda path: sql(path, "PRAGMA user_version = 2"), "upgrade botclient"),
        (make_newer_in_the_log, "upgrade botclient"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
        (scramble_page, "damaged"),
        (lambda path: sql(path, "DROP TABLE sight"), "damaged"),
        (lambda path: sql(path, "UPDATE learned SET value = '{'"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_left_as_it_is(filled, spoil, words):
    def contents():
        return {each.name: each.read_bytes() for each in filled.parent.iterdir() if not each.name.endswith("-shm")}

    spoil(filled)
    before = contents()
    for opener in (SqliteMemory, Archive, lambda path: Archive(path, writable=True)):
        with pytest.raises(UsageError, match=words):
            opener(filled)
    assert contents() == before


def test_a_default_that_cannot_be_written_gives_way_but_a_named_file_does_not(tmp_path, monkeypatch):
    assert usable_default() == default_file()
    (tmp_path / "file").touch()
    monkeypatch.setenv("BOTCLIENT_HOME", str(tmp_path / "file" / "below"))
    with capture_logs() as logs:
        assert usable_default() == ":memory:"
    assert [entry["log_level"] for entry in logs] == ["warning"]
    for named in (default_file(), tmp_path):
        with pytest.raises(UsageError, match="--memory"):
            SqliteMemory(named)


def test_tests_keep_out_of_the_users_folder(botclient_home):
    assert default_file().parent == Path(botclient_home)


def test_the_file_holds_nav_points_with_their_marks_and_sight(path):
    rooms = np.array([0, 0, 1, 1, 2, 2, 3, 3])
    sees = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 1], [0, 0, 1, 1]], bool)[rooms][:, rooms]
    world = world_in_match()
    world.navigation = SimpleNamespace(
        points=np.array([[100.0 * point, 0, 24] for point in range(8)]),
        roamable=np.ones(8, bool),
        exposure=sees.mean(axis=1),
        visible_from=sees.__getitem__,
        nearest=lambda position: round(position.x / 100),
    )
    for time_s in (10, 20):
        with SqliteMemory(path) as memory:
            record_fight(memory, world, time_s, x=310)
    assert sql(path, "SELECT survey_id, nav_point FROM fights") == [(1, 3)] * 2
    marks, patches = zip(*sql(path, "SELECT mark, patch FROM nav_points ORDER BY point"), strict=True)
    assert marks == ("cover", "cover", None, None, "open", "open", None, None)
    sight = [bits for (bits,) in sql(path, "SELECT sees FROM sight ORDER BY patch")]
    assert len(sight) == 4
    for point, patch in enumerate(patches):
        sees_patch = np.unpackbits(np.frombuffer(sight[patch], np.uint8)).astype(bool)
        assert sees_patch[list(patches)].tolist() == sees[point].tolist()


def test_the_spatial_query_agrees_with_a_scan(path):
    rng = random.Random(1)
    places = [Vec3(*(rng.uniform(-600, 600) for _ in range(3))) for _ in range(800)]
    with SqliteMemory(path) as memory:
        for count, place in enumerate(places):
            for map_name in ("arena", "other"):
                memory.record_fight(world_in_match(map_name=map_name), Kill(2000 * count, 0, 1, "", None, place))
    with Archive(path) as archive:
        for centre in places[:20]:
            near = [place for place in reversed(places) if place.distance_to(centre) <= 250][:15]
            assert [each.position for each in archive.fights_near("Arena", centre, 250, 15)] == near
        assert [each.position for each in archive.deaths("arena", 5)] == list(reversed(places[-5:]))
