"""Opening a door by its switch."""

import math

from botclient.body.moves.move import Context, Steering
from botclient.body.safety import brake, keep_safe
from botclient.world.navigation import Switch
from botclient.world.state import STEP_MS

_AT_DOOR = 64.0
_AT_SWITCH = 16.0
_FULL_PUSH_DISTANCE = 32.0  # nearer than this, a button is pushed more gently
_PUSH_MS, _SHOOT_MS = 400, 1200
_LATE_MS = 800  # how much longer than its own time a door is given to open
_RETRY_MS = 8 * _LATE_MS  # needing a switch again so soon after its door's time is a failure


class DoorOpener:
    """Takes a detour to the switch of a shut door, works it, and gives the door time to open."""

    def __init__(self) -> None:
        self._switches: list[Switch] = []  # each opens a door on the way to the one before it
        self._working_since_ms: int | None = None
        self._worked_ms: dict[Switch, int] = {}

    @property
    def switch(self) -> Switch | None:
        """The switch that the bot is going to or working, if any."""
        return self._switches[-1] if self._switches else None

    def cancel(self) -> None:
        """Give the detour up."""
        self._switches.clear()

    def meet_shut_door(self, now: Context, switch: Switch, distance: float) -> None:
        """Wait for a door that is opening, or set out for its switch. `distance` is to the door's link."""
        if now.time_ms < self._opens_at_ms(switch) + _LATE_MS:
            now.excuse_delay()
        elif distance < _AT_DOOR and switch not in self._switches:
            self._switches.append(switch)
            self._working_since_ms = None
            now.progress.route = None
            now.excuse_delay()

    def work_switch(self, now: Context, distance: float) -> Steering | None:
        """Push or shoot the switch, or return None if its point, at this distance, is still to be reached."""
        switch = self.switch
        assert switch
        if self._working_since_ms is None:
            if distance >= _AT_SWITCH:
                return None
            self._working_since_ms = now.time_ms
        trip = now.trip_under_way()
        now.excuse_delay()
        if now.time_ms > self._working_since_ms + (_SHOOT_MS if switch.shoot else _PUSH_MS):
            self._end_detour(now, switch)
        if switch.shoot:
            return Steering(trip, brake(now.motion), look_at=switch.position, shoot=True)
        push = (switch.position - now.position).flat()
        move, _ = keep_safe(now.terrain, now.motion, push / max(push.length, _FULL_PUSH_DISTANCE))
        return Steering(trip, move, ahead=switch.position)

    def wait_for_view(self) -> None:
        """Leave this step out of the time for which the switch is worked."""
        if self._working_since_ms is not None:
            self._working_since_ms += STEP_MS

    def _end_detour(self, now: Context, switch: Switch) -> None:
        if now.time_ms < self._opens_at_ms(switch) + _RETRY_MS:
            now.progress.failures += 1
        self._worked_ms[self._switches.pop()], self._working_since_ms = now.time_ms, None
        now.progress.route = None

    def _opens_at_ms(self, switch: Switch) -> float:
        return self._worked_ms.get(switch, -math.inf) + 1000 * switch.seconds
