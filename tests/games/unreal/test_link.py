import asyncio
import json

import pytest
from structlog.testing import capture_logs

from botclient import Bot, Brain, Chat, Intent, JoinOptions, Kill, MapStarted, Mode, Spawned, Team, Vec3, connect
from botclient.errors import Disconnected, Kicked, Refused, ServerFull, TimedOut, Unreachable, UsageError
from botclient.games.unreal import link
from botclient.world.intent import Controls
from protocol.gamebots.line import MAX_LINE_BYTES
from tests.commands import COMMAND
from tests.stand_in.driving import driving
from tests.stand_in.server import PATIENCE_S, StandIn

IMPATIENT = JoinOptions(silence_timeout_s=1.5)


class Idle(Brain):
    def step(self, world):
        return None


async def botclient(*arguments):
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(*COMMAND, *arguments, **pipes)
    out, errors = await process.communicate()
    return process.returncode, out.decode(), errors.decode()


async def test_the_right_password_lets_us_in_and_is_not_recorded(tmp_path):
    file = tmp_path / "session.gamebots"
    async with driving(JoinOptions(password="sesame", record=file), password="sesame") as bot:
        assert bot.world.me.alive
    assert b"> PASSWORD" in file.read_bytes()
    assert b"sesame" not in file.read_bytes()


@pytest.mark.parametrize(
    ("server_options", "password", "error", "words"),
    [
        ({"password": "sesame"}, "Sesame", Refused, "password is wrong"),
        ({"password": "sesame"}, "", Refused, "wants a password"),
        ({"password": "sesame"}, "a}b", UsageError, "braces"),
        ({"max_players": 0}, "", ServerFull, "is full"),
    ],
)
async def test_a_refusal_is_typed_and_leaves_an_older_recording(server_options, password, error, words, tmp_path):
    (file := tmp_path / "old.gamebots").write_text("old")
    async with StandIn(**server_options) as server:
        with pytest.raises(error, match=words):
            await Bot(Idle(), JoinOptions(password=password, connect_timeout_s=0.8, record=file)).play(server.address)
    assert file.read_text() == "old"


async def test_we_join_a_server_that_starts_late_and_give_up_on_one_that_never_does(monkeypatch):
    was_refused, open_connection = asyncio.Event(), asyncio.open_connection

    async def open_and_tell(*arguments, **options):
        try:
            return await open_connection(*arguments, **options)
        except ConnectionRefusedError:
            was_refused.set()
            raise

    async with StandIn() as server:
        server.drop_everyone()
        with pytest.raises(Unreachable, match="did not answer"):
            await Bot(Idle(), JoinOptions(connect_timeout_s=0.2)).play(server.address)
        monkeypatch.setattr(asyncio, "open_connection", open_and_tell)
        playing = asyncio.create_task(Bot(Idle()).play(server.address, 0.002))
        await asyncio.wait_for(was_refused.wait(), PATIENCE_S)
        await server.listen()
        await playing
        assert any(line.startswith("TURNTO") for line in server.commands)


@pytest.mark.parametrize("server_respawns", [True, False])
async def test_the_dead_come_back_with_the_first_weapons(server_respawns):
    async with driving(IMPATIENT) as bot:
        bot.server.game.give(bot.pawn, "Minigun")
        await bot.step(times=2)
        bot.pawn.auto_spawn = server_respawns
        bot.server.game.kill(bot.pawn, None, "Engine.Fell")
        await bot.until(lambda: len(bot.seen(Spawned)) == 2, steps=50)
        assert [(kill.killer, kill.victim, kill.means) for kill in bot.seen(Kill)] == [(None, 0, "Engine.Fell")]
        assert bot.world.me.ammo == {"assault_rifle": 100, "shield_gun": 999}
        assert ("RESPAWN" in bot.server.commands) != server_respawns
        assert bot.pawn.deaths == 1


async def test_a_pause_is_waited_out_but_silence_is_not():
    async with driving(IMPATIENT) as bot:
        bot.server.set_paused(True)
        stepping = asyncio.create_task(bot.step(times=3))
        pings = bot.server.commands.count("PING")
        # Three pings fit into the timeout, so a fourth shows that the answers have put it off.
        await bot.server.until(lambda: bot.server.commands.count("PING") >= pings + 4 or stepping.done())
        assert not stepping.done()
        bot.server.set_paused(False)
        await stepping
        bot.server.bots[0].send = bot.server.bots[0].messages.send = lambda *lines: None
        with pytest.raises(TimedOut):
            await bot.step(times=3)


@pytest.mark.parametrize(("dialect", "announced"), [("UT2004", True), ("UT2004", False), ("UT3", False)])
async def test_we_follow_a_map_change_and_the_end_of_a_match(dialect, announced, monkeypatch):
    monkeypatch.setattr(link, "KICK_WINDOW_S", 0.1)
    async with driving(IMPATIENT, dialect=dialect) as bot:
        before = bot.world.navigation
        bot.server.travel("DM-Mirror", announced)
        await bot.until(lambda: len(bot.seen(MapStarted)) == 2, steps=10)
        assert [event.map_name for event in bot.seen(MapStarted)] == ["DM-Hall", "DM-Mirror"]
        assert bot.world.navigation is not before
        goal = bot.world.items.where(lambda item: item.name == "flak_cannon")[0]
        await bot.until(lambda: bot.world.me.can_fire("flak_cannon"), Intent(goal=goal))


