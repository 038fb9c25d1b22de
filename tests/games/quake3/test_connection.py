"""Joining, staying and leaving, against the real server."""

import asyncio
import contextlib
import shutil
import socket
import threading
import time
import zipfile
from functools import partial
from unittest.mock import patch

import pytest

from botclient import (
    Bot,
    Chat,
    Controls,
    GameDataError,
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
    connect,
)
from botclient.bot.registry import make_brain
from botclient.games.address import Address
from botclient.games.quake3 import map_entry
from botclient.games.quake3.query import query_status
from protocol.quake3.handshake import Handshake
from protocol.quake3.netchan import Framing
from protocol.quake3.stream import ServerStream
from tests.live import PATIENCE_S, Scripted, play_on, playing, runs_about, server_with, tallies, until

pytestmark = pytest.mark.usefixtures("game_data")


@contextlib.contextmanager
def silent_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        yield Address(*udp.getsockname())


@contextlib.contextmanager
def calls_of(owner, name):
    """Yield the list of a method's calls, as they happen. The method still runs."""
    with patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as method:
        yield method.call_args_list


async def say_many_lines(server, bot):
    """Say far more lines than the server keeps unacknowledged, each few once the last have arrived. Return them."""
    lines = [f"line{number}" for number in range(200)]

    def has_arrived(line):
        return any(line in text for call in calls for _, text in call.args[1].commands)

    for start in range(0, len(lines), 10):
        few = lines[start : start + 10]
        with calls_of(ServerStream, "apply") as calls:
            for line in few:
                server.command(f"say {line}")
            await until(partial(has_arrived, few[-1]), bot)
    return lines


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
        await runs_about(bot)
        server.command('set nextmap "map oa_dm4";set timelimit 1')
        await until(lambda: not bot.brain.world.playing, bot)
        await until(lambda: bot.brain.seen(MapStarted)[-1].map_name == "oa_dm4", bot)
        await runs_about(bot)


async def test_it_respawns_and_leaves_cleanly():
    async with server_with() as server:
        async with playing(server.address, Scripted(), name="ours") as bot:
            bot.link.command("kill")
            await until(lambda: len(bot.brain.seen(Spawned)) == 2, bot)
            assert [kill.means for kill in bot.brain.seen(Kill)] == ["MOD_SUICIDE"]
        await until(lambda: not tallies(server)["ours"].in_game)
        assert tallies(server)["ours"].suicides == 1  # leaving is not another


async def test_chat_stays_text_and_gets_past_flood_protection():
    async with server_with(sv_floodProtect=1) as server, playing(server.address, Scripted(), name="^1red") as bot:
        for line in ('100% "x";quit', "two\nlines", "third"):
            bot.link.say(line)
        await until(lambda: len(bot.brain.seen(Chat)) == 3, bot)
        assert [chat.text for chat in bot.brain.seen(Chat)] == ["100. 'x' quit", "two lines", "third"]
        assert {(chat.name, chat.player) for chat in bot.brain.seen(Chat)} == {("red", bot.brain.world.me.id)}


async def test_a_bot_that_lags_loses_no_command_to_flood_protection():
    async with server_with(5, sv_floodProtect=1) as server, connect(server.address) as link:
        world = link.world

        async def play_for(game_ms):
            end_ms = world.time_ms + game_ms
            while world.time_ms < end_ms:
                await link.act(Controls())
                await link.advance()

        async def fall_behind(game_ms):
            await until(lambda: link._connection.server_time_ms >= world.time_ms + game_ms)

        await link.advance()
        await play_for(3000)
        link.say("late")
        link.say("on time")
        await fall_behind(700)
        await link.act(Controls())
        await fall_behind(1100)
        await link.advance()
        await play_for(10_000)
        assert [chat.text for chat in world.chat] == ["late", "on time"]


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
            patient = Bot(Scripted(), JoinOptions(name="next", connect_timeout_s=PATIENCE_S))
            with calls_of(Handshake, "receive") as replies:
                waiting = asyncio.create_task(patient.play(server.address, 0.01))
                await until(lambda: any(b"full" in reply.args[1] for reply in replies))
        await waiting


async def test_a_kick_is_not_retried():
    async with server_with() as server, playing(server.address, Scripted()) as bot:
        server.command("clientkick 0")
        with pytest.raises(Kicked):
            await bot.task


async def test_silence_ends_at_the_deadline():
    with silent_port() as address, pytest.raises(Unreachable, match="No answer"):
        await Bot(Scripted(), JoinOptions(connect_timeout_s=0.3)).play(address)


