"""`botclient fill` as an owner runs it."""

import json
import signal
import subprocess
import urllib.error
import urllib.request

import pytest

from botclient import UsageError
from botclient.fill.metrics import parse_listener
from botclient.fill.roster import read_roster
from tests.commands import COMMAND, assert_one_line, run, wait_until
from tests.fill.guests import in_game
from tests.live import server_with


def fetch(port, path):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def test_it_reloads_serves_metrics_logs_only_json_and_ends_on_a_ban(game_data, tmp_path):
    roster, log = tmp_path / "roster.toml", tmp_path / "log"
    roster.write_text('players = 1\n[[bots]]\nname = "[bot]Old"\nmodel = "penguin"\n')

    def logged(event):
        lines = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
        return [line for line in lines if event in line["event"]]

    with server_with(1) as server, log.open("w") as stderr:
        words = [*COMMAND, "fill", str(server.address), "--roster", str(roster), "--metrics", "0", "--log-json"]
        with subprocess.Popen(words, stderr=stderr) as service:
            try:
                wait_until(lambda: list(in_game(server)) == ["[bot]Old"] and logged("playing"))
                assert "\\model\\penguin\\" in server.log_path.read_text("latin-1")
                (serving,) = logged("serving")
                assert serving["host"] == "127.0.0.1"
                assert fetch(serving["port"], "/health") == (200, "ok\n")
                wait_until(lambda: "botclient_fill_bots 1.0" in fetch(serving["port"], "/metrics")[1])

                roster.write_text("players = many\n")
                service.send_signal(signal.SIGHUP)
                wait_until(lambda: logged("the roster is refused"))
                assert list(in_game(server)) == ["[bot]Old"]

                roster.write_text('players = 2\n[[bots]]\nname = "[bot]New"\n')
                service.send_signal(signal.SIGHUP)
                wait_until(lambda: sorted(in_game(server)) == ["[bot]New", "[bot]New-2"])

                server.command("banaddr 127.0.0.1;kickall;wait 20;map oa_dm4")
                assert service.wait(120) == 3
                assert logged("the service ends")
            finally:
                service.kill()


def test_a_mistake_gets_one_line():
    assert_one_line(run("fill", "127.0.0.1:9", "--skill", "11"), "--skill: '11' is not a skill")


@pytest.mark.parametrize("text", ["here", "70000", "host:"])
def test_a_wrong_place_for_metrics_is_refused(text):
    with pytest.raises(UsageError, match="--metrics takes PORT"):
        parse_listener(text)


def test_the_printed_roster_is_the_default(tmp_path):
    (tmp_path / "roster.toml").write_text(run("fill", "--print-roster").stdout)
    assert read_roster(tmp_path / "roster.toml") == read_roster(None)


def test_connect_logs_its_notices_as_json_too(game_data):
    with server_with(10) as server:
        done = run("--log-json", "connect", server.address, "--minutes", "0.05", "--brain", "breaker")
    assert "playing" in [json.loads(line)["event"] for line in done.stderr.splitlines()]
