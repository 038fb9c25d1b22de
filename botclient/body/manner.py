"""How a bot travels: what it can do, what its brain asks for, and who is in its way."""

from collections.abc import Sequence
from typing import NamedTuple

from botclient.world.intent import Pace
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon


class Manner(NamedTuple):
    """What bears on one step of a trip besides the map. The defaults are a plain run through an empty map."""

    strafing: float = 0.0
    """The share of the possible gain in speed that the bot gets, from 0 to 1."""
    pace: Pace = Pace.NORMAL
    """What the brain asks for."""
    others: Sequence[Vec3] = ()
    """Where the players in view are."""
    launcher: Weapon | None = None
    """The weapon for a rocket jump, if the bot has one and the health to spare."""
    is_set_for_blast: bool = False
    """Whether that weapon is in hand, ready, and pointed at the floor."""


PLAIN_RUN = Manner()
