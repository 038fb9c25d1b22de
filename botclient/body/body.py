"""One bot's body."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

from botclient.body.aim import aim
from botclient.body.angles import Angles
from botclient.body.follower import PathFollower
from botclient.body.hand import Hand
from botclient.body.keyboard import Keyboard
from botclient.body.lapses import Lapses
from botclient.body.manner import PLAIN_RUN, affordable_launcher, manner_of
from botclient.body.moves.move import Steering
from botclient.body.safety import is_safe, keep_safe
from botclient.body.stranding import Stranding
from botclient.world.agility import AgileNavigation
from botclient.world.intent import Controls, Intent
from botclient.world.state import STEP_MS, World
from botclient.world.things import NEVER, UNLIMITED, Me, Player
from botclient.world.vector import ZERO, Vec3, new_tuple
from characteristics import Character

_MOST_JUMPS_PER_S = 4.0  # of time on the ground, in a fight, for a character whose `jumping` is 1
_LEVEL_RISE = 1e-6  # any z tells the game's adapter to make up for the view's pitch
_LEAP_EXTRA_MS = 400
_LOOK_AHEAD, _NEAREST_LOOK = 200.0, 48.0
_FACING_COSINE = 0.99
_ABILITIES_KEPT_MS = 250  # off a route, where only the brain's estimates of travel depend on them
_MOST_SLIP_DEG = 2.5  # a player feels any more in how it moves, and makes up for it


class _Movement(NamedTuple):
    move: Vec3
    jump: bool
    crouch: bool


class Body:
    """Turns one bot's intents into controls, within its character's limits. `seed` fixes its aiming errors and hops."""

    def __init__(self, character: Character, seed: int = 0) -> None:
        self._character = character
        self._rng = random.Random(f"body {seed}")
        self._hand = Hand(character, random.Random(f"hand {seed}"))
        self._keyboard = Keyboard(self._hand)
        self._follower = PathFollower()
        self._manner, self._manner_ms = PLAIN_RUN, NEVER
        self._stranding = Stranding()
        self._lapses = Lapses(random.Random(f"lapses {seed}"))

    @property
    def owed_turn(self) -> Angles:
        """What the hand has yet to make of the turns that `Intent.keys` asked for."""
        return self._keyboard.owed_turn

    def become(self, character: Character) -> None:
        """Keep to another character's limits from now on."""
        self._character = character
        self._hand.become(character)

    def hide_aim_error(self, world: World) -> None:
        """Show in `world.me` the view that the hand believes it has. Call it before a brain reads the world."""
        self._hand.hide_error(world.me)

    def drive(self, world: World, intent: Intent) -> Controls:
        """Return this step's controls, and set `world.trip`. Call it once a step."""
        self.hide_aim_error(world)
        me = world.me
        if not me.alive:
            self._follower.interrupt(me.position)
            self._stranding.reset()
            self._keyboard.let_go()
            world.trip = None
            return Controls(yaw_deg=me.yaw_deg, pitch_deg=me.pitch_deg)
        if intent.keys is not None:
            self._follower.interrupt(me.position)
            world.trip = None
            return self._keyboard.drive(world, intent, intent.keys)
        if self._character.judgement < 1:
            intent = self._lapses.amend(world, intent, self._character.judgement)
        steering = self._steer(world, intent)
        move, jump, crouch = self._movement(world, intent, steering)
        if steering and steering.look_at:
            intent = _with_needs_of_the_way(world, intent, steering)
            if steering.shoot and not _is_fighting(intent) and not _faces(me, steering.look_at):
                self._follower.wait_for_view()
        if intent.fire:  # a shot starts where this step's move ends
            position = world.terrain.simulate(world.motion, move, STEP_MS, jump, crouch).motion.position
        else:
            position = me.position + me.velocity * (STEP_MS / 1000)
        eye = position.raised(me.eye_height)
        has_aim = isinstance(intent.aim, Vec3) or _is_fighting(intent)
        idle_point = None if has_aim else _ahead(eye, move, steering)
        view, fire = aim(self._hand, world, intent, eye, idle_point)
        if steering and steering.strafes:  # the keys push along the view that the hand really has
            move = _turned(move, max(-_MOST_SLIP_DEG, min(_MOST_SLIP_DEG, self._hand.yaw_error_deg)))
        leaps = (intent.dodge or intent.double_jump) and _may_leap(world, intent, move, steering)
        return Controls(
            move=move,
            yaw_deg=view.real,
            pitch_deg=view.imag,
            fire=fire,
            jump=jump,
            crouch=crouch,
            use=intent.use,
            weapon=self._weapon(world, intent),
            alt_fire=intent.alt_fire,
            dodge=leaps and intent.dodge,
            double_jump=leaps and intent.double_jump,
            respawn=self._stranding.is_stranded(world) or intent.respawn,
        )

    def _steer(self, world: World, intent: Intent) -> Steering | None:
        """Follow the way to the goal. A jump or a flight that is under way is finished first."""
        goal = _goal_position(intent)
        if goal is not None and intent.move is None:
            target = goal
        elif world.trip and intent.careful and self._follower.in_flight:
            target = world.trip.goal
        else:
            target = None
        if target is not None or not 0 <= world.time_ms - self._manner_ms < _ABILITIES_KEPT_MS:
            self._update_manner(world, intent)
        if target is None or world.navigation is None:
            self._follower.interrupt(world.me.position)
            if world.trip and world.trip.goal != goal:
                world.trip = None
            return None
        steering = self._follower.follow(
            world.time_ms, world.motion, world.terrain, world.navigation, target, manner=self._manner
        )
        world.trip = steering.trip
        return steering

    def _update_manner(self, world: World, intent: Intent) -> None:
        self._manner = manner_of(world, intent, self._character, _is_fighting(intent))
        self._manner_ms = world.time_ms
        if isinstance(world.navigation, AgileNavigation):
            world.navigation.set_abilities(self._manner.strafing, *self._manner.allowance)

    def _movement(self, world: World, intent: Intent, steering: Steering | None) -> _Movement:
        wants_jump = intent.jump or self._hops(world, intent)
        if steering:
            movement = _movement_on_route(world, intent, steering, wants_jump)
        else:
            movement = _movement_off_route(world, intent, wants_jump)
        if not movement.move.z and world.terrain.is_swimming(world.me.position):
            return _as_swimming(movement)
        if world.motion.jump_held and world.me.on_ground:  # each jump needs a fresh press
            return movement._replace(jump=False)
        return movement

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


