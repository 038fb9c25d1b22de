import asyncio
import gzip
import random

import dpkt
import pytest
from dpkt.tcp import TH_ACK, TH_FIN, TH_SYN

from botclient import Bot, JoinOptions, Kill, Recording, ShotResolved, UsageError
from botclient.bot.registry import make_brain
from tests.stand_in.server import StandIn

SERVER = b"\x0a\0\0\x01"
SEGMENT_BYTES = 1000
STRIDE_BYTES = 900
FIRST_SEQUENCE = 2**32 - 5000  # so that the numbers wrap


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """A session on the stand-in, over two maps: its transcript, and the events that the bot saw live."""
    path, events = tmp_path_factory.mktemp("gamebots") / "session.gamebots", []

    async def play():
        async with StandIn() as server:
            server.game.add("native")
            bot = Bot(make_brain("adaptive", "champion", 0, {}), JoinOptions(name="Ada", record=path))

            def watch(world, _):
                events.extend(world.events)
                if world.events_of(Kill):
                    server.travel("DM-Mirror")
                elif world.map_name == "DM-Mirror":
                    bot.played_ms = 10**9

            bot.listeners.append(watch)
            await bot.play(server.address, 5)

    asyncio.run(play())
    return path, events


def segments_of(data, rng):
    """Return the offset, payload and flags of small segments that overlap, with some out of order and one twice."""
    body = [(start, data[start : start + SEGMENT_BYTES], TH_ACK) for start in range(0, len(data), STRIDE_BYTES)]
    for index in rng.sample(range(1, len(body) - 2), len(body) // 10):
        body[index], body[index + 1] = body[index + 1], body[index]
    return [(-1, b"", TH_SYN | TH_ACK), *body, body[-2], (len(data), b"", TH_FIN | TH_ACK)]


def capture(path, transcript, *, hosts=(b"\x0a\0\0\x02",), skip=0, lose=None):
    """Write the session as TCP would carry it, without the first `skip` frames and the one numbered `lose`."""
    rng = random.Random(0)
    frames = []
    for host in hosts:
        for port, part in enumerate(transcript.read_bytes().split(b"< HELLO_BOT\n")[1:], start=40000):
            lines = [line[2:] + b"\r\n" for line in part.splitlines() if line.startswith(b"< ")]
            for start, payload, flags in segments_of(b"HELLO_BOT\r\n" + b"".join(lines), rng):
                sequence = (FIRST_SEQUENCE + start) % 2**32
                tcp = dpkt.tcp.TCP(sport=3005, dport=port, seq=sequence, flags=flags, data=payload)
                packet = dpkt.ip.IP(src=SERVER, dst=host, p=dpkt.ip.IP_PROTO_TCP, data=tcp)
                frames.append(bytes(dpkt.ethernet.Ethernet(data=packet)))
    kept = [frame for index, frame in enumerate(frames) if index >= skip and index != lose]
    with path.open("wb") as file:
        dpkt.pcap.Writer(file).writepkts((0, frame) for frame in kept)
    return path


def events_of(recording):
    return [event for step in recording.steps(use_map=False) for event in step.events]


def test_a_transcript_replays_to_the_events_that_the_bot_saw(session):
    path, live = session
    assert events_of(Recording(path)) == live
    assert any(isinstance(event, ShotResolved) for event in live)
    summary = Recording(path).summary()
    assert (summary.maps, summary.complete, len(summary.kills)) == (["DM-Hall", "DM-Mirror"], True, 1)
    assert {summary.kills[0].killer_name, summary.kills[0].victim_name} == {"Ada", "native"}


def test_a_capture_and_a_bare_stream_give_the_same_events(session, tmp_path):
    path, live = session
    recording = Recording(capture(tmp_path / "session.pcap", path))
    assert events_of(recording) == live
    assert ([client.name for client in recording.clients], recording.problems) == (["Ada"], [])
    bare = b"".join(line[2:] + b"\r\n" for line in path.read_bytes().splitlines() if line.startswith(b"< "))
    (tmp_path / "bare.gz").write_bytes(gzip.compress(bare, 1))
    assert events_of(Recording(tmp_path / "bare.gz")) == live


def test_a_brain_decides_the_same_in_each_replay_and_has_the_nav_graph(session):
    first, second = (list(Recording(session[0]).play(make_brain("sqlitebot", "human", 0, {}))) for _ in range(2))
    assert first == second
    assert any(decision.intent.goal and any(decision.controls.move) for decision in first)


def test_a_capture_of_two_bots_asks_which(session, tmp_path):
    path = capture(tmp_path / "two.pcap", session[0], hosts=(b"\x0a\0\0\x02", b"\x0a\0\0\x03"))
    with pytest.raises(UsageError, match="holds 2 clients"):
        Recording(path).summary()
    assert next(Recording(path, client=2).packets()) == "< HELLO_BOT"


@pytest.mark.parametrize(("damage", "words"), [({"skip": 100}, "after the handshake"), ({"lose": 100}, "lacks part")])
def test_a_damaged_capture_gives_what_it_can(session, tmp_path, damage, words):
    summary = Recording(capture(tmp_path / "damaged.pcap", session[0], **damage)).summary()
    assert (summary.maps, len(summary.kills)) == (["DM-Hall", "DM-Mirror"], 1)
    assert words in "; ".join(summary.problems)


def test_a_cut_or_newer_transcript_is_reported(session, tmp_path):
    whole, path = session[0].read_bytes(), tmp_path / "cut.gamebots"
    cut = whole.index(b"< MAPCHANGE")
    path.write_bytes(whole[: cut + 5])
    summary = Recording(path).summary()
    assert (len(summary.kills), summary.problems) == (1, [f"the file is cut off (at offset {cut})"])
    for content, words in ((whole[:2000], "cannot be replayed"), (whole.replace(b"version 1", b"version 2"), "newer")):
        path.write_bytes(content)
        with pytest.raises(UsageError, match=words):
            Recording(path).summary()


def test_positions_and_kills_hold_what_the_server_told_of_outside_our_view(tmp_path):
    beside = "PLR {Id foe} {Name Foe} {Location 0,900,44} {Rotation 0,1000,0}"
    own = "SLF {Id SELF_me} {BotId me} {Location 0,0,44} {Rotation 0,0,0} {Velocity 0,0,0} {Health 100}"
    start = "HELLO_BOT", "SHS", "NFO {Gametype BotDeathMatch} {Level DM-X}", "EHS", "INITED {BotId me}"
    death = "KIL {Id foe} {Killer other} {DamageType XWeapons.DamTypeRocket}"
    lines = *start, "BEG {Time 1}", own, beside, "END {Time 1}", death, "BEG {Time 2}", own, "END {Time 2}"
    path = tmp_path / "beside.txt"
    path.write_text("".join(f"{line}\r\n" for line in lines), newline="")
    recording = Recording(path)

    def first_sight(omniscient):
        foe = next(recording.steps(omniscient=omniscient)).world.players[0]
        return foe.visible, foe.yaw_deg

    assert first_sight(omniscient=False) == (False, 0)
    assert first_sight(omniscient=True) == (True, pytest.approx(-5.49, abs=0.01))
    assert [kill.means for kill in recording.summary().kills] == ["XWeapons.DamTypeRocket"]
