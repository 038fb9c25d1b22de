"""`result.json`: the outcome of a match. docs/reference/formats.md describes it."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from botclient.games.hosting import ServerOptions, Tally
from botclient.text import without_passwords
from botclient.writing import write_whole

FORMAT_VERSION = 1


class WeaponRecord(BaseModel):
    """`shots`, `hits` and the damage are our own tracking; the server's counts stand beside them."""

    shots: int = 0
    hits: int = 0
    damage: float = 0.0
    self_damage: float = 0.0
    kills: int = 0
    server_shots: int | None = None
    server_hits: int | None = None


class PlayerResult(BaseModel):
    name: str
    brain: str | None = None
    kills: int = 0
    deaths: int = 0
    suicides: int = 0
    score: int = 0
    captures: int = 0
    team: str = "free"
    character: str | None = None
    skill: float | None = None
    settings: dict[str, Any] = {}
    omniscient: bool = False
    items: dict[str, int] = {}
    killed_by: dict[str, int] = {}
    weapons: dict[str, WeaponRecord] = {}
    missed_steps: int = 0
    brain_failures: int = 0
    error: str | None = None

    @classmethod
    def from_tally(cls, tally: Tally, **more: Any) -> "PlayerResult":
        counted = {name: getattr(tally, name) for name in cls.model_fields if hasattr(tally, name)}
        return cls(**counted, **more)


class MatchResult(BaseModel):
    version: int = FORMAT_VERSION
    map: str
    mode: str
    minutes: float
    players: list[PlayerResult]
    seed: int = 0
    speed: int | str = 1
    wall_seconds: float = 0.0
    server_settings: dict[str, str] = {}
    versions: dict[str, str] = Field(
        default_factory=lambda: {"botclient": version("botclient"), "python": platform.python_version()}
    )

    @classmethod
    def of(cls, options: ServerOptions, server_version: str, **more: Any) -> "MatchResult":
        settings = {name: str(value) for name, value in without_passwords(options.cvars).items()}
        result = cls(map=options.map, mode=options.mode, speed=options.speed, server_settings=settings, **more)
        result.versions["server"] = server_version
        return result

    def save(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=2) + "\n")
