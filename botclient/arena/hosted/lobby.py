"""The folder through which a host and its guests, each a process of its own, agree on names, the start and the end.

Each process posts one JSON file, and claims a role beside it, which tells the others that it is still there.
"""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from botclient.arena.result import PlayerResult
from botclient.errors import UsageError
from botclient.games.hosting import MAX_PLAYERS
from botclient.mailbox import Mailbox
from botclient.world.mode import Mode
from botclient.world.things import Team

POLL_S = 0.05
GUEST_NAMES = tuple(f"bot-{number}" for number in range(1, MAX_PLAYERS + 1))
_HOST = "host"
_MAX_FILE_BYTES = 2**20


class Notice(BaseModel):
    """What the host tells the guests."""

    version: Literal[1] = 1
    """The number of the format."""
    match: str
    """A random name for the match, which a host that goes on with it keeps."""
    phase: Literal["gathering", "playing", "over"] = "gathering"
    """Guests stand still while it is gathering, and leave when it is over."""
    map: str
    """The map's name."""
    mode: Mode
    """The game type."""
    teams: list[Team] = []
    """Dealt to the guests in turn."""

    def team_of(self, name: str) -> Team | None:
        """Return a guest's team; None in a mode without teams."""
        return self.teams[GUEST_NAMES.index(name) % len(self.teams)] if self.teams else None


class Report(BaseModel):
    """What a guest tells the host."""

    version: Literal[1] = 1
    """The number of the format."""
    match: str | None = None
    """The `Notice.match` that it answers."""
    has_left: bool = False
    """Whether the guest has saved its files and is done."""
    player: PlayerResult
    """Its own figures. The server's log supplies its score."""


Message = TypeVar("Message", Notice, Report)


class Lobby:
    """Where a host and its guests meet. A role, once claimed, is held until the process ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """The folder that they share."""
        self.recordings = folder / "recordings"
        """Where guests leave the files that the host adds to the results."""
        self._mailbox = Mailbox(folder, _MAX_FILE_BYTES)
        try:
            if not self.recordings.is_dir():
                self.recordings.mkdir(parents=True, exist_ok=True)
                self.recordings.chmod(0o777)  # the host and the guests may be different users
        except OSError as error:
            raise UsageError(f"Cannot write to {folder} ({error.strerror}); choose another --lobby.") from None

    def claim_host(self) -> None:
        """Become the host. Raises UsageError if there is one."""
        if not self._mailbox.claim(_HOST):
            raise UsageError(f"Another match is being hosted in {self.folder}; wait for it, or choose another --lobby.")

    def claim_name(self) -> str:
        """Take the first name that no living guest has."""
        for name in GUEST_NAMES:
            if self._mailbox.claim(name):
                return name
        raise UsageError(f"A match takes at most {len(GUEST_NAMES)} bots; start fewer.")

    @property
    def has_host(self) -> bool:
        """Whether another process is the host."""
        return self._mailbox.is_claimed(_HOST)

    def is_present(self, name: str) -> bool:
        """Tell whether another process is the guest of this name."""
        return self._mailbox.is_claimed(name)

    def turn(self) -> AbstractContextManager[None]:
        """Use with `with`, which blocks until no other process has its turn."""
        return self._mailbox.holding("turn")

    def post(self, message: Notice | Report) -> None:
        """Replace the sender's last message."""
        sender = message.player.name if isinstance(message, Report) else _HOST
        self._mailbox.post(f"{sender}.json", message.model_dump_json())

    def notice(self) -> Notice | None:
        """Return the latest notice, which may be that of a host that is gone."""
        return self._read(_HOST, Notice)

    def reports(self, match: str) -> dict[str, Report]:
        """Return the reports of all who have entered a match, present or not."""
        reports = {}
        for name in GUEST_NAMES:
            report = self._read(name, Report)
            if report and report.match == match:
                reports[name] = report
        return reports

    def _read(self, sender: str, kind: type[Message]) -> Message | None:
        text = self._mailbox.read(f"{sender}.json")
        if text is None:
            return None
        try:
            return kind.model_validate_json(text)
        except ValidationError:
            return None
