"""`connect` with bots in several processes, and with one that hangs."""

import json
import signal
import subprocess

import pytest

from botclient import LocalServer, ServerOptions
from botclient.games.quake3.server.game_log import GameLog
from tests.commands import COMMAND, run, wait_until
from tests.live import PATIENCE_S

WITNESS = """
import os, pathlib, time
from botclient import Brain

class Witness(Brain):
    steps = 0

    def step(self, world):
        self.steps += 1
        if world.me.name == os.environ.get("HANGS"):
            time.sleep(1e6)
        if self.steps == 40:
            pathlib.Path(__file__).with_name(f"{world.me.name}.{os.getpid()}.played").touch()
"""


@pytest.fixture
def server(game_data):
    with LocalServer(ServerOptions("aggressor", speed=2)) as running:
        yield running


@pytest.fixture
def witness(tmp_path):
    (tmp_path / "witness.py").write_text(WITNESS)
    return tmp_path / "witness.py"


def start(server, witness, *options):
    words = ["connect", server.address, "--brain", witness, "--json", *options]
    return subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_the_bots_of_all_processes_are_in_the_summary(server, witness):
    done = run("connect", server.address, "--brain", witness, "--count", 3, "--jobs", 2, "--minutes", 0.05, "--json")
    assert done.returncode == 0, done.stderr
    players = json.loads(done.stdout)["players"]
    assert [player["name"] for player in players] == ["botclient-1", "botclient-2", "botclient-3"]
    assert min(player["minutes"] for player in players) >= 0.05


def test_the_bots_of_a_brain_from_a_file_share_a_process(server, witness):
    done = run("connect", server.address, "--brain", witness, "--count", 9, "--minutes", 0.05)
    assert done.returncode == 0, done.stderr
    processes = [path.name.split(".")[1] for path in witness.parent.glob("*.played")]
    assert (len(processes), len(set(processes))) == (9, 1)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_other_processes_end_with_the_first(server, witness, ending):
    log = GameLog(server.log_path)
    with start(server, witness, "--count", 2, "--jobs", 2) as process:
        wait_until(lambda: len({path.suffixes[0] for path in witness.parent.glob("*.played")}) == 2)
        process.send_signal(ending)
        printed, _ = process.communicate(timeout=PATIENCE_S)
    wait_until(lambda: log.refresh() or not log.players["botclient-2"].in_game)
    if ending == signal.SIGINT:
        assert len(json.loads(printed)["players"]) == 2


def test_the_others_play_on_beside_a_brain_that_hangs_and_one_interrupt_ends_all(server, witness, monkeypatch):
    monkeypatch.setenv("HANGS", "botclient-1")
    with start(server, witness, "--count", 2) as process:
        said = next(line for line in process.stderr if "broken off" in line)
        wait_until(lambda: list(witness.parent.glob("botclient-2.*.played")))
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == 130
    assert all(word in said for word in ("botclient-1", "Witness", "witness.py:11"))
