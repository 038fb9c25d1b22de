"""Jumping on the blast of one's own rocket."""

from botclient.body.distances import flat_distance
from botclient.body.moves.approach import approach
from botclient.body.moves.leap import Leap
from botclient.body.moves.move import Context, Steering
from botclient.world.agility import AgileTerrain
from botclient.world.navigation import Link
from botclient.world.terrain import FLIGHT_STYLES, Style
from botclient.world.vector import Vec3

_TAKEOFF_RANGE = 96.0  # from the start of the link
_AT_START = 32.0
_RUN_UP_MS = 300  # for a jump that does not work from rest
_PATIENCE_MS = 3000
_BLAST_DUE_MS = 300  # until then, the bot is taken to rise as planned although the server has yet to show it
_BLASTED_SPEED = 400.0  # upward


class RocketJump(Leap):
    """Takes the launcher, looks down, and fires as it jumps, once a rehearsal from the present motion arrives."""

    notice_links = 5  # time to change weapons
    takeoff_styles = (Style.ARRIVE,)

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._near_since_ms: int | None = None
        self._blast_due_ms = self._run_up_ends_ms = 0

    def prepare(self, now: Context) -> Steering | None:
        route = now.progress.route
        assert route
        distance = flat_distance(now.position, now.navigation.position(self.link.start))
        if self._near_since_ms is None:
            self._near_since_ms = now.time_ms
        if now.time_ms < self._near_since_ms + _PATIENCE_MS:
            now.excuse_delay()
        may_fire = now.manner.is_set_for_blast and not now.motion.jump_held
        if may_fire and distance < _TAKEOFF_RANGE and self._take_off(now):
            return Steering(now.trip_under_way(), jump=True, look_at=self._floor(now), committed=True, blasts=True)
        if may_fire and distance < _AT_START and now.time_ms > self._run_up_ends_ms + _RUN_UP_MS:
            self._run_up_ends_ms = now.time_ms + _RUN_UP_MS
        if now.time_ms < self._run_up_ends_ms:
            aim, style = self.link.aim._replace(z=now.position.z), Style.RUN
        else:
            aim, style = route.waypoint, Style.ARRIVE if route.next_link == self.link else Style.RUN
        move = approach(now, aim, style, swimming=False)
        return Steering(now.trip_under_way(), move, look_at=self._floor(now), blasts=True)

    def resume(self, now: Context) -> Steering | None:
        if now.time_ms < self._blast_due_ms:
            if now.motion.velocity.z < _BLASTED_SPEED:
                return Steering(now.trip_under_way(), ahead=self.link.aim, committed=True)
            self._blast_due_ms = 0
            if not self._choose_style(now, (self._style, *FLIGHT_STYLES)):
                now.progress.fail(self.link, now.navigation)
                return None
        return super().resume(now)

    def _take_off(self, now: Context) -> bool:
        assert isinstance(now.terrain, AgileTerrain)
        self._begin(now.time_ms)
        outcomes = now.terrain.after_blast(now.motion)
        self.airborne = all(self._choose_style(now._replace(motion=motion), FLIGHT_STYLES) for motion in outcomes)
        self._blast_due_ms = now.time_ms + _BLAST_DUE_MS
        return self.airborne

    def _floor(self, now: Context) -> Vec3:
        """Return a place straight below, a hair toward the landing so that the view stays turned that way."""
        return (now.position + (self.link.aim - now.position).flat().unit() * 40.0).raised(-1000.0)