async def test_a_bot_rejoins_after_a_restart_but_not_after_a_kick():
    async with StandIn() as server:
        bot = Bot(Idle())
        playing = asyncio.create_task(bot.play(server.address))

        async def play_on():
            steps = bot.steps + 10
            await server.until(lambda: bot.steps >= steps or playing.done())

        await play_on()
        server.drop_everyone()
        await server.listen()
        await play_on()
        server.kick(server.bots[0].pawn)
        with pytest.raises(Kicked):
            await playing
        assert sum(line.startswith("INIT") for line in server.commands) == 2


async def test_ut3_is_not_rejoined_after_a_kick():
    async with driving(dialect="UT3") as bot:
        bot.server.kick(bot.pawn)
        with pytest.raises(Kicked):
            await bot.step(times=5)


async def test_an_endless_line_ends_the_session_with_its_cause():
    async with driving() as bot:
        bot.server.bots[0].writer.write(b"x" * (2 * MAX_LINE_BYTES))
        with pytest.raises(Disconnected, match="a line of more than"):
            await bot.step(times=5)


async def test_an_old_build_with_slower_batches_is_still_stepped_20_times_a_second():
    async with driving(least_vision_s=0.1) as bot:
        await bot.step(times=10)
        start_ms = bot.world.time_ms
        await bot.step(Intent(move=Vec3(0.0, 1.0, 0.0)), times=20)
        assert bot.world.time_ms - start_ms == 1000


async def test_teams_names_and_chat_stay_text():
    other = JoinOptions(name="Ren\xe9 {x}\r\nQUIT", team=Team.BLUE)
    async with driving(JoinOptions(team=Team.BLUE), teams=True) as bot, connect(bot.server.address, other) as mate:
        await mate.advance()
        mate.say('100% "x"}\r\nQUIT \x1b[2J', team_only=True)
        await mate.act(Controls())
        await mate.__aexit__()
        await bot.until(lambda: bot.seen(Chat) and bot.world.team_scores, steps=30)
        (chat,) = bot.seen(Chat)
        assert (chat.name, chat.text, chat.team_only) == ("René (x)  QUIT", '100% "x")  QUIT [2J', True)
        assert (bot.world.mode, bot.world.me.team, bot.world.team_scores[Team.BLUE]) == (Mode.TDM, Team.BLUE, 8)


async def test_a_flood_of_chat_keeps_its_first_lines_and_warns_of_the_rest():
    async with driving() as bot:
        with capture_logs() as logs:
            for number in range(link.MAX_QUEUED_CHAT + 2):
                bot.link.say(str(number))
        await bot.until(lambda: bot.seen(Chat))
        assert bot.seen(Chat)[0].text == "0"
        assert sum("dropped a line" in entry["event"] for entry in logs) == 2


async def test_without_nav_points_a_bot_still_plays():
    async with StandIn() as server:
        server.exports_nav_points = False
        async with connect(server.address) as session:
            await session.advance()
            assert session.world.navigation is None
            assert session.world.terrain.line_of_sight(Vec3(0.0, 0.0, 0.0), Vec3(900.0, 0.0, 0.0))


async def test_the_control_command_runs_the_server():
    async with StandIn(password="sesame", teams=True) as server:
        control = "control", server.control_address, "--password", "sesame"
        orders = "--map", "dm-mirror", "--add-bot", "Xan:7", "--team", "blue", "--speed", "4", "--pause", "--json"
        status, out, _ = await botclient(*control, *orders)
        state = json.loads(out)
        assert (status, state["map"], state["paused"], server.speed) == (0, "DM-Mirror", True, 4)
        assert state["players"] == [{"name": "Xan", "team": "blue"}]
        assert "ADDBOT {Name Xan} {Skill 7.0} {Team 1}" in server.commands
        status, _, errors = await botclient(*control, "--kick", "Xan", "--map", "DM-Hal")
        assert (status, errors.count("\n")) == (2, 1)
        assert "Did you mean 'DM-Hall'?" in errors
        assert "0 playing" in (await botclient(*control, "--kick", "Xan"))[1]
        assert server.ignored == []


async def test_connect_records_what_replay_reads(tmp_path):
    file = str(tmp_path / "session.gamebots")
    async with StandIn() as server:
        status, out, _ = await botclient("connect", server.address, "--minutes", "0.05", "--record", file, "--json")
    assert (status, json.loads(out)["players"][0]["minutes"]) == (0, 0.05)
    summary = json.loads((await botclient("replay", file, "--json"))[1])
    assert (summary["format"], summary["maps"], summary["complete"]) == ("transcript", ["DM-Hall"], True)
