"""docker/start-ut2004.sh, with a script in the game's place."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "docker" / "start-ut2004.sh"
INI = "[IpDrv.MasterServerUplink]\r\nDoUplink=True\r\n"
FILES = {
    "game/System/ucc-bin-linux-amd64": '#!/bin/sh\necho "$@"; cat GameBots2004.u UT2004.ini; echo saved >> UT2004.ini',
    "game/System/UT2004.ini": INI,
    "game/Maps/DM-X.ut2": "",
    **{f"mod/GameBots2004.{suffix}": "the mod\n" for suffix in ("u", "ini", "ucl")},
}


def start(folder, missing=None):
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name != missing:
            (folder / name).write_bytes(content.encode())
    environment = os.environ | {"MAP": "DM-X", "GAME_TYPE": "BotTeamGame", "GAME_PASSWORD": "pw"}
    command = ["sh", SCRIPT, *(folder / name for name in ("game", "mod", "copy"))]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)


def test_the_server_starts_unannounced_and_leaves_the_users_files_alone(tmp_path):
    said = start(tmp_path).stdout
    assert said.startswith("server DM-X?game=GameBots2004.BotTeamGame?timelimit=999999?Password=pw ini=UT2004.ini")
    assert ("the mod" in said, "DoUplink=False" in said, "DoUplink=True" in said) == (True, True, False)
    assert (tmp_path / "game/System/UT2004.ini").read_bytes() == INI.encode()


@pytest.mark.parametrize(
    ("missing", "remedy"),
    [
        ("game/System/ucc-bin-linux-amd64", "set UT2004_DIR"),
        ("mod/GameBots2004.ucl", "set GAMEBOTS_DIR"),
        ("game/Maps/DM-X.ut2", "set MAP"),
    ],
)
def test_what_is_missing_gets_one_line(tmp_path, missing, remedy):
    done = start(tmp_path, missing)
    assert (done.returncode, done.stderr.count("\n"), remedy in done.stderr) == (1, 1, True)
