"""The players whose traffic a packet capture holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from botclient.capture.network import Endpoint
from botclient.errors import UsageError

MAX_CLIENTS = 4096
_CLIENTS_NAMED = 8


@dataclass(slots=True, eq=False)
class CapturedClient:
    """One player's traffic with one server. It has several addresses if it rejoined, or a router moved its port."""

    server: Endpoint
    addresses: list[Endpoint]
    name: str = ""
    packets_sent: int = 0
    packets_received: int = 0

    def __str__(self) -> str:
        return f"{self.name or 'unnamed'} at {self.addresses[0]} on {self.server}"


def choose_client(clients: Sequence[CapturedClient], wanted: int | str | None, path: Path) -> int:
    """Return the index of the client with this number, name or address; with None, of the only one."""
    found = [
        index
        for index, client in enumerate(clients)
        if wanted is None or str(wanted).lower() in (str(index + 1), client.name.lower(), *map(str, client.addresses))
    ]
    if len(found) == 1:
        return found[0]
    listed = "; ".join(f"{number}: {each}" for number, each in enumerate(clients[:_CLIENTS_NAMED], start=1))
    more = "; --clients lists the rest" if len(clients) > _CLIENTS_NAMED else ""
    cause = f"holds {len(found)} clients" if found else f"has no client {wanted!r}"
    raise UsageError(f"{path} {cause}; choose one with --client NUMBER ({listed}{more}).")
