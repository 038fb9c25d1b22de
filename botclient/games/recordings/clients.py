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
    """The server's host and port."""
    addresses: list[Endpoint]
    """The player's own, in order of appearance."""
    name: str = ""
    """Empty if the capture does not tell."""
    packets_sent: int = 0
    """How many game packets went to the server."""
    packets_received: int = 0
    """How many came from it."""

    def __str__(self) -> str:
        return f"{self.name or 'unnamed'} at {self.addresses[0]} on {self.server}"


def choose_client(clients: Sequence[CapturedClient], wanted: int | str | None, path: Path) -> int:
    """Return the index of the client with this number, name or address; with None, of the only one."""
    found = [index for index, client in enumerate(clients) if _is_wanted(client, index + 1, wanted)]
    if len(found) == 1:
        return found[0]
    listed = "; ".join(f"{number}: {each}" for number, each in enumerate(clients[:_CLIENTS_NAMED], start=1))
    more = "; --clients lists the rest" if len(clients) > _CLIENTS_NAMED else ""
    cause = f"holds {len(found)} clients" if found else f"has no client {wanted!r}"
    raise UsageError(f"{path} {cause}; choose one with --client NUMBER ({listed}{more}).")


def _is_wanted(client: CapturedClient, number: int, wanted: int | str | None) -> bool:
    if wanted is None:
        return True
    return str(wanted).lower() in (str(number), client.name.lower(), *map(str, client.addresses))
