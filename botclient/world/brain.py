"""The interface between a bot and whatever decides for it."""

import inspect
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from botclient.errors import UsageError
from botclient.world.display import Display
from botclient.world.intent import Intent
from botclient.world.memory import Memory
from botclient.world.plain_memory import PlainMemory
from botclient.world.radio import RadioNetwork
from botclient.world.state import World
from characteristics import Character, InvalidFile, load_character
from characteristics.toml_files import validate


class BrainSettings(BaseModel):
    """The base of a brain's `Settings`: typed fields with defaults, which `--set KEY=VALUE` overrides."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Brain(ABC):
    """What decides for a bot. Subclass it and write `step`; use `setup` in place of `__init__`.

    Take randomness from `self.rng` and time from `world.time_ms`, and a replay will repeat exactly. Raises UsageError
    if `settings`, whose keys are those of `--set`, do not fit `Settings`.
    """

    Settings: type[BrainSettings] = BrainSettings
    """The class that declares this brain's settings and their defaults."""
    settings: Any
    """The values in force: an instance of `Settings`."""
    radio_network: RadioNetwork | None = None
    """The direct line to team-mates in this process, or None if there is only team chat.

    Whoever runs the brain hands one over, possibly after `setup`, so look it up in `step`.
    """

    step_timeout_s: float = 30.0
    """The wall seconds after which a step is taken to hang, and the bot leaves. With `math.inf` none is broken off."""

    def __init__(
        self,
        *,
        character: Character | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        memory: Memory | None = None,
        radio_network: RadioNetwork | None = None,
    ) -> None:
        self.character = character or load_character()
        """Who the bot is: its limits and its tastes."""
        self.memory: Memory = memory or PlainMemory()
        """What the bot keeps from one match to the next."""
        self.rng = random.Random(seed)
        """The seeded source of all the brain's randomness."""
        self.radio_network = radio_network
        try:
            self.settings = validate(self.Settings, _nest(settings or {}), f"Settings of {type(self).__name__}")
        except InvalidFile as error:
            raise UsageError(str(error)) from None
        self.setup()

    def setup(self) -> None:  # noqa: B027
        """Prepare, once, before the first step."""

    @abstractmethod
    def step(self, world: World) -> Intent | None:
        """Decide, 20 times a game second, also while dead. None stands still."""

    def show(self, world: World, display: Display) -> None:  # noqa: B027
        """Draw marks, and publish values, series and trees. It must change nothing, `self.rng` included.

        It is called after some steps, and only for a viewer or a report.
        """

    def describe(self) -> str:
        """Return what `botclient list brains NAME` prints under the settings."""
        return inspect.cleandoc(type(self).__doc__ or "")

    def finish(self) -> None:  # noqa: B027
        """Clean up, once, when the bot leaves for good."""


def _nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Turn {"a.b": 1} into {"a": {"b": 1}}."""
    nested: dict[str, Any] = {}
    for dotted, value in flat.items():
        *parents, key = dotted.lower().split(".")
        table = nested
        for parent in parents:
            table = table.setdefault(parent, {})
            if not isinstance(table, dict):
                raise UsageError(f"The setting {parent!r} is given both a value and parts; drop one of them.")
        table[key] = dict(value) if isinstance(value, Mapping) else value
    return nested
