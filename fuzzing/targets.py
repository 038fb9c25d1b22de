"""One target for each parser. A target may raise nothing: each swallows only the error that its parser documents."""

import gzip
import io
import json
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from botclient.capture.containers import DamagedCapture, Frame, read_frames
from botclient.capture.network import LINK_TYPES, Endpoint, ip_packets, udp_datagrams
from botclient.capture.writing import udp_record
from botclient.errors import GameDataError, UsageError
from botclient.games.quake3.maps.level import Level
from botclient.replay.decisions import plain_data
from botclient.replay.recording import Recording
from brains.breaker.brain import VOCABULARY
from brains.breaker.rule_file import load_rules
from brains.breaker.settings import BreakerSettings
from fuzzing import files, play, samples
from protocol.quake3 import adaptive_huffman, connectionless
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat, UserCommand
from protocol.quake3.errors import MalformedData
from protocol.quake3.handshake import Handshake
from protocol.quake3.overhearing import Overhearer, likely_framings
from protocol.quake3.session import ClientSession
from protocol.quake3.stream import ServerStream


class Target(NamedTuple):
    run: Callable[[bytes], None]
    samples: Callable[[], list[bytes]]


def huffman(data: bytes) -> None:
    data = data[:200]
    assert adaptive_huffman.decompress(adaptive_huffman.compress(data), len(data)) == data
    with suppress(MalformedData):
        adaptive_huffman.decompress(data, len(data))


def text_packets(data: bytes) -> None:
    handshake = Handshake({}, 1, 2)
    for datagram in samples.split(data):
        handshake.receive(datagram)
        with suppress(MalformedData):
            connectionless.parse_status(connectionless.parse_text(datagram))
            connectionless.parse_connect_request(datagram)


def _text_samples() -> list[bytes]:
    texts = ("challengeResponse 5 2 71", "print\nServer uses protocol version 68", 'statusResponse\n\\a\\b\n1 2 "c"\n')
    return [samples.join(map(connectionless.build_text, texts)), samples.join([connectionless.connect_request({})])]


def client_messages(data: bytes) -> None:
    with suppress(MalformedData):
        ClientMessageFormat(str).parse(data)


def _client_samples() -> list[bytes]:
    moves = [UserCommand(500, 1, 2, 3, -4), UserCommand(550, buttons=1)]
    return [ClientMessageFormat(str).build(ClientMessage(1, 2, 3, [(4, "say hello")], moves))]


@cache
def _running_stream() -> ServerStream:
    return ServerStream()


def server_messages(data: bytes) -> None:
    """One stream takes them all, each as the successor of a full snapshot, so that deltas find a base."""
    stream, (sequence, full_snapshot) = _running_stream(), samples.messages()[1]
    stream.command_sequence = 0
    stream.feed(full_snapshot, sequence)
    with suppress(MalformedData):
        stream.format.fits(data, sequence + 1)
        stream.feed(data, sequence + 1)


def session(data: bytes) -> None:
    client = ClientSession(int.from_bytes(data[:4], "little", signed=True), 1)
    for datagram in samples.split(data[4:]):
        client.receive(datagram)
        client.datagrams([UserCommand()])


def _session_samples() -> list[bytes]:
    made = []
    for name in samples.CAPTURES:
        received = [payload for from_server, payload in samples.opening(name, 20) if from_server]
        challenge = int(connectionless.parse_text(received[0]).words[1])
        made.append(struct.pack("<i", challenge) + samples.join(received))
    return made


def overhearing(data: bytes) -> None:
    overhearer = Overhearer(with_moves=True)
    for piece in samples.split(data):
        likely_framings(piece[1:])
        with suppress(MalformedData):
            (overhearer.from_server if piece[:1] == b"\1" else overhearer.from_client)(piece[1:])


def _overhearing_samples() -> list[bytes]:
    openings = (samples.opening(name, 24) for name in samples.CAPTURES)
    return [samples.join(bytes([from_server]) + payload for from_server, payload in each) for each in openings]


def containers(data: bytes) -> None:
    with suppress(DamagedCapture):
        list(read_frames(io.BytesIO(data)))


