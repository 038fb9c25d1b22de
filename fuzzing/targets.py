"""One target for each parser. A target may raise nothing: each swallows only the error that its parser documents."""

import gzip
import io
import json
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from botclient.capture.containers import DamagedCapture, Frame, read_frames
from botclient.capture.network import LINK_TYPES, Endpoint, ip_packets, udp_datagrams
from botclient.capture.writing import udp_record
from botclient.errors import GameDataError, UsageError
from botclient.fill.roster import DEFAULT_ROSTER
from botclient.games.quake3.maps.level import Level
from botclient.replay.decisions import plain_data
from botclient.replay.recording import Recording
from brains.breaker.brain import VOCABULARY
from brains.breaker.rule_file import load_rules
from brains.breaker.settings import BreakerSettings
from fuzzing import files, play, samples
from protocol.quake3 import adaptive_huffman, connectionless
from protocol.quake3.bits import pack
from protocol.quake3.captured_session import CaptureDecoder, likely_framings
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat, UserCommand
from protocol.quake3.download import Download, DownloadFailed
from protocol.quake3.errors import MalformedData
from protocol.quake3.handshake import Handshake
from protocol.quake3.message_kernel import DOWNLOAD, END
from protocol.quake3.netchan import Framing, build_packets
from protocol.quake3.session import ClientSession
from protocol.quake3.stream import ServerStream

_MAX_HUFFMAN_BYTES = 200  # longer texts are slow, and reach nothing new

_ETHERNET, _RAW_IP = 1, 101  # link types
_VLAN_TAG_THEN_IPV4 = b"\x81\0\0\1\x08\0"
_MAC_ADDRESSES = bytes(12)
_PCAP_RECORD_HEADER_BYTES = 16
_IPV4_MORE_FRAGMENTS, _IPV6_MORE_FRAGMENTS = 0x2000, 1
_IPV6_HEADER_BYTES = 40


class Target(NamedTuple):
    """One parser to fuzz."""

    run: Callable[[bytes], None]
    """Gives it one input."""
    samples: Callable[[], list[bytes]]
    """Makes valid inputs to start from."""


def huffman(data: bytes) -> None:
    data = data[:_MAX_HUFFMAN_BYTES]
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


def download(data: bytes) -> None:
    """Each piece is one message's payload, so that no try is spent on its framing."""
    client, taken = ClientSession(0, 1), b""
    fetching = Download(client, "a/b.pk3")
    with suppress(DownloadFailed):
        for sequence, payload in enumerate(samples.split(data), start=1):
            for datagram in build_packets(sequence, payload, Framing.MODERN, 0, None):
                if received := client.receive(datagram):
                    fetching.add(received)
                    taken += fetching.take()
    assert len(taken) <= (fetching.file_bytes or 0)


def _download_samples() -> list[bytes]:
    first, second, last = [(0, 16), (2, 32), (1, 16), (7, 8)], [(1, 16), (1, 16), (9, 8)], [(2, 16), (0, 16)]
    refusal = [(0, 16), (-1, 32), (0, 8)]
    messages = [pack([(1, 32), (DOWNLOAD, 8), *block, (END, 8)]) for block in (second, first, last, refusal)]
    return [samples.join(messages[:3]), samples.join(messages[3:])]


def captured_session(data: bytes) -> None:
    decoder = CaptureDecoder(with_moves=True)
    for piece in samples.split(data):
        is_from_server, datagram = piece.startswith(b"\1"), piece[1:]
        likely_framings(datagram)
        with suppress(MalformedData):
            if is_from_server:
                decoder.from_server(datagram)
            else:
                decoder.from_client(datagram)


def _captured_session_samples() -> list[bytes]:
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


def _ip_packet(address_bytes: int) -> bytes:
    host = bytes(address_bytes)
    return udp_record(0, Endpoint(host, 1), Endpoint(host, 2), bytes(16))[_PCAP_RECORD_HEADER_BYTES:]


def _ipv4_fragment(packet: bytes, flags_and_offset: int) -> bytes:
    return packet[:6] + struct.pack("!H", flags_and_offset) + packet[8:]


def _ipv6_fragment(packet: bytes, offset_and_flag: int) -> bytes:
    header = packet[:6] + bytes([socket.IPPROTO_FRAGMENT]) + packet[7:_IPV6_HEADER_BYTES]
    packet_id = 7
    return header + struct.pack("!BxHI", socket.IPPROTO_UDP, offset_and_flag, packet_id) + packet[_IPV6_HEADER_BYTES:]


def _network_samples() -> list[bytes]:
    link_types = sorted(LINK_TYPES)
    raw, ethernet = bytes([link_types.index(_RAW_IP)]), bytes([link_types.index(_ETHERNET)])
    v4, v6 = _ip_packet(address_bytes=4), _ip_packet(address_bytes=16)
    return [
        samples.join([raw + v4, raw + v6, ethernet + _MAC_ADDRESSES + _VLAN_TAG_THEN_IPV4 + v4]),
        samples.join([raw + _ipv4_fragment(v4, _IPV4_MORE_FRAGMENTS), raw + _ipv4_fragment(v4, 3)]),
        samples.join([raw + _ipv6_fragment(v6, _IPV6_MORE_FRAGMENTS), raw + _ipv6_fragment(v6, 16)]),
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
    "captured_session": Target(captured_session, _captured_session_samples),
    "download": Target(download, _download_samples),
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
    "roster": Target(files.roster, lambda: [DEFAULT_ROSTER.read_bytes()]),
    "model": Target(files.model, files.model_samples),
    "tournament": Target(files.tournament, files.tournament_samples),
    "match_folder": Target(files.match_folder, files.match_folder_samples),
    "game_log": Target(files.game_log, files.game_log_samples),
    "memory": Target(files.memory, files.memory_samples),
    "learned": Target(files.learned, files.learned_samples),
    "nav_cache": Target(files.nav_cache, files.nav_cache_samples),
}
