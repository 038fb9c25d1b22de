"""Riding a train, or a bobbing or swinging platform."""

import math

from botclient.body.distances import flat_distance
from botclient.body.moves.approach import approach
from botclient.body.moves.move import Context, Move, Steering
from botclient.world.agility import AgileTerrain
from botclient.world.navigation import Link
from botclient.world.state import STEP_MS
from botclient.world.terrain import RUN_SPEED, Footing, Style, Terrain
from botclient.world.vector import Vec3

_AT_POINT = 24.0
_AT_STOP = 12.0
_ON_DECK = 128.0
_STARTING_SECONDS = 0.25
_PATIENCE = 3  # times as long as the link should take
_SURE_SHARE = 0.85  # of its speed, with which a bot must get off: the platform may turn back during the run-up


class Ride(Move):
    """Waits for a platform, leaps for the stop so as to meet it there, and leaps off when the end is within reach."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._since_ms: int | None = None
        self._deck: Vec3 | None = None  # in the last step
        self._is_aboard = self._is_leaving = self._has_flown = False

    def start(self, now: Context) -> Steering | None:
        assert isinstance(now.terrain, AgileTerrain)
        start, stop = now.navigation.position(self.link.start), self.link.aim
        before, deck = self._deck, now.terrain.platform_now(stop)
        self._deck = deck
        if flat_distance(now.position, start) > _AT_POINT:
            return None
        if self._is_patient(now):
            now.excuse_delay()
        if before and deck and _is_due(before, deck, stop, flat_distance(start, stop) / RUN_SPEED + _STARTING_SECONDS):
            self._is_aboard = self._is_leaving = self._has_flown = False
            self.airborne = True
            return self._cross(now, now.terrain.with_platform_at(stop), stop)
        return Steering(now.trip_under_way(), approach(now, start, Style.ARRIVE, swimming=False), ahead=deck or stop)

    def resume(self, now: Context) -> Steering | None:
        assert isinstance(now.terrain, AgileTerrain)
        before, deck = self._deck, now.terrain.platform_now(self.link.aim)
        self._deck = deck
        now.excuse_delay()
        if self._is_leaving:
            return self._leave(now)
        if deck is None or before is None or not self._is_patient(now):
            return self._fail(now)
        is_on_deck = flat_distance(now.position, deck) < _ON_DECK and now.terrain.can_walk(now.position, deck)
        if now.motion.on_ground and is_on_deck:
            self._is_aboard, self._has_flown = True, False
        elif now.motion.on_ground and self._has_flown:
            return self._fail(now)
        if not self._is_aboard:
            return self._cross(now, now.terrain.with_platform_at(self.link.aim), self.link.aim)
        end = now.navigation.position(self.link.end)
        self._is_leaving = deck.distance_to(end) <= before.distance_to(end) and _can_get_off(now, end)
        self._has_flown |= not now.motion.on_ground and now.position.z < deck.z - _ON_DECK
        move, _ = now.terrain.steer(now.motion, deck, Style.ARRIVE)
        return Steering(now.trip_under_way(), move, ahead=end, committed=True)

    def _leave(self, now: Context) -> Steering | None:
        end = now.navigation.position(self.link.end)
        if now.motion.on_ground and (self._has_flown or flat_distance(now.position, end) < _AT_POINT):
            if now.progress.route:
                now.progress.route.pass_link(self.link)
            return None
        return self._cross(now, now.terrain, end) if self._is_patient(now) else self._fail(now)

    def _cross(self, now: Context, terrain: Terrain, aim: Vec3) -> Steering:
        """Walk, run or jump to an aim."""
        motion, style = now.motion, Style.ARRIVE
        self._has_flown |= not motion.on_ground
        if motion.on_ground and not terrain.can_walk(motion.position, aim):
            must_run = not terrain.rehearse(motion, aim, Style.JUMP, Footing.FLOOR)
            style = Style.ARRIVE if must_run and terrain.rehearse(motion, aim, style, Footing.FLOOR) else Style.JUMP
        move, jump = terrain.steer(motion, aim, style)
        return Steering(now.trip_under_way(), move, jump, ahead=aim, committed=True)

    def _is_patient(self, now: Context) -> bool:
        if self._since_ms is None:
            self._since_ms = now.time_ms
        return now.time_ms < self._since_ms + 1000 * _PATIENCE * self.link.seconds

    def _fail(self, now: Context) -> Steering | None:
        now.progress.fail(self.link, now.navigation)
        return None


def _is_due(before: Vec3, deck: Vec3, stop: Vec3, seconds: float) -> bool:
    """Tell whether a platform waits at its stop, or will be there within so many seconds."""
    distance = math.dist(deck, stop)
    closing_speed = (math.dist(before, stop) - distance) * 1000 / STEP_MS
    return closing_speed >= 0 and distance < _AT_STOP + closing_speed * seconds


def _can_get_off(now: Context, end: Vec3) -> bool:
    if not now.motion.on_ground:
        return False
    slower = now.motion._replace(speed=_SURE_SHARE * now.motion.speed)
    return any(now.terrain.rehearse(slower, end, style, Footing.FLOOR) for style in (Style.JUMP, Style.ARRIVE))
