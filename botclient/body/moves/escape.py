"""Getting out of lava or slime."""

from botclient.body.moves.move import Context, Steering
from botclient.body.safety import keep_safe
from botclient.world.things import EYE_HEIGHT

_LOOK_AHEAD = 100.0


def escape(now: Context) -> Steering:
    """Drop the route and take the quickest way out, facing it so that the game lifts the bot onto the bank."""
    now.progress.route = None
    now.excuse_delay()
    move, jump = keep_safe(now.terrain, now.motion, now.goal - now.position)
    return Steering(now.trip_under_way(), move, jump, look_at=now.position.raised(EYE_HEIGHT) + move * _LOOK_AHEAD)
