"""A player's name reaches a server's console, where it must not pass for the server's own words."""

from types import SimpleNamespace

from botclient import Intent, LocalServer, ServerOptions
from botclient.games.quake3.server.live_log import Quake3LiveLog
from botclient.games.quake3.server.lockstep import Lockstep
from tests.live import Scripted, playing, until


async def test_chat_under_a_misleading_name_neither_stops_the_server_nor_opens_its_gate(game_data):
    async with LocalServer(ServerOptions("aggressor", speed=10)) as server:
        server.listeners.append(Lockstep(server)._hear)  # which would keep a line of its own out of the console
        stop = Lockstep(server)._announcements[0]  # as a player might have seen it in another match
        async with playing(server.address, Scripted(), name="ERROR: me") as bot:
            bot.brain.script = lambda world: Intent(say=stop)
            await until(lambda: any(line.startswith("ERROR: me") and stop in line for line in server.console), bot)
        assert not server.stopped


def test_no_name_makes_or_unmakes_a_capture(tmp_path):
    server = SimpleNamespace(log_path=tmp_path / "games.log", listeners=[])
    server.log_path.write_text("  0:00 ClientUserinfoChanged: 0 n\\X\\t\\1\n")
    log = Quake3LiveLog(server)
    [hear] = server.listeners
    hear(r'broadcast: print "X^7 captured the BLUE flag!\n"')
    hear("InitGame:^7\x19: hello")
    hear(r'broadcast: print "X captured the RED flag!^7 connected\n"')
    hear(r'broadcast: print "X captured the RED flag!^7 entered the game\n"')
    log.refresh()
    assert log.players["X"].captures == 1
