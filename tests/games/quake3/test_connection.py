"""Joining, staying and leaving, against the real server."""

import asyncio
import contextlib
import shutil
import socket
import zipfile

import pytest

from benchmarks.relay import Faults, Relay
from botclient import (
    Bot,
    Chat,
    GameDataError,
    Intent,
    JoinOptions,
    Kicked,
    Kill,
    LocalServer,
    MapStarted,
    Mode,
    Refused,
    ServerFull,
    ServerOptions,
    Spawned,
    Team,
    Unreachable,
    UsageError,
    Vec3,
    connect,
)
from botclient.bot.registry import make_brain
from botclient.games.address import Address
from botclient.games.quake3.query import query_info, query_status, rcon
from protocol.quake3.netchan import Framing
from tests.live import Scripted, play_on, playing, tallies, until

pytestmark = pytest.mark.usefixtures("game_data")


def server_with(speed=10, mode=Mode.FFA, **cvars):
    return LocalServer(ServerOptions("aggressor", mode, speed, cvars=cvars))


@contextlib.contextmanager
def silent_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        yield Address(*udp.getsockname())


async def runs_about(bot):
    """Tell whether the server obeys the bot's moves."""
    bot.brain.script = lambda world: Intent(move=Vec3.from_angles(world.time_ms / 10))
    await until(lambda: bot.brain.world.me.velocity.flat().length > 200, bot)
    bot.brain.script = lambda world: None
    await until(lambda: bot.brain.world.me.velocity.length == 0, bot)
    return True


@pytest.mark.parametrize(
    ("cvars", "framing"),
    [
        ({"sv_pure": 1, "g_delagHitscan": 0}, Framing.LEGACY),
        ({"sv_pure": 1, "com_legacyprotocol": 68}, Framing.MODERN),
        ({"sv_pure": 0, "com_protocol": 72}, Framing.MODERN),
    ],
)
async def test_breaker_kills_built_in_bots_before_and_after_a_map_change(cvars, framing):
    async with server_with(25, **cvars) as server:
        for name in ("Sarge", "Major", "Grunt"):
            server.command(f"addbot {name} 1")
        async with playing(server.address, make_brain("breaker", "champion"), name="ours") as bot:
            assert bot.link._connection.session.framing is framing
            await until(lambda: "ours" in tallies(server) and tallies(server)["ours"].kills, bot)
            server.command("map oa_dm4")
            await until(lambda: bot.link.world.map_name == "oa_dm4" and bot.link.world.playing, bot)
            await until(lambda: tallies(server)["ours"].kills, bot)


async def test_it_plays_on_after_a_restart_and_an_intermission():
    async with server_with() as server, playing(server.address, Scripted()) as bot:
        server.command("map_restart 0")
        await until(lambda: len(bot.brain.seen(MapStarted)) == 2, bot)
        assert await runs_about(bot)
        server.command('set nextmap "map oa_dm4";set timelimit 1')
        await until(lambda: not bot.brain.world.playing, bot)
        await until(lambda: bot.brain.seen(MapStarted)[-1].map_name == "oa_dm4", bot)
        assert await runs_about(bot)


async def test_it_respawns_and_leaves_cleanly():
    async with server_with() as server:
        async with playing(server.address, Scripted(), name="ours") as bot:
            bot.link.command("kill")
            await until(lambda: len(bot.brain.seen(Spawned)) == 2, bot)
            assert [kill.means for kill in bot.brain.seen(Kill)] == ["MOD_SUICIDE"]
        await until(lambda: not tallies(server)["ours"].in_game)
        assert tallies(server)["ours"].suicides == 1  # leaving is not another


async def test_a_map_change_on_a_bad_network():
    faults = Faults(delay_ms=2, jitter_ms=15, loss=0.2, duplicates=0.1, junk=0.2)
    async with (
        server_with() as server,
        Relay(server.address, faults) as relay,
        playing(relay.address, Scripted()) as bot,
    ):
        link = bot.link
        server.command("map oa_dm4")
        await until(lambda: bot.brain.seen(MapStarted)[-1].map_name == "oa_dm4", bot)
        assert await runs_about(bot)
        assert bot.link is link
        assert link._connection.session.rejected_datagrams > 0


async def test_chat_stays_text_and_gets_past_flood_protection():
    async with server_with(sv_floodProtect=1) as server, playing(server.address, Scripted(), name="^1red") as bot:
        for line in ('100% "x";quit', "two\nlines", "third"):
            bot.link.say(line)
        await until(lambda: len(bot.brain.seen(Chat)) == 3, bot)
        assert [chat.text for chat in bot.brain.seen(Chat)] == ["100. 'x' quit", "two lines", "third"]
        assert {(chat.name, chat.player) for chat in bot.brain.seen(Chat)} == {("red", bot.brain.world.me.id)}


