"""Action spaces: keys and mouse in steps or smoothly, directions, or intents that the body carries out."""

import math
import operator
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from botclient.errors import UsageError
from botclient.world.intent import Controls, Intent, Keys
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Item, Me, Player
from botclient.world.vector import Vec3, turn_deg
from botclient.world.worth import item_worth
from characteristics import Character
from characteristics.character import WEAPON_ROLES

YAW_TURNS_DEG = (0, 1, -1, 4, -4, 12, -12, 30, -30)  # in each frame
PITCH_TURNS_DEG = (0, 1, -1, 5, -5)
MOST_YAW_TURN_DEG, MOST_PITCH_TURN_DEG = 30.0, 10.0
GOALS = ("stay", "enemy", "health", "armor", "weapon", "ammo", "roam", "strafe left", "strafe right", "back away")
_ITEM_GOALS = ("health", "armor", "weapon", "ammo")
_SIGNS = (0, 1, -1)
_WEAPONS = (None, *WEAPON_ROLES)
_PRESSED = math.sin(math.pi / 8)  # a move with more of itself along a key's direction is nearest to one with that key
_FAINTEST_LOOK = 0.05
_LOOK_DISTANCE = 8192.0


class Example(NamedTuple):
    """What a player did in a step, to be put as an action."""

    controls: Controls
    """Its view is the one that the player turned to, or wants to."""
    goal: Vec3 | Item | Player | None = None
    """Where it was going, if that is known."""

    def relative_move(self, yaw_deg: float) -> tuple[float, float]:
        """Return the move's parts ahead of a view and to its left."""
        ahead = Vec3.from_angles(yaw_deg)
        return self.controls.move.dot(ahead), self.controls.move.dot(ahead.left())

    def turn_from(self, me: Me) -> tuple[float, float]:
        """Return the turn to the left and upward, in degrees."""
        return turn_deg(me.yaw_deg, self.controls.yaw_deg), self.controls.pitch_deg - me.pitch_deg

    def weapon_choice(self, world: World) -> int:
        """Return the weapon's number among the choices, where 0 is none."""
        weapon = world.weapons.get(self.controls.weapon or world.me.weapon)
        return _WEAPONS.index(weapon.role) if weapon and weapon.role in _WEAPONS else 0


class Actions(ABC):
    """Turns one agent's actions into intents. Until the first, it does nothing."""

    sizes: tuple[int, ...] = ()
    """How many choices each part of an action has; none if the parts are numbers from -1 to 1."""
    length: int
    """How many parts an action has."""
    dtype: type = np.int64

    def __init__(self, character: Character, seed: int) -> None:
        self._character = character
        self._rng = random.Random(seed)
        self.choose([0] * self.length)

    @classmethod
    def checked(cls, action: Any) -> list[Any]:
        """Return an action as a list. Raises UsageError."""
        parts = np.asarray(action).ravel().tolist()
        if len(parts) != cls.length or not all(map(operator.contains, map(range, cls.sizes), parts)):
            wanted = f"{cls.length} whole numbers from 0 up to below {cls.sizes}"
            raise UsageError(f"An action is {wanted}, not {parts!r:.80}.")
        return list(map(int, parts))

    @abstractmethod
    def choose(self, action: Sequence[Any]) -> None:
        """Take the action for the next frames."""

    @abstractmethod
    def intent(self, world: World) -> Intent:
        """Return what the action asks for in this frame."""

    @classmethod
    @abstractmethod
    def imitate(cls, world: World, example: Example) -> list[Any]:
        """Return the action that comes nearest to what a player did in this world."""


