"""Views, and turns of them."""

import math

from botclient.world.vector import Vec3

Angles = complex
"""In degrees: the real part is the yaw, anticlockwise, and the imaginary part is the pitch, upward.

A hand adds and scales dozens in each step, which Python does for complex numbers by itself. `abs` is a turn's size.
"""
NO_TURN = Angles(0.0, 0.0)
"""Leaves a view as it is."""

_MAX_PITCH_DEG = 87.5  # games stop just beyond it


def view_toward(point: Vec3, eye: Vec3) -> Angles:
    """Return the view that looks from an eye at a point."""
    x, y, z = point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]
    return Angles(math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y))))


def shortest(turn: Angles) -> Angles:
    """Return the turn that ends in the same view, by the shorter way round."""
    return turn if -180.0 <= turn.real < 180.0 else Angles((turn.real + 180.0) % 360.0 - 180.0, turn.imag)


def at_most(turn: Angles, size_deg: float) -> Angles:
    """Return a turn, cut short if it is larger."""
    return turn * (size_deg / abs(turn)) if abs(turn) > size_deg else turn


def within_reach(view: Angles) -> Angles:
    """Return the nearest view that a hand can have, with its yaw from -180 up to 180."""
    if -180.0 <= view.real < 180.0 and -_MAX_PITCH_DEG <= view.imag <= _MAX_PITCH_DEG:
        return view
    return Angles(shortest(view).real, max(-_MAX_PITCH_DEG, min(_MAX_PITCH_DEG, view.imag)))
