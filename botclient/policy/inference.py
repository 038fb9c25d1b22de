"""Working out a player's controls from what became of it, as a demo holds no commands."""

import math
from itertools import product

from botclient.world.events import ShotFired
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS, World
from botclient.world.vector import Vec3

_KEYS = list(product((0, 1, -1), repeat=2))  # forward and left; no key comes first, and so wins a tie
_JUMPING_SPEED = 100.0  # upward, in units a second


def infer_controls(before: World, after: World) -> Controls:
    """The keys are those under which the movement model ends nearest to the velocity that the player got."""
    me, motion = after.me, before.motion
    if not (before.me.alive and me.alive):
        return Controls(yaw_deg=before.me.yaw_deg, pitch_deg=before.me.pitch_deg)
    ahead = Vec3.from_angles(me.yaw_deg)
    may_have_jumped = not me.on_ground and me.velocity.z > max(0.0, motion.velocity.z) + _JUMPING_SPEED
    jump = may_have_jumped and after.motion.jump_held if after.exact_motion else may_have_jumped

    def miss(move: Vec3) -> float:
        outcome = before.terrain.simulate(motion._replace(jump_held=False), move, STEP_MS, jump, after.motion.crouched)
        return round(math.dist(outcome.motion.velocity[:2], me.velocity[:2]))

    return Controls(
        move=min(((ahead * forward + ahead.left() * left).unit() for forward, left in _KEYS), key=miss),
        yaw_deg=me.yaw_deg,
        pitch_deg=me.pitch_deg,
        fire=bool(after.events_of(ShotFired)),
        jump=jump,
        crouch=after.motion.crouched,
    )
