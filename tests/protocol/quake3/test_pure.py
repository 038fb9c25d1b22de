"""MD4, and the checksums of pk3 files."""

import pytest

from protocol.quake3.pure import md4, pak_checksum, pure_command

# From the test suite of RFC 1320. The last two need a second block.
DIGESTS = {
    b"": "31d6cfe0d16ae931b73c59d7e0c089c0",
    b"abc": "a448017aaf21d8525fc10ae87aa6729d",
    b"message digest": "d9130a8164549fe818874806e1c7014b",
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789": "043f8582f241db351ce627e153e7f0e4",
    b"1234567890" * 8: "e33b4ddc9c38f2199c3e7b164fcc0536",
}


@pytest.mark.parametrize("data", DIGESTS)
def test_md4_gives_the_published_digests(data):
    assert md4(data).hex() == DIGESTS[data]


def test_a_checksum_is_the_digests_words_xored():
    assert pak_checksum([]) & 0xFFFFFFFF == 0xE0CFD631 ^ 0x31E96AD1 ^ 0xD7593CB7 ^ 0xC089C0E0


def test_the_feed_goes_before_the_entries():
    assert pure_command(7, -1, [5], [6]) == f"cp 7 {pak_checksum([2**32 - 1, 5])} {pak_checksum([2**32 - 1, 6])} @ -1"
