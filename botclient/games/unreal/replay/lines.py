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


class RecordedLine(NamedTuple):
    offset: int
    is_from_server: bool
    data: bytes


def starts_like_transcript(start: bytes) -> bool:
    """Ours, or a server's bare output as any TCP tool saves it."""
    return start.startswith((transcript.MAGIC, _GREETING))


def dump(lines: Iterable[RecordedLine]) -> Iterator[str]:
    for _, is_from_server, data in lines:
        marked = transcript.RECEIVED + data if is_from_server else transcript.SENT + transcript.without_password(data)
        yield printable(marked.decode(ENCODING))


def transcript_lines(file: IO[bytes], damage: Damage) -> Iterator[RecordedLine]:
    offset = 0
    while raw := file.readline(MAX_LINE_BYTES + 8):
        line = raw.rstrip(LINE_END)
        if not raw.endswith(b"\n"):
            damage.note("the file is cut off" if len(raw) <= MAX_LINE_BYTES else "a line is too long", offset)
            return
        if line.startswith(transcript.MAGIC):
            if line != transcript.MAGIC + b"%d" % transcript.VERSION:
                raise UsageError("This GameBots transcript is of a newer version; upgrade botclient to read it.")
        elif line.startswith(transcript.SENT):
            yield RecordedLine(offset, False, line.removeprefix(transcript.SENT))
        elif line:
            yield RecordedLine(offset, True, line.removeprefix(transcript.RECEIVED))
        offset += len(raw)


@dataclass(slots=True)
class _Flow:
    client: CapturedClient
    first_offset: int
    closed_offset: int | None = None


def find_clients(packets: Iterable[IpPacket]) -> list[CapturedClient]:
    """Return the bots in order of appearance, on any port. One that comes back under its name is the same client."""
    flows: dict[tuple[Endpoint, Endpoint], _Flow] = {}
    for offset, source, destination, _, _, closes, payload in tcp_segments(packets):
        is_telling = payload.startswith(_GREETING) or _OWN_STATE in payload
        if is_telling and (destination, source) not in flows and len(flows) < MAX_CLIENTS:
            flows[destination, source] = _Flow(CapturedClient(source, [destination]), offset)
        if flow := flows.get((destination, source)):
            flow.client.packets_received += bool(payload)
            if is_telling and not flow.client.name:
                line = payload[max(0, payload.find(_OWN_STATE)) :].partition(LINE_END)[0]
                flow.client.name = clean_name(parse_line(line).by_key().get("name", ""))
        elif flow := flows.get((source, destination)):
            flow.client.packets_sent += bool(payload)
        if flow and closes and flow.closed_offset is None:
            flow.closed_offset = offset
    played = [flow for flow in flows.values() if flow.client.name] or list(flows.values())
    return _join_returns(played)


def _join_returns(flows: list[_Flow]) -> list[CapturedClient]:
    clients: list[CapturedClient] = []
    latest: dict[tuple[bytes, Endpoint, str], _Flow] = {}
    for flow in flows:
        client = flow.client
        key = client.addresses[0].host, client.server, client.name
        before, latest[key] = latest.get(key), flow
        if before and before.closed_offset is not None and before.closed_offset < flow.first_offset:
            flow.client = before.client
            flow.client.addresses += client.addresses
            flow.client.packets_sent += client.packets_sent
            flow.client.packets_received += client.packets_received
        else:
            clients.append(client)
    return clients


def captured_lines(packets: Iterable[IpPacket], client: CapturedClient, damage: Damage) -> Iterator[RecordedLine]:
    directions: dict[bool, _Direction] = {}
    current, offset = -1, 0
    for segment in tcp_segments(packets):
        is_from_server = segment.source == client.server
        own, other = (segment.destination, segment.source) if is_from_server else (segment.source, segment.destination)
        if other != client.server or own not in client.addresses or not (segment.payload or segment.opens):
            continue
        offset, number = segment.offset, client.addresses.index(own)
        if number > current:
            yield from (line for direction in directions.values() for line in direction.finish(offset))
            current, directions = number, {}
        if number == current:
            if is_from_server not in directions:
                directions[is_from_server] = _Direction(segment, is_from_server, damage)
            yield from directions[is_from_server].add(segment)
    yield from (line for direction in directions.values() for line in direction.finish(offset))


class _Direction:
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
                self._cutter, data = LineCutter(), b"?" + data  # the rest of a line must not pass for a whole one
            try:
                yield from (RecordedLine(offset, self._is_from_server, line) for line in self._cutter.feed(data))
            except LimitExceeded:
                self._damage.note("a line is too long", offset)
