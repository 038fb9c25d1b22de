"""Framing, fragments and the scrambler."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3 import netchan
from protocol.quake3.bits import pack
from protocol.quake3.errors import MalformedData
from protocol.quake3.netchan import Framing, Packet, Reassembler

challenges = st.integers(-(2**31), 2**31 - 1)
sequences = st.integers(1, 2**31 - 1)
sizes = st.integers(0, 5000) | st.sampled_from([1299, 1300, 1301, 2600, 16384])


@given(sequences, sizes, st.sampled_from(Framing), challenges, st.none() | st.integers(0, 65535), st.integers())
def test_a_message_survives_framing_in_any_order_of_fragments(sequence, size, framing, challenge, qport, seed):
    rng = random.Random(seed)
    payload = rng.randbytes(size)
    datagrams = netchan.build_packets(sequence, payload, framing, challenge, qport)
    rng.shuffle(datagrams)
    packets = [netchan.parse_packet(each, framing, from_client=qport is not None) for each in datagrams]
    checksum = netchan.checksum(challenge, sequence) if framing is Framing.MODERN else None
    assert {(each.sequence, each.qport, each.checksum) for each in packets} == {(sequence, qport, checksum)}
    assert list(map(Reassembler().add, packets)) == [*[None] * (size // 1300), payload]


@given(sequences, challenges)
def test_the_checksum_tells_the_framing(sequence, challenge):
    other = (netchan.checksum(challenge, sequence) ^ 1).to_bytes(4, "little")
    for framing in Framing:
        (datagram,) = netchan.build_packets(sequence, other, framing, challenge, None)
        assert netchan.detect_framing(datagram, challenge) is framing


def test_fragments_of_two_messages_are_never_joined():
    reassembler = Reassembler()
    assert reassembler.add(Packet(1, bytes(1300), fragment_offset=0)) is None
    assert reassembler.add(Packet(2, b"end", fragment_offset=1300)) is None


@pytest.mark.parametrize("offset", [7, 1300 * 13])
def test_a_fragment_out_of_place_is_refused(offset):
    with pytest.raises(MalformedData):
        Reassembler().add(Packet(1, b"", fragment_offset=offset))


@pytest.mark.parametrize("datagram", [b"", b"\1\0\0", b"\1\0\0\x80\0\0", b"\1\0\0\x80\0\0\5\0four"])
def test_a_cut_packet_is_refused(datagram):
    with pytest.raises(MalformedData):
        netchan.parse_packet(datagram, Framing.LEGACY, from_client=False)


@given(st.binary(max_size=100), sequences, challenges, st.text(max_size=20))
def test_scrambling_undoes_itself_and_leaves_the_header(body, sequence, challenge, command):
    payload = pack([(1, 32), (2, 32), (3, 32)]) + body
    by_server = netchan.scramble_server_message(payload, sequence, challenge, command)
    by_client = netchan.scramble_client_message(payload, challenge, lambda _: command)
    assert (by_server[:4], by_client[:12]) == (payload[:4], payload[:12])
    assert netchan.scramble_server_message(by_server, sequence, challenge, command) == payload
    assert netchan.scramble_client_message(by_client, challenge, lambda _: command) == payload


def test_percent_signs_and_high_bytes_scramble_as_dots():
    keyed = {netchan.scramble_server_message(bytes(20), 1, 2, text) for text in ("a%b", "a\xe9b", "a.b")}
    assert len(keyed) == 1
    assert netchan.scramble_server_message(bytes(20), 1, 2, "a,b") not in keyed


@pytest.mark.parametrize(
    ("command", "key"),
    [("", "5a5a5a5a5a5a5a5a"), ("a", "3bf9985a3bf9985a"), ("abc", "3bff9c5e3cfa9b5f"), ("5%", "6f33065a6f33065a")],
)
def test_zeros_scramble_to_the_known_key(command, key):
    assert netchan.scramble_server_message(bytes(12), 0, 0x5A, command) == bytes(4) + bytes.fromhex(key)
