"""The folder of one training: how far it has come, its checkpoints, and its results."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from botclient.errors import UsageError

FORMAT_VERSION = 1
STATE_FILE = "training.json"
MODEL_FILE = "policy.onnx"
IMITATION_MODEL_FILE = "imitation.onnx"
PLOT_FILE = "curve.png"


class Point(NamedTuple):
    """One episode on the learning curve."""

    steps: int
    reward: float


class State(BaseModel):
    """What `training.json` holds."""

    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    task: str
    lesson_steps: list[int] = []
    """Of each finished round of imitation."""
    imitation_curve: list[Point] = []
    """Of the episodes in those rounds, which the teacher plays a part of."""
    reinforcement_steps: int = 0
    reinforcement_curve: list[Point] = []
    cpu_seconds: float = 0.0
    """The wall time so far, times the cores that it was given."""


class RunFolder:
    """Opens a new training, or goes on with the one in the folder. Raises UsageError."""

    def __init__(self, path: Path, task: str) -> None:
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True)
            is_begun = (path / STATE_FILE).exists()
            self.state = State.model_validate_json((path / STATE_FILE).read_bytes()) if is_begun else State(task=task)
        except OSError as error:
            raise UsageError(f"Cannot use the folder {path} ({error.strerror}); name another with --out.") from None
        except ValidationError:
            raise UsageError(f"{path / STATE_FILE} is damaged, or of a newer botclient; name another --out.") from None
        if self.state.task != task:
            raise UsageError(f"{path} holds a training of {self.state.task!r:.40}; name another folder with --out.")

    def write(self, name: str, writer: Callable[[Path], object]) -> None:
        """Have a file written whole or not at all."""
        partial = self.path / f"partial-{name}"
        try:
            writer(partial)
            partial.replace(self.path / name)
        except OSError as error:
            raise UsageError(f"Cannot write {self.path / name} ({error.strerror}); make room, and resume.") from None

    def save_state(self) -> None:
        self.write(STATE_FILE, lambda path: path.write_text(self.state.model_dump_json(), "utf-8"))
