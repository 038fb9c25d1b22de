"""Action spaces: raw controls, or intents that the body carries out."""

import random
from collections.abc import Sequence
from functools import partial

from botclient.body.angles import NO_TURN, Angles
from botclient.body.body import Body
from botclient.body.hand import Hand, Turned, within_reach
from botclient.envs.session import Driver
from botclient.world.intent import Controls, Intent
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Item, Me, Player
from botclient.world.vector import Vec3
from botclient.world.worth import item_worth
from characteristics import Character
from characteristics.character import WEAPON_ROLES

YAW_TURNS_DEG = (0, 1, -1, 4, -4, 12, -12, 30, -30)  # in each frame
PITCH_TURNS_DEG = (0, 1, -1, 5, -5)
GOALS = ("stay", "enemy", "health", "armor", "weapon", "ammo", "roam", "strafe left", "strafe right", "back away")
_ITEM_GOALS = ("health", "armor", "weapon", "ammo")
_MAX_OWED_TURN_DEG = 60.0  # of raw turns that the hand has yet to make; any more are dropped
_SIGNS = (0, 1, -1)
_WEAPONS = (None, *WEAPON_ROLES)


class RawActions:
    """Forward, left, yaw, pitch, fire, jump and weapon. Choice 0 of each does nothing. The hand makes the turns."""

    sizes: tuple[int, ...] = (3, 3, len(YAW_TURNS_DEG), len(PITCH_TURNS_DEG), 2, 2, len(_WEAPONS))
    """How many choices each part of an action has."""

    def __init__(self, character: Character, seed: int) -> None:
        self._hand = Hand(character, random.Random(f"hand {seed}"))
        self._owed_turn = NO_TURN

    def hide_aim_error(self, world: World) -> None:
        """Show in `world.me` the view that the hand believes it has."""
        self._hand.hide_error(world.me)

    def driver(self, action: Sequence[int]) -> Driver:
        """Return what gives the controls for each frame of an action."""
        forward, left, yaw, pitch, fire, jump, weapon = action
        weapon_name = _WEAPONS[weapon] or ""

        def drive(world: World) -> Controls:
            me = world.me
            turned = self._turn(world, Angles(YAW_TURNS_DEG[yaw], PITCH_TURNS_DEG[pitch]))
            ahead = Vec3.from_angles(turned.believed.yaw_deg)
            must_release_jump = world.motion.jump_held and me.on_ground
            return Controls(
                move=(ahead * _SIGNS[forward] + ahead.left() * _SIGNS[left]).unit(),
                yaw_deg=turned.actual.yaw_deg,
                pitch_deg=turned.actual.pitch_deg,
                fire=bool(fire),
                jump=bool(jump) and not must_release_jump,
                weapon=weapon_name if weapon_name in me.ammo else "",
            )

        return drive

    def _turn(self, world: World, turn: Angles) -> Turned:
        """Move the hand's target by a turn, and the hand toward it."""
        me = world.me
        self.hide_aim_error(world)
        view = Angles(me.yaw_deg, me.pitch_deg)
        if not me.alive:
            self._owed_turn = NO_TURN
            return Turned(view, view)
        target = within_reach(view + self._owed_turn + turn)
        turned = self._hand.turn(world, target)
        self._owed_turn = turned.believed.turn_to(target).at_most(_MAX_OWED_TURN_DEG)
        return turned


class IntentActions:
    """One of GOALS; whether to attack the nearest visible enemy; and a weapon, where 0 is the character's favourite."""

    sizes: tuple[int, ...] = (len(GOALS), 2, len(_WEAPONS))
    """How many choices each part of an action has."""

    def __init__(self, character: Character, seed: int) -> None:
        self._character = character
        self._body = Body(character, seed)
        self._rng = random.Random(seed)
        self._destination: Vec3 | None = None
        self._item: Item | None = None
        self._has_chosen_item = False

    def hide_aim_error(self, world: World) -> None:
        """Show in `world.me` the view that the hand believes it has."""
        self._body.hide_aim_error(world)

    def driver(self, action: Sequence[int]) -> Driver:
        """Return what gives the controls for each frame of an action."""
        goal, attack, weapon = action
        self._has_chosen_item = False
        return partial(self._drive, GOALS[goal], bool(attack), _WEAPONS[weapon])

    def _drive(self, goal: str, attacks: bool, weapon: str | None, world: World) -> Controls:
        enemy = world.enemies.nearest()
        aim = (world.enemies.visible().nearest() or enemy) if attacks else None
        intent = Intent(aim=aim, fire=aim is not None, weapon=weapon, at_feet=True)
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
        return self._body.drive(world, intent)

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


ACTIONS: dict[str, type[RawActions | IntentActions]] = {"raw": RawActions, "intents": IntentActions}
