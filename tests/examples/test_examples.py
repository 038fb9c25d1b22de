"""Each example runs. The one with tests of its own is collected by pytest itself."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from botclient import Chat, Entrant, LocalServer, Match, MatchPlan, Native, ServerOptions
from tests.live import PATIENCE_S, Scripted, playing, until

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def run(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_readme_shows_the_example_bot():
    assert f"```python\n{(EXAMPLES / 'hunter.py').read_text()}```" in (ROOT / "README.md").read_text()


async def test_the_bot_the_selector_and_the_rule_file_all_kill(game_data):
    ours = [
        Entrant(f"{EXAMPLES}/hunter.py:Hunter", "champion"),
        Entrant("adaptive", "champion", {"weapons": f"{EXAMPLES}/thrifty_selector.py:Thrifty"}),
        Entrant("breaker", "champion", {"rules": f"{EXAMPLES}/coward.xml"}),
    ]
    plan = MatchPlan([*ours, *[Native("Sarge", 1)] * 6], 2, server=ServerOptions("aggressor", speed="max"))
    players = [player for player in (await Match(plan).play()).players if player.brain]
    assert [(player.kills > 0, player.brain_failures) for player in players] == [(True, 0)] * 3


def test_a_match_from_python(game_data):
    assert re.search(r"bot-adaptive: \d+ kills", run(EXAMPLES / "run_match.py"))


async def test_the_chat_listener_answers(game_data):
    with LocalServer(ServerOptions("aggressor", speed=5)) as server:
        command = [sys.executable, EXAMPLES / "chat_listener.py", str(server.address)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as listener:
            try:
                await until(lambda: "ClientBegin" in server.log_path.read_text())
                async with playing(server.address, Scripted(), name="asker") as bot:
                    bot.link.say("!score")
                    await until(lambda: "asker 0" in [chat.text for chat in bot.brain.seen(Chat)], bot)
            finally:
                listener.terminate()
            assert "asker: !score" in listener.stdout.read()


def test_training_runs(game_data, tmp_path):
    pytest.importorskip("gymnasium")
    run(EXAMPLES / "train.py", "--episodes", 2, "--tests", 1, "--save", tmp_path / "rewards.json")
    assert {name: len(each) for name, each in json.loads((tmp_path / "rewards.json").read_text()).items()} == {
        "training": 2,
        "random": 1,
        "trained": 1,
    }
