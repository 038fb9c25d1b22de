"""Fixtures for tests that need the game. Without it they skip; with BOTCLIENT_REQUIRE_SERVER or CI set, they fail."""

import os
import signal

import pytest
from hypothesis import settings

from botclient.errors import BotclientError
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.server.install import find_server

# A background job inherits Ctrl-C ignored, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _home_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOTCLIENT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def botclient_home(tmp_path_factory, monkeypatch):
    """Give each test, and the commands that it starts, a default memory file of its own in place of the user's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BOTCLIENT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def game_data():
    """The game's files, with a server to run them."""
    try:
        find_server()
        return GameData.find()
    except BotclientError as error:
        required = os.environ.get("BOTCLIENT_REQUIRE_SERVER") or os.environ.get("CI")
        (pytest.fail if required else pytest.skip)(str(error))


def pytest_collection_modifyitems(items):
    """Building the images takes minutes, which the other tests should run beside."""
    items.sort(key=lambda item: "images" not in item.fixturenames)