def _goal_position(intent: Intent) -> Vec3 | None:
    if intent.goal is None or isinstance(intent.goal, Vec3):
        return intent.goal
    return intent.goal.position


def _is_fighting(intent: Intent) -> bool:
    return isinstance(intent.aim, Player) and intent.aim.visible


def _movement_on_route(world: World, intent: Intent, steering: Steering, jump: bool) -> _Movement:
    """Add the brain's jump and crouch to the follower's move, unless they would spoil it."""
    if steering.committed or steering.crouch:
        return _Movement(steering.move, steering.jump, steering.crouch)
    if jump and intent.careful:
        jump = is_safe(world.terrain, world.motion, steering.move, jump=True)
    return _Movement(steering.move, steering.jump or jump, intent.crouch)


def _movement_off_route(world: World, intent: Intent, jump: bool) -> _Movement:
    goal = _goal_position(intent)
    if intent.move is not None:
        move = intent.move if intent.move.length <= 1 else intent.move.unit()
    elif goal is not None:  # with no graph, straight for it
        move = (goal - world.me.position).flat().unit()
    else:
        move = ZERO
    if intent.careful:
        move, jump = keep_safe(world.terrain, world.motion, move, jump)
    return _Movement(move, jump, intent.crouch)


def _as_swimming(movement: _Movement) -> _Movement:
    """Turn jump and crouch into up and down. An idle swimmer rises to breathe."""
    if movement.crouch:
        rise = -1.0
    elif movement.jump or not any(movement.move):
        rise = 1.0
    else:
        rise = _LEVEL_RISE
    move = movement.move.raised(rise)
    return _Movement(move / max(1.0, move.length), jump=False, crouch=False)


def _ahead(eye: Vec3, move: Vec3, steering: Steering | None) -> Vec3 | None:
    """Return the point to look at with nothing to aim at: along the route, or else along the move."""
    heading = move.flat()
    if steering and steering.ahead:
        along_route = (steering.ahead - eye).flat()
        if along_route.length > _NEAREST_LOOK:
            heading = along_route
    return eye + heading.unit() * _LOOK_AHEAD if any(heading) else None


def _turned(move: Vec3, turn_deg: float) -> Vec3:
    (x, y, z), cosine, sine = move, math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    return new_tuple(Vec3, (x * cosine - y * sine, x * sine + y * cosine, z))


def _may_leap(world: World, intent: Intent, move: Vec3, steering: Steering | None) -> bool:
    """Tell whether the brain may have a dodge or a double jump."""
    if steering and steering.committed:
        return False
    return not intent.careful or _has_room_to_leap(world, move)


def _has_room_to_leap(world: World, move: Vec3) -> bool:
    """A dodge or a double jump goes further than a jump, so try one from where a short run ends."""
    later = world.terrain.simulate(world.motion, move, _LEAP_EXTRA_MS)
    if later.hazard:
        return False
    return all(is_safe(world.terrain, motion, move, jump=True) for motion in (world.motion, later.motion))


def _with_needs_of_the_way(world: World, intent: Intent, steering: Steering) -> Intent:
    """Look where the way needs it. A switch is shot only outside a fight, with a weapon that cannot hurt us."""
    me, point = world.me, steering.look_at
    if point is None:
        return intent
    if steering.blasts:
        return replace(intent, aim=point, fire=steering.jump, weapon=affordable_launcher(world) or "")
    if not steering.shoot:
        return replace(intent, aim=point, fire=False)
    if _is_fighting(intent):
        return intent
    harmless = [name for name, weapon in world.weapons.items() if me.can_fire(name) and not weapon.splash_radius]
    weapon = max(harmless, key=lambda name: (me.ammo[name] != UNLIMITED, me.ammo[name]), default=me.weapon)
    return replace(intent, aim=point, fire=_faces(me, point) and me.weapon == weapon, weapon=weapon)


def _faces(me: Me, point: Vec3 | None) -> bool:
    return point is None or me.facing.dot((point - me.eye).unit()) > _FACING_COSINE
