"""Breaker's effectors: the symbols that the rules set, turned into an intent."""

import math
import random
from collections.abc import Sequence

from botclient import Intent, Player, Vec3, World, turn_deg
from brains.breaker.sensors import ITEM_SYMBOLS, Sensors
from brains.breaker.settings import BreakerSettings
from brains.game_time import is_recent
from characteristics import WEAPON_ROLES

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
"""What a rule may do."""

_GLANCES_DEG = {"look_left": 30.0, "look_right": -30.0}
_ABOUT_TURN_DEG = (100.0, 170.0)
_TURNED_DEG = 1  # an about-turn is done this near to its end
_SWAY_DEG = 2.5
_SWAY_PERIOD_MS = 4000.0
_JITTER_DEG = 1
_LOOK_DISTANCE = 1000.0
_SHORTEST_STRAFE_MS = 400
_LONGEST_STRAFE_MS = 1200
_WEAVE_SHARE = 0.8  # how much a seek or a flight goes sideways, beside how much it goes along


class Effectors:
    """Carries out the actions that the rules name."""

    def __init__(self, settings: BreakerSettings, sensors: Sensors, rng: random.Random) -> None:
        self._settings = settings
        self._sensors = sensors
        self._rng = rng
        self._side = 1.0  # 1 for left, -1 for right
        self._side_until_ms = 0
        self._weapon: str | None = None
        self._weapon_since_ms = 0
        self._turning_to_deg: float | None = None

    def perform(self, world: World, actions: Sequence[str]) -> Intent:
        """Return the intent for these actions. Where they compete, the later one counts."""
        intent = Intent(fire="fire" in actions, jump="jump" in actions, at_feet=True)
        for action in actions:
            if action.startswith("move_"):
                intent.move = self._move(world, action)
            elif action.startswith("look_"):
                intent.aim = self._look(world, action)
        intent.weapon = self._choose_weapon(world, actions)
        return intent

    def _move(self, world: World, action: str) -> Vec3:
        me, enemy = world.me, self._sensors.enemy
        forward = Vec3.from_angles(me.yaw_deg)
        toward = (enemy.position - me.position).flat().unit() if enemy else forward
        if action == "move_avoid":
            self._change_side(world.time_ms)
            return self._sensors.away_from_obstacle or -toward
        keeps_side = 0 < self._side_until_ms - world.time_ms <= _LONGEST_STRAFE_MS
        if not keeps_side:
            self._change_side(world.time_ms)
        side = toward.left() * self._side
        if action == "move_seek":
            return (toward + side * _WEAVE_SHARE).unit()
        if action == "move_flee":
            return (-toward + side * _WEAVE_SHARE).unit()
        return side if action == "move_side" else forward

    def _change_side(self, time_ms: int) -> None:
        self._side = -self._side
        self._side_until_ms = time_ms + self._rng.randint(_SHORTEST_STRAFE_MS, _LONGEST_STRAFE_MS)

    def _look(self, world: World, action: str) -> Player | Vec3 | None:
        sensors = self._sensors
        if action in ("look_enemy", "look_threat"):
            self._turning_to_deg = None
            return sensors.enemy if action == "look_enemy" else sensors.threat
        if action in _ITEM_LOOKS and (item := sensors.items.get(_ITEM_LOOKS[action])):
            self._turning_to_deg = None
            sensors.pursue(item, world.time_ms)
            return item.position._replace(z=world.me.eye.z)
        return world.me.eye + Vec3.from_angles(self._heading_deg(world, action)) * _LOOK_DISTANCE

    def _heading_deg(self, world: World, action: str) -> float:
        yaw_deg = world.me.yaw_deg
        if action == "look_behind" and self._turning_to_deg is None:
            self._turning_to_deg = yaw_deg + self._rng.choice((-1, 1)) * self._rng.uniform(*_ABOUT_TURN_DEG)
        if self._turning_to_deg is not None:  # an about-turn takes several steps, and is seen through
            if abs(turn_deg(yaw_deg, self._turning_to_deg)) > _TURNED_DEG:
                return self._turning_to_deg
            self._turning_to_deg = None
        if action == "look_around":
            sway_deg = _SWAY_DEG * math.sin(math.tau * world.time_ms / _SWAY_PERIOD_MS)
            return yaw_deg + sway_deg + self._rng.gauss(0, _JITTER_DEG)
        return yaw_deg + _GLANCES_DEG.get(action, 0.0)

    def _choose_weapon(self, world: World, actions: Sequence[str]) -> str | None:
        """Keep each choice for a while: a switch costs half a second, and distances cross thresholds often."""
        if self._weapon and not world.me.can_fire(self._weapon):
            self._weapon = None
        if self._weapon and is_recent(world, self._weapon_since_ms, self._settings.weapon_hold_ms):
            return self._weapon
        wanted = _last_usable_weapon(world, actions)
        if wanted and wanted != self._weapon:
            self._weapon, self._weapon_since_ms = wanted, world.time_ms
        return self._weapon


def _last_usable_weapon(world: World, actions: Sequence[str]) -> str | None:
    usable = {weapon.role: name for name, weapon in world.weapons.items() if world.me.can_fire(name)}
    for action in reversed(actions):
        for role in _WEAPON_ACTIONS.get(action, ()):
            if role in usable:
                return usable[role]
    return None
