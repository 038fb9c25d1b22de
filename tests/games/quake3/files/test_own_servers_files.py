"""Files, names and settings on a real server."""

import tempfile

import pytest

from botclient import Bot, GameDataError, JoinOptions, LocalServer, ServerOptions, UsageError
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.server.folders import lend_files
from botclient.games.quake3.server.hosting import Quake3Hosting
from botclient.games.quake3.server.install import debian_base, find_server
from botclient.text import file_name_part
from tests.commands import wait_until
from tests.games.quake3.files.test_choosing_files import write
from tests.games.quake3.maps.test_gamedata import write_pak
from tests.live import Scripted, playing


def copy_of_game(game_data, root):
    (root / "baseoa").mkdir(parents=True)
    for pak in game_data.paks:
        (root / "baseoa" / pak.name).symlink_to(pak)
    return root / "baseoa"


@pytest.fixture
def base(game_data, tmp_path):
    return copy_of_game(game_data, tmp_path / "game")


def printed(server, text):
    return any(text in line for line in list(server.console))


@pytest.mark.parametrize("name", ["six+", "+quit", "-a b.c", "Sub/MiXed", "50%É"])
@pytest.mark.parametrize("folder", [".", "x.pk3dir"])
async def test_a_loose_map_of_any_name_is_played(game_data, base, name, folder):
    for suffix in (".bsp", ".aas"):
        write(base / folder / f"maps/{name}{suffix}", game_data.read(f"maps/aggressor{suffix}"))
    async with (
        LocalServer(ServerOptions(name.lower(), speed=10, data=base)) as server,
        playing(server.address, Scripted(), data=base),
    ):
        assert printed(server, "AAS initialized")
    assert "/" not in file_name_part(name)


async def test_a_loose_map_that_is_not_the_servers_is_refused(game_data, base, tmp_path):
    ours = copy_of_game(game_data, tmp_path / "ours")
    write(base / "maps/draft.bsp", game_data.read("maps/aggressor.bsp"))
    write(ours / "maps/draft.bsp", game_data.read("maps/oa_dm1.bsp"))
    async with LocalServer(ServerOptions("draft", speed=10, data=base)) as server:
        with pytest.raises(GameDataError, match="not the server's"):
            await Bot(Scripted(), JoinOptions(data=ours)).play(server.address)


async def test_a_pure_mod_is_played_on_its_own_map(game_data, base):
    write_pak(base / "z.pk3", {"maps/edge.bsp": game_data.read("maps/oa_dm1.bsp")})
    write_pak(base.parent / "mod/a.pk3", {"maps/edge.bsp": game_data.read("maps/aggressor.bsp")})
    async with (
        LocalServer(ServerOptions("edge", speed=10, data=base, cvars={"fs_game": "mod"})) as server,
        playing(server.address, Scripted(), data=base),
    ):
        assert server.log_path.parent.name == "mod"
        assert "InitGame" in server.log_path.read_text("latin-1")


def test_the_users_game_library_wins_and_no_file_of_theirs_is_written(base):
    debian = debian_base(find_server())
    libraries = list((debian.parent / "ioquake3/baseq3").glob("qagame*")) if debian else []
    if not libraries:
        pytest.skip("Debian's baseq3 library is not installed")
    (base / libraries[0].name).symlink_to(libraries[0])
    write(base / "games.log", b"mine")
    with LocalServer(ServerOptions("aggressor", data=base, cvars={"vm_game": 0, "sv_pure": 0})) as server:
        assert printed(server, "gamename: baseq3")
    assert (base / "games.log").read_bytes() == b"mine"


def test_folders_keep_their_order_when_they_are_lent_as_one(tmp_path):
    for folder, pak in (("top", "a"), ("middle", "a"), ("bottom", "z")):
        write_pak(tmp_path / folder / f"{pak}.pk3", {"which": folder})
    data = GameData(tmp_path / "top", tmp_path / "middle", tmp_path / "bottom")
    lend_files(data, tmp_path, "", "any", debian=None)
    assert [copy.read() for copy in GameData.find(tmp_path).copies("which")] == [b"top", b"middle", b"bottom"]


def test_settings_and_the_temporary_folder_stay_one_value(game_data, tmp_path, monkeypatch):
    (tmp_path / 'a+quit "b').mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / 'a+quit "b'))
    cvars = {"a+quit": "1+quit // x /* y", "com_x": "two words", "last": "set"}
    with LocalServer(ServerOptions("aggressor", cvars=cvars)) as server:
        for name in cvars:
            server.command(name)
        wait_until(lambda: printed(server, '"last" is'))
        assert all(printed(server, f'"{name}" is:"{value}^7"') for name, value in cvars.items())


@pytest.mark.parametrize(
    "options",
    [
        *({"cvars": {"com_x": value}} for value in ("1+quit", "a//b", "a/*", "--uri", "x" * 500)),
        *({"cvars": {"x": value}} for value in ('a"b', "a;quit", "a\nquit", " " * 1100 + "quit")),
        *({"cvars": {"fs_game": value}} for value in ("../x", "a+quit", "a b")),
        {"cvars": {"com_a+quit": 1}},
        *({"map": name} for name in ("a;quit", 'a"b', "a\nquit", "../a", "a" * 55)),
    ],
)
def test_what_cannot_stay_one_value_is_refused(game_data, options):
    with pytest.raises(UsageError) as error, LocalServer(ServerOptions(**options)):
        pass
    assert "\n" not in str(error.value)


def test_a_built_in_bots_name_stays_one_word():
    hosting = Quake3Hosting()
    assert hosting.add_bot_command("Mr // X", 3, "X", None) == 'addbot "Mr // X" 3 free 0 X'
    with pytest.raises(UsageError):
        hosting.add_bot_command("Sarge;quit", 3, "X", None)
