"""UDP sockets to a server, and the pace at which it takes connectionless packets."""

import asyncio
import socket
import time
from typing import Any

import asyncio_dgram

from botclient.errors import Unreachable, UsageError
from botclient.games.address import Address

RESOLVE_TIMEOUT_S = 10.0
# The server takes 10 such packets at once from an address, then one a second, and drops the rest in silence.
_BURST, _INTERVAL_S = 9, 1.05

_paid_until: dict[tuple[Address, str | None], float] = {}


async def open_socket(address: Address, source_host: str | None = None) -> Any:
    """Return an asyncio-dgram client. A name with both kinds of address gets IPv4, which every server has."""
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
    return await asyncio_dgram.from_socket(udp)


async def wait_for_turn(address: Address, source_host: str | None = None) -> float:
    """Wait until the server will take one more challenge, status or rcon request from us. Return the wait."""
    now = time.monotonic()
    for key in [key for key, until in _paid_until.items() if until < now]:
        del _paid_until[key]
    until = _paid_until[address, source_host] = _paid_until.get((address, source_host), now) + _INTERVAL_S
    wait_s = max(0.0, until - now - _BURST * _INTERVAL_S)
    await asyncio.sleep(wait_s)
    return wait_s


async def exchange(udp: Any, request: bytes | None, wait_s: float) -> bytes | None:
    """Send a datagram, if given, and return the next one received, or None after the wait."""
    try:
        async with asyncio.timeout(wait_s):
            try:
                if request is not None:
                    await udp.send(request)
                datagram: bytes = (await udp.recv())[0]
            except OSError:  # an earlier packet bounced: nothing listens there yet
                await asyncio.sleep(min(wait_s, 0.1))
                return None
            return datagram
    except TimeoutError:
        return None
