"""UDP sockets to a server, and the pace at which it takes connectionless packets."""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable
from typing import Any

import asyncio_dgram

from botclient.errors import Unreachable, UsageError
from botclient.games.address import Address
from protocol.quake3.fields import MAX_MESSAGE_BYTES

RESOLVE_TIMEOUT_S = 10.0
# The server takes 10 such packets at once from an address, then one a second, and drops the rest in silence.
_BURST_REQUESTS, _REQUEST_INTERVAL_S = 9, 1.05
_MAX_DATAGRAMS_AT_ONCE = 256  # so that a flood cannot hold up the other bots
_MAX_HEADER_BYTES = 16
_MAX_DATAGRAM_BYTES = MAX_MESSAGE_BYTES + _MAX_HEADER_BYTES

# For each server and source host: when the server will have forgotten all our requests, on the monotonic clock.
_forgotten_at_s: dict[tuple[Address, str | None], float] = {}


class _Listener(asyncio.DatagramProtocol):
    def __init__(self, udp: socket.socket, take: Callable[[list[bytes]], None]) -> None:
        self._udp, self._take = udp, take

    def datagram_received(self, data: bytes, addr: object) -> None:
        """asyncio reads one for each turn of its loop, so a process that once fell behind would never catch up."""
        datagrams = [data]
        try:
            while len(datagrams) < _MAX_DATAGRAMS_AT_ONCE:
                datagrams.append(self._udp.recv(_MAX_DATAGRAM_BYTES))
        except OSError:  # none is left
            pass
        self._take(datagrams)


class ServerSocket:
    """A socket that hears one server only. An error on it is a lost datagram, with which the protocol copes."""

    def __init__(self, udp: socket.socket, stream: Any) -> None:
        self._udp, self._stream = udp, stream
        self.own_address = udp.getsockname()
        self.server_address = udp.getpeername()

    def send(self, datagram: bytes) -> None:
        """Send at once, from code that cannot wait. A move must not queue behind the steps of other bots."""
        # asyncio-dgram sends only from a coroutine, which would need a queue and a task.
        try:
            self._udp.send(datagram)
        except OSError:
            return

    async def listen(self, take: Callable[[list[bytes]], None]) -> None:
        """From now on, call `take` with the datagrams that wait whenever there are any. This ends `exchange`."""
        # asyncio-dgram's queue and a task to read it would cost each snapshot another turn of the loop.
        udp = self._udp = self._udp.dup()
        self._stream.close()
        loop = asyncio.get_running_loop()
        self._stream, _ = await loop.create_datagram_endpoint(lambda: _Listener(udp, take), sock=udp)

    async def exchange(self, request: bytes | None, wait_s: float) -> bytes | None:
        """Send a datagram, if given, and return the next one received, or None after the wait."""
        if request is not None:
            await self._send_request(request)
        try:
            async with asyncio.timeout(wait_s):
                return await self._receive()
        except TimeoutError:
            return None

    async def _receive(self) -> bytes:
        while True:
            try:
                datagram: bytes = (await self._stream.recv())[0]
            except OSError:
                continue
            return datagram

    async def _send_request(self, request: bytes) -> None:
        while True:
            try:
                await self._stream.send(request)
            except OSError:  # that of an earlier datagram, which the stream raises once, in place of sending
                continue
            return

    def close(self) -> None:
        """Close the socket."""
        self._stream.close()


async def open_socket(address: Address, source_host: str | None = None, wanted_port: int = 0) -> ServerSocket:
    """Open a socket to a server, from the wanted port if that is free.

    A name with both kinds of address gets IPv4, which every server has.
    """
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
        _bind(udp, source_host, wanted_port)
        udp.connect(target)
    except OSError as error:
        udp.close()
        raise Unreachable(f"There is no way to {address} ({error.strerror}); check the network.") from None
    return ServerSocket(udp, await asyncio_dgram.from_socket(udp))


def _bind(udp: socket.socket, host: str | None, wanted_port: int) -> None:
    if wanted_port:
        with contextlib.suppress(OSError):
            udp.bind((host or "", wanted_port))
            return
    if host:
        udp.bind((host, 0))


async def wait_for_turn(address: Address, source_host: str | None = None) -> float:
    """Wait until the server will take one more challenge, status or rcon request from us. Return the seconds."""
    now = time.monotonic()
    for key, forgotten_at_s in list(_forgotten_at_s.items()):
        if forgotten_at_s < now:
            del _forgotten_at_s[key]
    forgotten_at_s = _forgotten_at_s.get((address, source_host), now) + _REQUEST_INTERVAL_S
    _forgotten_at_s[address, source_host] = forgotten_at_s
    wait_s = max(0.0, forgotten_at_s - now - _BURST_REQUESTS * _REQUEST_INTERVAL_S)
    await asyncio.sleep(wait_s)
    return wait_s
