"""One session, however it was saved and whatever is wrong with the file. No server or map is needed."""

import gzip
import itertools
import json
import random
import re
import socket
import struct
import tracemalloc
from functools import cache
from pathlib import Path

import pytest

from botclient import Kill, Recording, UsageError
from botclient.capture.network import Endpoint
from protocol.quake3.demo import END_MARKER, build_record, read_records
from tests.capture.test_captures import fragments
from tests.protocol.quake3.wire import message
from tests.recordings import (
    DEMO,
    NAMES,
    as_ip,
    content,
    datagrams,
    expected,
    is_from_server,
    kills_of,
    path_of,
    pcap,
    pcapng,
)

SHARED = Path(__file__).parents[3] / "shared"
IP_PROTOCOL_AT = 9  # in an IPv4 header
SHORT = 1500  # datagrams: the first 15 seconds or so


@pytest.fixture
def opened(tmp_path):
    def open_bytes(data, **options):
        (tmp_path / "file").write_bytes(data)
        return Recording(tmp_path / "file", **options)

    return open_bytes


def events_of(recording):
    return [event for _, events in recording.steps(use_map=False) for event in events]


@cache
def original_events(name):
    return events_of(Recording(path_of(name)))


def saved(some_datagrams):
    return pcap(map(as_ip, some_datagrams))


def assert_has_the_first_kills(summary, name):
    assert summary.kills
    assert kills_of(summary) == expected(name)["kills"][: len(summary.kills)]


def demo_records():
    with DEMO.open("rb") as file:
        return list(read_records(file))


@pytest.mark.parametrize("name", NAMES)
def test_a_capture_gives_the_maps_and_kills_of_the_servers_log(name):
    summary = Recording(path_of(name)).summary()
    assert (summary.maps, kills_of(summary), summary.problems) == (expected(name)["map"], expected(name)["kills"], [])
    in_steps = [(kill.time_ms, kill.killer, kill.victim) for kill in original_events(name) if isinstance(kill, Kill)]
    assert in_steps == [(kill.time_ms, kill.killer, kill.victim) for kill in summary.kills]


def test_the_clients_demo_gives_the_kills_of_its_capture():
    captured = Recording(path_of("legacy-mapchange")).summary()
    first_round = [kill for kill in captured.kills if kill.round == 0]
    assert first_round
    assert Recording(DEMO).summary().kills == first_round


@pytest.mark.parametrize("path", sorted(SHARED.glob("demos/*.dm_*")), ids=lambda path: path.name)
def test_a_public_demo_gives_what_an_independent_parser_finds(path):
    wanted, summary = json.loads(path.with_suffix(".expected.json").read_text()), Recording(path).summary()
    assert (summary.maps, summary.snapshots, summary.problems) == (wanted["maps"], wanted["snapshots"], [])
    kills = [[kill.time_ms, -1 if kill.killer is None else kill.killer, kill.victim] for kill in summary.kills]
    assert kills == [kill[:3] for kill in wanted["kills"]]
    for kill, (*_, means) in zip(summary.kills, wanted["kills"], strict=True):
        ours = kill.means.removeprefix("MOD_").lower().replace("_", "")
        theirs = means.replace(" ", "")
        assert ours.removesuffix("ing") == theirs.removesuffix("ing")


def over_ipv6(datagram):
    ends = (Endpoint(bytes(12) + end.host, end.port) for end in (datagram.source, datagram.destination))
    return datagram._replace(source=next(ends), destination=next(ends))


def with_noise(packets):
    """Add copies, foreign UDP with and without numbered packets, TCP, and scraps."""
    rng, some = random.Random(1), datagrams("legacy-ffa")[0]
    for number, packet in enumerate(packets):
        foreign = some._replace(source=Endpoint(b"\x0a\0\0\1", 5000 + number % 3))
        sequence = struct.pack("<I", number) if number % 2 else b""
        yield as_ip(foreign._replace(payload=sequence + rng.randbytes(40)))
        as_tcp = packet[:IP_PROTOCOL_AT] + bytes([socket.IPPROTO_TCP]) + packet[IP_PROTOCOL_AT + 1 :]
        scrap = rng.randbytes(number % 50)
        yield from (as_tcp, scrap, packet, packet)


def behind(header, link_type):
    return lambda session: pcap((header + as_ip(each) for each in session), link_type)


SAVINGS = {
    "ethernet": behind(bytes(12) + b"\x08\0", 1),
    "vlan": behind(bytes(12) + b"\x81\0\0\5\x08\0", 1),
    "cooked v1": behind(bytes(14) + b"\x08\0", 113),
    "cooked v2": behind(b"\x08\0" + bytes(18), 276),
    "bsd loopback": behind(b"\2\0\0\0", 0),
    "openbsd loopback": behind(b"\0\0\0\2", 108),
    "big-endian nanoseconds": lambda session: pcap(map(as_ip, session), order=">", magic=0xA1B23C4D),
    "gzipped pcapng": lambda session: gzip.compress(pcapng(map(as_ip, session), (1, 101)), 1),
    "ipv6": lambda session: saved(map(over_ipv6, session)),
    "ipv4 fragments": lambda session: pcap(piece for each in session for piece in fragments(as_ip(each), 96)),
    "ipv6 fragments": lambda session: pcap(
        piece for each in session for piece in fragments(as_ip(over_ipv6(each)), 96)
    ),
    "other traffic": lambda session: pcap(with_noise(map(as_ip, session))),
}


