"""The one way in which a bot's view turns, whatever it aims at and whoever asks."""

import random
from typing import NamedTuple

from botclient.body.aim_error import AimError, moving_factor, still_spread_deg
from botclient.body.angles import NO_TURN, Angles, at_most, shortest, within_reach
from botclient.body.strokes import Strokes
from botclient.world.state import STEP_MS, World
from botclient.world.things import Me
from botclient.world.vector import new_tuple
from characteristics import Character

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
        self._still_spreads_deg: dict[str, float] = {}  # by the weapon's role

    def become(self, character: Character) -> None:
        """Turn at another character's pace and with its error from now on. A stroke under way is finished."""
        self._character = character
        self._limit_deg = character.turn_rate_deg_s * STEP_MS / 1000
        self._strokes.set_pace(character.flick_ms, self._limit_deg)
        self._still_spreads_deg = {}

    @property
    def yaw_error_deg(self) -> float:
        """How far the actual view lies anticlockwise of the believed one, after the last turn."""
        return shortest(self._last.actual - self._last.believed).real if self._last else 0.0

    def hide_error(self, me: Me) -> None:
        """Put the believed view into `me`, so that nobody can read the error there and cancel it.

        A view that the hand did not make, as after a teleporter or in a replay, holds no error and stays.
        """
        last, view = self._last, Angles(me.yaw_deg, me.pitch_deg)
        if last and view != last.believed and abs(shortest(view - last.actual)) < _SAME_VIEW_DEG:
            me.yaw_deg, me.pitch_deg = last.believed.real, last.believed.imag

    def turn(self, world: World, target: Angles | None) -> Turned:
        """Move the view for one step toward a target, or with None let it come to rest. Call it once a step."""
        me = world.me
        view = Angles(me.yaw_deg, me.pitch_deg)
        if self._last and view != self._last.believed:
            view = self._catch_up(self._last, me)
        if self._character.flick_ms:
            turn = self._strokes.next_turn(view, None if target is None else within_reach(target))
        else:
            turn = NO_TURN if target is None else shortest(target - view)
        turn = at_most(turn, self._limit_deg)
        error = self._aim_error.step(self._spread_deg(world), turn, self._strokes.has_just_begun)
        self._last = self._carry_out(view, turn, error)
        return self._last

    def _catch_up(self, last: Turned, me: Me) -> Angles:
        """Return the view to go on from. It is not the believed one if the game has turned us."""
        self.hide_error(me)
        view = Angles(me.yaw_deg, me.pitch_deg)
        if abs(shortest(view - last.believed)) >= _SAME_VIEW_DEG:
            if abs(shortest(view - last.actual)) > _CARRIED_TURN_DEG:
                self._strokes = Strokes(self._character.flick_ms, self._limit_deg, self._rng)
            self._last = None
        return view

    def _carry_out(self, view: Angles, turn: Angles, error: Angles) -> Turned:
        """Make a turn. The limit and friction act on the actual view."""
        last_actual = self._last.actual if self._last else view + error
        wanted_turn = shortest(view + error - last_actual) + turn
        actual_turn = at_most(wanted_turn, self._limit_deg)
        believed = view + turn - (wanted_turn - actual_turn)
        if self._character.flick_ms:
            yaw_deg = actual_turn.real if abs(actual_turn.real) >= _FRICTION_DEG else 0.0
            pitch_deg = actual_turn.imag if abs(actual_turn.imag) >= _FRICTION_DEG else 0.0
            actual_turn = Angles(yaw_deg, pitch_deg)
        return new_tuple(Turned, (within_reach(believed), within_reach(last_actual + actual_turn)))

    def _spread_deg(self, world: World) -> float:
        me, character = world.me, self._character
        weapon = world.weapons.get(me.weapon)
        role = weapon.role if weapon else ""
        still_deg = self._still_spreads_deg.get(role)
        if still_deg is None:
            still_deg = self._still_spreads_deg[role] = still_spread_deg(character.accuracy_with(role))
        return still_deg and still_deg * moving_factor(character.moving_error, me.velocity, me.yaw_deg)
