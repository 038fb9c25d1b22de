"""Programs that were written against a release still run, unchanged, on the real server."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from botclient import Entrant, LocalServer, Match, MatchPlan, Native, ServerOptions
from tests.release import read_json

pytestmark = pytest.mark.usefixtures("game_data", "release")


@pytest.fixture
def run_script(monkeypatch, capsys):
    """Run a script in this process, which has paid for the imports already, and return what it printed."""

    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(script, run_name="__main__")
        return capsys.readouterr().out

    return run


async def test_brains_parts_rules_and_characters_of_a_user_play():
    ours = [
        Entrant("hunter.py:Hunter", "sniper.toml"),
        Entrant("own_parts.py:Assembled", "champion"),
        Entrant("adaptive", "brawler.toml", {"weapons": "thrifty_selector.py:Thrifty"}),
        Entrant("breaker", "champion", {"rules": "coward.xml"}),
    ]
    plan = MatchPlan([*ours, *[Native("Sarge", 1)] * 4], 1, server=ServerOptions("oa_dm4", speed="max"))
    players = [player for player in (await Match(plan).play()).players if player.brain]
    assert [(player.error, player.brain_failures) for player in players] == [(None, 0)] * len(ours)
    assert all(player.weapons for player in players), "each must have fired"


def test_a_match_from_python(run_script):
    assert re.search(r"bot-adaptive: \d+ kills", run_script("run_match.py"))


def test_a_bare_session(run_script):
    assert "bot-bare: hello\n" in run_script("bare_session.py")


def test_a_spectator_joins_and_leaves(run_script):
    with LocalServer(ServerOptions("oa_dm4", speed=5)) as server:
        run_script("chat_listener.py", server.address, 0.02)
        assert "bot-listener" in server.log_path.read_text()


def test_training(run_script):
    pytest.importorskip("gymnasium")
    run_script("train.py", "--episodes", 1, "--tests", 1, "--save", "rewards.json")
    assert [len(rewards) for rewards in read_json(Path("rewards.json")).values()] == [1, 1, 1]
