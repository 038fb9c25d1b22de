"""Controls in, user commands out; and what those still on their way will have done by the time the next arrives."""

import math
from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter

from botclient.games.quake3 import numbering as game
from botclient.games.quake3.myself import State
from botclient.games.quake3.step_clock import StepClock
from botclient.games.quake3.tables import WEAPON_NUMBERS
from botclient.world.intent import Controls
from botclient.world.state import STEP_MS, Latency, World
from botclient.world.vector import new_tuple
from protocol.quake3.client_message import BUTTON_ATTACK, BUTTON_USE, UserCommand
from protocol.quake3.fields import PLAYER
from protocol.quake3.text import to_int

MAX_PREDICTED_COMMANDS = 10
_UNITS_PER_DEG = 65536 / 360
_MAX_PITCH_DEG = 87.5  # the engine's own clamp is just above, and shifts our angles when it acts
_FULL = 127
_LEAST_JUMP = 10  # more would take speed from the horizontal move
_LAG_SAMPLES = 9
_MAX_FILLERS = 6
_BEAM_HANDICAP_MS = 50  # the lightning gun's targets are rewound by this much less
_offsets_of = itemgetter(*(PLAYER[f"delta_angles[{axis}]"] for axis in range(3)))  # what the game adds to our angles

# A command that no snapshot shows yet, what it was made from, and the time of the snapshot that it answers.
_Sent = tuple[UserCommand, Controls, int]


