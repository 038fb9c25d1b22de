"""`host` and `guest` as processes on loopback. tests/docker runs them in containers."""

import json
import socket
import subprocess

import pytest

from botclient.arena.hosted.lobby import Lobby
from botclient.viewer.relay import FolderSource
from tests.commands import COMMAND, wait_until
from tests.live import PATIENCE_S


class Table:
    def __init__(self, folder):
        self.lobby, self.out, self.processes = Lobby(folder / "lobby"), folder / "out", []
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    def start(self, *words):
        command = [*COMMAND, *map(str, words), "--lobby", self.lobby.folder]
        self.processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True))
        return self.processes[-1]

    def host(self, *words):
        return self.start("host", "--out", self.out, "--port", self.port, "--speed", 10, *words)

    def guest(self, *words):
        return self.start("guest", f"127.0.0.1:{self.port}", "--memory", ":memory:", *words)

    def wait_for_play(self):
        def has_begun():
            assert all(process.poll() is None for process in self.processes)
            log = self.out / "games.log"
            return log.exists() and b" Item: " in log.read_bytes()

        wait_until(has_begun)

    def players(self):
        return {player["name"]: player for player in json.loads((self.out / "result.json").read_text())["players"]}


def finish(process):
    text = process.communicate(timeout=PATIENCE_S)[0]
    return process.returncode, text.splitlines()[-1]


@pytest.fixture
def table(tmp_path, game_data):
    made = Table(tmp_path)
    yield made
    for process in made.processes:
        process.kill()
        process.communicate()


def test_a_guest_that_dies_is_a_fault_and_one_that_is_stopped_is_not(table):
    host, guests = table.host("--mode", "tdm", "--map", "aggressor", "--minutes", 1), [table.guest(), table.guest()]
    table.wait_for_play()
    guests[0].kill()
    guests[1].terminate()
    status, last_line = finish(host)
    assert (status, "died or hung" in last_line) == (1, True)
    players = table.players()
    assert {name: player["team"] for name, player in players.items()} == {"bot-1": "red", "bot-2": "blue"}
    assert sorted(bool(player["error"]) for player in players.values()) == [False, True]


def test_a_guest_shows_the_viewer_its_view_and_the_map(table):
    table.host("--map", "aggressor", "--minutes", 600)
    table.guest()
    table.wait_for_play()
    source = FolderSource(table.lobby.folder)
    wait_until(lambda: source.views(None) and source.plan("aggressor"))
    assert source.plan("another") is None


def test_a_brain_that_does_not_exist_ends_the_match_before_it_starts(table):
    table.out.mkdir()
    (table.out / "result.json").write_text("of an earlier match")
    host, guest = table.host(), table.guest("--brain", "nonesuch")
    for process in (host, guest):
        status, last_line = finish(process)
        assert (status > 0, "There is no brain 'nonesuch'" in last_line) == (True, True)
    assert not (table.out / "result.json").exists()


def test_a_new_host_goes_on_with_the_match_of_one_that_was_stopped(table):
    words = ("--native", "Sarge", "--minutes", 2)
    first, guest = table.host(*words), table.guest()
    table.wait_for_play()
    first.terminate()
    first.wait(PATIENCE_S)
    played = (table.out / "games.log").read_bytes()
    assert finish(table.host(*words))[0] == 0
    assert finish(guest)[0] == 0
    log = (table.out / "games.log").read_bytes()
    assert log.startswith(played)
    assert log.count(b"InitGame:") == 2
    assert {name: player["skill"] for name, player in table.players().items()} == {"bot-1": None, "Sarge": 3}


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["--speed", "max"], "Lockstep"), (["--mode", "duel", "--native", "Sarge", "--native", "Major"], "two players")],
)
def test_a_match_that_cannot_be_gets_one_line(table, words, cause):
    status, last_line = finish(table.host(*words))
    assert (status, cause in last_line) == (2, True)
