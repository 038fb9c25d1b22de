"""The one door to a game: all that the rest of botclient may ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from botclient.errors import GameDataError, UsageError
from botclient.games.address import Address
from botclient.games.hosting import Hosting
from botclient.games.library import ItemType, Library
from botclient.games.link import GameLink, JoinOptions, Room
from botclient.games.recordings.files import RecordingFile
from botclient.games.recordings.reader import RecordingReader
from botclient.world.mode import Mode
from botclient.world.weapon import Weapon
from characteristics import Character


class ListedPlayer(NamedTuple):
    """A player as a server lists it to those outside."""

    name: str
    score: int
    ping_ms: int


class ServerStatus(NamedTuple):
    """What a server tells without being joined. `settings` are in the game's own words."""

    name: str
    map_name: str
    mode: Mode
    players: Sequence[ListedPlayer]
    slots: int
    needs_password: bool
    settings: Mapping[str, str]
    room: Room | None = None


class Game(ABC):
    """A game that bots can play. Name a subclass in the `botclient.games` entry-point group.

    It needs the four attributes that have no default, and `join`. Each other method adds a feature, and by default
    says that the game lacks it.
    """

    name: str
    """What `World.game` holds."""
    title: str
    """What messages call it."""
    scheme: str
    """Its addresses begin with this and `://`."""
    default_port: int
    """The port of an address that names none."""
    recording_patterns: tuple[str, ...] = ()
    """Glob patterns, by which its recordings are found in a folder."""
    character_suffixes: tuple[str, ...] = ()
    """How the names of its own bots' files end, in lower case."""
    has_map_files: bool = False
    """Whether `library` can load a map's geometry."""

    @abstractmethod
    def join(self, address: Address, options: JoinOptions) -> GameLink:
        """Return a session that has not connected yet."""

    def prepare_to_join(self, address: Address, options: JoinOptions) -> None:  # noqa: B027
        """Do the slow work of a first join, and raise what would make every join fail. It blocks."""

    async def status(self, address: Address, timeout_s: float) -> ServerStatus:
        """Ask a server about itself. Raises Unreachable."""
        raise UsageError(f"A server of {self.title} cannot be asked for its status; join it with botclient connect.")

    async def count_humans(self, address: Address, timeout_s: float) -> int | None:
        """Ask a server how many of its players are not built-in bots; None if it does not tell. Raises Unreachable."""
        return None

    def check_record_path(self, path: Path) -> None:
        """Raise UsageError unless a session can be recorded to this file."""
        raise UsageError(f"{self.title} cannot be recorded; leave --record out.")

    def read_recording(self, file: RecordingFile) -> RecordingReader | None:
        """Return a reader if the file is this game's, by its content and not by its name."""
        return None

    def library(self, data: Path | None = None) -> Library:
        """Return its files in the folder `data`, or else in the usual places. Raises GameDataError."""
        raise GameDataError(f"{self.title} keeps its maps on the server, so there are no files to read.")

    def hosting(self) -> Hosting:
        """Return what runs a server of our own."""
        raise UsageError(f"botclient cannot start a server of {self.title}; start one, and use botclient connect.")

    def bot_character(self, bot: str, skill: float, data: Path | None = None) -> Character | None:
        """Return the character of one of its own bots, given by name or as a file; None if there is no such bot."""
        return None

    def weapons(self, mode: Mode) -> Mapping[str, Weapon]:
        """Return the weapon table of a server with the usual settings, by name."""
        return {}

    def item_types(self) -> Sequence[ItemType]:
        """Return the kinds of item on a server with the usual settings."""
        return ()
