"""Recordings made on the real server replay to what the bot saw."""

import json
import shutil
import subprocess

import pytest

from benchmarks.relay import Faults, Relay
from botclient import (
    Bot,
    Chat,
    Entrant,
    JoinOptions,
    Kill,
    MapStarted,
    Match,
    MatchPlan,
    Native,
    Recording,
    RecordingFile,
    Refused,
    ServerOptions,
    UsageError,
)
from botclient.bot.registry import make_brain
from botclient.capture.network import udp_datagrams
from botclient.games.recordings.files import Damage
from characteristics import load_character
from protocol.quake3.connectionless import CONNECT_PREFIX, parse_connect_request
from tests.commands import COMMAND, run
from tests.live import PATIENCE_S, Scripted, play_on, playing, server_with, until

pytestmark = pytest.mark.usefixtures("game_data")


def events_in(path):
    return [event for _, events in Recording(path).steps(use_map=True) for event in events]


def instant_brain():
    """A replay has no reaction time. With one, a bot's own pickup overtakes what others did just before."""
    return Scripted(character=load_character("champion"))


def has_steps(path):
    try:
        return any(Recording(path).steps(use_map=False))
    except UsageError:  # it is not there yet
        return False


@pytest.mark.parametrize("name", ["match.pcap", "match.dm_71"])
async def test_a_match_replays_to_the_events_that_its_bot_saw_and_twice_to_the_same_intents(tmp_path, name):
    players = [Entrant(character="champion"), Native("Sarge", 5), Native("Major", 5), Native("Grunt", 5)]
    match, seen = Match(MatchPlan(players, 0.5, server=ServerOptions("aggressor", speed="max"))), []
    seat = match.seats[0]
    seat.bot.listeners.append(lambda world, intent: seen.extend(world.events if seat.started else ()))
    await match.play(tmp_path, name)

    replayed = events_in(tmp_path / name)
    assert len(seen) > 20
    assert replayed[replayed.index(seen[0]) :][: len(seen)] == seen
    recording = Recording(tmp_path / name)
    assert recording.summary().complete
    first, again, other = (list(recording.play(make_brain("breaker", "human", seed), seed=seed)) for seed in (1, 1, 2))
    assert first == again
    assert first != other


async def test_a_match_leaves_a_demo_unless_told_not_to(tmp_path):
    plan = MatchPlan([Entrant()], 0.02, server=ServerOptions("aggressor", speed="max"))
    await Match(plan).play(tmp_path / "default")
    await Match(plan).play(tmp_path / "none", record=None)
    assert Recording(tmp_path / "default" / "recording.dm_71").summary().maps == ["aggressor"]
    assert not list((tmp_path / "none").glob("recording*"))


@pytest.mark.parametrize(
    ("name", "cvars"), [("a.pcap", {}), ("a.pcap", {"com_protocol": 72}), ("a.dm_71", {})], ids=str
)
async def test_a_recording_goes_on_through_a_map_change_and_a_rejoin(tmp_path, name, cvars):
    path = tmp_path / name
    async with (
        server_with(25, g_password="sesame", **cvars) as server,
        playing(server.address, instant_brain(), password="sesame", record=path) as bot,
    ):
        server.command("addbot Sarge 5")
        await play_on(bot, 1000)
        server.command("map oa_dm4")
        await until(lambda: len(bot.brain.seen(MapStarted)) == 2, bot)
        await play_on(bot, 1000)
        server.command("killserver;wait;map aggressor")
        await until(lambda: len(bot.brain.seen(MapStarted)) == 3, bot)
        bot.link.say("back again")
        bot.link.command("kill")
        await until(lambda: bot.brain.seen(Chat) and bot.brain.seen(Kill), bot)

    summary = Recording(path).summary()
    assert (summary.maps, summary.problems) == (["aggressor", "oa_dm4", "aggressor"], [])
    # What came in the instant before the server's goodbye is in the file, but never reached the brain.
    replayed = iter(events_in(path))
    assert next((event for event in bot.brain.events if event not in replayed), None) is None
    assert b"sesame" not in path.read_bytes()
    if path.suffix == ".pcap":
        payloads = [datagram.payload for datagram in udp_datagrams(RecordingFile(path).ip_packets(Damage()))]
        userinfos = [parse_connect_request(payload) for payload in payloads if payload.startswith(CONNECT_PREFIX)]
        assert userinfos
        assert all("name" in userinfo and "password" not in userinfo for userinfo in userinfos)


async def test_a_capture_of_a_bad_network_replays_to_what_the_bot_saw(tmp_path):
    faults = Faults(delay_ms=2, jitter_ms=15, loss=0.2, duplicates=0.1, junk=0.2)
    async with (
        server_with(25) as server,
        Relay(server.address, faults) as relay,
        playing(relay.address, instant_brain(), record=tmp_path / "a.pcap") as bot,
    ):
        server.command("addbot Sarge 5;addbot Major 5")
        await until(lambda: bot.brain.seen(Kill), bot)
    assert events_in(tmp_path / "a.pcap")[: len(bot.brain.events)] == bot.brain.events


async def test_a_refusal_leaves_an_older_recording_alone(tmp_path):
    path = tmp_path / "old.pcap"
    path.write_text("precious")
    async with server_with(25, g_password="sesame") as server:
        with pytest.raises(Refused):
            await Bot(Scripted(), JoinOptions(record=path)).play(server.address)
    assert path.read_text() == "precious"


async def test_a_full_disk_ends_the_recording_but_not_the_game(tmp_path):
    path = tmp_path / "full.pcap"
    path.symlink_to("/dev/full")
    if not path.exists():
        pytest.skip("this system has no /dev/full")
    async with server_with(25) as server, playing(server.address, Scripted(), record=path) as bot:
        await play_on(bot, 1000)
        assert bot.brain.world.playing


async def test_each_bot_of_a_killed_process_leaves_a_readable_recording(tmp_path):
    paths = tmp_path / "bot.dm_71", tmp_path / "bot-2.dm_71"
    async with server_with(25) as server:
        with subprocess.Popen([*COMMAND, "connect", str(server.address), "--count=2", f"--record={paths[0]}"]) as bots:
            try:
                await until(lambda: bots.poll() is not None or all(map(has_steps, paths)))
            finally:
                bots.kill()
    summary = json.loads(run("replay", paths[0], "--json").stdout)
    assert (summary["maps"], summary["complete"]) == (["aggressor"], False)
    assert [next(Recording(path).steps(use_map=False)).world.me.name for path in paths] == [
        "botclient-1",
        "botclient-2",
    ]


@pytest.mark.skipif(not shutil.which("tshark"), reason="tshark is not installed")
async def test_wireshark_reads_our_capture(tmp_path):
    async with server_with(25) as server, playing(server.address, Scripted(), record=tmp_path / "a.pcap") as bot:
        await play_on(bot, 500)
    command = ["tshark", "-nr", tmp_path / "a.pcap", "-d", f"udp.port=={server.address.port},quake3"]
    command += ["-o", "ip.check_checksum:TRUE", "-T", "fields", "-e", "frame.protocols", "-e", "ip.checksum.status"]
    lines = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=True).stdout.splitlines()
    assert len(lines) > 20
    assert all(line.startswith("raw:ip:udp:quake3") and line.endswith("\t1") for line in lines)
