"""What a game offers for running a server of our own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from botclient.world.state import Mode


class Hosting(ABC):
    """Gets and runs one game's dedicated server."""

    @abstractmethod
    def find_program(self, named: Path | None = None) -> Path:
        """Return the named server program, or else an installed one. Raises ServerError."""

    @abstractmethod
    def install(self, report: Callable[[str], None]) -> Path:
        """Get the server and its data without root, and return where they are. `report` is told of each stage."""

    @abstractmethod
    def default_map(self, mode: Mode) -> str:
        """Return the map for a match that names none."""
