"""Riding a lift."""

from botclient.body.moves.move import Context, Move, Steering
from botclient.body.safety import brake, keep_safe
from botclient.world.navigation import Link
from botclient.world.terrain import Style
from botclient.world.vector import Vec3

_PATIENCE_MS = 8000  # after this, waiting counts as being stuck

# Heights.
_ABOVE_TOP = 2.0  # where the search for the platform starts
_LEVEL_WITH = 4.0
_NEARLY_UP = 6.0

# Distances from the lift's axis.
_AT_CENTRE = 16.0
_UNDERNEATH = 128.0
_WAITING_RANGE = 176.0


class Lift(Move):
    """Waits clear of a lift until it is down, then rides it to the top."""

    notice_links = 8

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._waiting_since_ms: int | None = None

    def prepare(self, now: Context) -> Steering | None:
        route = now.progress.route
        assert route
        position, bottom, top = now.position, now.navigation.position(self.link.start), self.link.aim
        platform = now.terrain.trace_player(top.raised(_ABOVE_TOP), bottom).end
        away = (position - bottom).flat()
        aboard = abs(position.z - platform.z) < _LEVEL_WITH and now.terrain.can_walk(position, platform)
        if aboard and position.z > top.z - _NEARLY_UP:
            route.pass_link(self.link)
            now.excuse_delay()
            return None
        is_down = platform.z < bottom.z + _LEVEL_WITH
        if is_down and away.length > _AT_CENTRE:
            return None
        if not aboard and away.length > _WAITING_RANGE:
            return None
        self._be_patient(now)
        if not aboard:
            return self._keep_clear(now, platform, away)
        trip = now.trip_under_way()
        route.head_for(self.link, platform)
        move, _ = now.terrain.steer(now.motion, platform, Style.ARRIVE)
        return Steering(trip, move, ahead=route.ahead)

    def _be_patient(self, now: Context) -> None:
        if self._waiting_since_ms is None:
            self._waiting_since_ms = now.time_ms
        if now.time_ms < self._waiting_since_ms + _PATIENCE_MS:
            now.excuse_delay()

    def _keep_clear(self, now: Context, platform: Vec3, away: Vec3) -> Steering:
        """Wait, but not under the platform, which would never come down."""
        position = now.position
        is_covered = now.terrain.trace_player(position, position._replace(z=platform.z)).blocked
        if not is_covered or away.length >= _UNDERNEATH:
            move = brake(now.motion)
        elif any(away):
            move = away.unit()
        else:
            move = Vec3(1.0, 0.0, 0.0)
        move, _ = keep_safe(now.terrain, now.motion, move)
        return Steering(now.trip_under_way(), move, ahead=platform)
