"""A bad network on loopback: a seeded UDP relay to put in front of a real server."""

import asyncio
import random
from collections import deque
from dataclasses import dataclass
from typing import Any, Self

from botclient.games.address import Address

_CONNECTIONLESS = b"\xff" * 4


@dataclass
class Faults:
    """Each applies in both directions, and may be changed while the relay runs."""

    delay_ms: float = 0.0
    jitter_ms: float = 0.0  # enough of it reorders
    loss: float = 0.0
    duplicates: float = 0.0
    junk: float = 0.0  # the chance of a stray or a malformed datagram before each one from the server


class _Port(asyncio.DatagramProtocol):
    def __init__(self, on_datagram: Any) -> None:
        self.datagram_received = on_datagram  # type: ignore[method-assign]


class Relay:
    """Serves one client at a time, which connects to `address`."""

    address: Address

    def __init__(self, server: Address, faults: Faults, seed: int = 0) -> None:
        self.faults = faults
        self._server = server
        self._rng = random.Random(seed)
        self._client: Any = None
        self.history: deque[bytes] = deque(maxlen=1000)
        """The server's latest datagrams in the game."""

    async def __aenter__(self) -> Self:
        open_port = asyncio.get_running_loop().create_datagram_endpoint
        self._front, _ = await open_port(lambda: _Port(self._from_client), local_addr=("127.0.0.1", 0))
        self._back, _ = await open_port(lambda: _Port(self._from_server), remote_addr=self._server[:2])
        self.address = Address(*self._front.get_extra_info("sockname"))
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._front.close()
        self._back.close()

    def _from_client(self, datagram: bytes, sender: Any) -> None:
        self._client = sender
        self._forward(self._back, datagram, None)

    def _from_server(self, datagram: bytes, sender: Any) -> None:
        if self._rng.random() < self.faults.junk:
            self._forward(self._front, self._rng.choice(self.strays()), self._client)
        self._forward(self._front, datagram, self._client)
        if not datagram.startswith(_CONNECTIONLESS):
            self.history.append(datagram)

    def strays(self) -> list[bytes]:
        """Return one datagram of each kind that a client must pass over."""
        rng, latest = self._rng, self.history[-1] if self.history else bytes(8)
        sequence = int.from_bytes(latest[:4], "little")
        return [
            b"",
            rng.randbytes(rng.randrange(1, 1500)),
            latest[: rng.randrange(1, len(latest))],
            self.history[0] if self.history else latest,
            # The legacy scrambler uses only the low byte of the sequence, so this copy from the future decodes.
            ((sequence + 256 * rng.randrange(1, 200)) % 2**32).to_bytes(4, "little") + latest[4:],
            ((sequence + 1) % 2**32 | 1 << 31).to_bytes(4, "little") + b"\0\0\4\0junk",  # a fragment
            _CONNECTIONLESS + b"disconnect",
        ]

    def inject(self, datagram: bytes) -> None:
        """Send the client a datagram at once, as if from the server."""
        self._front.sendto(datagram, self._client)

    def _forward(self, port: asyncio.DatagramTransport, datagram: bytes, target: Any) -> None:
        faults, rng = self.faults, self._rng
        for _ in range(0 if rng.random() < faults.loss else 1 + (rng.random() < faults.duplicates)):
            delay_s = (faults.delay_ms + rng.random() * faults.jitter_ms) / 1000
            asyncio.get_running_loop().call_later(delay_s, lambda: port.is_closing() or port.sendto(datagram, target))
