"""The real server behind a relay that loses, delays, repeats and invents datagrams."""

import asyncio
import socket

import pytest

from benchmarks.relay import Faults, Relay
from botclient import Bot, Chat, JoinOptions, LocalServer, MapStarted, Recording, ServerOptions, World
from botclient.bot.registry import make_brain
from botclient.games.address import Address
from botclient.games.quake3.sockets import open_socket
from tests.live import PATIENCE_S, Scripted, play_on, playing, runs_about, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")

FRAMINGS = pytest.mark.parametrize("cvars", [{}, {"com_legacyprotocol": 68}], ids=["legacy", "modern"])


@FRAMINGS
async def test_a_map_change_under_loss_with_an_old_snapshot_arriving_late(cvars):
    faults = Faults(delay_ms=2, jitter_ms=15, loss=0.2, duplicates=0.1, junk=0.2)
    async with (
        server_with(**cvars) as server,
        Relay(server.address, faults) as relay,
        playing(relay.address, Scripted()) as bot,
    ):
        link, of_the_old_map = bot.link, relay.history[-1]
        server.command("map oa_dm4")
        await until(lambda: bot.brain.seen(MapStarted)[-1].map_name == "oa_dm4", bot)
        relay.inject(of_the_old_map)
        await until(lambda: link._connection.session.rejected_datagrams, bot)
        await runs_about(bot)
        assert (bot.link, link.world.map_name) == (link, "oa_dm4")


@FRAMINGS
async def test_no_stray_datagram_costs_the_session_or_a_chat_line(cvars):
    async with (
        server_with(5, **cvars) as server,
        Relay(server.address, Faults()) as relay,
        playing(relay.address, Scripted()) as bot,
    ):
        session, kinds = bot.link._connection.session, len(relay.strays())
        for kind in range(kinds):
            server.command(f"say {kind}")
            relay.inject(relay.strays()[kind])
            await play_on(bot, 100)
            assert session._incoming_sequence <= int.from_bytes(relay.history[-1][:4], "little")
        await runs_about(bot)
        await until(lambda: len(bot.brain.seen(Chat)) >= kinds, bot)
        assert bot.link._connection.session is session
        assert [chat.text for chat in bot.brain.seen(Chat)] == list(map(str, range(kinds)))


class LosingWelcomes(Relay):
    lost = 0

    def _from_server(self, datagram, sender):
        if b"connectResponse" in datagram:
            self.lost += 1
        else:
            super()._from_server(datagram, sender)


@FRAMINGS
async def test_it_joins_although_every_welcome_is_lost(cvars, tmp_path):
    async with server_with(**cvars) as server, LosingWelcomes(server.address, Faults()) as relay:
        bot = Bot(Scripted(), JoinOptions(record=tmp_path / "game.pcap"))
        await bot.play(relay.address, minutes=0.05, rejoin=False)
    assert relay.lost
    assert sum(1 for _ in Recording(tmp_path / "game.pcap").steps(use_map=False)) >= bot.steps > 10


def shots_learned(bot):
    return {
        (key, name): perceptron.weights.tolist()
        for key, page in bot.brain.selector.models.on_map(World(map_name="aggressor")).items()
        for name, perceptron in page.items()
    }


async def learning(address, server):
    """Return a bot that has learned from shots at an opponent, who has then left."""
    server.command("addbot Sarge 1")
    bot = Bot(make_brain("adaptive", "champion", settings={"weapons": "fuzzy"}), JoinOptions())
    bot.task = asyncio.create_task(bot.play(address))
    await until(lambda: shots_learned(bot), bot)
    server.command("kick Sarge")
    await until(lambda: not bot.link.world.players, bot)
    await play_on(bot, 4000)  # for the missiles in flight
    return bot


async def rejoins(bot, old_link):
    await until(lambda: bot.link not in (None, old_link) and bot.link.world.playing, bot)
    await play_on(bot, 500)
    bot.task.cancel()
    await asyncio.gather(bot.task, return_exceptions=True)


async def test_it_comes_back_with_what_it_learned_after_timing_out_without_a_network():
    faults = Faults()
    async with server_with() as server, Relay(server.address, faults) as relay:
        bot = await learning(relay.address, server)
        learned, link = shots_learned(bot), bot.link
        faults.loss = 1.0
        await until(lambda: bot.link is not link, bot)
        faults.loss = 0.0
        await rejoins(bot, link)
    assert shots_learned(bot) == learned


async def test_it_comes_back_with_what_it_learned_to_a_server_that_was_killed():
    async with server_with() as first:
        bot = await learning(first.address, first)
        learned, link = shots_learned(bot), bot.link
        first.kill()
    async with LocalServer(ServerOptions("aggressor", speed=10, port=first.address.port)):
        await rejoins(bot, link)
    assert shots_learned(bot) == learned


async def test_all_that_waits_in_a_socket_is_read_at_once():
    """Or a process that has fallen behind stays behind."""
    async with server_with() as server, Relay(server.address, Faults()) as relay:
        udp = await open_socket(relay.address)
        batches = []
        await udp.listen(batches.append)
        udp.send(b"hello")
        await until(lambda: relay._client)
        for number in range(20):
            relay.inject(bytes([number]))
        await until(lambda: batches)
        assert batches == [[bytes([number]) for number in range(20)]]
        udp.close()


async def test_a_request_gets_through_after_the_port_has_refused_one():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        udp = await open_socket(Address(*server.getsockname()))
        server.connect(server.getsockname())  # it keeps the port, and refuses everyone else
        udp.send(b"refused")
        await until(lambda: udp._stream._excq.qsize())
        server.connect(udp.own_address)
        server.settimeout(PATIENCE_S)
        await udp.exchange(b"again", 0)
        assert server.recv(100) == b"again"
        udp.close()
