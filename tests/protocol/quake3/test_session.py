"""The client's session, against a made-up server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3 import netchan
from protocol.quake3.bits import leading_words
from protocol.quake3.client_message import ClientMessageFormat, UserCommand
from protocol.quake3.errors import IllegalRequest
from protocol.quake3.netchan import Framing
from protocol.quake3.session import ClientSession
from tests.protocol.quake3.wire import CHALLENGE, command, from_server, gamestate, message, snapshot

pytestmark = pytest.mark.parametrize("framing", Framing)


def deliver(session, sequence, payload, framing, client_command=""):
    return [session.receive(each) for each in from_server(sequence, payload, framing, client_command)][-1]


def joined(framing):
    session = ClientSession(CHALLENGE, 7)
    assert deliver(session, 1, message(gamestate({1: "\\sv_serverid\\42", 2: "long" * 900}, client=3)), framing)
    return session


def sent_by(session, moves=()):
    (datagram,) = session.datagrams(moves)
    payload = netchan.parse_packet(datagram, session.framing, from_client=True).payload
    if session.framing is Framing.LEGACY:
        payload = netchan.scramble_client_message(payload, CHALLENGE, session.stream.command_text)
    return ClientMessageFormat(session.stream.command_text).parse(payload)


@given(st.integers(-(2**31), 2**31 - 1))
def test_the_greeting_acknowledges_nothing_in_either_framing(framing, challenge):
    session = ClientSession(challenge, 7)
    (greeting,) = session.datagrams()
    packet = netchan.parse_packet(greeting, framing, from_client=True)
    netchan.verify_checksum(packet, challenge)
    assert (packet.sequence, packet.qport) == (1, 7)
    assert leading_words(packet.payload, 3)[1:] == (0, 0)
    assert session.datagrams([UserCommand()]) == [greeting]


def test_it_learns_the_framing_and_follows_the_server_id(framing):
    session = joined(framing)
    assert (session.framing, session.client_number, sent_by(session).server_id) == (framing, 3, 42)
    deliver(session, 2, message(command(1, 'cs 1 "\\sv_serverid\\43"'), snapshot(50)), framing)
    assert sent_by(session, [UserCommand(100, yaw=5)]) == (43, 2, 1, [], [UserCommand(100, yaw=5)], True)


def test_a_command_is_resent_until_acknowledged(framing):
    session = joined(framing)
    session.queue_command("say 100%")
    for _ in range(2):
        assert sent_by(session).commands == [(1, "say 100%")]
    assert deliver(session, 2, message(snapshot(50), acknowledged=1), framing, "say 100%").message.snapshot
    assert sent_by(session).commands == []


def test_commands_have_limits(framing):
    session = joined(framing)
    for text in ("x" * 1023, "a\0b"):
        with pytest.raises(IllegalRequest):
            session.queue_command(text)
    with pytest.raises(IllegalRequest, match="too many"):
        [session.queue_command("score") for _ in range(64)]


def test_a_missing_base_asks_for_a_full_snapshot(framing):
    session = joined(framing)
    deliver(session, 5, message(snapshot(50, back=1)), framing)
    assert not sent_by(session, [UserCommand()]).wants_delta


def test_late_and_repeated_messages_are_dropped(framing):
    session = joined(framing)
    taken = [bool(deliver(session, number, message(snapshot(50 * number)), framing)) for number in (3, 3, 2, 4)]
    assert taken == [True, False, False, True]


@given(st.lists(st.binary(max_size=60) | st.binary(max_size=60).map(lambda tail: b"\x09\0\0\x80" + tail), max_size=8))
def test_junk_does_not_end_the_session(framing, junk):
    session = joined(framing)
    for datagram in junk:
        session.receive(datagram)
    assert deliver(session, 2, message(snapshot(50)), framing).message.snapshot.time_ms == 50


@pytest.mark.parametrize(
    ("sequence", "stray"),
    [(259, message(snapshot(100))), (3, message(snapshot(10**8))), (3, message(command(900, "x"), snapshot(100)))],
)
def test_one_message_from_the_future_is_passed_over(framing, sequence, stray):
    session = joined(framing)
    deliver(session, 2, message(snapshot(50)), framing)
    for _ in range(2):
        assert deliver(session, sequence, stray, framing) is None
    words, taken = deliver(session, 3, message(command(1, "print"), snapshot(100)), framing).updates
    assert (words.words, taken.time_ms) == (["print"], 100)


def test_after_an_outage_the_second_message_is_believed(framing):
    session = joined(framing)
    taken = [bool(deliver(session, number, message(snapshot(50 * number)), framing)) for number in (2, 400, 402, 403)]
    assert taken == [True, False, True, True]
