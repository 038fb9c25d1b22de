"""Short tasks that each teach one skill. They are `DuelEnv` with other defaults, and take all its options."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from botclient.envs.duel import DuelEnv
from botclient.envs.rewards import Rewards
from botclient.policy.observations import View
from botclient.policy.ways import way_to_nearest
from botclient.world.brain import Brain
from botclient.world.events import Event, ShotFired
from botclient.world.intent import Intent
from botclient.world.state import World
from botclient.world.terrain import RUN_SPEED
from botclient.world.vector import Vec3
from characteristics import load_character

_TARGET_PACE = 0.5  # of a run
_TARGET_STRIDE_MS = 600
_OFF_TARGET_COST = 0.1  # in a step with the enemy 90 degrees off, or unknown
_SHOT_REWARD, _NEAR_MISS_DEG = 0.03, 20.0  # for a shot at most this far off; any other costs as much
_PROGRESS_REWARD = 0.01  # for a step at a run along the route
_HITS = Rewards(damage_dealt=0.02, death=-5.0)
_FIGHT = Rewards(damage_dealt=0.02, kill=2.0, death=-2.0)
_DEATH_ALONE = Rewards(damage_dealt=0.0)


class Target(Brain):
    """Walks to and fro across its view, and never shoots."""

    def step(self, world: World) -> Intent:
        side = 1 if world.time_ms // _TARGET_STRIDE_MS % 2 else -1
        facing = Vec3.from_angles(world.me.yaw_deg)
        return Intent(move=facing.left() * (side * _TARGET_PACE), aim=world.me.eye + facing * RUN_SPEED)


class Rocketeer(Brain):
    """Fires rockets at the feet of an enemy in view, and follows one that hides."""

    def step(self, world: World) -> Intent:
        enemy = world.enemies.nearest()
        goal = None if enemy and enemy.visible else enemy
        return Intent(goal=goal, aim=enemy, fire=True, weapon="rocket", at_feet=True, lead=0.0)


def aim_reward(world: World, events: Sequence[Event], outcomes: Rewards = _HITS) -> float:
    """Hits count, and so do looking and firing toward the enemy, or a beginner would rarely see a reward."""
    me, enemy = world.me, world.enemies.visible().nearest()
    cosine = me.facing.dot((enemy.position - me.eye).unit()) if enemy else 0.0
    off_deg = math.degrees(math.acos(min(1.0, max(0.0, cosine))))
    shots = sum(isinstance(event, ShotFired) for event in events)
    for_shots = shots * (_SHOT_REWARD if off_deg < _NEAR_MISS_DEG else -_SHOT_REWARD)
    return outcomes(world, events) + for_shots - _OFF_TARGET_COST * math.sqrt(off_deg / 90)


def reach_reward(goal: object, world: World, events: Sequence[Event]) -> float:
    """Speed along the route to the goal counts."""
    view = View(world)
    places = [Vec3(*goal)] if isinstance(goal, tuple) else [each.position for each in world.items if each.name == goal]
    _, ahead, left, *_ = way_to_nearest(world, view, places)
    speed_ahead, speed_left, _ = view.relative(world.me.velocity)
    return _DEATH_ALONE(world, events) + _PROGRESS_REWARD * (ahead * speed_ahead + left * speed_left) / RUN_SPEED


class AimEnv(DuelEnv):
    """Kill a target that walks to and fro, with the machinegun."""

    def __init__(self, **options: Any) -> None:
        task: dict[str, Any] = {
            "opponent": Target(),
            "actions": "pointing",
            "frame_skip": 2,
            "start": {"place": "anywhere"},
            "opponent_start": {"place": "in_view", "health": 100},
            "ends_on": ("kill", "death"),
            "seconds": 6,
            "reward": aim_reward,
        }
        super().__init__(**task | options)


class DodgeEnv(DuelEnv):
    """Stay unhurt under rocket fire."""

    def __init__(self, **options: Any) -> None:
        task: dict[str, Any] = {
            "opponent": Rocketeer(character=load_character("champion")),
            "actions": "pointing",
            "frame_skip": 2,
            "senses": ("threat", "footing"),
            "start": {"place": "anywhere"},
            "opponent_start": {"place": "in_view", "weapons": "rocket"},
            "ends_on": "death",
            "seconds": 8,
            "reward": {"kill": 0, "damage_dealt": 0, "damage_taken": -0.01},
        }
        super().__init__(**task | options)


class ReachEnv(DuelEnv):
    """Get to an item from anywhere on the map, alone: by default to a rocket launcher."""

    def __init__(self, goal: object = "rocket", **options: Any) -> None:
        task: dict[str, Any] = {
            "opponent": None,
            "actions": "pointing",
            "frame_skip": 2,
            "senses": "ways",
            "start": {"place": "anywhere"},
            "goal": goal,
            "ends_on": "death",
            "seconds": 20,
            "reward": partial(reach_reward, goal),
        }
        super().__init__(**task | options)


class FightEnv(DuelEnv):
    """A duel to the first death, against a beginner who starts in view. Both have a shotgun."""

    def __init__(self, **options: Any) -> None:
        task: dict[str, Any] = {
            "opponent": "breaker:novice",
            "actions": "pointing",
            "frame_skip": 2,
            "senses": ("threat", "enemy_weapon"),
            "start": {"place": "anywhere", "weapons": "shotgun"},
            "opponent_start": {"place": "in_view", "weapons": "shotgun"},
            "ends_on": ("kill", "death"),
            "seconds": 15,
            "reward": partial(aim_reward, outcomes=_FIGHT),
        }
        super().__init__(**task | options)
