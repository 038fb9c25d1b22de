"""Thinking less often than the body steers: while nothing happens, a brain's last intent holds."""

from dataclasses import fields
from operator import attrgetter

from botclient import Intent, Player, Sound, TripStatus, World
from brains.game_time import is_recent

CALM_THOUGHT_MS = 250
"""The longest that an intent holds."""

_QUIET_MS = 1000  # after which the sound of an enemy is news
_MOVING = TripStatus.MOVING
_values_of = attrgetter(*(each.name for each in fields(Intent)))


class Attention:
    """Tells when the last intent will still do: nobody is in view, nothing flies, and there is no news."""

    def __init__(self) -> None:
        self._held: tuple[object, ...] | None = None
        self._world: World | None = None
        self._own_state: tuple[object, ...] = ()
        self._thought_ms = self._stepped_ms = self._heard_ms = 0

    def hold(self, world: World, intent: Intent) -> None:
        """Take an intent that was just thought out. One that fights, presses a key or steers does not hold."""
        is_brief = intent.move or intent.fire or intent.jump or intent.use or isinstance(intent.aim, Player)
        self._held = None if is_brief else _values_of(intent)
        self._world, self._own_state = world, _own_state(world)
        self._thought_ms = self._stepped_ms = world.time_ms

    def held_intent(self, world: World) -> Intent | None:
        """Return a copy of the last intent, or None if it is time to think."""
        is_next_step = world is self._world and world.time_ms > self._stepped_ms
        self._stepped_ms = world.time_ms
        if self._held is None or not is_next_step or not is_recent(world, self._thought_ms, CALM_THOUGHT_MS):
            return None
        if self._has_news(world) or _own_state(world) != self._own_state:
            return None
        return Intent(*self._held)  # type: ignore[arg-type]

    def _has_news(self, world: World) -> bool:
        for player in world.players_by_id.values():
            if player.visible and world.is_enemy(player):
                return True
        for event in world.events:
            if not isinstance(event, Sound):
                return True
        if world.events:
            was_quiet, self._heard_ms = not is_recent(world, self._heard_ms, _QUIET_MS), world.time_ms
            if was_quiet:
                return True
        return bool(world.projectiles_by_id)


def _own_state(world: World) -> tuple[object, ...]:
    me, trip = world.me, world.trip
    return me.alive, len(me.ammo), me.carrying, trip is None or trip.status is _MOVING, world.navigation, world.round
