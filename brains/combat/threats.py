"""What the missiles in flight would do to us on each of several tracks."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient import RUN_SPEED, STEP_MS, Projectile, Vec3, Weapon, World, kernel

_STEP_S = STEP_MS / 1000
_FORESIGHT_S = 1.2
_BOUNCING_FORESIGHT_S = 0.4  # a grenade bounces, so only its next moments are known
_HALF_BOX = (17.0, 17.0, 30.0)  # half a player, and a little
_BOX_CENTRE = (0.0, 0.0, 4.0)  # from a player's position
_NEAR_MISS_DISTANCE = 12.0  # within this, a miss counts as part of a hit
_DANGER_MARGIN = 60  # game units
_MOST_THREATS = 4

_Floats = NDArray[np.float64]


class Threat(NamedTuple):
    """A missile's flight, as a straight line from when our next move takes effect."""

    position: Vec3
    """Where it is then, in game units."""
    velocity: Vec3
    """In game units a second."""
    impact_s: float
    """The time until it meets a wall, or as far as it can be foreseen."""
    weapon: Weapon
    """What fired it."""


def find_threats(world: World) -> list[Threat]:
    """Return the soonest missiles that will come near us."""
    timed_threats = []
    for missile in world.projectiles_by_id.values():
        weapon = world.weapons.get(missile.weapon)
        if weapon is None:
            continue
        if _is_friendly(world, missile) and not weapon.gravity:  # a friendly grenade may still bounce our way
            continue
        threat = _follow(world, missile, weapon)
        offset = world.me.position - threat.position
        closest_s = _closest_approach_s(threat, offset)
        miss_distance = (offset - threat.velocity * closest_s).length
        if miss_distance < weapon.splash_radius + _DANGER_MARGIN + RUN_SPEED * closest_s:
            timed_threats.append((closest_s, threat))
    timed_threats.sort(key=lambda pair: pair[0])
    return [threat for _, threat in timed_threats[:_MOST_THREATS]]


def expected_damage(threats: list[Threat], tracks: _Floats) -> _Floats:
    """Return the points of damage on each track.

    `tracks` are positions after each step, shaped (tracks, steps, 3). A track is taken to stop at its end.
    """
    tracks, damage = np.ascontiguousarray(tracks, np.float64), np.zeros(len(tracks))
    for position, velocity, impact_s, weapon in threats:
        splash_radius = weapon.splash_radius if impact_s < _FORESIGHT_S else 0.0
        numbers = (*position, *velocity, impact_s, weapon.damage, weapon.splash_damage, splash_radius)
        _add_damage(np.array(numbers, np.float64), tracks, damage)
    return damage


@cache
def compile_threats() -> None:
    """Have the kernel ready before a game begins. The first call blocks."""
    _add_damage(np.zeros(10), np.zeros((0, 1, 3)), np.zeros(0))


def _is_friendly(world: World, missile: Projectile) -> bool:
    if missile.owner == world.me.id:
        return True
    return missile.owner in world.players_by_id and not world.is_enemy(world.players_by_id[missile.owner])


def _follow(world: World, missile: Projectile, weapon: Weapon) -> Threat:
    position = missile.position + missile.velocity * (world.latency.command_ms / 1000)
    seconds = _BOUNCING_FORESIGHT_S if weapon.gravity else _FORESIGHT_S
    velocity = missile.velocity
    if any(velocity):  # one that lies still does not fall
        velocity = velocity.raised(-weapon.gravity * seconds / 2)
    wall = world.terrain.trace(position, position + velocity * seconds)
    return Threat(position, velocity, seconds * wall.fraction, weapon)


def _closest_approach_s(threat: Threat, offset: Vec3) -> float:
    """Return when a missile is nearest to the point at `offset` from it."""
    speed_squared = threat.velocity.dot(threat.velocity)
    if not speed_squared:
        return 0.0
    return min(max(offset.dot(threat.velocity) / speed_squared, 0.0), threat.impact_s)


@kernel
def _add_damage(threat: _Floats, tracks: _Floats, damage: _Floats) -> None:
    position, velocity = threat[:3], threat[3:6]
    impact_s, direct_damage, splash_damage, splash_radius = threat[6], threat[7], threat[8], threat[9]
    steps = int(impact_s / _STEP_S) + 1
    for number, track in enumerate(tracks):
        miss = math.inf
        for step in range(steps):
            miss = min(miss, _miss_in_step(position, velocity, step, track[min(step, len(track) - 1)]))
        worst = min(max(1 - miss / _NEAR_MISS_DISTANCE, 0.0), 1.0) * direct_damage
        if splash_radius:
            end, squares = track[min(steps, len(track)) - 1], 0.0
            for axis in range(3):
                offset = end[axis] + _BOX_CENTRE[axis] - position[axis] - velocity[axis] * impact_s
                squares += max(abs(offset) - _HALF_BOX[axis], 0.0) ** 2
            worst = max(worst, (1 - math.sqrt(squares) / splash_radius) * splash_damage)
        damage[number] += worst


@kernel
def _miss_in_step(position: _Floats, velocity: _Floats, step: int, player: _Floats) -> float:
    """Return by how far the missile misses the box of a player who stands still for one step of its flight."""
    along = speed_squared = 0.0
    for axis in range(3):
        along += (player[axis] + _BOX_CENTRE[axis] - position[axis]) * velocity[axis]
        speed_squared += velocity[axis] ** 2
    nearest_s = min(max(along / (speed_squared or 1.0), step * _STEP_S), (step + 1) * _STEP_S)
    miss = -math.inf
    for axis in range(3):
        offset = player[axis] + _BOX_CENTRE[axis] - position[axis] - velocity[axis] * nearest_s
        miss = max(miss, abs(offset) - _HALF_BOX[axis])
    return miss
