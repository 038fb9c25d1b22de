import pytest
from hypothesis import given
from hypothesis import strategies as st

from botclient import UsageError
from botclient.games.address import Address
from botclient.games.registry import parse_address


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("example.test", "example.test", 27960),
        (" 127.0.0.1:28000 ", "127.0.0.1", 28000),
        ("::1", "::1", 27960),
        ("[::1]:28000", "::1", 28000),
        ("quake3://host/", "host", 27960),
    ],
)
def test_forms(text, host, port):
    assert parse_address(text) == Address(host, port)


@pytest.mark.parametrize("text", ["", "host:", "host:0", "host:70000", "host:port", "http://host", "a b"])
def test_mistakes(text):
    with pytest.raises(UsageError):
        parse_address(text)


@given(st.text("ab1.:[]/-", max_size=12))
def test_whatever_parses_prints_as_itself(text):
    try:
        address = parse_address(text)
    except UsageError:
        return
    assert parse_address(str(address)) == address