def network(data: bytes) -> None:
    link_types = sorted(LINK_TYPES)
    pieces = filter(None, samples.split(data))
    frames = (Frame(0, 0.0, link_types[piece[0] % len(link_types)], piece[1:]) for piece in pieces)
    for datagram in udp_datagrams(ip_packets(frames)):
        str(datagram.source)


def _network_samples() -> list[bytes]:
    link_types = sorted(LINK_TYPES)
    raw = bytes([link_types.index(101)])
    v4, v6 = (udp_record(0, Endpoint(bytes(size), 1), Endpoint(bytes(size), 2), bytes(16))[16:] for size in (4, 16))
    first_v4, last_v4 = (v4[:6] + struct.pack("!H", place) + v4[8:] for place in (0x2000, 3))
    first_v6, last_v6 = (
        v6[:6] + b"\x2c" + v6[7:40] + struct.pack("!BxHI", 17, place, 7) + v6[40:] for place in (1, 16)
    )
    tagged = bytes([link_types.index(1)]) + bytes(12) + b"\x81\0\0\1\x08\0" + v4
    return [samples.join([raw + v4, raw + v6, tagged])] + [
        samples.join([raw + first, raw + last]) for first, last in ((first_v4, last_v4), (first_v6, last_v6))
    ]


def recording(data: bytes) -> None:
    """A whole file, through the world model and every output."""
    with suppress(UsageError):
        opened = Recording(samples.as_file(data), client=1)
        list(opened.packets())
        json.dumps(opened.summary().as_json(), allow_nan=False)
        for step in opened.steps(use_map=False, omniscient=True):
            json.dumps(plain_data(step.events), allow_nan=False)


def _capture_samples() -> list[bytes]:
    starts = [samples.capture(name)[: samples.datagrams(name)[30].offset] for name in samples.CAPTURES]
    # Without the `connect` packet, whose adaptive code is slow to read, the fuzzer gets many more tries.
    offsets = [[each.offset for each in samples.datagrams(name)[2:4]] for name in samples.CAPTURES]
    quick = [start[:begin] + start[end:] for start, (begin, end) in zip(starts, offsets, strict=True)]
    return [*quick, starts[0], gzip.compress(quick[0]), samples.pcapng("modern-pure", 30)]


def bsp(data: bytes) -> None:
    with suppress(GameDataError):
        Level("fuzzed", data)


def rules(data: bytes) -> None:
    with suppress(UsageError):
        str(load_rules(samples.as_file(data), VOCABULARY))


TARGETS = {
    "huffman": Target(huffman, lambda: [b'"\\name\\someone\\rate\\25000"']),
    "text_packets": Target(text_packets, _text_samples),
    "client_messages": Target(client_messages, _client_samples),
    "server_messages": Target(server_messages, lambda: [payload for _, payload in samples.messages()[:200]]),
    "session": Target(session, _session_samples),
    "overhearing": Target(overhearing, _overhearing_samples),
    "containers": Target(containers, lambda: [samples.capture("legacy-ffa")[:300], samples.pcapng("legacy-ffa", 2)]),
    "network": Target(network, _network_samples),
    "capture": Target(recording, _capture_samples),
    "demo": Target(recording, lambda: [samples.demo(4), samples.demo(40)]),
    "bsp": Target(bsp, lambda: [samples.small_map()]),
    "rules": Target(rules, lambda: [BreakerSettings().rules.read_bytes()]),
    "quake3_play": Target(play.quake3, play.quake3_samples),
    "gamebots_play": Target(play.gamebots, play.gamebots_samples),
    "transcript": Target(recording, play.transcript_samples),
    "orders": Target(play.orders, lambda: [b"order: flanking attack, squad 2 (sap)"]),
    "pk3": Target(files.pk3, files.pk3_samples),
    "bot_files": Target(files.bot_files, files.bot_file_samples),
    "character": Target(files.character, files.character_samples),
    "tournament": Target(files.tournament, files.tournament_samples),
    "match_folder": Target(files.match_folder, files.match_folder_samples),
    "game_log": Target(files.game_log, files.game_log_samples),
    "memory": Target(files.memory, files.memory_samples),
    "learned": Target(files.learned, files.learned_samples),
    "nav_cache": Target(files.nav_cache, files.nav_cache_samples),
}
