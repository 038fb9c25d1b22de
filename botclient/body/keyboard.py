"""Playing by keys and mouse: the hand makes the turns, and nothing else helps."""

from botclient.body.angles import NO_TURN, Angles
from botclient.body.hand import Hand, within_reach
from botclient.world.intent import Controls, Intent, Keys
from botclient.world.state import World
from botclient.world.vector import Vec3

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
        view = Angles(me.yaw_deg, me.pitch_deg)
        target = within_reach(view + self.owed_turn + Angles(keys.yaw_turn_deg, keys.pitch_turn_deg))
        turned = self._hand.turn(world, target)
        self.owed_turn = turned.believed.turn_to(target).at_most(_MAX_OWED_TURN_DEG)
        ahead = Vec3.from_angles(turned.believed.yaw_deg)
        move = ahead * keys.forward + ahead.left() * keys.left
        must_release_jump = world.motion.jump_held and me.on_ground
        return Controls(
            move=move / max(1.0, move.length),
            yaw_deg=turned.actual.yaw_deg,
            pitch_deg=turned.actual.pitch_deg,
            fire=intent.fire,
            jump=intent.jump and not must_release_jump,
            crouch=intent.crouch,
            use=intent.use,
            weapon=intent.weapon if intent.weapon and intent.weapon in me.ammo else "",
        )
