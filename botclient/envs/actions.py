"""Action spaces: raw controls, or intents that the body carries out."""

import random
from collections.abc import Sequence

from botclient.body.body import Body
from botclient.envs.session import Driver
from botclient.world.intent import Controls, Intent
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Item
from botclient.world.vector import Vec3
from botclient.world.worth import item_worth
from characteristics import Character
from characteristics.character import WEAPON_ROLES

YAW_TURNS_DEG = (0, 1, -1, 4, -4, 12, -12, 30, -30)  # in each frame
PITCH_TURNS_DEG = (0, 1, -1, 5, -5)
GOALS = ("stay", "enemy", "health", "armor", "weapon", "ammo", "roam", "strafe left", "strafe right", "back away")
_SIGNS = (0, 1, -1)
_WEAPONS = (None, *WEAPON_ROLES)


class RawActions:
    """Forward, left, yaw, pitch, fire, jump and weapon. Choice 0 of each does nothing."""

    sizes: tuple[int, ...] = (3, 3, len(YAW_TURNS_DEG), len(PITCH_TURNS_DEG), 2, 2, len(_WEAPONS))

    def __init__(self, character: Character, seed: int) -> None:
        """Raw controls pass no body, so the character does not limit them."""

    def driver(self, action: Sequence[int]) -> Driver:
        forward, left, yaw, pitch, fire, jump, weapon = action

        def drive(world: World) -> Controls:
            me, name = world.me, _WEAPONS[weapon] or ""
            yaw_deg = me.yaw_deg + YAW_TURNS_DEG[yaw]
            ahead = Vec3.from_angles(yaw_deg)
            move = (ahead * _SIGNS[forward] + ahead.left() * _SIGNS[left]).unit()
            jumps = bool(jump) and not (world.motion.jump_held and me.on_ground)
            held = name if name in me.ammo else ""
            return Controls(move, yaw_deg, me.pitch_deg + PITCH_TURNS_DEG[pitch], bool(fire), jumps, weapon=held)

        return drive


class IntentActions:
    """One of GOALS; whether to attack the nearest visible enemy; and a weapon, where 0 is the character's favourite."""

    sizes: tuple[int, ...] = (len(GOALS), 2, len(_WEAPONS))

    def __init__(self, character: Character, seed: int) -> None:
        self._character = character
        self._body = Body(character, seed)
        self._rng = random.Random(seed)
        self._destination: Vec3 | None = None

    def driver(self, action: Sequence[int]) -> Driver:
        goal, attack, weapon = GOALS[action[0]], bool(action[1]), _WEAPONS[action[2]]
        target: list[Item | None] = []

        def drive(world: World) -> Controls:
            enemy = world.enemies.nearest()
            toward = (enemy.position - world.me.position).flat().unit() if enemy else Vec3.from_angles(world.me.yaw_deg)
            aim = (world.enemies.visible().nearest() or enemy) if attack else None
            intent = Intent(aim=aim, fire=aim is not None, weapon=weapon, at_feet=True)
            intent.move = {"strafe left": toward.left(), "strafe right": -toward.left(), "back away": -toward}.get(goal)
            if goal in ("enemy", "roam"):
                intent.goal = (enemy if goal == "enemy" else None) or self._roam(world)
            elif goal in ("health", "armor", "weapon", "ammo"):
                target[:] = target or [self._best_item(world, goal)]  # chosen once for all the frames of an action
                intent.goal = target[0]
            return self._body.drive(world, intent)

        return drive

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


ACTIONS: dict[str, type[RawActions | IntentActions]] = {"raw": RawActions, "intents": IntentActions}
