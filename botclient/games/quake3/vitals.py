"""Estimating another player's health and armour from its cries, and from the time that passes."""

from bisect import bisect_right
from typing import NamedTuple

from botclient.games.quake3.tables import FULL_HEALTH
from botclient.world.things import Player


class Cry(NamedTuple):
    """One of the four cries of pain, by the health that it stands for."""

    least_health: int
    most_health: int


_CRIES = (Cry(1, 24), Cry(25, 49), Cry(50, 74), Cry(75, 2 * FULL_HEALTH))
_CRY_LIMITS = [cry.least_health for cry in _CRIES[1:]]
_INSIDE_THE_BAND = 3  # points; an estimate that a cry proves wrong is moved this far past the limit
_ARMOR_PER_SPARED_HEALTH = 0.5
_UNWATCHED_AFTER_MS = 3000
_HEALING_PER_S = 2.0
_ARMORING_PER_S = 0.5
_USUAL_ARMOR = 50.0


def cry_at(health: int) -> Cry:
    """Return the cry that the game plays for a player left with this health."""
    return _CRIES[bisect_right(_CRY_LIMITS, health)]


def note_cry(player: Player, cry: Cry) -> None:
    """Bring the estimate within what a cry allows."""
    if player.health > cry.most_health:  # something else has hurt it too, and worn its armour
        lost = player.health - (cry.most_health - _INSIDE_THE_BAND)
        player.health -= lost
        player.armor = max(0.0, player.armor - lost)
    elif player.health < cry.least_health:  # it has taken things unnoticed
        spared = cry.least_health + _INSIDE_THE_BAND - player.health
        player.health += spared
        player.armor += spared * _ARMOR_PER_SPARED_HEALTH


def note_time(player: Player, elapsed_ms: int, time_ms: int) -> None:
    """What is above full ticks away at a point a second, and one who is not watched finds health and armour."""
    seconds = elapsed_ms / 1000
    if not player.alive:
        return
    is_unwatched = time_ms - player.last_sensed_ms > _UNWATCHED_AFTER_MS
    if player.health > FULL_HEALTH:
        player.health = max(FULL_HEALTH, player.health - seconds)
    elif is_unwatched:
        player.health = min(FULL_HEALTH, player.health + _HEALING_PER_S * seconds)
    if player.armor > FULL_HEALTH:
        player.armor = max(FULL_HEALTH, player.armor - seconds)
    elif is_unwatched and player.armor < _USUAL_ARMOR:
        player.armor = min(_USUAL_ARMOR, player.armor + _ARMORING_PER_S * seconds)
