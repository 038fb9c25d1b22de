"""The objections that engines make to a request for a slot."""

import pytest

from protocol.quake3.connectionless import CONNECT_PREFIX, build_text, parse_text
from protocol.quake3.handshake import Handshake

NONCE = 5


def challenged():
    handshake = Handshake({}, 1, NONCE)
    handshake.receive(build_text(f"challengeResponse 77 {NONCE} 71"))
    return handshake


@pytest.mark.parametrize("words", ["No or bad challenge for your address.", "Incorrect challenge, please reconnect."])
def test_a_stale_challenge_is_asked_for_again(words):
    handshake = challenged()
    handshake.receive(build_text(f"print\n{words}\n"))
    assert (handshake.refusal, parse_text(handshake.request()).name) == (None, "getchallenge")


def test_coming_back_too_soon_is_no_refusal():
    handshake = challenged()
    handshake.receive(build_text("print\nReconnecting, please wait 2 seconds.\n"))
    assert handshake.refusal is None
    assert handshake.request().startswith(CONNECT_PREFIX)


def test_the_game_name_that_a_server_wants_is_tried_once():
    handshake, objection = Handshake({}, 1, NONCE), build_text("print\nGame mismatch: This is a arena2 server\n")
    handshake.receive(objection)
    assert (handshake.refusal, parse_text(handshake.request()).words[2]) == (None, "arena2")
    handshake.receive(objection)
    assert "Game mismatch" in handshake.refusal
