"""The settings of a server that decide how players move."""

from typing import NamedTuple


class Slicing(NamedTuple):
    """How the server cuts up a command."""

    slice_ms: int = 0
    """The length of each slice under `pmove_fixed`, or 0 if a command is run whole."""
    rounds_velocity: bool = False
    """Whether the velocity is rounded to whole units after each slice."""


class Conditions(NamedTuple):
    """All that a server may set and that changes where a player can get to."""

    speed: float
    """A player's top speed without powerups, in units a second."""
    gravity: float
    """In units a second squared."""
    pad_gravity: float
    """The gravity that the jump pads are aimed for, which is the one that held when the map started."""
    slicing: Slicing = Slicing()
    """How commands are run."""