class CommandWriter:
    """Writes one player's commands on one map, one for each line of the clock's grid."""

    def __init__(self, world: World, clock: StepClock | None = None) -> None:
        self.may_press_buttons = True
        """False while a press would hurry the intermission."""
        self._world = world
        self._clock = clock or StepClock()
        self._in_flight: deque[_Sent] = deque(maxlen=MAX_PREDICTED_COMMANDS)
        self._previous: UserCommand | None = None
        self._previous_controls = Controls()
        self._to_repeat: list[UserCommand] = []
        self._lags_ms: deque[int] = deque(maxlen=_LAG_SAMPLES)

    def predict(self, state: State, server_info: Mapping[str, str], is_unlagged: bool, game_speed: float) -> None:
        """Move `world.me` on by the commands that the snapshot does not show yet, and set `world.latency`."""
        world, me = self._world, self._world.me
        done_ms = state[PLAYER["commandTime"]]
        line_ms = self._clock.line_at(world.time_ms)
        lag_ms = self._measure_lag_ms(done_ms)
        timing = lag_ms, self._clock.frame_ms, line_ms + STEP_MS - world.time_ms, game_speed
        world.latency = _latency(timing, server_info.get("g_delaghitscan"), is_unlagged)
        self._fill_gap(line_ms)
        if not me.alive:
            return
        if not self._in_flight:
            if 0 < done_ms - line_ms < STEP_MS:  # `pmove_fixed` rounds a command's time up
                world.exact_motion = world.motion._replace(overrun_ms=done_ms - line_ms)
            return
        motion = world.motion
        for command, controls, _ in self._in_flight:
            duration_ms, done_ms = min(command.time_ms - done_ms, 4 * STEP_MS), command.time_ms
            motion = world.terrain.simulate(motion, controls.move, duration_ms, controls.jump, controls.crouch).motion
            me.weapon_ready_in_ms = max(0, me.weapon_ready_in_ms - duration_ms)
            if controls.fire and not me.weapon_ready_in_ms and me.weapon in world.weapons:
                me.weapon_ready_in_ms = world.weapons[me.weapon].refire_ms
        world.exact_motion = motion
        me.position, me.velocity, me.on_ground = motion[:3]
        me.yaw_deg = math.remainder((command.yaw + state[PLAYER["delta_angles[1]"]]) / _UNITS_PER_DEG, 360.0)
        me.pitch_deg = -math.remainder((command.pitch + state[PLAYER["delta_angles[0]"]]) / _UNITS_PER_DEG, 360.0)

    def commands(self, controls: Controls, state: State) -> list[UserCommand]:
        """Return the moves for the next packet: this step's, after the one before in case that was lost."""
        world = self._world
        pitch_deg = max(-_MAX_PITCH_DEG, min(_MAX_PITCH_DEG, controls.pitch_deg))
        pitch_offset, yaw_offset, roll_offset = _offsets_of(state)
        fields = (
            self._clock.line_at(world.time_ms) + STEP_MS,
            round(-pitch_deg * _UNITS_PER_DEG) - pitch_offset & 0xFFFF,
            round(controls.yaw_deg * _UNITS_PER_DEG) - yaw_offset & 0xFFFF,
            -roll_offset & 0xFFFF,
            *_movement(controls, pitch_deg),
            self._buttons(controls, state),
            WEAPON_NUMBERS.get(controls.weapon) or state[PLAYER["weapon"]],
        )
        command = new_tuple(UserCommand, fields)
        moves = [*self._to_repeat, command]
        self._to_repeat, self._previous, self._previous_controls = [command], command, controls
        self._in_flight.append((command, controls, world.time_ms))
        return moves

    def _measure_lag_ms(self, done_ms: int) -> int:
        """Drop the commands that have run, and return how far the server's frames get while one is on its way."""
        sent_ms = None
        while self._in_flight and self._in_flight[0][0].time_ms <= done_ms:
            _, _, sent_ms = self._in_flight.popleft()
        if self._clock.frame_ms == STEP_MS:
            self._lags_ms.append(STEP_MS * len(self._in_flight))
        elif sent_ms is not None:
            self._lags_ms.append(max(0, self._clock.command_frame_ms - sent_ms))
        return sorted(self._lags_ms)[len(self._lags_ms) // 2] if self._lags_ms else 0

    def _fill_gap(self, line_ms: int) -> None:
        """Cover the steps that we did not answer, or the server would stretch our next command over all of them.

        The last move holds for one more step, which the body allows for; after that we stop, unless in the air.
        """
        last = self._previous
        if last is None or last.time_ms + STEP_MS > line_ms:
            return
        controls = self._previous_controls._replace(fire=False)
        for time_ms in range(last.time_ms + STEP_MS, line_ms + 1, STEP_MS)[-_MAX_FILLERS:]:
            filler = last._replace(time_ms=time_ms, buttons=0)
            if time_ms > last.time_ms + STEP_MS and self._world.me.on_ground:
                filler, controls = filler._replace(forward=0, right=0, up=0), Controls()
            self._to_repeat.append(filler)
            self._in_flight.append((filler, controls, self._world.time_ms))
            self._previous = filler
        del self._to_repeat[: -_MAX_FILLERS - 1]

    def _buttons(self, controls: Controls, state: State) -> int:
        movement_type = state[PLAYER["pm_type"]]
        if not self.may_press_buttons:
            return 0
        if movement_type in (game.PM_DEAD, game.PM_INTERMISSION):  # a fresh press respawns, or votes to move on
            return BUTTON_ATTACK * (not self._previous or not self._previous.buttons)
        if state[PLAYER["pm_flags"]] & game.PMF_RESPAWNED or not self._world.playing:
            return 0  # a button held since spawning does nothing until it is released
        return BUTTON_ATTACK * controls.fire | BUTTON_USE * controls.use


def _movement(controls: Controls, pitch_deg: float) -> tuple[int, int, int]:
    """Express a world direction in the view's frame. The engine takes the largest part as the speed."""
    (x, y, up), yaw = controls.move, math.radians(controls.yaw_deg)
    cosine, sine = math.cos(yaw), math.sin(yaw)
    forward, right = x * cosine + y * sine, x * sine - y * cosine
    if up:  # swimming, where forward follows the pitch
        forward /= math.cos(math.radians(pitch_deg))
        up -= forward * math.sin(math.radians(pitch_deg))
    scale = _FULL * min(1.0, math.hypot(*controls.move)) / (max(abs(forward), abs(right), abs(up)) or 1.0)
    lift = round(up * scale)
    if controls.jump:
        lift = max(lift, _LEAST_JUMP)
    elif controls.crouch:
        lift = min(lift, -1)
    return round(forward * scale), round(right * scale), lift


@lru_cache(maxsize=256)
def _latency(timing: tuple[int, int, int, float], delag_setting: str | None, is_unlagged: bool) -> Latency:
    """Work out where the server will put the targets of an instant shot (`G_DoTimeShiftFor`)."""
    lag_ms, frame_ms, command_ahead_ms, game_speed = timing  # the third is our command's time over the snapshot's
    if not is_unlagged:
        return Latency(lag_ms, lag_ms, lag_ms)
    if to_int(delag_setting):
        # They stand at our command's time, or at the latest frame if that is yet to come.
        return Latency(lag_ms, min(lag_ms, command_ahead_ms), min(lag_ms, command_ahead_ms + _BEAM_HANDICAP_MS))
    # They stand a frame back, plus the wall time since the latest frame: on a slow link, half a frame on average.
    lead_ms = lag_ms - frame_ms + (round(frame_ms / 2 / game_speed) if lag_ms else 0)
    return Latency(lag_ms, lead_ms, lead_ms)
