"""Entering a real pure server whose map we lack, with an empty cache."""

import asyncio
import contextlib
import itertools
import subprocess

import pytest
from aiohttp import web

from benchmarks.relay import Faults, Relay
from botclient import Bot, GameDataError, JoinOptions, LocalServer, MapStarted, Recording, ServerOptions, places
from botclient.bot.registry import make_brain
from botclient.games.quake3 import connection
from botclient.games.quake3.downloads import over_udp
from botclient.games.quake3.maps.level import load_level
from tests.commands import COMMAND
from tests.games.quake3.downloads.web import always, pak_bytes, serving
from tests.live import PATIENCE_S, Scripted, playing, runs_about, tallies, until

MODERN = {"com_legacyprotocol": 68}
UDP = {"sv_allowDownload": 1, "sv_dlRate": 0}

_changes = itertools.count()


@pytest.fixture(scope="module")
def pak(game_data):
    load_level(game_data, "aggressor")  # so that its graph is in the cache, which the copy shares
    files = {f"maps/edge.{kind}": game_data.read(f"maps/aggressor.{kind}") for kind in ("bsp", "aas")}
    return pak_bytes(files, padding_bytes=70_000)  # that alone is more blocks than there may be commands


@pytest.fixture
def downloads(pak, tmp_path, monkeypatch):
    """The folder of downloads, in a cache that holds none."""
    cache = tmp_path / "cache"
    cache.mkdir()
    for kept in places.cache_dir().iterdir():
        if kept.name != "downloads":
            (cache / kept.name).symlink_to(kept)
    monkeypatch.setenv("BOTCLIENT_CACHE", str(cache))
    return cache / "downloads"


async def change_map(server, name):
    mark = f"change {next(_changes)} is done"
    server.command(f"map {name};echo {mark}")
    await until(lambda: any(line.startswith(mark) for line in list(server.console)))
    server.check()


@contextlib.asynccontextmanager
async def server_with_pak(pak, map_name="edge", url="", speed=10, name="edge_v2", **cvars):
    options = ServerOptions("aggressor", speed=speed, cvars={"sv_pure": 1, "sv_dlURL": url, **cvars})
    async with LocalServer(options) as server:
        (server.folder / f"{name}.pk3").write_bytes(pak)
        await change_map(server, "aggressor")  # at which it finds the new file
        await change_map(server, map_name)
        yield server


def contents_of(folder):
    return [path.read_bytes() for path in folder.rglob("*") if path.is_file()]


def udp_transfers(server):
    return sum("clientDownload" in line and "beginning" in line for line in list(server.console))


@contextlib.contextmanager
def connecting(server, *flags):
    """Yield a running `connect --download` that leaves after a few steps."""
    words = [*COMMAND, "connect", str(server.address), "--download", "--brain", "breaker", "--minutes", "0.01", *flags]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


async def assert_plays(process):
    _, said = await asyncio.to_thread(process.communicate, timeout=PATIENCE_S)
    assert (process.returncode, "Playing edge" in said) == (0, True), said


