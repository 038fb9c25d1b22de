"""`result.json`: the outcome of a match, and the folder that it goes to."""

import os
import platform
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from botclient import places
from botclient.errors import BotclientError, UsageError
from botclient.games.hosting import ServerOptions, Tally
from botclient.text import without_passwords
from botclient.writing import write_whole

FORMAT_VERSION = 1
RESULT_FILE = "result.json"


class WeaponRecord(BaseModel):
    """How one of our bots did with one weapon: by our own tracking, with the server's counts beside it."""

    shots: int = 0
    """How many it fired."""
    hits: int = 0
    """How many of them hit."""
    damage: float = 0.0
    """What they did to others, in health points."""
    self_damage: float = 0.0
    """What they did to the bot itself, in health points."""
    kills: int = 0
    """How many of them killed."""
    server_shots: int | None = None
    """The shots by the server's count; None if it gave none."""
    server_hits: int | None = None
    """The hits by the server's count; None if it gave none."""


class PlayerResult(BaseModel):
    """One player's part in a match. The counts of kills, deaths and items are from the server's log."""

    name: str
    """Its name on the server."""
    brain: str | None = None
    """Its brain as the plan names it; None unless it is one of ours."""
    kills: int = 0
    """How many enemies it killed. A team-mate does not count."""
    deaths: int = 0
    """How often it died, `suicides` included."""
    suicides: int = 0
    """How often it died by its own hand or by the map."""
    score: int = 0
    """Its points by the game's rules."""
    captures: int = 0
    """How many flags or skulls it brought in, or obelisks it destroyed."""
    team: str = "free"
    """Its team: "red", "blue", or "free" in a mode without teams."""
    character: str | None = None
    """Its character as the plan names it; None unless it is one of ours."""
    skill: float | None = None
    """From 1 to 5; None unless it is a built-in bot."""
    settings: dict[str, Any] = {}
    """The settings that its brain was given."""
    omniscient: bool = False
    """Whether its brain was shown all that the server sends."""
    items: dict[str, int] = {}
    """How many items it took, by their class names."""
    killed_by: dict[str, int] = {}
    """Its deaths, by the game's name for the means."""
    weapons: dict[str, WeaponRecord] = {}
    """Its shots, by weapon; only for one of ours."""
    missed_steps: int = 0
    """How many frames it did not answer."""
    brain_failures: int = 0
    """In how many steps its brain raised."""
    error: str | None = None
    """Why it left early, if it did."""
    program: list[str] | None = None
    """Its command as the plan has it; None unless it is an outside program."""

    @classmethod
    def from_tally(cls, tally: Tally, **more: Any) -> "PlayerResult":
        """Make one from the log's figures, and any other fields."""
        counted = {name: getattr(tally, name) for name in cls.model_fields if hasattr(tally, name)}
        return cls(**counted, **more)


def _own_versions() -> dict[str, str]:
    return {"botclient": version("botclient"), "python": platform.python_version()}


class MatchResult(BaseModel):
    """The outcome of a match, as `result.json` holds it."""

    version: int = FORMAT_VERSION
    """The number of the file's format."""
    map: str
    """The map's name."""
    mode: str
    """The value of its `Mode`."""
    minutes: float
    """Its length in game minutes."""
    players: list[PlayerResult]
    """Best first."""
    seed: int = 0
    """The plan's seed."""
    speed: int | str = 1
    """How many times real time it ran at, or "max" for lockstep."""
    wall_seconds: float = 0.0
    """How long it took, from the start of play."""
    server_settings: dict[str, str] = {}
    """The settings that the plan changed, without passwords."""
    versions: dict[str, str] = Field(default_factory=_own_versions)
    """Those of botclient, Python and the server."""
    team_scores: dict[str, int] = {}
    """The points of "red" and "blue", in a mode that has teams. A file of an earlier release has none."""

    @classmethod
    def of(cls, options: ServerOptions, server_version: str, **more: Any) -> "MatchResult":
        """Make one from the server's options and version, and the other fields."""
        settings = {name: str(value) for name, value in without_passwords(options.cvars).items()}
        result = cls(map=options.map, mode=options.mode, speed=options.speed, server_settings=settings, **more)
        result.versions["server"] = server_version
        return result

    def save(self, path: Path) -> None:
        """Write it as JSON, whole or not at all."""
        write_whole(path, self.as_text())

    def as_text(self) -> str:
        """Return what `save` writes."""
        return self.model_dump_json(indent=2) + "\n"


class NotSaved(BotclientError):
    """A match was played to its end, but its folder could not take it."""

    def __init__(self, result: MatchResult, folder: Path, cause: str) -> None:
        self.result = result
        """The match's outcome, which is whole."""
        self.cause = cause
        """What the system said."""
        is_in_folder = (folder / RESULT_FILE).exists() and (folder / RESULT_FILE).read_text("utf-8") == result.as_text()
        elsewhere = " Its result is there, but not all its files." if is_in_folder else rescue(result.as_text())
        super().__init__(f"Cannot write the match to {folder} ({cause}); make room, or use --out.{elsewhere}")


def rescue(result_text: str) -> str:
    """Write a result wherever there is room, and return a sentence that says where, if anywhere."""
    name = f"result-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.json"
    path = places.data_dir() / "rescued" / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, result_text)
    except OSError:
        return ""
    return f" The finished match's result is in {path}"


def make_folder(folder: Path) -> None:
    """Make a folder for results, or raise UsageError: before a match, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder} ({error.strerror}); choose another folder with --out.") from None
