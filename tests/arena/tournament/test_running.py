"""Tournaments on real servers, with the faults that they must survive."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from botclient.arena.plan import Entrant, MatchPlan, Native
from botclient.arena.tournament.jobs import MatchFailed
from botclient.arena.tournament.pool import play_matches
from botclient.arena.tournament.store import Store
from botclient.games.hosting import ServerOptions
from botclient.memory.sqlite_memory import SqliteMemory
from tests.commands import COMMAND, wait_until
from tests.live import PATIENCE_S

pytestmark = pytest.mark.usefixtures("game_data")

# It counts its matches in its memory and writes a journal. While a file lies beside it, it stalls or crashes.
BRAIN = """
import os, time
from pathlib import Path
from botclient import Brain

HERE = Path(__file__).parent

class Counting(Brain):
    def setup(self):
        self.number = None

    def step(self, world):
        if self.number is not None:
            return
        self.number = self.memory.recall("matches").get(("", ""), 0) + 1
        self.memory.store("matches", "", "", self.number)
        getattr(self.memory, "flush", int)()
        print("brains may print")
        with (HERE / "journal").open("a") as journal:
            print(self.number, os.getpid(), file=journal)
        while (HERE / f"stall-{self.number}").exists():
            time.sleep(0.05)
        if (HERE / "crash-once").exists():
            (HERE / "crash-once").unlink()
            os._exit(9)

class Broken(Brain):
    def step(self, world):
        os._exit(9)
"""
FILE = """
maps = ["aggressor"]
minutes = 0.05
rounds = 4
memory = true

[[entrants]]
brain = "counting.py:Counting"

[[entrants]]
native = "Sarge"
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "counting.py").write_text(BRAIN)
    (tmp_path / "t.toml").write_text(FILE)
    return tmp_path


def command(folder, *more):
    return [*COMMAND, "tournament", folder / "t.toml", "--out", folder / "out", *more]


def run(folder, *more):
    return subprocess.run(command(folder, *more), capture_output=True, text=True, timeout=PATIENCE_S)


@contextlib.contextmanager
def started(folder, *more):
    with subprocess.Popen(command(folder, *more), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def journal(folder):
    path = folder / "journal"
    return [tuple(map(int, line.split())) for line in path.read_text().splitlines()] if path.exists() else []


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def assert_played_once_each(folder, results):
    assert (results["planned"], results["played"], results["failed"]) == (4, 4, [])
    assert [row["round"] for row in results["matches"] if row["entrant"] == "counting"] == [1, 2, 3, 4]
    assert len(list((folder / "out/matches").iterdir())) == 4
    with SqliteMemory(folder / "out/memory/counting-seed0.sqlite") as memory:
        assert memory.recall("matches") == {("", ""): 4}


def test_killed_halfway_it_resumes_with_nothing_lost_or_counted_twice(folder):
    (folder / "stall-3").touch()
    with started(folder) as process:
        wait_until(lambda: len(journal(folder)) == 3)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGKILL)
    wait_until(lambda: all(map(is_gone, family)))
    before = {path: path.read_bytes() for path in folder.glob("out/matches/*/result.json")}
    assert len(before) == 2
    reported = subprocess.run([*COMMAND, "report", folder / "out"], capture_output=True, text=True)
    assert "counted from its matches" in reported.stderr
    page = (folder / "out/report.html").read_text()
    assert '"played":2' in page
    for path in before:
        assert f'"matches/{path.parent.name}/report.html"' in page
        assert path.with_name("report.html").exists()

    (folder / "stall-3").unlink()
    done = run(folder, "--json")
    assert_played_once_each(folder, json.loads(done.stdout))
    assert [number for number, _ in journal(folder)] == [1, 2, 3, 3, 4]  # the cut match taught nothing
    assert len({pid for _, pid in journal(folder)}) == 2  # one worker a run
    assert all(path.read_bytes() == contents for path, contents in before.items())

    (folder / "t.toml").write_text(FILE.replace("0.05", "0.1"))
    assert "4 matches that" in run(folder).stderr


def test_a_failed_match_is_retried_and_a_hopeless_one_spares_the_rest(folder):
    def plan(brain):
        players = [Entrant(f"{folder}/counting.py:{brain}", memory=folder / "m.sqlite"), Native()]
        return MatchPlan(players, 0.05, 0, ServerOptions("aggressor", speed="max"))

    (folder / "crash-once").touch()
    outcomes = []
    with pytest.raises(MatchFailed, match=r"1 of 3 matches failed.* died with status 9"):
        play_matches(
            [plan("Counting"), plan("Broken"), plan("Counting")], folder, retries=1, on_outcome=outcomes.append
        )
    assert [outcome.result is None for outcome in outcomes] == [False, True, False]
    assert [number for number, _ in journal(folder)] == [1, 1, 2]
    assert play_matches([plan("Counting")] * 2, folder) == [outcomes[0].result, outcomes[2].result]
    assert len(journal(folder)) == 3


def test_a_folder_takes_one_run_at_a_time(folder):
    with Store(folder / "out"):
        done = run(folder)
    assert done.returncode == 2
    assert "Another tournament runs" in done.stderr


def test_on_a_dask_cluster_it_survives_the_loss_of_a_worker(folder):
    distributed = pytest.importorskip("distributed")
    (folder / "stall-2").touch()
    # Dask serves HTTP even with no dashboard, and by default on every interface.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 0, "scheduler_kwargs": scheduler}
    flags = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--no-nanny", "--nthreads=1"]
    flags.append(f"--local-directory={folder}")
    with contextlib.ExitStack() as stack:
        address = stack.enter_context(distributed.LocalCluster(**options)).scheduler_address
        workers = []
        for _ in range(2):
            workers.append(subprocess.Popen([sys.executable, "-m", "distributed.cli.dask_worker", address, *flags]))
            stack.enter_context(workers[-1])
            stack.callback(workers[-1].kill)
        process = stack.enter_context(started(folder, "--scheduler", address, "--json"))
        wait_until(lambda: len(journal(folder)) == 2)
        player = psutil.Process(journal(folder)[-1][1])
        (victim,) = [worker for worker in workers if worker.pid == player.ppid()]
        os.kill(victim.pid, signal.SIGKILL)
        wait_until(lambda: is_gone(player))
        (folder / "stall-2").unlink()
        results = json.loads(process.communicate(timeout=PATIENCE_S)[0])
    assert_played_once_each(folder, results)
    assert [number for number, _ in journal(folder)] == [1, 2, 2, 3, 4]
