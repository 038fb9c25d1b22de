"""Info strings, command lines, connectionless packets and the handshake."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3 import connectionless
from protocol.quake3.connectionless import StatusRow, build_text, parse_status, parse_text
from protocol.quake3.errors import IllegalRequest, MalformedData
from protocol.quake3.handshake import Handshake
from protocol.quake3.text import build_info, parse_info, quote, split_command, to_int

values = st.text(st.characters(min_codepoint=32, max_codepoint=255, exclude_characters='\\";'), max_size=12)
infos = st.dictionaries(st.text("abcxyz_", min_size=1, max_size=6), values, max_size=6)


@given(infos)
def test_user_info_round_trips_plain_and_in_a_connect_packet(info):
    assert parse_info(build_info(info)) == info
    assert connectionless.parse_connect_request(connectionless.connect_request(info)) == info


@pytest.mark.parametrize("value", ["a\\b", 'a"b', "a;b", "a\nb", "x" * 1000])
def test_user_info_that_the_wire_cannot_carry_is_refused(value):
    with pytest.raises(IllegalRequest):
        Handshake({"name": value}, 1, 2)


def test_info_keys_lose_their_case_and_a_key_without_a_value_is_dropped():
    assert parse_info("MapName\\Q3DM1\\empty\\\\odd") == {"mapname": "Q3DM1", "empty": ""}


@given(st.text())
def test_quoted_text_is_one_word_on_one_line(text):
    assert len(split_command(f"say {quote(text)}")) == 2
    assert "\n" not in quote(text)


@pytest.mark.parametrize(("text", "number"), [(" -12x", -12), ("+3", 3), ("x", 0), (None, 0), ("²", 0), ("\x1f7", 0)])
def test_numbers_are_read_leniently(text, number):
    assert to_int(text) == number


@given(
    st.lists(st.tuples(values | st.none(), st.integers(-999, 999), st.integers(0, 999), st.sampled_from(["", " 3"])))
)
def test_status_lists_all_players_despite_extra_fields_and_missing_names(rows):
    lines = [f"{score} {ping}{extra}" + ("" if name is None else f' "{name}"') for name, score, ping, extra in rows]
    status = parse_status(parse_text(build_text("\n".join(["statusResponse", "\\mapname\\oa_dm1", *lines, ""]))))
    assert status.info == {"mapname": "oa_dm1"}
    assert status.players == [StatusRow(name or "", score, ping) for name, score, ping, _ in rows]


@pytest.mark.parametrize("tail", [b"", b"\0", b"\xff\xffdata", b"\0\x20x"])
def test_a_damaged_connect_packet_is_refused(tail):
    with pytest.raises(MalformedData):
        connectionless.parse_connect_request(connectionless.CONNECT_PREFIX + tail)


@pytest.mark.parametrize(("password", "line"), [("a b", "status"), ("a", "status\nquit")])
def test_rcon_never_carries_a_second_command(password, line):
    with pytest.raises(IllegalRequest):
        connectionless.rcon_request(password, line)


def challenged(reply="challengeResponse -5 77 71"):
    handshake = Handshake({"name": "me"}, qport=9, nonce=77)
    assert parse_text(handshake.request()).words == ["getchallenge", "77", "Quake3Arena"]
    assert handshake.receive(build_text(reply))
    return handshake


def asked(handshake):
    return connectionless.parse_connect_request(handshake.request())


def test_the_handshake_connects_with_the_servers_numbers():
    handshake = challenged()
    assert asked(handshake) == {"name": "me", "challenge": "-5", "qport": "9", "protocol": "71"}
    assert handshake.receive(build_text("connectResponse -5"))
    assert handshake.accepted


def test_an_old_server_gets_the_classic_protocol():
    assert asked(challenged("challengeResponse 5"))["protocol"] == "68"


@pytest.mark.parametrize("reply", ["challengeResponse 6 78 71", "connectResponse 6", "disconnect", ""])
def test_replies_meant_for_another_are_ignored(reply):
    handshake = challenged()
    assert not handshake.receive(build_text(reply))
    assert (handshake.challenge, handshake.accepted) == (-5, False)


def test_the_protocol_is_corrected_only_once():
    handshake = challenged()
    handshake.receive(build_text("print\nServer uses protocol version 68 (yours is 71).\n"))
    assert (asked(handshake)["protocol"], handshake.refusal) == ("68", None)
    handshake.receive(build_text("print\nServer uses protocol version 72.\n"))
    assert handshake.refusal == "Server uses protocol version 72."


def test_a_forgotten_challenge_is_asked_for_again():
    handshake = challenged()
    handshake.receive(build_text("print\nNo or bad challenge for your address.\n"))
    assert parse_text(handshake.request()).name == "getchallenge"
