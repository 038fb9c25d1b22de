"""Breaker's effectors: the symbols that the rules set, turned into an intent."""

import math
import random
from collections.abc import Sequence

from botclient import Intent, Vec3, World, turn_deg
from brains.breaker.sensors import ITEM_SYMBOLS, Sensors
from brains.breaker.settings import BreakerSettings
from characteristics.character import WEAPON_ROLES

_ITEM_LOOKS = {f"look_{symbol.removesuffix('_item')}": symbol for symbol in ITEM_SYMBOLS.values()}
# The tutorial's Quake II names stand beside our own.
_WEAPON_ACTIONS = {f"use_{role}": (role,) for role in WEAPON_ROLES} | {
    "use_rocketlauncher": ("rocket",),
    "use_hyperblaster": ("plasma",),
    "use_chaingun": ("chaingun", "machinegun"),
}
ACTIONS = (
    "move_forward", "move_seek", "move_flee", "move_side", "move_avoid", "jump", "fire",
    "look_left", "look_right", "look_behind", "look_around", "look_ahead", "look_enemy", "look_threat",
    *_ITEM_LOOKS, *_WEAPON_ACTIONS,
)  # fmt: skip

_GLANCE_DEG = 30.0
_ABOUT_TURN_DEG = (100.0, 170.0)
_GAZE_DEG, _GAZE_PERIOD_MS = 2.5, 4000.0
_STRAFE_MS = (400, 1200)
_WEAVE = 0.8  # the sideways share of a seek or a flight


class Actions:
    def __init__(self, settings: BreakerSettings, sensors: Sensors, rng: random.Random) -> None:
        self._settings = settings
        self._sensors = sensors
        self._rng = rng
        self._side = 1.0
        self._side_until_ms = self._weapon_since_ms = 0
        self._weapon: str | None = None
        self._turning_to_deg: float | None = None

    def perform(self, world: World, actions: Sequence[str]) -> Intent:
        """Where actions compete, the later one counts."""
        intent = Intent(fire="fire" in actions, jump="jump" in actions, at_feet=True)
        for action in actions:
            if action.startswith("move_"):
                intent.move = self._move(world, action)
            elif action.startswith("look_"):
                self._look(world, action, intent)
        intent.weapon = self._choose_weapon(world, actions)
        return intent

    def _move(self, world: World, action: str) -> Vec3:
        me, enemy = world.me, self._sensors.enemy
        toward = (enemy.position - me.position).flat().unit() if enemy else Vec3.from_angles(me.yaw_deg)
        if action == "move_avoid":
            self._turn_strafe(world.time_ms)
            return self._sensors.away_from_obstacle or -toward
        if not 0 < self._side_until_ms - world.time_ms <= _STRAFE_MS[1]:
            self._turn_strafe(world.time_ms)
        side = toward.left() * self._side
        if action in ("move_seek", "move_flee"):
            return (toward * (1 if action == "move_seek" else -1) + side * _WEAVE).unit()
        return side if action == "move_side" else Vec3.from_angles(me.yaw_deg)

    def _turn_strafe(self, time_ms: int) -> None:
        self._side, self._side_until_ms = -self._side, time_ms + self._rng.randint(*_STRAFE_MS)

    def _look(self, world: World, action: str, intent: Intent) -> None:
        sensors = self._sensors
        if action in ("look_enemy", "look_threat"):
            intent.aim, self._turning_to_deg = sensors.enemy if action == "look_enemy" else sensors.threat, None
        elif item := sensors.items.get(_ITEM_LOOKS.get(action, "")):
            sensors.pursue(item, world.time_ms)
            intent.aim, self._turning_to_deg = Vec3(item.position.x, item.position.y, world.me.eye.z), None
        else:
            intent.aim = world.me.eye + Vec3.from_angles(self._heading_deg(world, action)) * 1000.0

    def _heading_deg(self, world: World, action: str) -> float:
        yaw_deg = world.me.yaw_deg
        if action == "look_behind" and self._turning_to_deg is None:
            self._turning_to_deg = yaw_deg + self._rng.choice((-1, 1)) * self._rng.uniform(*_ABOUT_TURN_DEG)
        if self._turning_to_deg is not None:  # an about-turn takes several steps, and is seen through
            if abs(turn_deg(yaw_deg, self._turning_to_deg)) > 1:
                return self._turning_to_deg
            self._turning_to_deg = None
        if action == "look_around":
            return yaw_deg + _GAZE_DEG * math.sin(math.tau * world.time_ms / _GAZE_PERIOD_MS) + self._rng.gauss(0, 1)
        return yaw_deg + {"look_left": _GLANCE_DEG, "look_right": -_GLANCE_DEG}.get(action, 0.0)

    def _choose_weapon(self, world: World, actions: Sequence[str]) -> str | None:
        """Keep each choice for a while: a switch costs half a second, and distances cross thresholds often."""
        if self._weapon and not world.me.can_fire(self._weapon):
            self._weapon = None
        usable = {weapon.role: name for name, weapon in world.weapons.items() if world.me.can_fire(name)}
        roles = (role for action in reversed(actions) for role in _WEAPON_ACTIONS.get(action, ()))
        wanted = next((usable[role] for role in roles if role in usable), self._weapon)
        is_held = self._weapon and 0 <= world.time_ms - self._weapon_since_ms < self._settings.weapon_hold_ms
        if wanted != self._weapon and not is_held:
            self._weapon, self._weapon_since_ms = wanted, world.time_ms
        return self._weapon
