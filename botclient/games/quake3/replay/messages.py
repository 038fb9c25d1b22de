"""A Quake III recording as a series of decoded packets, whether it is a demo or a capture."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from botclient.capture.network import Datagram
from botclient.games.quake3.replay.clients import Quake3Client
from botclient.games.recordings.files import Damage
from protocol.quake3.captured_session import CaptureDecoder, DecodedDatagram, Unread
from protocol.quake3.demo import Skip, read_records
from protocol.quake3.errors import MalformedData
from protocol.quake3.server_message import Gamestate
from protocol.quake3.session import Received
from protocol.quake3.stream import ServerStream, Update

_CUT = "the capture kept only the start of a packet; capture with a larger snap length"
_NO_KEY = (
    "a message in legacy framing cannot be unscrambled, as the capture lacks the client's side of the exchange; "
    "capture both directions, from before the client connects"
)
_NO_BASE = "a snapshot builds on one that is missing"
_MID_MAP = "the recording starts in the middle of a map, which cannot be read without that map's gamestate"


class Entry(NamedTuple):
    """One datagram of a capture, or one record of a demo. A demo's have no time."""

    offset: int
    time_s: float | None
    from_server: bool
    size: int
    heard: DecodedDatagram | MalformedData


def demo_entries(
    file: IO[bytes], damage: Damage, stream: ServerStream | None = None, skip: Skip | None = None
) -> Iterator[Entry]:
    """Stop at the first damaged record, as the game does."""
    stream = stream or ServerStream()
    try:
        for offset, sequence, payload in read_records(file, skip):
            try:
                message = stream.format.decode(payload, sequence)
            except MalformedData as error:
                damage.note(f"the demo ends at a damaged message: {error}", offset)
                yield Entry(offset, time_s=None, from_server=True, size=len(payload), heard=error)
                return
            received = Received(payload, message, stream.apply(message))
            yield Entry(
                offset, time_s=None, from_server=True, size=len(payload), heard=DecodedDatagram(sequence, received)
            )
    except MalformedData as error:
        damage.note(str(error))


def capture_entries(
    datagrams: Iterable[Datagram], client: Quake3Client, damage: Damage, with_moves: bool = False
) -> Iterator[Entry]:
    decoder = CaptureDecoder(client.framing, with_moves)
    addresses = set(client.addresses)
    for offset, time_s, source, destination, payload, is_cut in datagrams:
        from_server = source == client.server and destination in addresses
        from_client = source in addresses and destination == client.server
        if not (from_server or from_client):
            continue
        heard: DecodedDatagram | MalformedData
        try:
            if is_cut:
                raise MalformedData(_CUT)
            heard = decoder.from_server(payload) if from_server else decoder.from_client(payload)
            if from_server and heard.content is Unread.NO_KEY:
                damage.note(_NO_KEY, offset)
        except MalformedData as error:
            heard = error
            if from_server:
                damage.note(_CUT if is_cut else "a damaged packet from the server was passed over", offset)
        yield Entry(offset, time_s, from_server, len(payload), heard)


def updates_of(entries: Iterable[Entry], damage: Damage) -> Iterator[Update]:
    """Yield what a client would have applied: of each connection, all from its first gamestate on."""
    has_gamestate = False
    last_sequence = -1
    for entry in entries:
        if isinstance(entry.heard, MalformedData):
            continue
        received = entry.heard.content
        if not isinstance(received, Received):
            continue
        message = received.message
        if message.sequence < last_sequence and entry.time_s is not None:  # it connected again
            has_gamestate = False
        last_sequence = message.sequence
        is_in_play = message.snapshot and message.snapshot.active
        if message.base_missing or (is_in_play and not has_gamestate):
            damage.note(_NO_BASE if has_gamestate else _MID_MAP, entry.offset)
        for update in received.updates:
            has_gamestate = has_gamestate or isinstance(update, Gamestate)
            if has_gamestate:
                yield update
