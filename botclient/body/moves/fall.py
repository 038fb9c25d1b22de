"""Falling where no link planned it: off a stair, after a hit, or after spawning."""

from botclient.body.headway import STALL_MS
from botclient.body.moves.move import Context, Steering
from botclient.body.progress import MAX_FAILURES
from botclient.body.safety import steer_to_safety
from botclient.world.navigation import Trip, TripStatus
from botclient.world.terrain import Style
from botclient.world.vector import ZERO, Vec3

_SAME_STOREY = 128.0  # the bot steers for a place no further above or below than this
_WRIGGLE_MS, _WRIGGLE_TURN_DEG = 700, 135.0


def fall(now: Context) -> Steering:
    """Steer on along the route if that lands safely, and else for safe ground."""
    route, headway = now.progress.route, now.progress.headway
    move = ZERO
    if route:
        route.advance(now.position, now.terrain, swimming=False)
        aim = route.waypoint if route.next_link else now.goal
        if abs(aim.z - now.position.z) < _SAME_STOREY:
            move, _ = now.terrain.steer(now.motion, aim, Style.RUN)
    trip = now.trip_under_way()
    headway.note_place(now.position)
    if headway.is_stalled:  # wedged between steep faces, where there is no floor
        move = Vec3.from_angles(now.time_ms // _WRIGGLE_MS * _WRIGGLE_TURN_DEG)
        if headway.still_ms > MAX_FAILURES * STALL_MS:
            trip = Trip(now.goal, TripStatus.STUCK)
    return Steering(trip, steer_to_safety(now.terrain, now.motion, move), ahead=route.ahead if route else now.goal)
