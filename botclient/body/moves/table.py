"""Which move travels which kind of link."""

from collections.abc import Mapping

from botclient.body.moves.crouch import Crouch
from botclient.body.moves.drop import Drop
from botclient.body.moves.flight import Flight
from botclient.body.moves.jump import Jump
from botclient.body.moves.lift import Lift
from botclient.body.moves.move import Move
from botclient.body.moves.ride import Ride
from botclient.body.moves.rocket_jump import RocketJump
from botclient.body.moves.swim import Swim
from botclient.body.moves.walk import Walk
from botclient.world.navigation import Way

MOVES: Mapping[Way, type[Move]] = {
    Way.WALK: Walk,
    Way.CROUCH: Crouch,
    Way.SWIM: Swim,
    Way.DROP: Drop,
    Way.JUMP: Jump,
    Way.FLY: Flight,
    Way.LIFT: Lift,
    Way.RIDE: Ride,
    Way.ROCKET_JUMP: RocketJump,
}
