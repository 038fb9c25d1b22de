"""Playing by keys and mouse: the hand makes the turns, and nothing else helps."""

import math

from botclient.body.angles import NO_TURN, Angles, at_most, shortest, within_reach
from botclient.body.hand import Hand
from botclient.world.intent import Controls, Intent, Keys
from botclient.world.state import World
from botclient.world.vector import Vec3, new_tuple

_MAX_OWED_TURN_DEG = 60.0  # of turns that the hand has yet to make; any more are dropped


class Keyboard:
    """Turns one bot's `Intent.keys` into controls."""

    def __init__(self, hand: Hand) -> None:
        self.owed_turn = NO_TURN
        """What the hand has yet to make of the turns asked for."""
        self._hand = hand

    def let_go(self) -> None:
        self.owed_turn = NO_TURN

    def drive(self, world: World, intent: Intent, keys: Keys) -> Controls:
        me = world.me
        forward, left, yaw_turn_deg, pitch_turn_deg = keys
        target = within_reach(Angles(me.yaw_deg + yaw_turn_deg, me.pitch_deg + pitch_turn_deg) + self.owed_turn)
        believed, actual = self._hand.turn(world, target)
        self.owed_turn = at_most(shortest(target - believed), _MAX_OWED_TURN_DEG)
        yaw_rad, length = math.radians(believed.real), max(1.0, math.hypot(forward, left))
        cosine, sine = math.cos(yaw_rad) / length, math.sin(yaw_rad) / length
        return Controls(
            move=new_tuple(Vec3, (cosine * forward - sine * left, sine * forward + cosine * left, 0.0)),
            yaw_deg=actual.real,
            pitch_deg=actual.imag,
            fire=intent.fire,
            jump=intent.jump and not (me.on_ground and world.motion.jump_held),  # each jump needs a fresh press
            crouch=intent.crouch,
            use=intent.use,
            weapon=intent.weapon if intent.weapon and intent.weapon in me.ammo else "",
        )
