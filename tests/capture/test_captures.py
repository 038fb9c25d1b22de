"""Containers, link types and IP fragments, with no game in them."""

import io
import struct

import dpkt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient.capture.containers import DamagedCapture, Frame, read_frames
from botclient.capture.network import UDP, Endpoint, ip_packets, udp_datagrams
from botclient.capture.writing import PCAP_HEADER, endpoint_of, udp_record
from tests.recordings import RAW_IP, block, pcap, pcapng

frames = st.lists(st.binary(max_size=30), max_size=4)
orders = st.sampled_from("<>")

PCAP_RECORD_HEADER_BYTES = 16
IPV4_HEADER_BYTES, IPV6_HEADER_BYTES = 20, 40


@st.composite
def endpoint_pairs(draw):
    host_bytes = draw(st.sampled_from([4, 16]))
    endpoints = st.builds(Endpoint, st.binary(min_size=host_bytes, max_size=host_bytes), st.integers(0, 65535))
    return draw(endpoints), draw(endpoints)


def ip_packet(source, destination, payload):
    return udp_record(0, source, destination, payload)[PCAP_RECORD_HEADER_BYTES:]


def frames_in(data):
    return read_frames(io.BytesIO(data))


@given(frames, orders, st.booleans(), st.integers(1, 200))
def test_a_cut_file_gives_the_whole_frames_before_the_cut(written, order, is_next_generation, cut):
    save = pcapng if is_next_generation else pcap
    data = save(written, order=order)
    assert [frame.data for frame in frames_in(data)] == written
    kept_bytes = max(0, len(data) - cut)
    clean_ends = [len(save(written[:count], order=order)) for count in range(len(written) + 1)]
    whole_frames = sum(end <= kept_bytes for end in clean_ends[1:])
    read, damage = read_until_damaged(data[:kept_bytes])
    assert read == written[:whole_frames]
    if damage:
        assert "offset" in damage
    else:  # the cut is between two frames, or between two blocks before the first
        assert kept_bytes in clean_ends or kept_bytes < clean_ends[0]


def read_until_damaged(data):
    read = []
    try:
        for frame in frames_in(data):
            read.append(frame.data)
    except DamagedCapture as error:
        return read, str(error)
    return read, None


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


@given(endpoint_pairs(), st.binary(max_size=60))
def test_what_we_write_has_the_checksums_that_dpkt_gives_it(ends, payload):
    data = PCAP_HEADER + udp_record(1.25, *ends, payload)
    ((time_s, frame),) = dpkt.pcap.Reader(io.BytesIO(data))
    if ends[0].is_ipv4:
        assert dpkt.in_cksum(frame[:IPV4_HEADER_BYTES]) == 0
    else:
        again = dpkt.ip6.IP6(frame)
        again.data.sum = 0
        assert bytes(again) == frame
    assert list(udp_datagrams(ip_packets(frames_in(data)))) == [(len(PCAP_HEADER), time_s, *ends, payload, False)]


def fragments(packet, size, packet_id=7):
    """Yield an IP packet as fragments that each carry `size` bytes of it."""
    is_ipv4 = packet[0] >> 4 == 4
    header_bytes = IPV4_HEADER_BYTES if is_ipv4 else IPV6_HEADER_BYTES
    wrap = ipv4_fragment if is_ipv4 else ipv6_fragment
    header, body = packet[:header_bytes], packet[header_bytes:]
    for start in range(0, len(body), size):
        yield wrap(header, body[start : start + size], packet_id, start, has_more=start + size < len(body))


def ipv4_fragment(header, part, packet_id, start, has_more):
    flags_and_offset = (dpkt.ip.IP_MF if has_more else 0) | start // 8
    return header[:2] + struct.pack("!3H", len(header) + len(part), packet_id, flags_and_offset) + header[8:] + part


def ipv6_fragment(header, part, packet_id, start, has_more):
    extension = struct.pack("!BxHI", UDP, start | has_more, packet_id)
    length_and_next = struct.pack("!HB", len(extension) + len(part), dpkt.ip.IP_PROTO_FRAGMENT)
    return header[:4] + length_and_next + header[7:] + extension + part


def payloads(packets, seconds_apart=0):
    raw = (Frame(0, index * seconds_apart, RAW_IP, packet) for index, packet in enumerate(packets))
    return [datagram.payload for datagram in udp_datagrams(ip_packets(raw))]


@given(endpoint_pairs(), st.lists(st.binary(max_size=60), min_size=2, max_size=2), st.randoms())
def test_the_fragments_of_two_packets_join_in_any_order(ends, sent, rng):
    pieces = []
    for packet_id, payload in enumerate(sent):
        pieces += fragments(ip_packet(*ends, payload), 16, packet_id)
    rng.shuffle(pieces)
    assert sorted(payloads(pieces)) == sorted(sent)


def test_fragments_far_apart_in_time_do_not_join():
    here = endpoint_of(("::1", 5, 0, 0))
    pieces = list(fragments(ip_packet(here, here, bytes(20)), 16))
    assert payloads(pieces) == [bytes(20)]
    assert payloads(pieces, seconds_apart=60) == []


@pytest.mark.parametrize(
    ("address", "text"), [(("10.0.0.1", 5), "10.0.0.1:5"), (("fe80::1%eth0", 5, 0, 2), "[fe80::1]:5")]
)
def test_an_endpoint_prints_as_an_address(address, text):
    assert str(endpoint_of(address)) == text
