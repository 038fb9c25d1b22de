"""What a policy was trained with, and the one object that plays by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botclient.errors import UsageError
from botclient.policy.actions import ACTIONS
from botclient.policy.observations import OBSERVATION_NAMES, View, observe
from botclient.policy.senses import SENSES
from botclient.world.events import Event
from botclient.world.intent import Intent
from botclient.world.state import World
from characteristics import Character, nearest_name

Observation = NDArray[np.float32]

MAX_FRAME_SKIP = 200


@dataclass(frozen=True)
class PolicyInterface:
    """What a policy sees and does, as the options of an environment set it. Raises UsageError."""

    actions: str = "raw"
    """The kind of action: "raw", "continuous", "pointing" or "intents"."""
    frame_skip: int = 1
    """The frames of 50 ms that an action lasts."""
    senses: Sequence[str] = ()
    """What the observation holds after its usual numbers, in this order."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "senses", (self.senses,) if isinstance(self.senses, str) else tuple(self.senses))
        if self.actions not in ACTIONS:
            raise UsageError(f"`actions` must be one of {', '.join(ACTIONS)}, not {self.actions!r}.")
        if not isinstance(self.frame_skip, Integral) or not 1 <= self.frame_skip <= MAX_FRAME_SKIP:
            raise UsageError(f"`frame_skip` is a whole number from 1 to {MAX_FRAME_SKIP}.")
        for sense in self.senses:
            if sense not in SENSES:
                raise UsageError(f"There is no sense {sense!r}. {nearest_name(str(sense), list(SENSES))}")

    @property
    def observation_names(self) -> tuple[str, ...]:
        """The name of each number of an observation, in order."""
        return (*OBSERVATION_NAMES, *(name for sense in self.senses for name in SENSES[sense].names))

    def observe(self, world: World, events: Sequence[Event]) -> Observation:
        """Return the numbers that `observation_names` names. `events` are those since the last observation."""
        usual = observe(world, events)
        if not self.senses:
            return usual
        view = View(world)
        more = [SENSES[sense].read(world, view) for sense in self.senses]
        return np.concatenate([usual, *more], dtype=np.float32).clip(-1, 1)


class Pilot:
    """One agent's observations and actions, from the start of a game."""

    def __init__(self, interface: PolicyInterface, character: Character, seed: int) -> None:
        self.events: list[Event] = []
        """Those since the last observation."""
        self._interface = interface
        self._actions = ACTIONS[interface.actions](character, seed)

    def notice(self, world: World) -> None:
        """Call it once for each frame that has passed."""
        self.events += world.events

    def observe(self, world: World) -> Observation:
        events, self.events = self.events, []
        return self._interface.observe(world, events)

    def choose(self, action: Any) -> None:
        """Raises UsageError."""
        self._actions.choose(self._actions.checked(action))

    def intent(self, world: World) -> Intent:
        return self._actions.intent(world)
