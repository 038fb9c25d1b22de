"""Server addresses. `registry.parse_address` reads them as users write them."""

from typing import NamedTuple

DEFAULT_SCHEME = "quake3"


class Address(NamedTuple):
    """Where a server listens."""

    host: str
    """A name, or an IP address without brackets."""
    port: int
    """The server's UDP or TCP port."""
    scheme: str = DEFAULT_SCHEME
    """What stands before `://`, which tells the game."""

    @property
    def game(self) -> str:
        """Another name for `scheme`."""
        return self.scheme

    def __str__(self) -> str:
        prefix = "" if self.scheme == DEFAULT_SCHEME else f"{self.scheme}://"
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{prefix}{host}:{self.port}"
