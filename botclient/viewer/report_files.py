"""The files that a report is made from, checked before use. Fields that the report does not show are passed over."""

from pathlib import Path
from typing import TypeVar

from pydantic import Field, ValidationError

from botclient.errors import UsageError
from botclient.viewer.series import Record, Shots
from botclient.world.mode import Mode

READABLE_VERSION = 1
MAX_FILE_BYTES = 256 * 2**20

Model = TypeVar("Model", bound=Record)
Row = dict[str, str | float | bool | dict[str, object] | None]


class _Versioned(Record):
    version: int


class Standing(Record):
    """One player's line in a match's result."""

    name: str
    brain: str | None = None
    character: str | None = None
    skill: float | None = None
    team: str = "free"
    score: int = 0
    kills: int = 0
    deaths: int = 0
    suicides: int = 0
    captures: int = 0
    items: dict[str, int] = Field(default_factory=dict)
    weapons: dict[str, Shots] = Field(default_factory=dict)


class MatchFile(Record):
    """A match's `result.json`."""

    map: str
    mode: Mode
    minutes: float
    players: list[Standing]


class ResultsFile(Record):
    """A tournament's `results.json`."""

    name: str
    planned: int
    played: int
    standings: list[Row]
    head_to_head: list[Row]
    maps: list[Row]
    weapons: list[Row]
    items: list[Row]
    matches: list[Row] = Field(default_factory=list)


def read_file(path: Path, model: type[Model]) -> Model:
    """Raises UsageError for a file that is unreadable, too large, damaged or newer."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB; move it away.")
        text = path.read_bytes()
        if _Versioned.model_validate_json(text).version > READABLE_VERSION:
            raise UsageError(f"{path} was written by a newer botclient; upgrade botclient.")
        return model.model_validate_json(text)
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}); check its permissions.") from None
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = f"{field}: {first['msg']}" if field else first["msg"]
        raise UsageError(f"{path} is damaged ({cause:.120}); restore it, or play again.") from None
