"""What other engines expect of a client, shown by Debian's server behind a relay that acts as they do."""

import asyncio

import pytest

from benchmarks.relay import Faults, Relay
from botclient import JoinOptions, MapStarted, Recording, connect
from protocol.quake3.connectionless import MARKER
from protocol.quake3.netchan import Framing
from tests.live import Scripted, playing, runs_about, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")


class SilentRelay(Relay):
    """Passes on nothing of the session until the client has sent some of it, as Quake3e does."""

    greetings_to_lose = 0
    has_heard_client = False

    def _from_client(self, datagram, sender):
        if not datagram.startswith(MARKER):
            if self.greetings_to_lose:
                self.greetings_to_lose -= 1
                return
            self.has_heard_client = True
        super()._from_client(datagram, sender)

    def _from_server(self, datagram, sender):
        if self.has_heard_client or datagram.startswith(MARKER):
            super()._from_server(datagram, sender)


@pytest.mark.parametrize(
    ("cvars", "framing", "lost"), [({}, Framing.LEGACY, 0), ({"com_legacyprotocol": 68}, Framing.MODERN, 2)]
)
async def test_it_joins_a_server_that_waits_for_the_client_to_speak_first(cvars, framing, lost, tmp_path):
    record = tmp_path / "session.pcap"
    async with server_with(sv_pure=1, **cvars) as server, SilentRelay(server.address, Faults()) as relay:
        relay.greetings_to_lose = lost
        async with playing(relay.address, Scripted(), record=record) as bot:
            assert bot.link._connection.session.framing is framing
            await runs_about(bot)
            server.command("map_restart 0")
            await until(lambda: len(bot.brain.seen(MapStarted)) == 2, bot)
            await runs_about(bot)
    recording = Recording(record)
    assert sum(1 for _ in recording.steps(use_map=False)) >= bot.steps
    assert not [line for line in recording.packets() if "damaged" in line]


async def test_it_joins_a_server_with_a_game_name_of_its_own():
    async with server_with(com_gamename="OurArena") as server, playing(server.address, Scripted()) as bot:
        assert bot.brain.world.map_name == "aggressor"


async def test_a_bot_rejoins_from_the_same_port_as_quake3e_knows_it_by_that():
    options, addresses = JoinOptions(), []
    async with server_with(sv_reconnectlimit=0) as server:
        for _ in range(2):
            async with connect(server.address, options) as link:
                await link.advance()
                addresses.append(link._connection._udp.own_address)
            await asyncio.sleep(0)  # asyncio closes a socket in its next turn
    assert addresses[0] == addresses[1]
