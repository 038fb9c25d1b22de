"""Both Huffman codes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.quake3 import adaptive_huffman
from protocol.quake3.bits import BitReader, pack, text_fields, to_signed
from protocol.quake3.errors import MalformedData

fields = st.lists(st.tuples(st.integers(-(2**31), 2**32 - 1), st.integers(1, 32)), max_size=50)


@given(fields)
def test_fields_come_back_cut_to_their_width(written):
    reader = BitReader(pack(written))
    assert [reader.unsigned(width) for _, width in written] == [value % 2**width for value, width in written]


@given(st.integers(1, 32).flatmap(lambda w: st.tuples(st.integers(-(2 ** (w - 1)), 2 ** (w - 1) - 1), st.just(w))))
def test_signed_fields_keep_their_sign(field):
    value, width = field
    assert BitReader(pack([field])).signed(width) == value
    assert to_signed(value, width) == value


def test_every_byte_has_a_code_of_its_own_at_every_bit_offset():
    for offset in range(1, 8):
        reader = BitReader(pack([(0, offset), *((byte, 8) for byte in range(256))]))
        reader.unsigned(offset)
        assert [reader.unsigned(8) for _ in range(256)] == list(range(256))


@given(st.text(st.characters(min_codepoint=1, max_codepoint=255)))
def test_text_keeps_every_byte(text):
    assert BitReader(pack(text_fields(text))).text() == text


@given(st.binary(max_size=40))
def test_reading_past_the_end_is_an_error(data):
    reader = BitReader(data)
    with pytest.raises(MalformedData):
        [reader.unsigned(32) for _ in range(len(data) + 1)]


@given(st.binary(max_size=150) | st.lists(st.sampled_from(b"abc\\"), max_size=300).map(bytes))
def test_the_adaptive_code_round_trips(text):
    assert adaptive_huffman.decompress(adaptive_huffman.compress(text), len(text)) == text


@given(st.binary(max_size=30))
def test_the_adaptive_code_refuses_a_length_beyond_its_bits(data):
    with pytest.raises(MalformedData):
        adaptive_huffman.decompress(data, 8 * len(data) + 1)


@pytest.mark.parametrize(
    ("text", "coded"),
    [
        (b"", "00"),
        (b"aa", "8601"),
        (b"abb", "868c04"),
        (b"abcc", "868c302e"),
        (b"abracadabra", "868c701263636203"),
        (rb'"\name\bot\rate\25000"', "4474b08b216cc7943002fbe3e270423785e9613d18d67900"),
    ],
)
def test_the_adaptive_code_gives_the_known_bits(text, coded):
    assert adaptive_huffman.compress(text).hex() == coded


def test_a_known_byte_sent_as_new_is_one_more_occurrence():
    code = adaptive_huffman.AdaptiveCode()
    plain_bits = code.bits_of(ord("a"))
    code.count(ord("a"))
    assert code.read(iter([0, *plain_bits])) == ord("a")