def halting(pak, may_finish):
    """Return an answer that sends half of the file, and the rest once it may."""

    async def answer(request):
        response = web.StreamResponse(headers={"Content-Length": str(len(pak))})
        await response.prepare(request)
        await response.write(pak[: len(pak) // 2])
        await may_finish.wait()
        await response.write(pak[len(pak) // 2 :])
        return response

    return answer


async def test_without_the_flag_the_error_names_it(pak, downloads):
    async with server_with_pak(pak, **UDP) as server:
        with pytest.raises(GameDataError, match=r"edge_v2\.pk3.*--download"):
            await Bot(Scripted()).play(server.address, 0.01)
    assert contents_of(downloads) == []


@pytest.mark.parametrize("way", ["HTTP", "UDP"])
async def test_it_fetches_the_map_and_fights_there(pak, downloads, way):
    shown = []
    async with (
        serving(always(pak)) as (url, paths),
        server_with_pak(pak, url=url if way == "HTTP" else "", speed=25, **UDP) as server,
    ):
        options = {"name": "ours", "download": True, "progress": lambda *report: shown.append(report)}
        async with playing(server.address, make_brain("breaker", "champion"), **options) as bot:
            assert bot.link.world.map_name == "edge"
            for name in ("Sarge", "Major", "Grunt"):
                server.command(f"addbot {name} 1")
            await until(lambda: "ours" in tallies(server) and tallies(server)["ours"].kills, bot)
        await Bot(Scripted()).play(server.address, 0.01)  # the cache serves without the flag
        assert (paths, udp_transfers(server)) == ((["/q3/baseoa/edge_v2.pk3"], 0) if way == "HTTP" else ([], 1))
    assert contents_of(downloads) == [pak]
    assert any(stage == "Downloading baseoa/edge_v2.pk3" and 0 < done < 1 for stage, done in shown)


@pytest.mark.parametrize(("cvars", "suffix"), [({}, ".pcap"), (MODERN, ".dm_71")], ids=["legacy", "modern"])
async def test_after_a_map_change_under_loss_udp_stands_in_for_http_and_the_recording_replays(
    pak, downloads, tmp_path, cvars, suffix
):
    record, faults = tmp_path / f"session{suffix}", Faults(loss=0.05, duplicates=0.05)
    async with (
        serving(always(status=404)) as (url, paths),
        server_with_pak(pak, "aggressor", url, **UDP, **cvars) as server,
        Relay(server.address, faults) as relay,
        playing(relay.address, Scripted(), download=True, record=record) as bot,
    ):
        link = bot.link
        await change_map(server, "edge")
        await until(lambda: bot.brain.seen(MapStarted)[-1].map_name == "edge", bot)
        await runs_about(bot)
        assert (bot.link, len(paths), udp_transfers(server)) == (link, 1, 1)
    assert contents_of(downloads) == [pak]
    starts = [event for step in Recording(record).steps() for event in step.events if isinstance(event, MapStarted)]
    assert [start.map_name for start in starts] == ["aggressor", "edge"]


async def test_a_slow_udp_download_outlasts_more_commands_than_the_server_keeps_and_a_map_change(
    pak, downloads, monkeypatch
):
    monkeypatch.setattr(over_udp, "COMMAND_FETCH_INTERVAL_S", 0.25)
    async with server_with_pak(pak, sv_allowDownload=1, sv_dlRate=5) as server:
        bot = Bot(Scripted(), JoinOptions(download=True))
        bot.task = asyncio.create_task(bot.play(server.address, rejoin=False))
        await until(lambda: udp_transfers(server), bot)
        stream = bot.link._connection.session.stream
        for _ in range(3):
            expected = stream.command_sequence + 30
            for number in range(30):
                server.command(f"say {number}")
            await until(lambda: stream.command_sequence >= expected, bot)  # noqa: B023
        await change_map(server, "aggressor")
        server.command("set sv_dlRate 0")
        await until(lambda: bot.steps, bot)
        await runs_about(bot)
        assert [start.map_name for start in bot.brain.seen(MapStarted)] == ["aggressor"]
        bot.task.cancel()
        await asyncio.gather(bot.task, return_exceptions=True)
    assert contents_of(downloads) == [pak]


async def test_a_file_that_cannot_be_had_stops_nothing_if_the_map_does_without(game_data, downloads):
    """The server lists a file from which it has read a script, and that might have held the map too."""
    extra = pak_bytes({"botfiles/items.c": game_data.read("botfiles/items.c")})
    async with (
        serving(always(status=404)) as (url, paths),
        server_with_pak(extra, "aggressor", url, name="z_extra") as server,
    ):
        bot = Bot(Scripted(), JoinOptions(download=True))
        await bot.play(server.address, 0.01)
    assert (bot.brain.world.map_name, paths) == ("aggressor", ["/q3/baseoa/z_extra.pk3"])


async def test_a_server_that_offers_nothing_is_named(pak, downloads):
    async with server_with_pak(pak, sv_allowDownload=5) as server:
        with pytest.raises(GameDataError, match=r"edge_v2\.pk3.*sv_allowDownload is 5"):
            await Bot(Scripted(), JoinOptions(download=True)).play(server.address, 0.01)
        server.command("set sv_allowDownload 1")
        (server.folder / "edge_v2.pk3").unlink()
        with pytest.raises(GameDataError, match="not found on server"):
            await Bot(Scripted(), JoinOptions(download=True)).play(server.address, 0.01)
    assert contents_of(downloads) == []


async def test_bots_in_two_processes_fetch_once_and_stay_connected_while_they_wait(pak, downloads, monkeypatch):
    monkeypatch.setattr(connection, "MAX_QUEUED_UPDATES", 1000)
    may_finish, shown = asyncio.Event(), []
    async with serving(halting(pak, may_finish)) as (url, paths), server_with_pak(pak, url=url) as server:
        with connecting(server, "--count", "2") as process:
            await until(lambda: paths or process.poll() is not None)
            bot = Bot(
                Scripted(), JoinOptions(name="ours", download=True, progress=lambda *report: shown.append(report))
            )
            bot.task = asyncio.create_task(bot.play(server.address, 0.01, rejoin=False))
            await until(lambda: ("Waiting for baseoa/edge_v2.pk3", 0) in shown, bot)
            session = bot.link._connection.session
            await until(lambda: session._incoming_sequence > 1.2 * connection.MAX_QUEUED_UPDATES, bot)
            may_finish.set()
            await bot.task
            await assert_plays(process)
    assert (len(paths), contents_of(downloads)) == (1, [pak])


async def test_a_download_cut_by_kill_9_is_made_good_by_the_next(pak, downloads):
    may_finish = asyncio.Event()
    async with serving(halting(pak, may_finish)) as (url, _), server_with_pak(pak, url=url) as server:
        with connecting(server) as process:
            await until(lambda: any(contents_of(downloads)) or process.poll() is not None)
        assert [path.suffix for path in downloads.rglob("*.pk3*")] == [".partial"]
        with pytest.raises(GameDataError, match="--download"):
            await Bot(Scripted(), JoinOptions(name="no flag")).play(server.address, 0.01)
        may_finish.set()
        async with playing(server.address, Scripted(), name="next", download=True) as bot:
            await runs_about(bot)
    assert contents_of(downloads) == [pak]
