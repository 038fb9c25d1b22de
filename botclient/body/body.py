"""One bot's body."""

import random
from dataclasses import replace

from botclient.body.aim import Aim
from botclient.body.safety import is_safe, keep_safe
from botclient.body.steering import PathFollower, Steering
from botclient.world.intent import Controls, Intent
from botclient.world.state import STEP_MS, World
from botclient.world.things import UNLIMITED, Player
from botclient.world.vector import ZERO, Vec3
from characteristics import Character

_MOST_JUMPS_PER_S = 4.0  # of time on the ground, in a fight, for a character whose `jumping` is 1
_LEVEL = 1e-6  # any z tells the game's adapter to make up for the view's pitch
_LEAP_EXTRA_MS = 400
_LOOK_AHEAD, _NEAREST_LOOK = 200.0, 48.0


class Body:
    def __init__(self, character: Character, seed: int = 0) -> None:
        self._character = character
        self._rng = random.Random(f"body {seed}")
        self._aim = Aim(character, self._rng)
        self._follower = PathFollower()

    def drive(self, world: World, intent: Intent) -> Controls:
        me = world.me
        if not me.alive:
            self._follower.interrupt(me.position)
            world.trip = None
            return Controls(yaw_deg=me.yaw_deg, pitch_deg=me.pitch_deg)
        steering = self._steer(world, intent)
        move, jump, crouch = self._moves(world, intent, steering)
        if not move.z and world.terrain.is_swimming(me.position):
            move, jump, crouch = _swimming(move, jump, crouch), False, False
        jump = jump and not (world.motion.jump_held and me.on_ground)  # each jump needs a fresh press
        after = world.terrain.simulate(world.motion, move, STEP_MS, jump, crouch).motion
        eye = after.position.raised(me.eye_height)
        if steering and steering.look_at and not (steering.shoot and _is_fighting(intent)):
            intent = _attending(world, steering.look_at, steering.shoot, intent)
        heading = (steering.ahead - after.position).flat() if steering and steering.ahead else ZERO
        heading = heading if heading.length > _NEAREST_LOOK else move.flat()
        view = self._aim.step(world, intent, eye, eye + heading.unit() * _LOOK_AHEAD if any(heading) else None)
        weapon = self._weapon(world, intent)
        leaps = (intent.dodge or intent.double_jump) and not (steering and steering.committed)
        leaps = leaps and (not intent.careful or _has_room_to_leap(world, move))
        extras = intent.alt_fire, leaps and intent.dodge, leaps and intent.double_jump, intent.respawn
        return Controls(move, view.yaw_deg, view.pitch_deg, view.fire, jump, crouch, intent.use, weapon, *extras)

    def _steer(self, world: World, intent: Intent) -> Steering | None:
        """Follow the way to the goal. A jump or a flight that is under way is finished first."""
        goal = intent.goal if intent.goal is None or isinstance(intent.goal, Vec3) else intent.goal.position
        flying_to = world.trip.goal if world.trip and intent.careful and self._follower.in_flight else None
        target = flying_to if goal is None or intent.move is not None else goal
        if target is None or world.navigation is None:
            self._follower.interrupt(world.me.position)
            world.trip = world.trip if world.trip and world.trip.goal == goal else None
            return None
        steering = self._follower.follow(world.time_ms, world.motion, world.terrain, world.navigation, target)
        world.trip = steering.trip
        return steering

    def _moves(self, world: World, intent: Intent, steering: Steering | None) -> tuple[Vec3, bool, bool]:
        """Return the move, and whether to jump and to crouch."""
        jump = intent.jump or self._hops(world, intent)
        if steering:
            if steering.committed or steering.crouch:
                return steering.move, steering.jump, steering.crouch
            jump = jump and (not intent.careful or is_safe(world.terrain, world.motion, steering.move, True))
            return steering.move, steering.jump or jump, intent.crouch
        if intent.move is not None:
            move = intent.move if intent.move.length <= 1 else intent.move.unit()
        elif intent.goal is not None:  # with no graph, straight for it
            goal = intent.goal if isinstance(intent.goal, Vec3) else intent.goal.position
            move = (goal - world.me.position).flat().unit()
        else:
            move = ZERO
        if intent.careful:
            move, jump = keep_safe(world.terrain, world.motion, move, jump)
        return move, jump, intent.crouch

    def _hops(self, world: World, intent: Intent) -> bool:
        fighting = _is_fighting(intent) and world.me.on_ground
        return fighting and self._rng.random() < self._character.jumping * _MOST_JUMPS_PER_S * STEP_MS / 1000

    def _weapon(self, world: World, intent: Intent) -> str:
        me = world.me
        if intent.weapon and me.can_fire(intent.weapon):
            return intent.weapon
        usable = [weapon for name, weapon in world.weapons.items() if me.can_fire(name)]
        favourite = max(usable, key=lambda weapon: self._character.preference_for(weapon.role), default=None)
        return favourite.name if favourite else me.weapon


def _swimming(move: Vec3, jump: bool, crouch: bool) -> Vec3:
    """Turn jump and crouch into up and down. An idle swimmer rises to breathe."""
    rise = -1.0 if crouch else 1.0 if jump or not any(move) else _LEVEL
    return move.raised(rise) / max(1.0, move.raised(rise).length)


def _has_room_to_leap(world: World, move: Vec3) -> bool:
    """A dodge or a double jump goes further than a jump, so try one from where a short run ends."""
    later = world.terrain.simulate(world.motion, move, _LEAP_EXTRA_MS)
    return not later.hazard and all(is_safe(world.terrain, each, move, True) for each in (world.motion, later.motion))


def _is_fighting(intent: Intent) -> bool:
    return isinstance(intent.aim, Player) and intent.aim.visible


def _attending(world: World, point: Vec3, shoot: bool, intent: Intent) -> Intent:
    """Look where the way needs it. A door or a button is shot with a weapon that cannot hurt us."""
    me = world.me
    if not shoot:
        return replace(intent, aim=point, fire=False)
    harmless = [name for name, weapon in world.weapons.items() if me.can_fire(name) and not weapon.splash_radius]
    weapon = max(harmless, key=lambda name: (me.ammo[name] != UNLIMITED, me.ammo[name]), default=me.weapon)
    facing = Vec3.from_angles(me.yaw_deg, me.pitch_deg).dot((point - me.position.raised(me.eye_height)).unit()) > 0.99
    return replace(intent, aim=point, fire=facing and me.weapon == weapon, weapon=weapon)
