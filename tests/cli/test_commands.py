"""The commands as a user runs them."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from botclient import LocalServer, ServerOptions
from tests.commands import COMMAND, assert_one_line, run, wait_until
from tests.live import PATIENCE_S


def test_match_prints_what_it_stores(game_data, tmp_path):
    done = run(
        "match", "--minutes", 0.5, "--speed", 50, "--bot", "breaker", "--native", "sarge:2", "--out", tmp_path, "--json"
    )
    result = json.loads(done.stdout)
    assert result == json.loads((tmp_path / "result.json").read_text())
    assert (result["map"], result["mode"], result["minutes"]) == ("aggressor", "ffa", 0.5)
    assert {player["name"]: player["brain"] for player in result["players"]} == {
        "bot-breaker": "breaker",
        "Sarge": None,
    }


def test_connect_and_status(game_data):
    with LocalServer(ServerOptions("aggressor", speed=10, cvars={"g_password": "sesame"})) as server:
        server.command("addbot Sarge 1 free 0 ^1[/x]")
        assert_one_line(run("connect", server.address), "refused", "Invalid password")
        done = run("connect", server.address, "--password", "sesame", "--count", 2, "--minutes", 0.1, "--json")
        assert [player["name"] for player in json.loads(done.stdout)["players"]] == ["botclient-1", "botclient-2"]
        assert "[/x]" in run("status", server.address).stdout


def test_an_unreachable_server():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        assert_one_line(run("status", f"127.0.0.1:{silent.getsockname()[1]}", "--timeout", 0.2), "No answer")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--map", "agressor"], ["agressor", "Did you mean 'aggressor'"]),
        (["--speed", "3"], ["1, 2, 5, 10, 25, 50"]),
        (["--native", "Sarge:9"], ["from 1 to 5"]),
        (["--minutes", "soon"], ["--minutes"]),
        (["--map", "am_galmevish2", "--mode", "duel", "--speed", "max"], ["am_galmevish2", "spawn"]),
    ],
)
def test_a_mistaken_match(game_data, tmp_path, arguments, words):
    assert_one_line(run("match", "--out", tmp_path, *arguments), *words)


def test_a_broken_rule_file(game_data, tmp_path):
    (tmp_path / "rules.xml").write_text("<rules>\n<chunk name='view'>\n<rule><then>fier</then></rule></chunk></rules>")
    done = run("match", "--bot", "breaker", "--set", f"rules={tmp_path}/rules.xml", "--out", tmp_path)
    assert_one_line(done, "rules.xml:3", "Did you mean 'fire'")


def test_an_empty_data_folder(tmp_path):
    assert_one_line(run("list", "maps", "--data", tmp_path), str(tmp_path), "pk3")


def test_doctor(game_data):
    assert json.loads(run("doctor", "--json").stdout)["ok"]


def test_help_does_not_load_the_heavy_layers():
    code = "import sys, botclient.cli; print([name for name in ('numba', 'scipy', 'numpy') if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def processes_naming(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if f"{folder}/botclient-server-".encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            continue
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("signal_number", "speed"), [(signal.SIGINT, "1"), (signal.SIGTERM, "1"), (signal.SIGKILL, "max")]
)
def test_no_server_outlives_its_match(game_data, tmp_path, signal_number, speed):
    with subprocess.Popen(
        [*COMMAND, "match", "--minutes", "600", "--speed", speed, "--out", tmp_path / "out"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
    ) as match:
        wait_until(lambda: any("ClientBegin: 1" in log.read_text() for log in tmp_path.glob("*/baseoa/games.log")))
        assert processes_naming(tmp_path)
        match.send_signal(signal_number)
        assert "Traceback" not in match.communicate(timeout=PATIENCE_S)[1]
    assert match.returncode != 0
    wait_until(lambda: not processes_naming(tmp_path) and not list(tmp_path.glob("botclient-server-*")))
