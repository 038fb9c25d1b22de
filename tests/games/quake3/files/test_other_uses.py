"""The choice of a map, and its name, in replays and tournaments."""

import json
import subprocess

import pytest
from structlog.testing import capture_logs

from botclient import GameDataError, Recording
from botclient.world.open_ground import OpenGround
from tests.commands import COMMAND
from tests.games.quake3.files.test_choosing_files import write
from tests.games.quake3.files.test_own_servers_files import copy_of_game
from tests.live import PATIENCE_S
from tests.recordings import DEMO

TOURNAMENT = """
maps = ["six+", "sub/a b"]
minutes = 0.05
rounds = 1
entrants = [{brain = "adaptive"}, {native = "Sarge"}]
"""


def test_a_replay_takes_the_recorded_map_and_never_another_of_its_name(game_data, tmp_path):
    path = f"maps/{Recording(DEMO).summary().maps[0]}.bsp"
    write(tmp_path / "baseoa" / path, game_data.read("maps/oa_dm1.bsp"))
    recording = Recording(DEMO, data=tmp_path)
    with pytest.raises(GameDataError, match="not the server's"):
        next(recording.steps(use_map=True))
    with capture_logs() as logs:
        assert isinstance(next(recording.steps()).world.terrain, OpenGround)
    assert "not the server's" in logs[0]["cause"]

    write(tmp_path / "baseoa/below.pk3dir" / path, game_data.read(path))
    assert not isinstance(next(recording.steps()).world.terrain, OpenGround)


def test_a_tournament_plays_maps_with_odd_names_and_keeps_each_match_in_its_folder(game_data, tmp_path):
    base = copy_of_game(game_data, tmp_path / "game")
    for name in ("six+", "sub/a b"):
        for suffix in (".bsp", ".aas"):
            write(base / f"maps/{name}{suffix}", game_data.read(f"maps/aggressor{suffix}"))
    (tmp_path / "t.toml").write_text(TOURNAMENT)
    words = ["tournament", tmp_path / "t.toml", "--data", base, "--out", tmp_path / "out", "--jobs", "1", "--json"]
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
    assert {row["map"] for row in json.loads(done.stdout)["matches"]} == {"six+", "sub/a b"}
    assert len(list(tmp_path.glob("out/matches/*/result.json"))) == 2
