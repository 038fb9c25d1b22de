"""TCP segments, and putting them in order."""

import dpkt
from hypothesis import given
from hypothesis import strategies as st

from botclient.capture.network import Endpoint, IpPacket
from botclient.capture.tcp import TCP, Piece, Reassembler, Segment, tcp_segments

HERE = Endpoint(bytes(4), 1)
LAST_SEQUENCE = 2**32 - 1


def segment(sequence, payload):
    return Segment(0, HERE, HERE, sequence % 2**32, opens=False, closes=False, payload=payload)


def test_an_opening_segment_takes_up_a_sequence_number():
    header = dpkt.tcp.TCP(sport=1, dport=1, seq=LAST_SEQUENCE, flags=dpkt.tcp.TH_SYN, off=6, opts=bytes(4), data=b"hi")
    (read,) = tcp_segments([IpPacket(0, 0.0, HERE.host, HERE.host, TCP, bytes(header))])
    assert read == segment(0, b"hi")._replace(opens=True)


@given(st.binary(min_size=1, max_size=60), st.sampled_from([0, LAST_SEQUENCE - 10]), st.randoms())
def test_overlapping_and_repeated_segments_join_in_any_order(sent, first_sequence, rng):
    segments = [segment(first_sequence + start, sent[start : start + 8]) for start in range(0, len(sent), 5)] * 2
    rng.shuffle(segments)
    reassembler = Reassembler(first_sequence)
    pieces = [piece for each in segments for piece in reassembler.add(each)]
    assert b"".join(piece.data for piece in pieces) == sent
    assert not any(piece.follows_loss for piece in pieces)


def test_bytes_behind_a_gap_wait_until_they_are_released():
    reassembler = Reassembler(100)
    assert list(reassembler.add(segment(105, b"late"))) == []
    assert list(reassembler.release()) == [Piece(follows_loss=True, data=b"late")]
