"""Finding the Quake III clients among a capture's datagrams, on any port."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from botclient.capture.network import Datagram, Endpoint
from botclient.games.recordings.clients import MAX_CLIENTS, CapturedClient
from botclient.text import plain
from protocol.quake3 import connectionless
from protocol.quake3.captured_session import likely_framings
from protocol.quake3.errors import MalformedData
from protocol.quake3.netchan import Framing

MAX_SUSPECTS = 4096  # flows still in doubt; the oldest is forgotten
_VOTES_NEEDED = 6
_LONGEST_GAP = 64  # in the sequence numbers of packets that vote together
_PATIENCE = 64  # after so many packets, a flow in doubt is only sampled
_SAMPLING = 1024
_MAX_NAME_CHARS = 64

# A game packet starts with its sequence number, whose top bit marks a fragment. A client's goes on with its qport.
_SEQUENCE_BYTES = slice(0, 4)
_SEQUENCE_MASK = 0x7FFFFFFF
_QPORT_BYTES = slice(4, 6)
_QPORT_MASK = 0xFFFF
_SHORTEST_GAME_PACKET_BYTES = 9


@dataclass(slots=True, eq=False)
class Quake3Client(CapturedClient):
    """A captured client, with what is needed to know and to decode its packets."""

    qport: int | None = None
    framing: Framing = Framing.LEGACY  # a guess, for want of a handshake


@dataclass(slots=True)
class _Suspect:
    """A flow of datagrams that may be a server's to a client."""

    packets: int = 0
    last_size: int = 0
    sequence: int = 0
    votes: Counter[Framing] = field(default_factory=Counter)


def find_clients(datagrams: Iterable[Datagram]) -> list[Quake3Client]:
    """Return the clients in order of appearance. Those whom no server answered count only if there are no others."""
    finder = _Finder()
    for datagram in datagrams:
        finder.take(datagram)
    clients = list(dict.fromkeys(finder.clients.values()))
    return [client for client in clients if client.packets_received] or clients


class _Finder:
    def __init__(self) -> None:
        self.clients: dict[tuple[Endpoint, Endpoint], Quake3Client] = {}  # by its address and the server's
        self._by_qport: dict[tuple[bytes, Endpoint, int], Quake3Client] = {}
        self._suspects: dict[tuple[Endpoint, Endpoint], _Suspect] = {}

    def take(self, datagram: Datagram) -> None:
        source, destination, payload = datagram.source, datagram.destination, datagram.payload
        if payload.startswith(connectionless.CONNECT_PREFIX):
            self._take_request(datagram)
        elif payload.startswith(connectionless.MARKER):
            if payload.startswith(b"connectResponse", len(connectionless.MARKER)):
                self._admit(destination, source, None)
        elif client := self.clients.get((destination, source)):
            client.packets_received += 1
        elif client := self.clients.get((source, destination)):
            client.packets_sent += 1
        elif len(payload) >= _SHORTEST_GAME_PACKET_BYTES:
            self._examine(datagram)

    def _take_request(self, datagram: Datagram) -> None:
        try:
            userinfo = connectionless.parse_connect_request(datagram.payload)
            qport = int(userinfo["qport"]) & _QPORT_MASK
        except (MalformedData, KeyError, ValueError):
            return
        if client := self._admit(datagram.source, datagram.destination, qport):
            client.name = plain(userinfo.get("name", ""))[:_MAX_NAME_CHARS]

    def _admit(self, address: Endpoint, server: Endpoint, qport: int | None) -> Quake3Client | None:
        """A server knows a client by its host and qport, and so do we."""
        if (address, server) not in self.clients:
            if len(self.clients) >= MAX_CLIENTS:
                return None
            client = Quake3Client(server, [], qport=qport)
            if qport is not None:
                client = self._by_qport.setdefault((address.host, server, qport), client)
            client.addresses.append(address)
            self.clients[address, server] = client
        return self.clients[address, server]

    def _examine(self, datagram: Datagram) -> None:
        """With no handshake to go by, look for a run of numbered packets that start as a server's messages do."""
        source, destination, payload = datagram.source, datagram.destination, datagram.payload
        qport = int.from_bytes(payload[_QPORT_BYTES], "little")
        if (source.host, destination, qport) in self._by_qport:
            self._admit(source, destination, qport)
            return
        suspect = self._suspects.setdefault((source, destination), _Suspect())
        if len(self._suspects) > MAX_SUSPECTS:
            del self._suspects[next(iter(self._suspects))]
        suspect.packets += 1
        suspect.last_size = len(payload)
        if suspect.packets % _SAMPLING > _PATIENCE:
            return
        sequence = int.from_bytes(payload[_SEQUENCE_BYTES], "little") & _SEQUENCE_MASK
        gap = sequence - suspect.sequence
        suspect.sequence = sequence
        if gap == 0:  # a further fragment, or a copy
            return
        likely = likely_framings(payload) if 0 < gap <= _LONGEST_GAP else []
        suspect.votes = Counter({framing: suspect.votes[framing] + 1 for framing in likely})
        reverse = self._suspects.get((destination, source), _Suspect())
        if reverse.votes and reverse.last_size > suspect.last_size:  # a client's packets can pass too, but are shorter
            return
        for framing, votes in suspect.votes.items():
            if votes < _VOTES_NEEDED:
                continue
            if client := self._admit(destination, source, None):
                client.framing = framing
                client.packets_received = suspect.packets
                client.packets_sent = reverse.packets
