"""What a brain's author tests with: hand-built worlds and the pytest plugin."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from botclient import Player, Team, UsageError, Vec3, make_world
from botclient.bot.registry import make_brain
from tests.live import PATIENCE_S
from tests.recordings import DEMO

PAGE = Path(__file__).parents[1] / "docs" / "guides" / "testing-brains.md"


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-p", "botclient.pytest_plugin", "-rs", "--strict-markers", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_S).stdout


@pytest.fixture
def manual(tmp_path):
    """A folder with the manual's examples as one test file."""
    (tmp_path / "test_mine.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)))
    shutil.copyfile(DEMO, tmp_path / "match.dm_71")
    return tmp_path


def test_the_manuals_examples_pass(game_data, manual):
    assert " 4 passed in" in run_pytest(manual)


def test_without_the_game_those_that_need_it_are_skipped(manual, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_DATA", str(manual))
    monkeypatch.delenv("BOTCLIENT_REQUIRE_SERVER", raising=False)
    assert " 2 passed, 2 skipped" in run_pytest(manual)


def test_the_plugin_costs_nothing_until_it_is_used(tmp_path):
    check = "import sys\ndef test(): assert not {'numba', 'numpy', 'pydantic'} & set(sys.modules)"
    (tmp_path / "test_light.py").write_text(check)
    assert " 1 passed" in run_pytest(tmp_path, "--disable-plugin-autoload")


def test_a_hand_built_world_answers_a_brains_queries():
    hidden = Player(1, "lurker", position=Vec3(0, 900, 0))
    world = make_world(enemies=[(300, 0, 0), hidden], teammates=[(0, 50, 0)], items=[("rocket", (9, 0, 0))])
    assert [enemy.id for enemy in world.enemies.visible()] == [2]
    assert [(mate.id, mate.team) for mate in world.teammates] == [(3, Team.RED)]
    assert world.items.of_kind("weapon").available().nearest().weapon == "rocket"


def test_a_shipped_brain_shoots_in_a_hand_built_world():
    assert make_brain("breaker", "champion").step(make_world(enemies=[(400, 0, 0)])).fire


@pytest.mark.parametrize(
    ("wrong", "words"),
    [({"ammo": {"railgn": 1}}, "railgun"), ({"items": [("red_armour", (0, 0, 0))]}, "red_armor")],
)
def test_a_misspelt_name_gets_the_nearest(wrong, words):
    with pytest.raises(UsageError, match=words):
        make_world(**wrong)
