"""Asking a server about itself without joining it."""

import random
import time
from collections.abc import Callable, Mapping
from contextlib import closing

from botclient.errors import Unreachable
from botclient.games.address import Address
from botclient.games.link import Room
from botclient.games.quake3.sockets import open_socket, wait_for_turn
from protocol.quake3 import connectionless
from protocol.quake3.connectionless import Status, TextPacket
from protocol.quake3.text import parse_info, to_int

_RETRY_S = 1.0


async def query_status(address: Address, timeout_s: float = 4.0) -> Status:
    """Return the server's settings and players. Raises Unreachable."""
    return connectionless.parse_status(await _ask(address, connectionless.status_request, "statusresponse", timeout_s))


async def query_humans(address: Address, timeout_s: float) -> int | None:
    """Return how many clients are not built-in bots, if the engine tells. Raises Unreachable."""
    info = parse_info((await _ask(address, connectionless.info_request, "inforesponse", timeout_s)).body)
    return to_int(info["g_humanplayers"]) if "g_humanplayers" in info else None


def room_of(server_info: Mapping[str, str]) -> Room:
    return Room(
        slots=to_int(server_info.get("sv_maxclients")),
        private_slots=to_int(server_info.get("sv_privateclients")),
        game_places=to_int(server_info.get("g_maxgameclients")),
        map_id=server_info.get("g_timestamp", ""),
    )


async def _ask(address: Address, make_request: Callable[[int], bytes], answer: str, timeout_s: float) -> TextPacket:
    request = make_request(random.getrandbits(connectionless.NONCE_BITS))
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
            if packet.name == answer:
                return packet
    raise Unreachable(f"No answer from {address} in {timeout_s:g} s; check the address, and that a server runs there.")
