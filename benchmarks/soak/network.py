"""A relay for any number of clients, which loses packets both ways."""

import asyncio
import contextlib
import random
import socket
from typing import Self

from botclient import Address

_KEPT_CLIENTS = 64
_MAX_DATAGRAM_BYTES = 1 << 16


class LossyNetwork:
    address: Address

    def __init__(self, server: Address, loss: float, seed: int) -> None:
        self._server, self._loss, self._rng = server, loss, random.Random(seed)
        self._backs: dict[object, socket.socket] = {}  # by client, the one heard longest ago first

    def __enter__(self) -> Self:
        self._front = self._open()
        self.address = Address(*self._front.getsockname())
        asyncio.get_running_loop().add_reader(self._front, self._from_clients)
        return self

    def __exit__(self, *exception: object) -> None:
        for each in (self._front, *self._backs.values()):
            self._close(each)

    def _from_clients(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                datagram, client = self._front.recvfrom(_MAX_DATAGRAM_BYTES)
                back = self._backs[client] = self._backs.pop(client, None) or self._open_back(client)
                if self._rng.random() >= self._loss:
                    back.sendto(datagram, self._server[:2])

    def _from_server(self, back: socket.socket, client: object) -> None:
        with contextlib.suppress(OSError):
            while True:
                datagram = back.recv(_MAX_DATAGRAM_BYTES)
                if self._rng.random() >= self._loss:
                    self._front.sendto(datagram, client)

    def _open_back(self, client: object) -> socket.socket:
        if len(self._backs) >= _KEPT_CLIENTS:
            self._close(self._backs.pop(next(iter(self._backs))))
        back = self._open()
        asyncio.get_running_loop().add_reader(back, self._from_server, back, client)
        return back

    def _open(self) -> socket.socket:
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        opened.setblocking(False)
        opened.bind(("127.0.0.1", 0))
        return opened

    def _close(self, opened: socket.socket) -> None:
        asyncio.get_running_loop().remove_reader(opened)
        opened.close()
