"""What the missiles in flight would do to us on each of several tracks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from botclient import RUN_SPEED, STEP_MS, Projectile, Vec3, Weapon, World

_FORESIGHT_S = 1.2
_BOX = np.array([17.0, 17.0, 30.0])  # half a player, and a little
_CENTRE = np.array([0.0, 0.0, 4.0])
_NEAR_MISS = 12.0
_MOST_THREATS = 4


class Threat(NamedTuple):
    position: Vec3
    velocity: Vec3
    impact_s: float
    weapon: Weapon


def find_threats(world: World, reaction_ms: int) -> list[Threat]:
    """Return the soonest missiles that we have had time to react to and that will come near us."""
    me, threats = world.me, []
    for missile in world.projectiles_by_id.values():
        weapon = world.weapons.get(missile.weapon)
        is_harmless = missile.owner == me.id or (
            missile.owner in world.players_by_id and not world.is_enemy(world.players_by_id[missile.owner])
        )
        if weapon is None or world.time_ms - missile.noticed_ms < reaction_ms or (is_harmless and not weapon.gravity):
            continue
        threat = _follow(world, missile, weapon)
        offset, speed_squared = me.position - threat.position, threat.velocity.dot(threat.velocity)
        closest_s = min(max(offset.dot(threat.velocity) / (speed_squared or 1.0), 0.0), threat.impact_s)
        if (offset - threat.velocity * closest_s).length < weapon.splash_radius + 60 + RUN_SPEED * closest_s:
            threats.append((closest_s, threat))
    return [threat for _, threat in sorted(threats, key=lambda pair: pair[0])[:_MOST_THREATS]]


def _follow(world: World, missile: Projectile, weapon: Weapon) -> Threat:
    position = missile.position + missile.velocity * (world.latency.command_ms / 1000)
    seconds = 0.4 if weapon.gravity else _FORESIGHT_S  # a grenade bounces, so only its next moments are known
    velocity = missile.velocity.raised(-weapon.gravity * seconds / 2) if any(missile.velocity) else missile.velocity
    wall = world.terrain.trace(position, position + velocity * seconds)
    return Threat(position, velocity, seconds * wall.fraction, weapon)


def expected_damage(threats: list[Threat], start: Vec3, tracks: NDArray[np.float64]) -> NDArray[np.float64]:
    """`tracks` are positions after each step, shaped (tracks, steps, 3). A track is taken to stop at its end."""
    count, steps, _ = tracks.shape
    path = np.concatenate([np.broadcast_to(start, (count, 1, 3)), tracks], axis=1) + _CENTRE
    damage = np.zeros(count)
    for position, velocity, impact_s, weapon in threats:
        impact_step = int(impact_s * 1000 / STEP_MS) + 1
        ours = path[:, np.minimum(np.arange(1, impact_step + 1), steps)]
        # In each frame the missile sweeps a stretch past a player who stands still.
        starts = np.array(position) + np.outer(np.arange(impact_step) * STEP_MS / 1000, velocity)
        stride = np.array(velocity) * STEP_MS / 1000
        along = np.clip((ours - starts) @ stride / (stride @ stride or 1.0), 0, 1)
        gaps = np.abs(ours - starts - along[..., None] * stride) - _BOX
        direct = np.clip(1 - gaps.max(axis=2).min(axis=1) / _NEAR_MISS, 0, 1) * weapon.damage
        if weapon.splash_radius and impact_s < _FORESIGHT_S:
            burst = np.array(position + velocity * impact_s)
            distance = np.linalg.norm(np.maximum(np.abs(ours[:, -1] - burst) - _BOX, 0), axis=1)
            direct = np.maximum(direct, np.clip(1 - distance / weapon.splash_radius, 0, 1) * weapon.splash_damage)
        damage += direct
    return damage