@pytest.mark.parametrize(("saving", "name"), list(zip(SAVINGS, itertools.cycle(NAMES))))
def test_every_way_of_saving_gives_the_same_events(opened, saving, name):
    recording = opened(SAVINGS[saving](datagrams(name)[:SHORT]))
    events = events_of(recording)
    assert len(events) > 20
    assert (events, recording.problems) == (original_events(name)[: len(events)], [])
    assert len(events) == len(events_of(opened(saved(datagrams(name)[:SHORT]))))


@pytest.mark.parametrize("name", NAMES)
def test_a_capture_without_the_handshake_is_read_whole(opened, name):
    summary = opened(saved(each for each in datagrams(name) if each.payload[:4] != b"\xff" * 4)).summary()
    assert (kills_of(summary), summary.problems) == (expected(name)["kills"], [])


@pytest.mark.parametrize("name", NAMES[:2])
def test_a_capture_from_the_middle_of_a_map_says_what_is_missing(opened, name):
    with pytest.raises(UsageError, match=r"gamestate|before the client connects"):
        opened(saved(datagrams(name)[500:])).summary()


def test_a_capture_from_the_middle_of_a_map_is_read_from_the_next(opened):
    summary = opened(saved(datagrams("legacy-mapchange")[200:])).summary()
    assert (summary.maps, summary.complete) == (["oa_dm1"], False)
    assert summary.kills
    assert kills_of(summary) == expected("legacy-mapchange")["kills"][-len(summary.kills) :]


def test_the_servers_side_is_enough_in_modern_framing(opened):
    summary = opened(saved(filter(is_from_server, datagrams("modern-pure")))).summary()
    assert (kills_of(summary), summary.problems) == (expected("modern-pure")["kills"], [])


def test_the_servers_side_in_legacy_framing_gives_its_start_and_asks_for_the_rest(opened):
    summary = opened(saved(filter(is_from_server, datagrams("legacy-ffa")))).summary()
    assert summary.maps == ["oa_dm1"]
    assert "capture both directions" in summary.problems[0]


def test_the_clients_side_alone_asks_for_the_servers(opened):
    with pytest.raises(UsageError, match="no game packet from the server"):
        opened(saved(itertools.filterfalse(is_from_server, datagrams("modern-pure")))).summary()


def test_one_of_several_clients_must_be_chosen(opened):
    data = saved(itertools.chain.from_iterable(zip(*(datagrams(name)[:SHORT] for name in NAMES), strict=True)))
    with pytest.raises(UsageError, match=r"3 clients.*2: Visitor at 127.0.0.1:\d+ on 127.0.0.1:28112"):
        opened(data).summary()
    with pytest.raises(UsageError, match="no client 4"):
        opened(data, client=4).summary()
    address = str(datagrams("modern-pure")[0].source)
    assert opened(data, client=2).summary().maps == ["aggressor"]
    assert opened(data, client=address).summary().maps == ["aggressor"]


def test_a_short_snap_length_is_named(opened):
    with pytest.raises(UsageError, match="snap length"):
        opened(pcap(as_ip(each)[:96] for each in datagrams("modern-pure"))).summary()


def test_a_packet_that_the_capture_missed_is_reported(opened):
    session = list(datagrams("modern-pure"))
    session.remove(list(filter(is_from_server, session))[600])
    summary = opened(saved(session)).summary()
    assert "builds on one that is missing" in summary.problems[0]
    assert_has_the_first_kills(summary, "modern-pure")


@pytest.mark.parametrize(
    "whole",
    [
        DEMO.read_bytes,
        lambda: content("legacy-mapchange"),
        lambda: path_of("legacy-mapchange").read_bytes(),
        lambda: pcapng(map(as_ip, datagrams("legacy-mapchange"))),
    ],
    ids=["demo", "pcap", "gzip", "pcapng"],
)
def test_a_cut_file_keeps_what_came_before(opened, whole):
    data = whole()
    summary = opened(data[: len(data) * 2 // 3 + 1]).summary()
    assert not summary.complete
    assert re.search(r"cut off at offset \d+", " ".join(summary.problems))
    assert_has_the_first_kills(summary, "legacy-mapchange")


def test_an_unknown_opcode_keeps_what_came_before_and_names_its_offset(opened):
    record, data = demo_records()[400], DEMO.read_bytes()
    damaged = data[: record.offset] + build_record(record.sequence, message([(99, 8)])) + data[record.offset :]
    summary = opened(damaged).summary()
    assert summary.snapshots == 399
    assert re.search(f"unknown.*opcode.*offset {record.offset}", summary.problems[0])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (gzip.compress(b""), "is empty"),
        (b"Dear diary, nothing happened today.", "not a recording"),
        (bytes(100), "not a recording"),
        (pcap([]), "no session of Quake III"),
        (pcap([])[:10], "cut off"),
        (pcap([b"radio"], link_type=127), "link type 127"),
        (DEMO.read_bytes()[:100], "cut off"),
    ],
    ids=range(8),
)
def test_a_file_with_nothing_to_replay_gets_one_clear_line(opened, data, words):
    with pytest.raises(UsageError, match=words) as refusal:
        opened(data).summary()
    assert "\n" not in str(refusal.value)


def test_memory_does_not_grow_with_the_file(opened):
    def peak_bytes(copies):
        recording = opened(b"".join(build_record(*record[1:]) for record in demo_records()[:60]) * copies + END_MARKER)
        tracemalloc.start()
        try:
            assert sum(1 for _ in recording.steps(use_map=False)) == 59 * copies
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak_bytes(1)  # kernels load
    assert peak_bytes(120) < peak_bytes(40) * 1.1  # both fill the reader's buffer
