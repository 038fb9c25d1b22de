"""Containers, link types and IP fragments, with no game in them."""

import io
import struct

import dpkt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.capture.containers import DamagedCapture, Frame, read_frames
from botclient.capture.network import Endpoint, ip_packets, udp_datagrams
from botclient.capture.writing import PCAP_HEADER, endpoint_of, udp_record
from tests.recordings import RAW_IP, block, pcap, pcapng

frames = st.lists(st.binary(max_size=30), max_size=4)
orders = st.sampled_from("<>")
endpoint_pairs = st.sampled_from([4, 16]).flatmap(
    lambda size: st.tuples(*[st.builds(Endpoint, st.binary(min_size=size, max_size=size), st.integers(0, 65535))] * 2)
)


def frames_in(data):
    return read_frames(io.BytesIO(data))


@given(frames, orders, st.booleans(), st.integers(1, 200))
def test_a_cut_file_gives_the_whole_frames_before_the_cut(written, order, is_next_generation, cut):
    save = pcapng if is_next_generation else pcap
    data = save(written, order=order)
    assert [frame.data for frame in frames_in(data)] == written
    read, size = [], max(0, len(data) - cut)
    whole = [count for count in range(len(written) + 1) if len(save(written[:count], order=order)) <= size]
    try:
        read.extend(frame.data for frame in frames_in(data[:size]))
        assert not whole or len(save(written[: whole[-1]], order=order)) == size
    except DamagedCapture as error:
        assert "offset" in str(error)  # noqa: PT017 - a cut between frames raises nothing
    assert read == written[: max(whole, default=0)]


def test_times_follow_the_files_resolution():
    files = pcap([b""]), pcap([b""], magic=0xA1B23C4D), pcapng([b""])
    assert [next(frames_in(data)).time_s for data in files] == pytest.approx([1.0005, 1.0000005, 1.5], abs=1e-9)


def test_each_section_has_its_own_byte_order_and_interfaces():
    data = pcapng([b"a"], (1, 113)) + pcapng([b"b"], (276,), ">", simple=True)
    assert [frame[2:] for frame in frames_in(data)] == [(113, b"a"), (276, b"b")]


@pytest.mark.parametrize(
    "data",
    [
        pcap([]) + struct.pack("<4I", 0, 0, 2**31, 0),
        pcapng([]) + struct.pack("<3I", 6, 0, 0),
        pcapng([]) + block(6, struct.pack("<5I", 9, 0, 0, 0, 0)),
    ],
    ids=["huge frame", "empty block", "unknown interface"],
)
def test_lengths_and_numbers_are_not_trusted(data):
    with pytest.raises(DamagedCapture):
        list(frames_in(data))


@given(endpoint_pairs, st.binary(max_size=60))
def test_what_we_write_has_the_checksums_that_dpkt_gives_it(ends, payload):
    data = PCAP_HEADER + udp_record(1.25, *ends, payload)
    ((time_s, frame),) = dpkt.pcap.Reader(io.BytesIO(data))
    if len(ends[0].host) == 4:
        assert dpkt.in_cksum(frame[:20]) == 0
    else:
        again = dpkt.ip6.IP6(frame)
        again.data.sum = 0
        assert bytes(again) == frame
    assert list(udp_datagrams(ip_packets(frames_in(data)))) == [(24, time_s, *ends, payload, False)]


def fragments(packet, size, packet_id=7):
    header_size = 20 if packet[0] >> 4 == 4 else 40
    header, body = packet[:header_size], packet[header_size:]
    for start in range(0, len(body), size):
        piece, more = body[start : start + size], start + size < len(body)
        if header_size == 20:
            yield (
                header[:2]
                + struct.pack("!3H", 20 + len(piece), packet_id, more << 13 | start // 8)
                + header[8:]
                + piece
            )
        else:
            extension = struct.pack("!BxHI", 17, start | more, packet_id)
            yield header[:4] + struct.pack("!HB", 8 + len(piece), 44) + header[7:] + extension + piece


def payloads(packets, seconds_apart=0):
    raw = (Frame(0, index * seconds_apart, RAW_IP, packet) for index, packet in enumerate(packets))
    return [datagram.payload for datagram in udp_datagrams(ip_packets(raw))]


@given(endpoint_pairs, st.lists(st.binary(max_size=60), min_size=2, max_size=2), st.randoms())
def test_the_fragments_of_two_packets_join_in_any_order(ends, sent, rng):
    pieces = [each for number in (0, 1) for each in fragments(udp_record(0, *ends, sent[number])[16:], 16, number)]
    rng.shuffle(pieces)
    assert sorted(payloads(pieces)) == sorted(sent)


def test_fragments_far_apart_in_time_do_not_join():
    here = endpoint_of(("::1", 5, 0, 0))
    pieces = list(fragments(udp_record(0, here, here, bytes(20))[16:], 16))
    assert (payloads(pieces), payloads(pieces, seconds_apart=60), str(here)) == ([bytes(20)], [], "[::1]:5")
