"""The adaptive Huffman code (Faller-Gallager-Knuth) that hides the text of `connect` packets.

Both ends start from a tree with one escape leaf and reshape it after every byte. A byte's first
occurrence is sent as the escape's code and then eight plain bits, high bit first.
"""

from __future__ import annotations

from collections.abc import Iterator

from protocol.quake3.errors import MalformedData


class _Node:
    __slots__ = ("byte", "children", "parent", "rank", "weight")

    def __init__(self, parent: _Node | None, rank: int, byte: int | None = None) -> None:
        self.parent = parent
        self.rank = rank  # 0 is the root; weights never rise with the rank
        self.byte = byte
        self.weight = 0
        self.children: list[_Node] = []


class AdaptiveTree:
    """The code after the bytes counted so far."""

    def __init__(self) -> None:
        self._root = self._escape = _Node(None, 0)
        self._ranked = [self._root]
        self._leaves: dict[int, _Node] = {}

    def code(self, byte: int) -> list[int]:
        """Return the bits that now stand for a byte."""
        node = self._leaves.get(byte, self._escape)
        bits = [] if node is not self._escape else [byte >> shift & 1 for shift in range(8)]
        while node.parent is not None:
            bits.append(node.parent.children.index(node))
            node = node.parent
        return bits[::-1]

    def read(self, bits: Iterator[int]) -> int:
        """Consume one code. Raises StopIteration if the bits run out."""
        node = self._root
        while node.children:
            node = node.children[next(bits)]
        if node.byte is not None:
            return node.byte
        return sum([next(bits) << shift for shift in range(7, -1, -1)])

    def count(self, byte: int) -> None:
        """Reshape the tree for one more occurrence of a byte."""
        node = self._leaves[byte] if byte in self._leaves else self._sprout(byte).parent
        path = []
        while node is not None:
            self._promote(node)
            node.weight += 1
            path.append(node)
            node = node.parent
        for node in reversed(path):
            if node.parent is not None and node.parent.rank == node.rank + 1:
                self._trade_ranks(node, node.parent)

    def _sprout(self, byte: int) -> _Node:
        """Split the escape leaf into a new escape and the byte's leaf, and return their parent."""
        fork = self._escape
        leaf = self._leaves[byte] = _Node(fork, fork.rank + 1, byte)
        self._escape = _Node(fork, fork.rank + 2)
        fork.children = [self._escape, leaf]
        fork.weight = leaf.weight = 1
        self._ranked += [leaf, self._escape]
        return fork

    def _promote(self, node: _Node) -> None:
        """Trade places with the best-ranked node of equal weight."""
        rank = node.rank
        while rank > 0 and self._ranked[rank - 1].weight == node.weight:
            rank -= 1
        leader = self._ranked[rank]
        if leader is node:
            return
        ours, theirs = node.parent, leader.parent
        if leader is not ours and ours is not None and theirs is not None:
            our_side, their_side = ours.children.index(node), theirs.children.index(leader)
            if ours is not theirs or their_side == 1:  # the engine leaves a left leader and its sibling as they are
                ours.children[our_side], theirs.children[their_side] = leader, node
                node.parent, leader.parent = theirs, ours
        self._trade_ranks(node, leader)

    def _trade_ranks(self, one: _Node, other: _Node) -> None:
        one.rank, other.rank = other.rank, one.rank
        self._ranked[one.rank], self._ranked[other.rank] = one, other


def compress(text: bytes) -> bytes:
    """Code the bytes, low bit first. The length travels apart."""
    tree = AdaptiveTree()
    bits: list[int] = []
    for byte in text:
        bits += tree.code(byte)
        tree.count(byte)
    return sum(bit << place for place, bit in enumerate(bits)).to_bytes(len(bits) // 8 + 1, "little")


def decompress(data: bytes, length: int) -> bytes:
    """Decode `length` bytes."""
    tree = AdaptiveTree()
    bits = (byte >> shift & 1 for byte in data for shift in range(8))
    text = bytearray()
    try:
        while len(text) < length:
            text.append(tree.read(bits))
            tree.count(text[-1])
    except StopIteration:
        raise MalformedData("the compressed text ends early") from None
    return bytes(text)