async def test_it_waits_for_a_server_that_starts_later():
    with silent_port() as address:
        options = ServerOptions("aggressor", speed=10, port=address.port)
    bot = Bot(Scripted(), JoinOptions(connect_timeout_s=PATIENCE_S))
    with calls_of(Handshake, "request") as requests:
        waiting = asyncio.create_task(bot.play(address, 0.01))
        await until(lambda: len(requests) >= 3)
    async with LocalServer(options):
        await waiting
    assert bot.brain.seen(MapStarted)


async def test_a_ban_is_refused_in_the_servers_words_and_not_retried():
    async with server_with() as server, playing(server.address, Scripted()) as bot:
        server.command("banaddr 127.0.0.1;clientkick 0")
        with pytest.raises(Kicked):
            await bot.task
        with pytest.raises(Refused, match="banned") as refusal:
            await Bot(Scripted()).play(server.address, 0.01)
        assert not isinstance(refusal.value, ServerFull)


async def test_coming_straight_back_waits_until_the_server_allows_it():
    options = JoinOptions()
    async with server_with(1) as server:
        for _ in range(2):
            async with connect(server.address, options) as link:
                await link.advance()
                assert link.world.playing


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


async def test_32_bots_from_one_address_all_join_while_its_status_is_polled():
    async with server_with(1) as server, contextlib.AsyncExitStack() as stack:
        joins = (stack.enter_async_context(playing(server.address, Scripted(), name=f"b{n}")) for n in range(32))
        joining = asyncio.gather(*joins)
        while not joining.done():
            await query_status(server.address)
            await asyncio.wait([joining], timeout=1)
        assert len({bot.link._connection.session.qport for bot in await joining}) == 32
        assert len((await query_status(server.address)).players) == 32


async def test_a_loop_of_ones_own():
    async with server_with() as server, connect(server.address) as link:
        await link.advance()
        assert (link.world.map_name, link.world.me.weapon) == ("aggressor", "machinegun")
        assert 100 <= link.world.me.health <= 125  # it counts down from the moment of spawning


def think_slowly(world):
    time.sleep(0.3)  # the slowness under test, not a wait


def raise_mostly(world):
    if world.time_ms % 200:
        raise ZeroDivisionError


async def test_a_burst_of_commands_during_a_slow_step_does_not_drop_us():
    async with server_with() as server, playing(server.address, Scripted()) as bot:
        link = bot.link
        bot.brain.script = think_slowly
        await play_on(bot, 100)
        lines = await say_many_lines(server, bot)
        await until(lambda: len(bot.brain.seen(Chat)) >= len(lines), bot)
        assert [chat.text for chat in bot.brain.seen(Chat)] == lines
        assert bot.link is link


async def test_a_burst_of_commands_while_the_map_loads_does_not_drop_us(monkeypatch):
    is_loading, may_finish, load_level = threading.Event(), threading.Event(), map_entry.load_level

    def load_slowly(*arguments):
        is_loading.set()
        may_finish.wait(PATIENCE_S)
        return load_level(*arguments)

    monkeypatch.setattr(map_entry, "load_level", load_slowly)
    async with server_with() as server:
        bot = Bot(Scripted())
        bot.task = asyncio.create_task(bot.play(server.address, rejoin=False))
        try:
            await until(is_loading.is_set, bot)
            lines = await say_many_lines(server, bot)
        finally:
            may_finish.set()
        await until(lambda: len(bot.brain.seen(Chat)) >= len(lines), bot)
        bot.task.cancel()
    assert [chat.text for chat in bot.brain.seen(Chat)] == lines


@pytest.mark.parametrize("trouble", [think_slowly, raise_mostly])
async def test_a_slow_or_raising_brain_gets_each_event_once_and_holds_up_no_other(trouble):
    async with (
        server_with(5) as server,
        playing(server.address, Scripted(), name="troubled") as troubled,
        playing(server.address, Scripted(), name="other") as other,
    ):
        troubled.brain.script = trouble
        for number in range(3):
            other.link.say(f"line{number}")
            other.link.command("kill")
            await until(lambda: len(other.brain.seen(Spawned)) == number + 2, other, troubled)  # noqa: B023
        await runs_about(other)
        await until(lambda: len(troubled.brain.seen(Kill)) >= 3, troubled)
        for kind, text in ((Chat, lambda chat: chat.text), (Kill, lambda kill: kill.victim)):
            assert list(map(text, troubled.brain.seen(kind))) == list(map(text, other.brain.seen(kind)))


async def test_console_lines_that_come_at_once_stay_whole():
    lines = [f"line {number} of the many that come at once" for number in range(30)]
    async with server_with() as server:
        for line in lines:
            server.command(f"echo {line}")
        await until(lambda: lines[-1] in "".join(server.console))
        assert [line.strip() for line in server.console][-30:] == lines
