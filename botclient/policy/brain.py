"""A policy as a brain."""

from collections.abc import Callable
from typing import Any

from botclient.errors import UsageError
from botclient.policy.interface import Observation, Pilot, PolicyInterface
from botclient.world.brain import Brain
from botclient.world.events import MapStarted
from botclient.world.intent import Intent
from botclient.world.state import World


class PolicyBrain(Brain):
    """Plays a function from observations to actions, just as an environment would: `PolicyBrain(f, env.interface)`.

    To name it as `file.py:Class`, subclass it, and set `policy` and `interface` in `setup`.
    """

    policy: Callable[[Observation], Any]
    """Given an observation, returns an action."""
    interface = PolicyInterface()
    """What it was trained with."""

    def __init__(
        self,
        policy: Callable[[Observation], Any] | None = None,
        interface: PolicyInterface | None = None,
        *,
        seed: int = 0,
        **options: Any,
    ) -> None:
        if policy is not None:
            self.policy = policy
        self.interface = interface or self.interface
        super().__init__(seed=seed, **options)
        if not hasattr(self, "policy"):
            raise UsageError(f"{type(self).__name__} has no policy; give it one, or set self.policy in setup.")
        self._seed = seed
        self._begin()

    def step(self, world: World) -> Intent:
        """Ask the policy every `frame_skip` steps, and keep to its action in between."""
        if world.events_of(MapStarted):
            self._begin()
        else:
            self._pilot.notice(world)
        if self._frames % self.interface.frame_skip == 0:
            self._pilot.choose(self.policy(self._pilot.observe(world)))
        self._frames += 1
        return self._pilot.intent(world)

    def _begin(self) -> None:
        self._pilot = Pilot(self.interface, self.character, self._seed)
        self._frames = 0