@pytest.mark.parametrize("team", [Team.RED, Team.BLUE, None])
async def test_it_joins_a_team(team):
    async with server_with(mode=Mode.TDM) as server, playing(server.address, Scripted(), team=team) as bot:
        await until(lambda: bot.brain.world.playing, bot)
        assert bot.brain.world.me.team in ([team] if team else [Team.RED, Team.BLUE])


async def test_a_wrong_password_is_refused_in_the_servers_words():
    async with server_with(g_password="sesame") as server:
        with pytest.raises(Refused, match="Invalid password") as refusal:
            await Bot(Scripted(), JoinOptions(password="hunter2")).play(server.address)
        assert "hunter2" not in str(refusal.value)
        async with playing(server.address, Scripted(), password="sesame"):
            pass


async def test_a_full_server_is_retried():
    async with server_with(sv_maxclients=1) as server:
        async with playing(server.address, Scripted()):
            with pytest.raises(ServerFull):
                await Bot(Scripted(), JoinOptions(connect_timeout_s=1.5)).play(server.address)
            waiting = asyncio.create_task(Bot(Scripted(), JoinOptions(name="next")).play(server.address, 0.01))
            await asyncio.sleep(0.3)
        await waiting


async def test_a_kick_is_not_retried():
    async with server_with() as server, playing(server.address, Scripted()) as bot:
        server.command("clientkick 0")
        with pytest.raises(Kicked):
            await bot.task


async def test_silence_ends_at_the_deadline():
    with silent_port() as address, pytest.raises(Unreachable, match="No answer"):
        await Bot(Scripted(), JoinOptions(connect_timeout_s=0.3)).play(address)


async def test_it_waits_for_a_late_server_and_rejoins_a_restarted_one():
    with silent_port() as address:
        options = ServerOptions("aggressor", speed=10, port=address.port)
    bot = Bot(Scripted(), JoinOptions(silence_timeout_s=1))
    bot.task = asyncio.create_task(bot.play(address))
    await asyncio.sleep(0.5)
    for sessions in (1, 2):
        async with LocalServer(options) as server:
            await until(lambda: len(bot.brain.seen(MapStarted)) == sessions, bot)  # noqa: B023
            server.kill()
    bot.task.cancel()


async def test_a_name_that_the_wire_cannot_carry_is_refused_locally():
    with silent_port() as address, pytest.raises(UsageError, match="name may not contain"):
        await Bot(Scripted(), JoinOptions(name="a\\b")).play(address)


async def test_missing_files_are_named(tmp_path, game_data):
    (tmp_path / "baseoa").mkdir()
    pak = tmp_path / "baseoa" / "only.pk3"
    async with server_with(sv_pure=1) as server:
        with zipfile.ZipFile(pak, "w") as archive:
            archive.writestr("readme.txt", "no maps")
        with pytest.raises(GameDataError, match=r"aggressor.*is missing"):
            await Bot(Scripted(), JoinOptions(data=tmp_path)).play(server.address)
        with zipfile.ZipFile(shutil.copy(pak, pak.with_name("map.pk3")), "w") as archive:
            archive.writestr("maps/aggressor.bsp", game_data.read("maps/aggressor.bsp"))
        with pytest.raises(GameDataError, match=r"pure.*pak6-patch088\.pk3"):
            await Bot(Scripted(), JoinOptions(name="other", data=tmp_path)).play(server.address)


async def test_more_bots_than_the_servers_burst_all_join_while_it_is_polled():
    async with server_with(1) as server, contextlib.AsyncExitStack() as stack:
        joins = [stack.enter_async_context(playing(server.address, Scripted(), name=f"b{n}")) for n in range(11)]
        await asyncio.gather(*joins, query_status(server.address))
        assert len((await query_status(server.address)).players) == 11


async def test_a_loop_of_ones_own():
    async with server_with() as server, connect(server.address) as link:
        await link.advance()
        assert (link.world.map_name, link.world.me.weapon, link.world.me.health) == ("aggressor", "machinegun", 125)


async def test_info_and_rcon():
    async with server_with(1, rconPassword="sesame") as server:
        assert (await query_info(server.address))["mapname"] == "aggressor"
        assert "aggressor" in await rcon(server.address, "sesame", "mapname")
        assert "Bad rconpassword" in await rcon(server.address, "wrong", "mapname")


async def test_a_burst_of_commands_during_a_slow_step_does_not_drop_us():
    import time

    async with server_with() as server, playing(server.address, Scripted()) as bot:
        link = bot.link
        bot.brain.script = lambda world: time.sleep(0.3)
        await play_on(bot, 100)
        for number in range(200):
            server.command(f"say line{number}")
            await asyncio.sleep(0.005)
        await until(lambda: len(bot.brain.seen(Chat)) >= 200, bot)
        assert [chat.text for chat in bot.brain.seen(Chat)] == [f"line{number}" for number in range(200)]
        assert bot.link is link
