"""Fetching a file inside a session (`svc_download`).

The client names the file in a `download` command. The server sends numbered blocks, some dozens ahead of the last
that the client has acknowledged, and starts again from there after a second's wait. Each block takes one `nextdl`
command, in order, or the server drops the client. Block 0 also gives the file's size, and an empty block ends it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from protocol.quake3.bits import BitReader, to_signed
from protocol.quake3.errors import MalformedData, ProtocolError
from protocol.quake3.message_kernel import DOWNLOAD
from protocol.quake3.session import ClientSession, Received
from protocol.quake3.text import quote

MAX_BLOCK_BYTES = 4096  # engines send 1024 or 2048
MAX_BLOCKS_AHEAD = 64  # kept while an earlier one is missing; engines send up to 48
_NUMBER_BITS = 16  # so the numbers start again after 64 MiB

STOP_COMMAND = "stopdl"
GAMESTATE_COMMAND = "donedl"
"""Asks for a fresh gamestate, which a server grants to any client that is not in the game."""


class DownloadFailed(ProtocolError):
    """The server refused a file, or what it sent is not a whole one. The message may quote it."""


class Block(NamedTuple):
    """One piece of a file."""

    number: int
    """Its place in the file, from 0."""
    data: bytes
    """Empty at the end of the file."""
    file_bytes: int | None = None
    """The size of the whole file, which only block 0 gives."""


def read_blocks(payload: bytes, start_bit: int, near: int) -> Iterator[Block]:
    """Yield a message's blocks. Of the numbers that share the bits sent, each gets the one closest to `near`.

    Raises MalformedData, or DownloadFailed with the server's words.
    """
    reader = BitReader(payload, start_bit)
    opcode = DOWNLOAD
    while opcode == DOWNLOAD:  # older engines put several in a message
        number = near + to_signed(reader.unsigned(_NUMBER_BITS) - near, _NUMBER_BITS)
        file_bytes = reader.signed(32) if number == 0 else None
        if file_bytes is not None and file_bytes < 0:
            raise DownloadFailed(reader.text())
        size = reader.unsigned(16)
        if size > MAX_BLOCK_BYTES:
            raise MalformedData(f"a block of {size} bytes; the limit is {MAX_BLOCK_BYTES}")
        yield Block(number, reader.data(size), file_bytes)
        opcode = reader.unsigned(8)


class Download:
    """The client's side of fetching one file. Making it asks for the file; `add` and `take` until `is_whole`."""

    def __init__(self, session: ClientSession, name: str) -> None:
        self.file_bytes: int | None = None
        """The size that the server has announced. `take` never returns more in all."""
        self.is_whole = False
        """Whether the end has come."""
        self._session = session
        self._request_number = session.queue_command(f"download {quote(name)}")
        self._next_number = 0
        self._taken_bytes = 0
        self._waiting: dict[int, Block] = {}
        self._refusal: DownloadFailed | None = None

    def add(self, received: Received) -> None:
        """Keep a message's blocks for `take`."""
        message = received.message
        if not message.download_bit or message.acknowledged_command < self._request_number:  # of an earlier file
            return
        try:
            for block in read_blocks(received.payload, message.download_bit, self._next_number):
                if 0 <= block.number - self._next_number < MAX_BLOCKS_AHEAD:
                    self._waiting[block.number] = block
        except MalformedData:  # as good as lost, so the server will send it again
            self._session.rejected_datagrams += 1
        except DownloadFailed as refusal:
            self._refusal = refusal

    def take(self) -> bytes:
        """Return the bytes that now follow on, and acknowledge them. Raises DownloadFailed."""
        if self._refusal:
            raise self._refusal
        data = b""
        while self._next_number in self._waiting and self._session.has_room_for_command and not self.is_whole:
            data += self._accept(self._waiting.pop(self._next_number))
        return data

    def _accept(self, block: Block) -> bytes:
        if self.file_bytes is None:
            self.file_bytes = block.file_bytes or 0
        self._taken_bytes += len(block.data)
        if self._taken_bytes > self.file_bytes:
            raise DownloadFailed(f"it sent more than the {self.file_bytes} bytes that it announced")
        if not block.data and self._taken_bytes < self.file_bytes:
            raise DownloadFailed(f"it ended after {self._taken_bytes} of {self.file_bytes} bytes")
        self._session.queue_command(f"nextdl {block.number}")
        self._next_number += 1
        self.is_whole = not block.data
        return block.data
