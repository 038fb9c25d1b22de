"""The one way in which a bot's view turns, whatever it aims at and whoever asks."""

import random
from typing import NamedTuple

from botclient.body.aim_error import AimError, moving_factor, still_spread_deg
from botclient.body.angles import NO_TURN, Angles
from botclient.body.strokes import Strokes
from botclient.world.state import STEP_MS, World
from botclient.world.things import Me
from botclient.world.vector import turn_deg
from characteristics import Character

_MAX_PITCH_DEG = 87.5  # games stop just beyond it
_FRICTION_DEG = 0.3  # a hand that flicks makes no smaller turn on either axis; it waits until more is owed
_CARRIED_TURN_DEG = 15.0  # a turning floor makes less in a step; a teleporter makes more, and voids the stroke
_SAME_VIEW_DEG = 0.02  # a game rounds the angles that it is sent


class Turned(NamedTuple):
    """The view after one step."""

    believed: Angles
    """Where the bot takes itself to look. Every decision uses this."""
    actual: Angles
    """The same with the hand's error. Only the game gets this."""


class Hand:
    """Turns one bot's view toward a target, at its character's pace and with its error."""

    def __init__(self, character: Character, rng: random.Random) -> None:
        self._character = character
        self._rng = rng
        self._limit_deg = character.turn_rate_deg_s * STEP_MS / 1000
        self._strokes = Strokes(character.flick_ms, self._limit_deg, rng)
        self._aim_error = AimError(random.Random(rng.random()))
        self._last: Turned | None = None

    def become(self, character: Character) -> None:
        """Turn at another character's pace and with its error from now on. A stroke under way is finished."""
        self._character = character
        self._limit_deg = character.turn_rate_deg_s * STEP_MS / 1000
        self._strokes.set_pace(character.flick_ms, self._limit_deg)

    @property
    def yaw_error_deg(self) -> float:
        """How far the actual view lies anticlockwise of the believed one, after the last turn."""
        return turn_deg(self._last.believed.yaw_deg, self._last.actual.yaw_deg) if self._last else 0.0

    def hide_error(self, me: Me) -> None:
        """Put the believed view into `me`, so that nobody can read the error there and cancel it.

        A view that the hand did not make, as after a teleporter or in a replay, holds no error and stays.
        """
        if self._last and _is_looking(me, self._last.actual):
            me.yaw_deg, me.pitch_deg = self._last.believed

    def turn(self, world: World, target: Angles | None) -> Turned:
        """Move the view for one step toward a target, or with None let it come to rest. Call it once a step."""
        me = world.me
        self.hide_error(me)
        if self._last and not _is_looking(me, self._last.believed):  # the game has turned us
            if self._last.actual.turn_to(Angles(me.yaw_deg, me.pitch_deg)).size_deg > _CARRIED_TURN_DEG:
                self._strokes = Strokes(self._character.flick_ms, self._limit_deg, self._rng)
            self._last = None
        view = Angles(me.yaw_deg, me.pitch_deg)
        turn = self._meant_turn(view, target).at_most(self._limit_deg)
        error = self._aim_error.step(self._spread_deg(world), turn, self._strokes.has_just_begun)
        self._last = self._carry_out(view, turn, error)
        return self._last

    def _carry_out(self, view: Angles, turn: Angles, error: Angles) -> Turned:
        """Make a turn. The limit and friction act on the actual view."""
        last_actual = self._last.actual if self._last else view + error
        actual_turn = last_actual.turn_to(view + error) + turn
        excess = actual_turn - actual_turn.at_most(self._limit_deg)
        actual_turn -= excess
        if self._character.flick_ms:
            actual_turn = Angles(*(deg if abs(deg) >= _FRICTION_DEG else 0.0 for deg in actual_turn))
        return Turned(within_reach(view + turn - excess), within_reach(last_actual + actual_turn))

    def _meant_turn(self, view: Angles, target: Angles | None) -> Angles:
        if self._character.flick_ms:
            return self._strokes.next_turn(view, target and within_reach(target))
        return view.turn_to(target) if target else NO_TURN

    def _spread_deg(self, world: World) -> float:
        me, character = world.me, self._character
        weapon = world.weapons.get(me.weapon)
        accuracy = character.accuracy_with(weapon.role) if weapon else character.accuracy
        if accuracy >= 1:
            return 0.0
        return still_spread_deg(accuracy) * moving_factor(character.moving_error, me.velocity, me.yaw_deg)


def _is_looking(me: Me, view: Angles) -> bool:
    return view.turn_to(Angles(me.yaw_deg, me.pitch_deg)).size_deg < _SAME_VIEW_DEG


def within_reach(view: Angles) -> Angles:
    """Return the nearest view that a hand can have, with its yaw from -180 up to 180."""
    return Angles(turn_deg(0.0, view.yaw_deg), max(-_MAX_PITCH_DEG, min(_MAX_PITCH_DEG, view.pitch_deg)))
