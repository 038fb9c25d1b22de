"""What a character of poor `judgement` does in place of its brain's plans: the habits of a beginner."""

import random
from dataclasses import replace

from botclient.world.intent import Intent
from botclient.world.navigation import TripStatus
from botclient.world.state import World
from botclient.world.things import Player
from botclient.world.vector import Vec3

_WEAPON_SPELL_MS, _WAY_SPELL_MS, _FIGHT_SPELL_MS = 12_000, 6000, 1500  # on average
_PLANTED_SHARE = 0.4  # of its poor spells in a fight; in the others it runs straight at the enemy
_CHARGE_ENDS_AT = 200.0
_NOISE_MS = 4000


class _Spells:
    """Time in spells, each with a number from 0 to 1. A spell is a poor one if that is above the judgement."""

    def __init__(self, usual_ms: int, rng: random.Random) -> None:
        self._usual_ms = usual_ms
        self._rng = rng
        self._end_ms = 0
        self._draw = 0.0
        self.whim = 0.0
        """Another such number."""

    def is_poor(self, world: World, judgement: float) -> bool:
        if not 0 < self._end_ms - world.time_ms <= 2 * self._usual_ms:
            self._end_ms = world.time_ms + round(self._usual_ms * self._rng.uniform(0.5, 1.5))
            self._draw, self.whim = self._rng.random(), self._rng.random()
        return self._draw >= judgement


class Lapses:
    """In spells, the bot passes items by, runs to any noise, keeps the wrong weapon, and does not dodge or lead."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._weapon, self._way, self._fight = (
            _Spells(usual_ms, rng) for usual_ms in (_WEAPON_SPELL_MS, _WAY_SPELL_MS, _FIGHT_SPELL_MS)
        )
        self._stroll: Vec3 | None = None
        self._stroll_map = ""
        self._owned: frozenset[str] = frozenset()
        self._newest_weapon = ""

    def amend(self, world: World, intent: Intent, judgement: float) -> Intent:
        """Return the intent as the bot carries it out."""
        intent = replace(intent)
        self._note_new_weapon(world)
        enemy = intent.aim if isinstance(intent.aim, Player) and intent.aim.visible else None
        shoots_at_a_thing = intent.fire and enemy is None
        if self._weapon.is_poor(world, judgement) and world.me.can_fire(self._newest_weapon) and not shoots_at_a_thing:
            intent.weapon = self._newest_weapon
        if self._way.is_poor(world, judgement) and not (enemy or shoots_at_a_thing or world.me.carrying):
            self._wander(world, intent)
        if enemy and self._fight.is_poor(world, judgement):
            intent.lead, intent.at_feet, intent.jump = 0.0, False, False
            if not world.me.carrying:
                is_near = world.me.position.distance_to(enemy.position) < _CHARGE_ENDS_AT
                intent.move = None
                intent.goal = None if is_near or self._fight.whim < _PLANTED_SHARE else enemy
        return intent

    def _note_new_weapon(self, world: World) -> None:
        """The game puts each new weapon into a beginner's hand, and there it stays."""
        owned = frozenset(world.me.ammo)
        if owned != self._owned:
            gained = owned - self._owned
            self._newest_weapon = min(gained) if len(gained) == 1 and self._owned < owned else ""
            self._owned = owned

    def _wander(self, world: World, intent: Intent) -> None:
        navigation, trip = world.navigation, world.trip
        if navigation is None:
            return
        intent.aim = intent.move = None
        if world.mode.has_objectives and intent.goal is not None:  # even a beginner knows what the game is about
            return
        if noisy := world.enemies.sensed_since(world.time_ms - _NOISE_MS).nearest():  # whatever the odds
            intent.goal = navigation.position(navigation.nearest(noisy.position))
            return
        has_ended = trip is not None and trip.goal == self._stroll and trip.status is not TripStatus.MOVING
        if self._stroll is None or has_ended or self._stroll_map != world.map_name:
            self._stroll, self._stroll_map = navigation.position(navigation.random_point(self._rng)), world.map_name
        intent.goal = self._stroll
