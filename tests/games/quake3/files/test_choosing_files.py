"""The engine's order of files, and the choice of a server's map among ours."""

import os
import shutil

import numpy as np
import pytest
from structlog.testing import capture_logs

from botclient.errors import GameDataError
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.pak_lists import MissingPaks
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.matching.server_files import files_for, pak_checksum_of
from protocol.quake3.fields import ENTITY, ENTITY_WORDS
from tests.games.quake3.maps.test_gamedata import write_pak
from tests.toy_maps import yard

EDGE = "maps/edge.bsp"


def edge(version):
    """Each version has its one item in another place."""
    return yard().entity("item_health", (100 * version, 0, 16)).build()


def baselines_of(version):
    rows = np.zeros((1, ENTITY_WORDS), np.int32)
    rows[0, ENTITY["eType"]] = 2
    rows.view(np.float32)[0, ENTITY["pos.trBase[0]"]] = 100 * version
    return rows


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def configstrings(*paks, name="edge", mod=""):
    names = " ".join(f"{pak.parent.name}/{pak.stem}" for pak in paks)
    checksums = " ".join(str(pak_checksum_of(pak)) for pak in paks)
    return {
        0: f"\\mapname\\{name}",
        1: f"\\sv_referencedPaks\\{checksums}\\sv_referencedPakNames\\{names}\\fs_game\\{mod}",
    }


@pytest.fixture
def base(tmp_path):
    for version in (1, 2, 3):
        write_pak(tmp_path / f"baseoa/edge_v{version}.pk3", {EDGE: edge(version)})
    return tmp_path / "baseoa"


def test_the_order_is_mod_then_loose_then_paks_and_pk3dirs_by_name(base):
    write(base / "edge_v25.pk3dir/Maps/EDGE.bsp", b"pk3dir")
    write(base / EDGE, b"loose")
    write_pak(base / "_first.pk3", {EDGE: "an underscore sorts after capitals"})
    write_pak(base.parent / "mod/a.pk3", {EDGE: "mod"})
    copies = GameData.find(base.parent, "mod").copies(EDGE)
    places = [copy.path.relative_to(base.parent).parts[1] for copy in copies]
    assert places == ["a.pk3", "maps", "_first.pk3", "edge_v3.pk3", "edge_v25.pk3dir", "edge_v2.pk3", "edge_v1.pk3"]


def test_the_home_folder_overrules_the_installation(tmp_path, monkeypatch):
    monkeypatch.delenv("BOTCLIENT_DATA", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BOTCLIENT_CACHE", str(tmp_path))
    for folder, pak in ((".openarena", "a"), ("openarena/usr/share/games/openarena", "z")):
        (tmp_path / folder).mkdir(parents=True)
        write_pak(tmp_path / folder / f"baseoa/{pak}.pk3", {EDGE: pak})
    assert GameData.find().read(EDGE) == b"a"


def test_each_unreadable_file_is_one_warning(base):
    write(base / "empty.pk3", b"")
    write(base / "truncated.pk3", (base / "edge_v1.pk3").read_bytes()[:100])
    write(base / EDGE, b"")
    (base / "broken.pk3").symlink_to("nowhere")
    os.mkfifo(base / "fifo.pk3")
    (base / "maps/circle").symlink_to(base / "maps")
    with capture_logs() as logs:
        assert [GameData.find(base).read(EDGE) for _ in range(2)] == [edge(3)] * 2
    assert len(logs) == 5


def test_the_servers_pak_counts_wherever_it_is_and_whatever_it_is_called(base):
    server = configstrings(base / "edge_v2.pk3")
    write(base / EDGE, edge(4))
    assert files_for(base.parent, server).read(EDGE) == edge(2)
    (base.parent / "elsewhere").mkdir()
    shutil.move(base / "edge_v2.pk3", base.parent / "elsewhere/renamed.pk3")
    assert files_for(base.parent, server).read(EDGE) == edge(2)


def test_another_map_of_the_same_name_is_refused(base):
    server = configstrings(base / "edge_v2.pk3")
    (base / "edge_v2.pk3").unlink()
    with (
        capture_logs() as logs,
        pytest.raises(MissingPaks, match=r"not the server's.*edge_v2\.pk3.*--download") as error,
    ):
        files_for(base, server)
    assert logs == []  # nothing is said of a download that was never made
    assert [pak.name for pak in error.value.paks] == ["baseoa/edge_v2"]


def test_items_decide_where_no_checksum_does(base):
    assert files_for(base, configstrings()).read(EDGE) == edge(3)
    assert files_for(base, configstrings(), baselines_of(1)).read(EDGE) == edge(1)
    with pytest.raises(GameDataError, match="not the server's"):
        files_for(base, configstrings(), baselines_of(4))


def test_the_base_game_and_the_mod_are_the_servers(base):
    root = base.parent
    write_pak(root / "baseq3/pak0.pk3", {"default.cfg": "quake"})
    write(root / "baseq3" / EDGE, edge(4))
    write(root / "Mod" / EDGE, edge(5))
    assert files_for(root, configstrings(root / "baseq3/pak0.pk3")).read(EDGE) == edge(4)
    assert files_for(root, configstrings(root / "baseq3/pak0.pk3", mod="mod")).read(EDGE) == edge(5)


def test_a_name_that_the_server_sends_with_dots_is_found(base):
    write(base / "maps/100%é.bsp", edge(4))
    assert files_for(base, configstrings(name="100...")).read("maps/100....bsp") == edge(4)


def test_a_level_follows_its_file(base):
    before = load_level(GameData.find(base), "edge", navigation=False)
    write_pak(base / "edge_v3.pk3", {EDGE: edge(40)})
    assert load_level(GameData.find(base), "edge", navigation=False).checksum != before.checksum
