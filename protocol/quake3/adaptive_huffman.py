"""The adaptive Huffman code (Faller-Gallager-Knuth) that hides the text of `connect` packets.

Both ends start from a tree with one escape leaf and reshape it after every byte. A byte's first
occurrence is sent as the escape's code and then eight plain bits, high bit first.
"""

from collections.abc import Iterator

from protocol.quake3.errors import MalformedData

_ROOT = 0
_ESCAPE = -1  # a leaf's symbol, where it is not a byte
_HIGH_BIT_FIRST = range(7, -1, -1)


class AdaptiveCode:
    """The code that both ends derive from the bytes sent so far.

    Its tree is a list of places, the root first and the escape last, along which weight never rises. Siblings are
    neighbours, and a place's parity is its bit. A place holds a symbol, or the range of its two children's places.
    """

    def __init__(self) -> None:
        self._weights = [0]
        self._contents: list[int | range] = [_ESCAPE]
        self._place_of: dict[int | range, int] = {_ESCAPE: _ROOT}

    def bits_of(self, byte: int) -> list[int]:
        """Return the bits that now stand for a byte."""
        if byte not in self._place_of:
            return self.bits_of(_ESCAPE) + [byte >> shift & 1 for shift in _HIGH_BIT_FIRST]
        bits = []
        place = self._place_of[byte]
        while place != _ROOT:
            bits.append(place % 2)
            place = self._parent(place)
        return bits[::-1]

    def read(self, bits: Iterator[int]) -> int:
        """Consume one code and return its byte. Raises StopIteration if the bits run out."""
        content = self._contents[_ROOT]
        while isinstance(content, range):
            one, zero = content
            content = self._contents[one if next(bits) else zero]
        if content != _ESCAPE:
            return content
        byte = 0
        for shift in _HIGH_BIT_FIRST:
            byte |= next(bits) << shift
        return byte

    def count(self, byte: int) -> None:
        """Adapt to one more occurrence of a byte."""
        if byte not in self._place_of:
            self._add_leaf(byte)
        place = self._place_of[byte]
        while place != _ROOT:
            place = self._move_ahead_of_equals(place)
            self._weights[place] += 1
            place = self._parent(place)
        self._weights[_ROOT] += 1

    def _parent(self, place: int) -> int:
        first_sibling = place if place % 2 else place - 1
        return self._place_of[range(first_sibling, first_sibling + 2)]

    def _add_leaf(self, byte: int) -> None:
        """Fork the escape's place into the byte and the escape."""
        end = len(self._contents)
        self._put(range(end, end + 2), self._place_of[_ESCAPE])
        for symbol in (byte, _ESCAPE):
            self._place_of[symbol] = len(self._contents)
            self._contents.append(symbol)
            self._weights.append(0)

    def _move_ahead_of_equals(self, place: int) -> int:
        """Move a subtree to where it can gain weight without breaking the order, and return that place."""
        first = self._weights.index(self._weights[place])
        if first == self._parent(place):  # which gains weight next
            return place
        rising, displaced = self._contents[place], self._contents[first]
        self._put(rising, first)
        self._put(displaced, place)
        return first

    def _put(self, content: int | range, place: int) -> None:
        self._contents[place] = content
        self._place_of[content] = place


def compress(text: bytes) -> bytes:
    """Code the bytes, low bit first. The length travels apart."""
    code = AdaptiveCode()
    bits: list[int] = []
    for byte in text:
        bits += code.bits_of(byte)
        code.count(byte)
    number = sum(bit << shift for shift, bit in enumerate(bits))
    return number.to_bytes(len(bits) // 8 + 1, "little")


def decompress(data: bytes, length: int) -> bytes:
    """Decode `length` bytes."""
    code = AdaptiveCode()
    bits = (byte >> shift & 1 for byte in data for shift in range(8))
    text = bytearray()
    try:
        while len(text) < length:
            text.append(code.read(bits))
            code.count(text[-1])
    except StopIteration:
        raise MalformedData("the compressed text ends early") from None
    return bytes(text)
