"""Asking a server things without joining it."""

import random
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, closing

from botclient.errors import Unreachable
from botclient.games.address import Address
from botclient.games.quake3.sockets import open_socket, wait_for_turn
from protocol.quake3 import connectionless
from protocol.quake3.connectionless import Status, TextPacket

_RETRY_S = 1.0
_RCON_QUIET_S = 0.3  # a long answer comes in several packets, with no mark on the last


async def query_status(address: Address, timeout_s: float = 4.0) -> Status:
    """Return the server's settings and players. Raises Unreachable."""
    return await _ask(address, connectionless.status_request, "statusresponse", timeout_s)


async def query_info(address: Address, timeout_s: float = 4.0) -> dict[str, str]:
    """Return the server's short description. Raises Unreachable."""
    return (await _ask(address, connectionless.info_request, "inforesponse", timeout_s)).info


async def rcon(address: Address, password: str, command: str, timeout_s: float = 4.0) -> str:
    """Run a console command, sent once, and return its output. Raises Unreachable."""
    request = connectionless.rcon_request(password, command)
    async with aclosing(_answers(address, request, timeout_s, repeat=False)) as answers:
        parts = [packet.body async for packet in answers if packet.name == "print"]
    if not parts:
        raise _silence(address, timeout_s)
    return "".join(parts)


async def _ask(address: Address, request: Callable[[int], bytes], answer_name: str, timeout_s: float) -> Status:
    async with aclosing(_answers(address, request(random.getrandbits(31)), timeout_s, repeat=True)) as answers:
        async for packet in answers:
            if packet.name == answer_name:
                return connectionless.parse_status(packet)
    raise _silence(address, timeout_s)


async def _answers(
    address: Address, request: bytes, timeout_s: float, repeat: bool
) -> AsyncGenerator[TextPacket, None]:
    with closing(await open_socket(address)) as udp:
        deadline, next_send = time.monotonic() + timeout_s, 0.0
        while (now := time.monotonic()) < deadline:
            due = now >= next_send
            if due:
                deadline += await wait_for_turn(address)
                next_send = time.monotonic() + (_RETRY_S if repeat else timeout_s)
            datagram = await udp.exchange(request if due else None, min(_RETRY_S, deadline - now))
            if datagram and datagram.startswith(connectionless.MARKER):
                yield connectionless.parse_text(datagram)
                if not repeat:
                    deadline = min(deadline, time.monotonic() + _RCON_QUIET_S)


def _silence(address: Address, timeout_s: float) -> Unreachable:
    return Unreachable(f"No answer from {address} in {timeout_s:g} s; check the address, and that a server runs there.")
