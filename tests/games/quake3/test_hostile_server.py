"""What no real server does, from a made-up one on loopback."""

import asyncio
import contextlib
import itertools
import traceback

import pytest

from botclient import Bot, Disconnected, GameDataError, JoinOptions, Refused, TimedOut, connect
from botclient.games.address import Address
from botclient.games.quake3 import connection
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.entities import KNOWN_GAME_TYPES
from botclient.games.quake3.maps.level import load_level
from botclient.navigation import cache as navcache
from protocol.quake3 import connectionless
from tests.games.quake3.maps.test_gamedata import write_pak
from tests.live import Scripted, until
from tests.protocol.quake3.wire import CHALLENGE, command, from_server, gamestate, message, snapshot
from tests.toy_maps import yard

YARD = gamestate({0: "\\mapname\\yard"})


class MadeUpServer(asyncio.DatagramProtocol):
    """Answers `connect` with `answer`, and after a welcome sends `messages`, one a millisecond."""

    def __init__(self, messages, answer):
        self._messages, self._answer, self.task = messages, answer, None

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, datagram, client):
        if datagram.startswith(connectionless.MARKER + b"getchallenge"):
            self._transport.sendto(connectionless.build_text(f"challengeResponse {CHALLENGE}"), client)
        elif datagram.startswith(connectionless.CONNECT_PREFIX):
            self._transport.sendto(connectionless.build_text(self._answer), client)
            self.task = self.task or asyncio.create_task(self._talk(client))

    async def _talk(self, client):
        for sequence, payload in enumerate(self._messages, start=1):
            await asyncio.sleep(0.001)
            for datagram in from_server(sequence, payload):
                self._transport.sendto(datagram, client)


@contextlib.asynccontextmanager
async def serving(messages=(), answer="connectResponse"):
    transport, server = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: MadeUpServer(messages, answer), local_addr=("127.0.0.1", 0)
    )
    try:
        yield Address(*transport.get_extra_info("sockname"))
    finally:
        if server.task:
            server.task.cancel()
        transport.close()


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("BOTCLIENT_CACHE", str(tmp_path / "cache"))
    write_pak(tmp_path / "baseoa/pak0.pk3", {"maps/yard.bsp": yard().build()})
    load_level(GameData.find(tmp_path), "yard")
    return tmp_path


async def play(address, data, **options):
    await Bot(Scripted(), JoinOptions(data=data, silence_timeout_s=0.5, **options)).play(address, rejoin=False)


@pytest.mark.parametrize(
    "endless", [message(), message(snapshot(50)), message(command(1, "print"))], ids=["empty", "frozen", "talk"]
)
async def test_a_game_that_stands_still_times_out_however_much_is_sent(data, endless):
    async with serving(itertools.chain([message(YARD)], itertools.repeat(endless))) as address:
        with pytest.raises(TimedOut):
            await play(address, data)


async def test_endless_map_starts_end_the_session(data):
    starts = (each for n in itertools.count() for each in (message(YARD), message(snapshot(50 * n, flags=2))))
    async with serving(starts) as address:
        with pytest.raises(Disconnected, match="keeps starting maps"):
            await play(address, data)


async def test_huge_snapshots_that_nobody_takes_do_not_pile_up(data, monkeypatch):
    monkeypatch.setattr(connection, "MAX_QUEUED_BYTES", 2**22)
    crowd = message(snapshot(50, entities={number: {} for number in range(1000)}))
    deltas = (message(snapshot(50 * n, back=1)) for n in itertools.count(2))
    async with (
        serving(itertools.chain([message(YARD), crowd], deltas)) as address,
        connect(address, JoinOptions(data=data)) as link,
    ):
        await until(lambda: link._connection._ending)
        with pytest.raises(Disconnected, match=r"fell \d\d updates behind"):
            await link.advance()


@pytest.mark.parametrize("name", ["../../outside", "/etc/passwd", "\x1b[2J"])
async def test_a_maps_name_is_only_ever_looked_up_in_the_paks(data, name):
    (data / "outside.bsp").write_bytes(yard().build())
    async with serving([message(gamestate({0: f"\\mapname\\{name}"}))]) as address:
        with pytest.raises(GameDataError, match="is missing") as error:
            await play(address, data)
    assert "\x1b" not in str(error.value)


def test_made_up_game_types_share_one_graph_on_disk(data):
    for game_type in range(KNOWN_GAME_TYPES, KNOWN_GAME_TYPES + 3):
        level = load_level(GameData.find(data), "yard", game_type)
    assert len(list(navcache.cache_path(level.checksum, 0).parent.iterdir())) == 2


async def test_a_protocol_that_we_do_not_speak_is_refused_in_the_servers_words(data):
    async with serving(answer="print\nServer uses protocol version 91 (yours is 91).") as address:
        with pytest.raises(Refused, match="protocol version 91"):
            await play(address, data)


async def test_a_password_that_the_server_repeats_reaches_no_error(data):
    password = "sesame".upper()
    async with serving(answer=f"print\n{password} is wrong") as address:
        with pytest.raises(Refused, match=r"\(hidden\) is wrong") as refusal:
            await play(address, data, password=password)
    assert password not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    ("words", "setting"),
    [("Too many connections.", "sv_maxclientsPerIP"), ("Server is for low pings only", "sv_maxPing")],
)
async def test_a_limit_that_stops_us_is_named_and_not_retried(data, words, setting):
    async with serving(answer=f"print\n{words}\n") as address:
        with pytest.raises(Refused, match=f"{words}.*{setting}") as refusal:
            await Bot(Scripted(), JoinOptions(data=data)).play(address)
    assert type(refusal.value) is Refused
