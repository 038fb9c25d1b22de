import subprocess
import sys
import zipfile

import pytest

from botclient.errors import GameDataError
from botclient.games.library import MapInfo
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from tests.toy_maps import yard


def write_pak(path, files):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


@pytest.fixture
def base(tmp_path):
    arenas = '// a comment {\n{ map "Yard" longname "The Yard" type "single tourney ctf" }'
    write_pak(tmp_path / "baseoa/pak0.pk3", {"A.txt": "old", "maps/bare.bsp": "", "scripts/arenas.txt": arenas})
    write_pak(tmp_path / "baseoa/Pak1.PK3", {"a.TXT": "new", "maps/Yard.bsp": yard().build()})
    return tmp_path


def test_later_paks_win_and_case_does_not_matter(base):
    data = GameData.find(base)
    assert [pak.name for pak in data.paks] == ["Pak1.PK3", "pak0.pk3"]
    assert data.read("A.Txt") == b"new"
    assert data.names("MAPS/", ".bsp") == ["maps/bare.bsp", "maps/yard.bsp"]


def test_the_game_folder_itself_or_the_environment_may_name_the_data(base, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_DATA", str(base))
    paks = GameData.find().paks
    assert paks
    assert paks == GameData.find(base / "baseoa").paks


def test_arena_scripts_give_titles_and_modes(base):
    assert GameData.find(base).maps() == [MapInfo("bare", "bare", ()), MapInfo("yard", "The Yard", ("duel", "ctf"))]


def test_an_empty_folder_says_what_is_missing(tmp_path):
    with pytest.raises(GameDataError, match=r"baseoa/pak0\.pk3"):
        GameData.find(tmp_path)


def test_a_missing_map_says_where_to_put_it(base):
    with pytest.raises(GameDataError, match=r"'nowhere' is missing.*baseoa"):
        load_level(GameData.find(base), "nowhere")


def test_a_file_over_the_limit_is_refused(base):
    with pytest.raises(GameDataError, match="limit"):
        GameData.find(base).read("a.txt", limit=2)


def test_bots_of_a_process_share_a_level(base):
    first, second = (load_level(GameData.find(base), name, navigation=False) for name in ("yard", "YARD"))
    assert first is second
    assert not first.has_graph


def test_finding_the_game_loads_neither_numba_nor_scipy():
    check = (
        "import sys, botclient.games.quake3.files.gamedata; sys.exit('numba' in sys.modules or 'scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
