"""Action spaces: keys and mouse in steps or smoothly, or intents that the body carries out."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from botclient.errors import UsageError
from botclient.world.intent import Intent, Keys
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Item, Me, Player
from botclient.world.vector import Vec3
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


class Actions(ABC):
    """Turns one agent's actions into intents. Until the first, it does nothing."""

    sizes: tuple[int, ...] = ()
    """How many choices each part of an action has; none if the parts are numbers from -1 to 1."""
    length: int
    """How many parts an action has."""

    def __init__(self, character: Character, seed: int) -> None:
        self._character = character
        self._rng = random.Random(seed)
        self.choose([0] * self.length)

    @classmethod
    def checked(cls, action: Any) -> list[Any]:
        """Return an action as a list. Raises UsageError."""
        parts = np.ravel(action).tolist()
        are_choices = all(part in range(size) for part, size in zip(parts, cls.sizes, strict=False))
        if len(parts) != cls.length or not are_choices:
            wanted = f"{cls.length} whole numbers from 0 up to below {cls.sizes}"
            raise UsageError(f"An action is {wanted}, not {parts!r:.80}.")
        return [int(part) for part in parts]

    @abstractmethod
    def choose(self, action: Sequence[Any]) -> None:
        """Take the action for the next frames."""

    @abstractmethod
    def intent(self, world: World) -> Intent:
        """Return what the action asks for in this frame."""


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


class ContinuousActions(Actions):
    """Forward, left, yaw and pitch; fire and jump if above 0; and a liking for each weapon, if above 0."""

    length = 6 + len(WEAPON_ROLES)

    @classmethod
    def checked(cls, action: Any) -> list[Any]:
        parts = np.ravel(action)
        if len(parts) != cls.length or parts.dtype.kind not in "biuf" or not np.isfinite(parts).all():
            raise UsageError(f"An action is {cls.length} numbers from -1 to 1, not {parts.tolist()!r:.80}.")
        return list(parts.astype(float).clip(-1, 1).tolist())

    def choose(self, action: Sequence[float]) -> None:
        forward, left, yaw, pitch, self._fire, self._jump, *likings = action
        # Squared, so that the fine turns of aiming get as much of the range as the large ones.
        self._keys = Keys(forward, left, yaw * abs(yaw) * MOST_YAW_TURN_DEG, pitch * abs(pitch) * MOST_PITCH_TURN_DEG)
        self._likings = {role: liking for role, liking in zip(WEAPON_ROLES, likings, strict=True) if liking > 0}

    def intent(self, world: World) -> Intent:
        weapon = max(filter(world.me.can_fire, self._likings), key=self._likings.__getitem__, default=None)
        return Intent(keys=self._keys, fire=self._fire > 0, jump=self._jump > 0, weapon=weapon)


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


ACTIONS: dict[str, type[Actions]] = {"raw": RawActions, "continuous": ContinuousActions, "intents": IntentActions}
