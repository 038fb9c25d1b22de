"""Asking a server for its status without joining it."""

import random
import time
from contextlib import closing

from botclient.errors import Unreachable
from botclient.games.address import Address
from botclient.games.quake3.sockets import open_socket, wait_for_turn
from protocol.quake3 import connectionless
from protocol.quake3.connectionless import Status

_RETRY_S = 1.0


async def query_status(address: Address, timeout_s: float = 4.0) -> Status:
    """Return the server's settings and players. Raises Unreachable."""
    request = connectionless.status_request(random.getrandbits(connectionless.NONCE_BITS))
    with closing(await open_socket(address)) as udp:
        deadline = time.monotonic() + timeout_s
        next_send = 0.0
        while (now := time.monotonic()) < deadline:
            due = now >= next_send
            if due:
                deadline += await wait_for_turn(address)
                next_send = time.monotonic() + _RETRY_S
            datagram = await udp.exchange(request if due else None, min(_RETRY_S, deadline - now))
            if datagram is None or not datagram.startswith(connectionless.MARKER):
                continue
            packet = connectionless.parse_text(datagram)
            if packet.name == "statusresponse":
                return connectionless.parse_status(packet)
    raise Unreachable(f"No answer from {address} in {timeout_s:g} s; check the address, and that a server runs there.")
