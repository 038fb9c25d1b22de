"""Making up for the reaction: where what we saw a moment ago will be by now, if it has gone on as it was."""

import math

from botclient.world.state import World
from botclient.world.terrain import Motion
from botclient.world.things import NEVER, Player, Projectile
from botclient.world.vector import Vec3, new_tuple

_RUNNING_SHARE = 0.5  # of the top speed: a player who is faster is taken to be running flat out
_LONGEST_PREDICTION_MS = 1000


def predict_player(player: Player, world: World, late_ms: int) -> None:
    """Move a player on through the map, and date what is known of it from when it was noticed."""
    if player.last_seen_ms != NEVER:
        player.last_seen_ms += late_ms
        player.in_view_since_ms += late_ms
    if not player.located:
        return
    player.last_sensed_ms += late_ms
    if not late_ms or not any(player.velocity):
        return
    own, (x, y, _) = world.motion, player.velocity
    speed = math.hypot(x, y)
    scale = 1 / (speed if speed > _RUNNING_SHARE * own.speed else own.speed)
    start = Motion(player.position, player.velocity, player.on_ground, speed=own.speed, gravity=own.gravity)
    move = new_tuple(Vec3, (x * scale, y * scale, 0.0))
    end = world.terrain.simulate(start, move, min(late_ms, _LONGEST_PREDICTION_MS)).motion
    player.predicted_shift = end.position - player.position
    player.position, player.velocity, player.on_ground = end[:3]


def predict_missile(missile: Projectile, world: World, late_ms: int) -> None:
    """Move a missile on, as far as the first wall, and date it from when it was noticed."""
    missile.noticed_ms += late_ms
    if not any(missile.velocity):
        return
    weapon = world.weapons.get(missile.weapon)
    seconds = min(late_ms, _LONGEST_PREDICTION_MS) / 1000
    fall_speed = weapon.gravity * seconds if weapon else 0.0
    path = (missile.velocity * seconds).raised(-fall_speed * seconds / 2)
    missile.position = world.terrain.trace(missile.position, missile.position + path).end
    missile.velocity = missile.velocity.raised(-fall_speed)
