import socket

import pytest

from botclient import JoinOptions
from botclient.bot import bot as bot_module
from botclient.errors import Unreachable
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.server.process import LocalServer
from botclient.world.events import MapStarted
from tests.live import Scripted, playing, until


async def test_it_looks_the_name_up_until_the_server_is_back_and_then_gives_up(game_data, monkeypatch):
    """As in a container network, where a name is gone while its owner is down, and may come back elsewhere."""
    ports, failures, look_up = [], [], socket.getaddrinfo

    def resolve(host, port, *more):
        if not ports:
            failures.append(host)
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up("127.0.0.1", ports[0], *more)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(bot_module, "_REJOIN_PAUSE_S", 0.05)
    options = ServerOptions("aggressor", speed=10)
    async with LocalServer(options) as first, LocalServer(options) as second:
        ports.append(first.address.port)
        async with playing("localhost", Scripted()) as bot:
            ports.clear()
            first.command("quit")
            await until(lambda: len(failures) >= 2, bot)
            ports.append(second.address.port)
            await until(lambda: len(bot.brain.seen(MapStarted)) == 2, bot)

            monkeypatch.setattr(bot_module, "REJOIN_TIMEOUT_S", 0.2)
            bot.options = JoinOptions(connect_timeout_s=0.2)
            ports.clear()
            second.command("quit")
            with pytest.raises(Unreachable, match="does not resolve"):
                await bot.task
