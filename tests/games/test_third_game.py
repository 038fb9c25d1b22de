"""A game from another package needs its entry point, and nothing else."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from tests.commands import assert_one_line, run
from tests.games import tiny_game
from tests.recordings import DEMO


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a distribution with these entry points where the commands of this test find it."""

    def install(*entry_points):
        site = tmp_path / "site"
        metadata = site / "gallery-1.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: gallery\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text("\n".join(["[botclient.games]", *entry_points]))
        shutil.copy(Path(tiny_game.__file__), site / "gallery.py")
        monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    return install


async def json_of(*arguments):
    done = await asyncio.to_thread(run, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    assert "raised" not in done.stderr, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("brain", ["adaptive", "breaker"])
async def test_a_shipped_brain_plays_it_and_replays_it(install, tmp_path, brain):
    install("gallery = gallery:Gallery")
    server = tiny_game.Server()
    async with await asyncio.start_server(server.serve, "127.0.0.1") as listener:
        address = f"gallery://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        player = ("--brain", brain, "--character", "champion")
        played = await json_of("connect", address, *player, "--minutes", 0.1, "--record", tmp_path / "game.card")
    assert played["address"] == address
    assert 1 < played["players"][0]["kills"] <= server.hits  # it leaves before it hears of its last shot

    replayed = await json_of("replay", tmp_path, *player)
    assert (replayed["format"], replayed["maps"], replayed["duration_ms"]) == ("score card", ["range"], 6000)
    assert len(replayed["kills"]) == played["players"][0]["kills"]
    assert any(intent.get("fire") and intent["aim"]["name"] == "target" for intent in replayed["intents"])


def test_what_a_game_lacks_is_said_in_a_line(install):
    install("gallery = gallery:Gallery")
    assert_one_line(run("status", "gallery://127.0.0.1"), "Gallery", "status")


def test_a_game_that_is_not_installed_is_unknown():
    assert_one_line(run("connect", "gallery://127.0.0.1"), "'gallery' is not a game", "quake3, gamebots")


def test_a_broken_plugin_costs_the_other_games_nothing(install):
    install("missing = no_such_module:Game", "wrong = gallery:Server")
    done = run("replay", DEMO, "--json")
    assert json.loads(done.stdout)["maps"] == ["oa_dm4"]
    assert "no_such_module" in done.stderr
    assert "not a subclass" in done.stderr
