"""Imitation in rounds: the pupil plays more and more, and learns what the teacher would have done (DAgger)."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor, nn

from botclient.games.library import Progress
from botclient.policy.observations import FLOOR_RAYS, WALL_RAYS
from botclient.policy.senses import FOOTING_MOVES
from botclient.training.actor import INTERFACE, Actor
from botclient.training.run_folder import Point, RunFolder

ACTOR_FILE = "actor.pt"
TEACHERS_SHARES = (1.0, 0.6, 0.4, 0.3, 0.2, 0.2)
"""Of the play in each round."""

_STINT_STEPS = 30  # for which one of the two plays
_EPOCHS, _BATCH, _RATE = 4, 512, 2e-3
_FIGHT_WEIGHT = 3.0
_STANDING = 0.5  # the teacher waits for things that the pupil cannot see, so that is not learned
_MOVE, _LOOK, _BUTTONS, _WEAPONS = slice(0, 2), slice(2, 5), slice(5, 7), slice(7, None)
_LEFTWARD_ACTIONS = [1, 3]
_NAMES = INTERFACE.observation_names
_RINGS = {"wall": WALL_RAYS, "floor": FLOOR_RAYS, "progress": FOOTING_MOVES, "hazard": FOOTING_MOVES}


class Lessons(NamedTuple):
    observations: NDArray[np.float32]
    actions: NDArray[np.float32]
    """The teacher's."""


def load_actor(folder: RunFolder) -> Actor:
    actor = Actor()
    if folder.state.lesson_steps:
        actor.load_state_dict(torch.load(folder.path / ACTOR_FILE, weights_only=True))
    actor.eval()
    return actor


def imitate(envs: VecEnv, folder: RunFolder, steps: int, seed: int, progress: Progress) -> None:
    """Play and learn the rounds that the folder lacks. Each is a checkpoint."""
    state, rounds = folder.state, len(TEACHERS_SHARES)
    actor = load_actor(folder)
    for number in range(len(state.lesson_steps), rounds):
        torch.manual_seed(seed + number)
        rng, stage = np.random.default_rng([seed, number]), f"imitation, round {number + 1} of {rounds}"
        lessons, curve = _collect(envs, actor, steps // rounds, TEACHERS_SHARES[number], rng, partial(progress, stage))
        folder.write(f"lessons-{number}.npz", partial(np.savez_compressed, **lessons._asdict()))
        progress(f"{stage}: learning", 0.999)
        fit(actor, load_lessons(folder, number + 1), is_new=number == 0)
        folder.write(ACTOR_FILE, partial(torch.save, actor.state_dict()))
        state.imitation_curve += [Point(sum(state.lesson_steps) + at, reward) for at, reward in curve]
        state.lesson_steps.append(len(lessons.actions))
        folder.save_state()


def load_lessons(folder: RunFolder, rounds: int) -> Lessons:
    files = [np.load(folder.path / f"lessons-{number}.npz") for number in range(rounds)]
    return Lessons(*(np.concatenate([file[field] for file in files]) for field in Lessons._fields))


def fit(actor: Actor, lessons: Lessons, is_new: bool) -> None:
    """Learn from the steps in which the agent lived, half of them in a mirror."""
    alive = lessons.observations[:, _NAMES.index("alive")] > 0
    observations, actions = (torch.from_numpy(each[alive]) for each in lessons)
    if is_new:
        actor.scale_to(observations)
    batches = -(-len(actions) // _BATCH)
    optimiser = torch.optim.AdamW(actor.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=_EPOCHS * batches + 1, pct_start=0.1)
    mirror = _Mirror()
    actor.train()
    for _ in range(_EPOCHS):
        for number, rows in enumerate(torch.randperm(len(actions)).split(_BATCH)):
            batch = observations[rows], actions[rows]
            optimiser.zero_grad()
            losses(actor, *(mirror(*batch) if number % 2 else batch)).sum().backward()
            nn.utils.clip_grad_norm_(actor.parameters(), 2.0)
            optimiser.step()
            schedule.step()
    actor.eval()


def losses(actor: Actor, observations: Tensor, actions: Tensor) -> Tensor:
    """Return those of the move, the look, the buttons and the weapon. Steps in a fight count more."""
    move, look, buttons, weapons = actor.think(observations)
    pressed = (actions[:, _BUTTONS] > 0).float()
    parts = [
        move.surprise(actions[:, _MOVE]) * (actions[:, _MOVE].norm(dim=1) > _STANDING),
        look.surprise(actions[:, _LOOK]),
        2 * nn.functional.binary_cross_entropy_with_logits(buttons, pressed, reduction="none").sum(1),
        nn.functional.cross_entropy(weapons, actions[:, _WEAPONS].argmax(1), reduction="none"),
    ]
    weights = 1 + (_FIGHT_WEIGHT - 1) * observations[:, _NAMES.index("enemy0.visible")]
    return (torch.stack(parts) * weights).sum(1) / weights.sum()


class _Mirror:
    """Swaps left and right."""

    def __init__(self) -> None:
        self._columns = [_NAMES.index(self._twin(name)) for name in _NAMES]
        self._signs = torch.tensor(
            [-1.0 if name.endswith(("left", "fine_yaw", "crossing")) else 1.0 for name in _NAMES]
        )

    def __call__(self, observations: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        actions = actions.clone()
        actions[:, _LEFTWARD_ACTIONS] *= -1
        return observations[:, self._columns] * self._signs, actions

    @staticmethod
    def _twin(name: str) -> str:
        ray = re.fullmatch(r"([a-z]+)(\d+)", name)
        return f"{ray[1]}{-int(ray[2]) % _RINGS[ray[1]]}" if ray else name


def _collect(
    envs: VecEnv,
    actor: Actor,
    steps: int,
    teachers_share: float,
    rng: np.random.Generator,
    progress: Callable[[float], None],
) -> tuple[Lessons, list[Point]]:
    seen, advised, curve = [], [], []
    observations, infos, returns = envs.reset(), envs.reset_infos, np.zeros(envs.num_envs)
    turns = max(1, steps // envs.num_envs)
    for turn in range(turns):
        seen.append(observations)
        advised.append(np.stack([info["teacher_action"] for info in infos]))
        if turn % _STINT_STEPS == 0:
            teacher_plays = rng.random((envs.num_envs, 1)) < teachers_share
            progress(turn / turns)
        actions = advised[-1]
        if not teacher_plays.all():
            with torch.inference_mode():
                actions = np.where(teacher_plays, actions, actor(torch.from_numpy(observations)).numpy())
        observations, rewards, ends, infos = envs.step(actions)
        infos = [
            fresh if has_ended else info for info, fresh, has_ended in zip(infos, envs.reset_infos, ends, strict=True)
        ]
        returns += rewards
        curve += [Point(turn * envs.num_envs, round(reward, 3)) for reward in returns[ends].tolist()]
        returns[ends] = 0
    return Lessons(np.concatenate(seen), np.concatenate(advised)), curve
