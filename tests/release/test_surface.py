"""Every name, argument, flag, setting, variable and route of each release is still there."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from botclient import BotclientError, LocalServer, ServerOptions, UsageError
from tests.live import PATIENCE_S
from tests.release import probes, read_json
from tests.release.compatibility import surface_losses

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def today():
    """Described in a process of its own, since starting the command line changes the whole process."""
    command = [sys.executable, "-m", "tests.release.surface"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_nothing_lost(release, section, now):
    old = read_json(release / "surface.json")[section]
    assert old
    losses = surface_losses(old, now)
    assert not losses, "\n".join(losses)


def test_names_commands_variables_and_fixtures_are_kept(release, today):
    recorded = read_json(release / "surface.json")
    losses = [loss for section in today for loss in surface_losses(recorded[section], today[section])]
    assert not losses, "\n".join(losses)


def test_the_routes_of_a_replay_are_kept(release):
    assert_nothing_lost(release, "replay routes", probes.replay_routes())


def test_the_routes_of_a_live_match_are_kept(release, game_data):
    assert_nothing_lost(release, "live routes", probes.live_routes())


def test_each_brain_takes_every_setting_that_it_took(release):
    refusals = []
    for name, settings in read_json(release / "settings.json").items():
        brain = probes.shipped_brain(name)
        pairs = [(key, value) for key, values in settings.items() for value in values]
        for key, value in pairs:
            try:
                brain(settings={key: str(value)}).finish()
            except UsageError as error:
                refusals.append(f"{name} --set {key}={value}: {error}")
    assert not refusals, "\n".join(refusals)


def test_the_home_variable_still_holds_the_default_memory(release, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_HOME", str(Path.cwd()))
    assert probes.json_of("memory")["maps"][0]["fights"] == read_json(Path("memory.json"))["maps"][0]["fights"]


@pytest.mark.parametrize("variable", ["BOTCLIENT_DATA", "BOTCLIENT_SERVER"])
def test_the_variables_that_name_the_game_are_still_heeded(variable, game_data, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path / "not-there"))
    with pytest.raises(BotclientError, match="not-there"), LocalServer(ServerOptions()):
        pass