class RawActions(Actions):
    """Forward, left, yaw, pitch, fire, jump and weapon. Choice 0 of each does nothing."""

    sizes = (3, 3, len(YAW_TURNS_DEG), len(PITCH_TURNS_DEG), 2, 2, len(_WEAPONS))
    length = len(sizes)

    def choose(self, action: Sequence[int]) -> None:
        forward, left, yaw, pitch, fire, jump, weapon = action
        self._keys = Keys(_SIGNS[forward], _SIGNS[left], YAW_TURNS_DEG[yaw], PITCH_TURNS_DEG[pitch])
        self._fires, self._jumps, self._weapon = bool(fire), bool(jump), _WEAPONS[weapon]

    def intent(self, world: World) -> Intent:
        return Intent(keys=self._keys, fire=self._fires, jump=self._jumps, weapon=self._weapon)

    @classmethod
    def imitate(cls, world: World, example: Example) -> list[int]:
        yaw_deg, pitch_deg = example.turn_from(world.me)
        yaw, pitch = _nearest(YAW_TURNS_DEG, yaw_deg), _nearest(PITCH_TURNS_DEG, pitch_deg)
        move = example.relative_move(world.me.yaw_deg + YAW_TURNS_DEG[yaw])
        keys = [_nearest(_SIGNS, part / (2 * _PRESSED)) for part in move]
        return [*keys, yaw, pitch, int(example.controls.fire), int(example.controls.jump), example.weapon_choice(world)]


class _NumberActions(Actions):
    """Numbers from -1 to 1, which end with fire and jump, if above 0, and a liking for each weapon, if above 0."""

    dtype = np.float32

    @classmethod
    def checked(cls, action: Any) -> list[Any]:
        parts = np.ravel(action)
        if len(parts) != cls.length or parts.dtype.kind not in "biuf" or not np.isfinite(parts).all():
            raise UsageError(f"An action is {cls.length} numbers from -1 to 1, not {parts.tolist()!r:.80}.")
        return list(parts.astype(float).clip(-1, 1).tolist())

    def _choose_buttons(self, fire: float, jump: float, *likings: float) -> None:
        self._fires, self._jumps = fire > 0, jump > 0
        self._likings = {role: liking for role, liking in zip(WEAPON_ROLES, likings, strict=True) if liking > 0}

    def _liked_weapon(self, me: Me) -> str | None:
        return max(filter(me.can_fire, self._likings), key=self._likings.__getitem__, default=None)

    @staticmethod
    def _buttons_of(world: World, example: Example) -> list[float]:
        choice = example.weapon_choice(world)
        pressed = (example.controls.fire, example.controls.jump, *(each == choice for each in range(1, len(_WEAPONS))))
        return [1.0 if each else -1.0 for each in pressed]


class ContinuousActions(_NumberActions):
    """Forward, left, yaw and pitch, and then the buttons."""

    length = 6 + len(WEAPON_ROLES)

    def choose(self, action: Sequence[float]) -> None:
        forward, left, yaw, pitch, *buttons = action
        # Squared, so that the fine turns of aiming get as much of the range as the large ones.
        self._keys = Keys(forward, left, yaw * abs(yaw) * MOST_YAW_TURN_DEG, pitch * abs(pitch) * MOST_PITCH_TURN_DEG)
        self._choose_buttons(*buttons)

    def intent(self, world: World) -> Intent:
        return Intent(keys=self._keys, fire=self._fires, jump=self._jumps, weapon=self._liked_weapon(world.me))

    @classmethod
    def imitate(cls, world: World, example: Example) -> list[float]:
        yaw_deg, pitch_deg = example.turn_from(world.me)
        shares = np.clip([yaw_deg / MOST_YAW_TURN_DEG, pitch_deg / MOST_PITCH_TURN_DEG], -1, 1)
        move = example.relative_move(world.me.yaw_deg + shares[0] * MOST_YAW_TURN_DEG)
        return cls.checked([*move, *np.sign(shares) * np.sqrt(abs(shares)), *cls._buttons_of(world, example)])


class PointingActions(_NumberActions):
    """A direction to move in (ahead, left), one to look in (ahead, left, up), and then the buttons."""

    length = 7 + len(WEAPON_ROLES)

    def choose(self, action: Sequence[float]) -> None:
        self._move, self._look = Vec3(action[0], action[1], 0.0), Vec3(*action[2:5])
        self._choose_buttons(*action[5:])
        self._yaw_deg: float | None = None

    def intent(self, world: World) -> Intent:
        me = world.me
        if self._yaw_deg is None:  # the directions stay where they were for all the frames of an action
            self._yaw_deg = me.yaw_deg
        ahead = Vec3.from_angles(self._yaw_deg)
        move, look = ((ahead * each.x + ahead.left() * each.y).raised(each.z) for each in (self._move, self._look))
        return Intent(
            move=move,
            aim=me.eye + (look.unit() if look.length > _FAINTEST_LOOK else me.facing) * _LOOK_DISTANCE,
            fire=self._fires,
            jump=self._jumps,
            weapon=self._liked_weapon(me) or me.weapon,
            careful=False,
        )

    @classmethod
    def imitate(cls, world: World, example: Example) -> list[float]:
        look = Vec3.from_angles(example.turn_from(world.me)[0], example.controls.pitch_deg)
        return cls.checked([*example.relative_move(world.me.yaw_deg), *look, *cls._buttons_of(world, example)])


