"""Play as observations and actions: from a recording, or from a brain in an environment."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from botclient.envs.rewards import RewardFunction, Rewards
from botclient.errors import UsageError
from botclient.perception.perception import Perception
from botclient.policy.actions import ACTIONS, Example
from botclient.policy.inference import infer_controls
from botclient.policy.interface import Observation, PolicyInterface
from botclient.replay.recording import Recording
from botclient.world.events import Event, MapStarted
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS, World
from characteristics import Character, load_character

MAX_STEPS = 12_000  # of one demonstration; longer play is cut into several
_SWITCH_MS = 250  # a weapon shows in the hand this long after it is asked for
_LONGEST_GAP_MS = 250


class Demonstration(NamedTuple):
    """One episode of somebody's play."""

    observations: NDArray[np.float32]
    """One more than there are actions."""
    actions: NDArray[Any]
    """What the player did after each observation."""
    rewards: NDArray[np.float64]
    """What each action earned."""
    inferred: NDArray[np.bool_]
    """For each action, whether it was worked out from its effect, for want of the player's commands."""
    terminated: bool = False
    """Whether it ended by its own rules, and was not cut off."""


def demonstrations_of_teacher(env: gymnasium.Env[Any, Any], episodes: int, seed: int = 0) -> Iterator[Demonstration]:
    """Let the `teacher` of a Gymnasium environment play. Raises UsageError if it has none."""
    for number in range(episodes):
        observation, info = env.reset(seed=seed + number)
        if "teacher_action" not in info:
            raise UsageError('The environment has no teacher; make it with one, such as teacher="adaptive".')
        observations, actions, rewards = [observation], [], []
        terminated = truncated = False
        while not (terminated or truncated):
            actions.append(info["teacher_action"])
            observation, reward, terminated, truncated, info = env.step(actions[-1])
            observations.append(observation)
            rewards.append(float(reward))
        inferred = np.zeros(len(actions), bool)
        yield Demonstration(np.array(observations), np.array(actions), np.array(rewards), inferred, terminated)


def demonstrations_in(
    recording: Recording,
    interface: PolicyInterface | None = None,
    character: Character | None = None,
    reward: RewardFunction | None = None,
) -> Iterator[Demonstration]:
    """Yield each unbroken stretch of the recorded player's play, observed with the reaction of `character`.

    It needs the maps. An action that lasts several frames is that of the first.
    """
    interface, reward = interface or PolicyInterface(), reward or Rewards()
    perception = Perception(character or load_character())
    stretch, before = _Stretch(interface, reward), None
    for recorded, controls in recording.worlds_and_controls():
        world = perception.perceive(recorded)
        if before and _goes_on(before, world):
            stretch.add_frame(before, world, controls)
        if not (before and _goes_on(before, world)) or len(stretch.rewards) == MAX_STEPS:
            yield from stretch.finish()
            stretch = _Stretch(interface, reward)
            stretch.observations.append(interface.observe(world, ()))
        before = _kept(world)
    yield from stretch.finish()


def _goes_on(before: World, world: World) -> bool:
    is_same_play = before.playing and world.playing and before.me.id == world.me.id
    return is_same_play and 0 < world.time_ms - before.time_ms <= _LONGEST_GAP_MS and not world.events_of(MapStarted)


def _kept(world: World) -> World:
    """Copy what an action is judged against, as the world moves on in place."""
    players = {number: copy.copy(player) for number, player in world.players_by_id.items() if player.visible}
    return replace(world, me=copy.copy(world.me), players_by_id=players)


@dataclass
class _Stretch:
    interface: PolicyInterface
    reward: RewardFunction
    observations: list[Observation] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    _choices: list[tuple[World, Controls, bool]] = field(default_factory=list)  # the last is whether it is inferred
    _weapons_held: list[str] = field(default_factory=list)  # after each frame
    _events: list[Event] = field(default_factory=list)

    def add_frame(self, before: World, world: World, controls: Controls | None) -> None:
        if len(self._choices) == len(self.rewards):
            self._choices.append((before, controls or infer_controls(before, world), controls is None))
        self._events += world.events
        self._weapons_held.append(world.me.weapon)
        if len(self._weapons_held) % self.interface.frame_skip == 0:
            self.observations.append(self.interface.observe(world, self._events))
            self.rewards.append(self.reward(world, self._events))
            self._events = []

    def finish(self) -> Iterator[Demonstration]:
        if not self.rewards:
            return
        kind, actions, choices = ACTIONS[self.interface.actions], [], self._choices[: len(self.rewards)]
        for number, (world, controls, _) in enumerate(choices):
            later = min(number * self.interface.frame_skip + _SWITCH_MS // STEP_MS - 1, len(self._weapons_held) - 1)
            weapon = controls.weapon or self._weapons_held[later]
            actions.append(kind.imitate(world, Example(controls._replace(weapon=weapon))))
        inferred = np.array([is_inferred for *_, is_inferred in choices])
        yield Demonstration(
            np.array(self.observations), np.array(actions, kind.dtype), np.array(self.rewards), inferred
        )
