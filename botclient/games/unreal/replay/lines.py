"""The lines of a GameBots session, from a transcript or from a TCP capture."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, NamedTuple

from botclient.capture.network import Endpoint, IpPacket
from botclient.capture.tcp import Piece, Reassembler, Segment, tcp_segments
from botclient.errors import UsageError
from botclient.games.recordings.clients import MAX_CLIENTS, CapturedClient
from botclient.games.recordings.files import Damage
from botclient.games.unreal import transcript
from botclient.games.unreal.roster import clean_name
from botclient.text import printable
from protocol.gamebots.errors import LimitExceeded
from protocol.gamebots.line import ENCODING, LINE_END, MAX_LINE_BYTES, LineCutter, parse_line

_GREETING = b"HELLO_BOT"
_OWN_STATE = b"SLF {Id SELF_"
_MARKING_BYTES = 8  # room for the mark of a line's direction, and for its end


class RecordedLine(NamedTuple):
    """One line without its end. `offset` is its place in the file, in bytes."""

    offset: int
    is_from_server: bool
    data: bytes


def starts_like_transcript(start: bytes) -> bool:
    """Ours, or a server's bare output as any TCP tool saves it."""
    return start.startswith((transcript.MAGIC, _GREETING))


def dump(lines: Iterable[RecordedLine]) -> Iterator[str]:
    for _, is_from_server, data in lines:
        if is_from_server:
            yield _shown(transcript.RECEIVED + data)
        else:
            yield _shown(transcript.SENT + transcript.without_password(data))


def _shown(line: bytes) -> str:
    return printable(line.decode(ENCODING))


def transcript_lines(file: IO[bytes], damage: Damage) -> Iterator[RecordedLine]:
    offset = 0
    while raw := file.readline(MAX_LINE_BYTES + _MARKING_BYTES):
        line = raw.rstrip(LINE_END)
        if not raw.endswith(b"\n"):
            damage.note("the file is cut off" if len(raw) <= MAX_LINE_BYTES else "a line is too long", offset)
            return
        if line.startswith(transcript.MAGIC):
            if line != transcript.MAGIC + b"%d" % transcript.VERSION:
                raise UsageError("This GameBots transcript is of a newer version; upgrade botclient to read it.")
        elif line.startswith(transcript.SENT):
            yield RecordedLine(offset, is_from_server=False, data=line.removeprefix(transcript.SENT))
        elif line:
            yield RecordedLine(offset, is_from_server=True, data=line.removeprefix(transcript.RECEIVED))
        offset += len(raw)


@dataclass(slots=True)
class _Flow:
    """One TCP connection, and where in the capture it begins and ends."""

    client: CapturedClient
    first_offset: int
    closed_offset: int | None = None


def find_clients(packets: Iterable[IpPacket]) -> list[CapturedClient]:
    """Return the bots in order of appearance, on any port. One that comes back under its name is the same client."""
    flows: dict[tuple[Endpoint, Endpoint], _Flow] = {}
    for segment in tcp_segments(packets):
        source, destination, payload = segment.source, segment.destination, segment.payload
        is_telling = payload.startswith(_GREETING) or _OWN_STATE in payload
        if is_telling and (destination, source) not in flows and len(flows) < MAX_CLIENTS:
            flows[destination, source] = _Flow(CapturedClient(source, [destination]), segment.offset)
        if flow := flows.get((destination, source)):
            flow.client.packets_received += bool(payload)
            if is_telling and not flow.client.name:
                flow.client.name = _own_name_in(payload)
        elif flow := flows.get((source, destination)):
            flow.client.packets_sent += bool(payload)
        if flow and segment.closes and flow.closed_offset is None:
            flow.closed_offset = segment.offset
    played = [flow for flow in flows.values() if flow.client.name] or list(flows.values())
    return _join_returns(played)


def _own_name_in(payload: bytes) -> str:
    start = max(0, payload.find(_OWN_STATE))
    line, _, _ = payload[start:].partition(LINE_END)
    return clean_name(parse_line(line).by_key().get("name", ""))


def _join_returns(flows: list[_Flow]) -> list[CapturedClient]:
    clients: list[CapturedClient] = []
    latest: dict[tuple[bytes, Endpoint, str], _Flow] = {}
    for flow in flows:
        client = flow.client
        key = client.addresses[0].host, client.server, client.name
        before = latest.get(key)
        latest[key] = flow
        if before and before.closed_offset is not None and before.closed_offset < flow.first_offset:
            flow.client = before.client
            flow.client.addresses += client.addresses
            flow.client.packets_sent += client.packets_sent
            flow.client.packets_received += client.packets_received
        else:
            clients.append(client)
    return clients


def captured_lines(packets: Iterable[IpPacket], client: CapturedClient, damage: Damage) -> Iterator[RecordedLine]:
    """Yield the lines of each of the client's connections in turn. What an earlier one sends late is passed over."""
    directions: dict[bool, _Direction] = {}
    current = -1  # the connection's place in `client.addresses`
    offset = 0
    for segment in tcp_segments(packets):
        is_from_server = segment.source == client.server
        own, other = (segment.destination, segment.source) if is_from_server else (segment.source, segment.destination)
        if other != client.server or own not in client.addresses:
            continue
        if not (segment.payload or segment.opens):
            continue
        offset = segment.offset
        number = client.addresses.index(own)
        if number > current:
            for direction in directions.values():
                yield from direction.finish(offset)
            current = number
            directions = {}
        if number == current:
            if is_from_server not in directions:
                directions[is_from_server] = _Direction(segment, is_from_server, damage)
            yield from directions[is_from_server].add(segment)
    for direction in directions.values():
        yield from direction.finish(offset)


class _Direction:
    """Cuts what one side of a connection sent into lines."""

    def __init__(self, first: Segment, is_from_server: bool, damage: Damage) -> None:
        self._reassembler = Reassembler(first.sequence)
        self._cutter = LineCutter()
        self._is_from_server = is_from_server
        self._damage = damage

    def add(self, segment: Segment) -> Iterator[RecordedLine]:
        return self._cut(self._reassembler.add(segment), segment.offset)

    def finish(self, offset: int) -> Iterator[RecordedLine]:
        return self._cut(self._reassembler.release(), offset)

    def _cut(self, pieces: Iterable[Piece], offset: int) -> Iterator[RecordedLine]:
        for follows_loss, data in pieces:
            if follows_loss:
                self._damage.note("the capture lacks part of the TCP stream", offset)
                self._cutter = LineCutter()
                data = b"?" + data  # the rest of a line must not pass for a whole one
            try:
                yield from (RecordedLine(offset, self._is_from_server, line) for line in self._cutter.feed(data))
            except LimitExceeded:
                self._damage.note("a line is too long", offset)
