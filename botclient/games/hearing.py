"""What a sound tells a player, in any game: roughly where it was, and seldom who made it."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter

from botclient.world.state import World
from botclient.world.terrain import ORIGIN_HEIGHT
from botclient.world.things import Player, Team
from botclient.world.vector import Vec3, new_tuple

NEAR_GRID = 64.0
FAR_GRID = 128.0
NEAR_RANGE = 512.0
"""Beyond this a sound is placed on the far grid."""

_PLACE_SLACK = 2 * FAR_GRID  # two sounds from one spot can be heard this far apart
_FASTEST_UNITS_PER_MS = 0.6  # a runner who jumps well
_SPECTATOR = Team.SPECTATOR  # Python 3.11 is slow to find a member
_last_sensed_ms = attrgetter("last_sensed_ms")


def heard_place(world: World, place: Vec3) -> Vec3:
    """Return the middle of the cell of space that holds a sound."""
    x, y, z = place
    height = (z // NEAR_GRID + 0.5) * NEAR_GRID
    rough = (x // FAR_GRID + 0.5) * FAR_GRID, (y // FAR_GRID + 0.5) * FAR_GRID, height
    if math.dist(rough, world.me.position) > NEAR_RANGE:
        return new_tuple(Vec3, rough)
    return new_tuple(Vec3, ((x // NEAR_GRID + 0.5) * NEAR_GRID, (y // NEAR_GRID + 0.5) * NEAR_GRID, height))


def on_its_floor(world: World, heard: Vec3) -> Vec3:
    """Return where a player stands in the cell of a sound, if the map has a floor there."""
    x, y, z = heard
    feet_z = z - ORIGIN_HEIGHT
    top, bottom = new_tuple(Vec3, (x, y, feet_z + NEAR_GRID / 2)), new_tuple(Vec3, (x, y, feet_z - NEAR_GRID / 2))
    fraction, floor, _ = world.terrain.trace(top, bottom)
    return floor.raised(ORIGIN_HEIGHT) if 0 < fraction < 1 else heard


def out_of_view(players: Iterable[Player]) -> list[Player]:
    """Return who could make a sound unseen, the most lately sensed first."""
    hidden = [player for player in players if player.alive and not player.visible and player.team is not _SPECTATOR]
    hidden.sort(key=_last_sensed_ms, reverse=True)
    return hidden


def likeliest_maker(suspects: Sequence[Player], heard: Vec3, time_ms: int) -> Player:
    """Return the first suspect who could have run to a sound, or else the nearest, who may have teleported."""
    for suspect in suspects:
        reach = _PLACE_SLACK + _FASTEST_UNITS_PER_MS * (time_ms - suspect.last_sensed_ms)
        if math.dist(suspect.position, heard) <= reach:
            return suspect
    return min(suspects, key=lambda suspect: math.dist(suspect.position, heard))
