"""Our encoders and decoders against the bytes of the real client and server."""

import pytest

from protocol.quake3 import adaptive_huffman, connectionless, netchan
from protocol.quake3.captured_session import CaptureDecoder
from protocol.quake3.client_message import ClientMessage, ClientMessageFormat
from protocol.quake3.demo import read_records
from protocol.quake3.fields import PLAYER
from protocol.quake3.session import Received
from tests.recordings import DEMO, NAMES, datagrams, expected, is_from_server


def decoded(name, decoder):
    for datagram in datagrams(name):
        hear = decoder.from_server if is_from_server(datagram) else decoder.from_client
        yield datagram.payload, hear(datagram.payload).content


@pytest.mark.parametrize("name", NAMES)
def test_we_compress_a_connect_packet_as_the_real_client_does(name):
    request = next(each.payload for each in datagrams(name) if each.payload.startswith(connectionless.CONNECT_PREFIX))
    assert connectionless.parse_connect_request(request)["name"] == "Visitor"
    coded = request[14:]
    again = adaptive_huffman.compress(adaptive_huffman.decompress(coded, int.from_bytes(request[12:14])))
    assert (len(again), again[:-1]) == (len(coded), coded[:-1])  # the last byte may be all padding


@pytest.mark.parametrize("name", NAMES[:2])
def test_we_build_each_client_message_as_the_real_client_does(name):
    decoder, compared, challenge, feed = CaptureDecoder(with_moves=True), 0, None, 0
    for datagram, content in decoded(name, decoder):
        if isinstance(content, connectionless.TextPacket) and content.name == "challengeresponse":
            challenge = int(content.words[1])
        elif isinstance(content, Received) and content.message.gamestate:
            feed = content.message.gamestate.checksum_feed
        elif isinstance(content, ClientMessage):
            messages = ClientMessageFormat(decoder.stream.command_text)
            messages.checksum_feed = feed
            payload = messages.build(content)
            if decoder.framing is netchan.Framing.LEGACY:
                payload = netchan.scramble_client_message(payload, challenge, decoder.stream.command_text)
            packet = netchan.parse_packet(datagram, decoder.framing, from_client=True)
            assert (len(payload), payload[:-1]) == (len(packet.payload), packet.payload[:-1])
            compared += 1
    assert decoder.framing == expected(name)["framing"]
    assert compared > 1000


def test_the_clients_moves_turn_it_as_the_server_then_reports():
    yaws, checked = {}, 0
    for _, content in decoded("legacy-ffa", CaptureDecoder(with_moves=True)):
        if isinstance(content, ClientMessage):
            yaws |= {move.time_ms: move.yaw for move in content.moves}
        elif isinstance(content, Received) and (snapshot := content.message.snapshot):
            player = snapshot.player
            if player[PLAYER["pm_type"]] == 0 and (yaw := yaws.get(player[PLAYER["commandTime"]])) is not None:
                told_deg = (yaw + player[PLAYER["delta_angles[1]"]]) * 360 / 65536
                checked += abs((told_deg - player.view("f4")[PLAYER["viewangles[1]"]] + 180) % 360 - 180) < 0.01
    assert checked > 800


def test_an_unscrambled_capture_holds_the_messages_of_the_clients_own_demo():
    contents = [content for _, content in decoded("legacy-mapchange", CaptureDecoder())]
    captured = {each.message.sequence: each.payload for each in contents if isinstance(each, Received)}
    with DEMO.open("rb") as file:
        records = list(read_records(file))[1:]  # the client makes the first one up
    assert len(records) > 500
    assert all(captured[record.sequence] == record.payload for record in records)
