"""The folder through which a host and its guests, each a process of its own, agree on names, the start and the end.

Each process writes one JSON file and holds a lock beside it. The kernel drops the lock however the process dies,
which tells the others who is still there. POSIX only.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from botclient.arena.plan import MAX_PLAYERS
from botclient.arena.result import PlayerResult
from botclient.errors import UsageError
from botclient.world.state import Mode
from botclient.world.things import Team
from botclient.writing import write_whole

POLL_S = 0.05
GUEST_NAMES = tuple(f"bot-{number}" for number in range(1, MAX_PLAYERS + 1))
_HOST = "host"
_MAX_FILE_BYTES = 2**20


class Notice(BaseModel):
    """What the host tells the guests."""

    version: Literal[1] = 1
    match: str
    phase: Literal["gathering", "playing", "over"] = "gathering"
    map: str
    mode: Mode
    teams: list[Team] = []
    """Dealt to the guests in turn."""

    def team_of(self, name: str) -> Team | None:
        return self.teams[GUEST_NAMES.index(name) % len(self.teams)] if self.teams else None


class Report(BaseModel):
    """What a guest tells the host. The server's log supplies the player's score."""

    version: Literal[1] = 1
    match: str | None = None
    has_left: bool = False
    player: PlayerResult


Message = TypeVar("Message", Notice, Report)


class Lobby:
    """A role, once claimed, is held until the process ends. A process cannot see its own claims."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.recordings = folder / "recordings"
        try:
            if not self.recordings.is_dir():
                self.recordings.mkdir(parents=True, exist_ok=True)
                self.recordings.chmod(0o777)  # the host and the guests may be different users
        except OSError as error:
            raise UsageError(f"Cannot write to {folder} ({error.strerror}); choose another --lobby.") from None

    def claim_host(self) -> None:
        if not self._claim(_HOST):
            raise UsageError(f"Another match is being hosted in {self.folder}; wait for it, or choose another --lobby.")

    def claim_name(self) -> str:
        """Take the first name that no living guest has."""
        for name in GUEST_NAMES:
            if self._claim(name):
                return name
        raise UsageError(f"A match takes at most {len(GUEST_NAMES)} bots; start fewer.")

    @property
    def has_host(self) -> bool:
        return self.is_present(_HOST)

    def is_present(self, name: str) -> bool:
        try:
            with (self.folder / f"{name}.lock").open("rb") as file:
                os.lockf(file.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return True
        except FileNotFoundError:
            pass
        return False

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Block until no other process has its turn."""
        with os.fdopen(self._open_lock("turn"), "wb") as file:
            os.lockf(file.fileno(), os.F_LOCK, 0)
            yield

    def post(self, message: Notice | Report) -> None:
        name = message.player.name if isinstance(message, Report) else _HOST
        write_whole(self.folder / f"{name}.json", message.model_dump_json())

    def notice(self) -> Notice | None:
        return self._read(_HOST, Notice)

    def report(self, name: str) -> Report | None:
        return self._read(name, Report)

    def reports(self, match: str) -> dict[str, Report]:
        """Return the reports of all who have entered a match, present or not."""
        return {name: report for name in GUEST_NAMES if (report := self.report(name)) and report.match == match}

    def _read(self, name: str, kind: type[Message]) -> Message | None:
        try:
            with (self.folder / f"{name}.json").open("rb") as file:
                return kind.model_validate_json(file.read(_MAX_FILE_BYTES))
        except (OSError, ValidationError):
            return None

    def _claim(self, name: str) -> bool:
        descriptor = self._open_lock(name)
        try:
            os.lockf(descriptor, os.F_TLOCK, 0)
        except OSError:
            os.close(descriptor)
            return False
        return True

    def _open_lock(self, name: str) -> int:
        descriptor = os.open(self.folder / f"{name}.lock", os.O_RDWR | os.O_CREAT, 0o666)
        with contextlib.suppress(PermissionError):  # whoever made it has done this
            os.fchmod(descriptor, 0o666)
        return descriptor
