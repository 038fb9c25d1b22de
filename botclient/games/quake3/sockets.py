"""UDP sockets to a server, and the pace at which it takes connectionless packets."""

import asyncio
import socket
import time
from typing import Any

import asyncio_dgram

from botclient.errors import Unreachable, UsageError
from botclient.games.address import Address
from protocol.quake3.fields import MAX_MESSAGE_BYTES

RESOLVE_TIMEOUT_S = 10.0
# The server takes 10 such packets at once from an address, then one a second, and drops the rest in silence.
_BURST, _INTERVAL_S = 9, 1.05
_MOST_AT_ONCE = 256  # so that a flood cannot hold up the other bots
_LONGEST_DATAGRAM = MAX_MESSAGE_BYTES + 16

_paid_until: dict[tuple[Address, str | None], float] = {}


class ServerSocket:
    """A socket that hears one server only. An error on it is a lost datagram, with which the protocol copes."""

    def __init__(self, udp: socket.socket, stream: Any) -> None:
        self._udp, self._stream = udp, stream
        self.own_address, self.server_address = udp.getsockname(), udp.getpeername()

    def send(self, datagram: bytes) -> None:
        try:
            self._udp.send(datagram)
        except OSError:
            return

    async def receive(self) -> bytes:
        while True:
            try:
                datagram: bytes = (await self._stream.recv())[0]
            except OSError:
                continue
            return datagram

    async def receive_all(self) -> list[bytes]:
        """Wait for a datagram, and take those behind it too.

        asyncio reads one for each turn of its loop, so a process that once fell behind would never catch up.
        """
        datagrams = [await self.receive()]
        try:
            while len(datagrams) < _MOST_AT_ONCE:
                datagrams.append(self._udp.recv(_LONGEST_DATAGRAM))
        except OSError:  # none is left
            pass
        return datagrams

    async def exchange(self, request: bytes | None, wait_s: float) -> bytes | None:
        """Send a datagram, if given, and return the next one received, or None after the wait."""
        if request is not None:
            self.send(request)
        try:
            async with asyncio.timeout(wait_s):
                return await self.receive()
        except TimeoutError:
            return None

    def close(self) -> None:
        self._stream.close()


async def open_socket(address: Address, source_host: str | None = None) -> ServerSocket:
    """A name with both kinds of address gets IPv4, which every server has."""
    try:
        async with asyncio.timeout(RESOLVE_TIMEOUT_S):
            found = await asyncio.get_running_loop().getaddrinfo(address.host, address.port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        raise Unreachable(f"The host name {address.host!r} does not resolve; check its spelling.") from None
    family, *_, target = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        udp = socket.socket(family, socket.SOCK_DGRAM)
    except OSError as error:
        raise UsageError(f"This machine cannot reach {address} ({error.strerror}); try another address.") from None
    try:
        if source_host:
            udp.bind((source_host, 0))
        udp.connect(target)
    except OSError as error:
        udp.close()
        raise Unreachable(f"There is no way to {address} ({error.strerror}); check the network.") from None
    return ServerSocket(udp, await asyncio_dgram.from_socket(udp))


async def wait_for_turn(address: Address, source_host: str | None = None) -> float:
    """Wait until the server will take one more challenge, status or rcon request from us. Return the wait."""
    now = time.monotonic()
    for key in [key for key, until in _paid_until.items() if until < now]:
        del _paid_until[key]
    until = _paid_until[address, source_host] = _paid_until.get((address, source_host), now) + _INTERVAL_S
    wait_s = max(0.0, until - now - _BURST * _INTERVAL_S)
    await asyncio.sleep(wait_s)
    return wait_s
