"""What the missiles in flight would do to us on each of several tracks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient import RUN_SPEED, STEP_MS, Projectile, Vec3, Weapon, World

_FORESIGHT_S = 1.2
_BOUNCING_FORESIGHT_S = 0.4  # a grenade bounces, so only its next moments are known
_HALF_BOX = np.array([17.0, 17.0, 30.0])  # half a player, and a little
_BOX_CENTRE = np.array([0.0, 0.0, 4.0])  # from a player's position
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


def expected_damage(threats: list[Threat], start: Vec3, tracks: _Floats) -> _Floats:
    """Return the points of damage on each track.

    `tracks` are positions after each step, shaped (tracks, steps, 3). A track is taken to stop at its end.
    """
    count, steps, _ = tracks.shape
    centres = np.concatenate([np.broadcast_to(start, (count, 1, 3)), tracks], axis=1) + _BOX_CENTRE
    damage = np.zeros(count)
    for threat in threats:
        impact_step = int(threat.impact_s * 1000 / STEP_MS) + 1
        until_impact = centres[:, np.minimum(np.arange(1, impact_step + 1), steps)]
        worst = _direct_damage(threat, until_impact)
        if threat.weapon.splash_radius and threat.impact_s < _FORESIGHT_S:
            worst = np.maximum(worst, _splash_damage(threat, until_impact[:, -1]))
        damage += worst
    return damage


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


def _direct_damage(threat: Threat, centres: _Floats) -> _Floats:
    """In each step the missile sweeps a stretch past a player who stands still at that step's centre."""
    steps = centres.shape[1]
    stretch_starts = np.array(threat.position) + np.outer(np.arange(steps) * STEP_MS / 1000, threat.velocity)
    stretch = np.array(threat.velocity) * STEP_MS / 1000
    offsets = centres - stretch_starts
    nearest_shares = np.clip(offsets @ stretch / (stretch @ stretch or 1.0), 0, 1)
    gaps = np.abs(offsets - nearest_shares[..., None] * stretch) - _HALF_BOX
    miss_distances = gaps.max(axis=2).min(axis=1)
    damage: _Floats = np.clip(1 - miss_distances / _NEAR_MISS_DISTANCE, 0, 1) * threat.weapon.damage
    return damage


def _splash_damage(threat: Threat, centres: _Floats) -> _Floats:
    burst = np.array(threat.position + threat.velocity * threat.impact_s)
    distances = np.linalg.norm(np.maximum(np.abs(centres - burst) - _HALF_BOX, 0), axis=1)
    damage: _Floats = np.clip(1 - distances / threat.weapon.splash_radius, 0, 1) * threat.weapon.splash_damage
    return damage
