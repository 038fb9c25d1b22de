"""One bot's body."""

import random

from botclient.body.aim import Aim
from botclient.world.intent import Controls, Intent
from botclient.world.state import STEP_MS, World
from botclient.world.things import Player
from botclient.world.vector import ZERO, Vec3
from characteristics import Character

_MOST_JUMPS_PER_S = 4.0  # of time on the ground, in a fight, for a character whose `jumping` is 1
_LOOK_AHEAD = 200.0


class Body:
    def __init__(self, character: Character, seed: int = 0) -> None:
        self._character = character
        self._rng = random.Random(f"body {seed}")
        self._aim = Aim(character, self._rng)

    def drive(self, world: World, intent: Intent) -> Controls:
        me = world.me
        if not me.alive:
            return Controls(yaw_deg=me.yaw_deg, pitch_deg=me.pitch_deg)
        move, jump = self._steer(world, intent), intent.jump or self._hops(world, intent)
        jump = jump and not (world.motion.jump_held and me.on_ground)  # each jump needs a fresh press
        after = world.terrain.simulate(world.motion, move, STEP_MS, jump, intent.crouch).motion
        eye = after.position.raised(me.eye_height)
        ahead = eye + move.flat().unit() * _LOOK_AHEAD if move != ZERO else None
        view = self._aim.step(world, intent, eye, ahead)
        weapon = self._weapon(world, intent)
        return Controls(move, view.yaw_deg, view.pitch_deg, view.fire, jump, intent.crouch, intent.use, weapon)

    def _steer(self, world: World, intent: Intent) -> Vec3:
        if intent.move is not None:
            return intent.move if intent.move.length <= 1 else intent.move.unit()
        if intent.goal is None:
            return ZERO
        goal = intent.goal if isinstance(intent.goal, Vec3) else intent.goal.position
        return (goal - world.me.position).flat().unit()

    def _hops(self, world: World, intent: Intent) -> bool:
        fighting = isinstance(intent.aim, Player) and intent.aim.visible and world.me.on_ground
        return fighting and self._rng.random() < self._character.jumping * _MOST_JUMPS_PER_S * STEP_MS / 1000

    def _weapon(self, world: World, intent: Intent) -> str:
        me = world.me
        if intent.weapon and me.can_fire(intent.weapon):
            return intent.weapon
        usable = [weapon for name, weapon in world.weapons.items() if me.can_fire(name)]
        favourite = max(usable, key=lambda weapon: self._character.preference_for(weapon.role), default=None)
        return favourite.name if favourite else me.weapon
