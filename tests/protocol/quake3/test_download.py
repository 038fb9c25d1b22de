"""Fetching a file inside a session, against a made-up server."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3.download import MAX_BLOCK_BYTES, MAX_BLOCKS_AHEAD, Block, Download, DownloadFailed, read_blocks
from protocol.quake3.fields import MAX_RELIABLE_COMMANDS
from protocol.quake3.message_kernel import DOWNLOAD
from protocol.quake3.netchan import Framing
from protocol.quake3.server_message import ServerMessageFormat
from protocol.quake3.session import ClientSession
from tests.protocol.quake3.wire import CHALLENGE, block, from_server, message, refused_download, snapshot


class Sender:
    """Gives messages to a download, and keeps what it has taken and the commands that it has queued."""

    def __init__(self, framing=Framing.MODERN):
        self.session = ClientSession(CHALLENGE, 7)
        self.download = Download(self.session, "baseoa/edge.pk3")
        self.taken, self.commands = b"", {0: "", **dict(self.session._unacknowledged)}
        self._framing, self._sequence = framing, 0

    def send(self, *parts, acknowledged=None):
        acknowledged = max(self.commands) if acknowledged is None else acknowledged
        self._sequence += 1
        payload = message(*parts, acknowledged=acknowledged)
        for datagram in from_server(self._sequence, payload, self._framing, self.commands[acknowledged]):
            if received := self.session.receive(datagram):
                self.download.add(received)
                self.taken += self.download.take()
        self.commands |= self.session._unacknowledged


def blocks_of(pieces):
    size = sum(map(len, pieces))
    return [block(number, data, None if number else size) for number, data in enumerate([*pieces, b""])]


@given(st.lists(st.binary(min_size=1, max_size=9), max_size=12), st.lists(st.integers(0, 12)), st.sampled_from(Framing))
def test_whatever_is_lost_or_repeated_each_block_is_taken_and_acknowledged_once_and_in_order(pieces, first, framing):
    sender, blocks = Sender(framing), blocks_of(pieces)
    for number in [*first, *range(len(blocks))]:
        sender.send(blocks[number % len(blocks)])
    assert (sender.taken, sender.download.is_whole) == (b"".join(pieces), True)
    acknowledgements = [f"nextdl {number}" for number in range(len(blocks))]
    assert list(sender.commands.values())[1:] == ['download "baseoa/edge.pk3"', *acknowledgements]


@given(st.integers(1, 2**20), st.integers(-100, 100), st.binary(max_size=9))
def test_block_numbers_carry_on_past_their_16_bits(number, distance, data):
    payload = message(block(number % 2**16, data))
    start_bit = ServerMessageFormat().decode(payload, 1).download_bit
    assert list(read_blocks(payload, start_bit, near=max(0, number + distance))) == [Block(number, data)]


@given(st.lists(st.lists(st.integers(0, 255) | st.just(0), max_size=20), max_size=6))
def test_junk_never_gives_more_than_was_announced(tails):
    sender = Sender()
    sender.send(block(0, b"ab", 5))
    with suppress(DownloadFailed):
        for tail in tails:
            sender.send([(DOWNLOAD, 8), *((byte, 8) for byte in tail)])
    assert 2 <= len(sender.taken) <= 5


def test_several_blocks_may_follow_a_snapshot_as_older_engines_send_them():
    sender = Sender()
    sender.send(snapshot(50), *blocks_of([b"a" * 2048, b"b"]))
    assert (sender.taken, sender.download.is_whole) == (b"a" * 2048 + b"b", True)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([refused_download("No such file")], "No such file"),
        ([block(0, b"abc", 2)], "more than the 2 bytes"),
        ([block(0, b"abc", 9), block(1, b"")], "after 3 of 9 bytes"),
    ],
)
def test_a_refusal_or_a_wrong_size_ends_it(parts, words):
    with pytest.raises(DownloadFailed, match=words):
        Sender().send(*parts)


def test_blocks_sent_before_the_server_had_our_request_are_of_another_file():
    sender = Sender()
    sender.send(block(0, b"old", 3), acknowledged=0)
    assert (sender.taken, sender.download.file_bytes) == (b"", None)


def test_blocks_that_are_too_large_or_too_far_ahead_are_not_kept():
    sender = Sender()
    sender.send(block(0, bytes(MAX_BLOCK_BYTES + 1), 10**6))
    sender.send(block(MAX_BLOCKS_AHEAD, b"x"))
    assert (sender.taken, sender.download._waiting) == (b"", {})


def test_it_takes_no_more_blocks_than_it_can_acknowledge():
    sender, blocks = Sender(), blocks_of([b"x"] * 100)
    for each in blocks:
        sender.send(each, acknowledged=1)
    assert len(sender.taken) == sender.session.commands_pending == MAX_RELIABLE_COMMANDS - 1
    sender.send(blocks[0])
    assert sender.download.is_whole