class IntentActions(Actions):
    """One of GOALS; whether to attack the nearest visible enemy; and a weapon, where 0 is the character's favourite."""

    sizes = (len(GOALS), 2, len(_WEAPONS))
    length = len(sizes)
    _destination: Vec3 | None = None
    _item: Item | None = None

    def choose(self, action: Sequence[int]) -> None:
        goal, attack, weapon = action
        self._goal, self._attacks, self._weapon = GOALS[goal], bool(attack), _WEAPONS[weapon]
        self._has_chosen_item = False

    def intent(self, world: World) -> Intent:
        goal, enemy = self._goal, world.enemies.nearest()
        aim = (world.enemies.visible().nearest() or enemy) if self._attacks else None
        intent = Intent(aim=aim, fire=aim is not None, weapon=self._weapon, at_feet=True, reason=goal)
        if goal == "enemy":
            intent.goal = enemy or self._roam(world)
        elif goal == "roam":
            intent.goal = self._roam(world)
        elif goal in _ITEM_GOALS:
            if not self._has_chosen_item:  # once for all the frames of an action
                self._item = self._best_item(world, goal)
                self._has_chosen_item = True
            intent.goal = self._item
        else:
            intent.move = _footwork(goal, world.me, enemy)
        return intent

    @classmethod
    def imitate(cls, world: World, example: Example) -> list[int]:
        attacks = bool(world.enemies.visible()) and (example.controls.fire or world.me.weapon_ready_in_ms > 0)
        return [GOALS.index(_goal_of(world, example)), int(attacks), example.weapon_choice(world)]

    def _best_item(self, world: World, kind: str) -> Item | None:
        navigation, here = world.navigation, world.me.position
        useful = world.items.of_kind(kind).available().where(lambda item: item_worth(world, item, self._character))
        if navigation is None:
            return useful.nearest()
        return min(useful, key=lambda item: navigation.travel_seconds(here, item.position), default=None)

    def _roam(self, world: World) -> Vec3 | None:
        trip, navigation = world.trip, world.navigation
        has_ended = trip is not None and trip.goal == self._destination and trip.status is not TripStatus.MOVING
        if navigation and (self._destination is None or has_ended):
            self._destination = navigation.position(navigation.random_point(self._rng))
        return self._destination


def _footwork(goal: str, me: Me, enemy: Player | None) -> Vec3 | None:
    """Return the direction of a goal that is relative to the enemy, or with none to the view. None stays."""
    toward = (enemy.position - me.position).flat().unit() if enemy else Vec3.from_angles(me.yaw_deg)
    return {"strafe left": toward.left(), "strafe right": -toward.left(), "back away": -toward}.get(goal)


def _goal_of(world: World, example: Example) -> str:
    """Name an example's goal. Where it has none, its move is judged against the enemy in view."""
    goal, move, enemy = example.goal, example.controls.move, world.enemies.visible().nearest()
    if isinstance(goal, Item) and goal.kind in _ITEM_GOALS:
        return goal.kind.value
    if isinstance(goal, Player):
        return "enemy"
    if not any(move):
        return "stay"
    if goal is not None or enemy is None:
        return "roam"
    toward = enemy.position - world.me.position
    return ("enemy", "strafe left", "back away", "strafe right")[round(turn_deg(toward.yaw_deg, move.yaw_deg) / 90)]


def _nearest(choices: Sequence[int], value: float) -> int:
    return min(range(len(choices)), key=lambda choice: abs(choices[choice] - value))


ACTIONS: dict[str, type[Actions]] = {
    "raw": RawActions,
    "continuous": ContinuousActions,
    "pointing": PointingActions,
    "intents": IntentActions,
}
