"""Where to point a weapon so that its shot meets a moving player."""

import math
from typing import NamedTuple

from botclient.world.state import World
from botclient.world.terrain import RUN_SPEED, SPEED_POWERUPS, Motion
from botclient.world.things import Player
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon

HALF_WIDTH = 15.0
"""Of a player's box, in game units."""
HALF_HEIGHT = 28.0
"""Of a standing player's box, in game units."""

_CENTRE_HEIGHT, _CROUCHED_CENTRE_HEIGHT, _FEET_HEIGHT = 4.0, -4.0, -23.0  # above a player's position
_PEEK_HEIGHT = 20.0  # how far from the centre a half-hidden player's head or legs are aimed at
_HEAD_START_MS = 25  # a missile starts a frame into its flight, and meets players where a frame leaves them
_LONGEST_LEAD_MS = 1500
_CROUCHED_PEEK_SHARE = 0.7
_RUNNING_SHARE = 0.5  # of the top speed: a target that is faster is taken to be running flat out
_LEAD_ROUNDS = 2  # the flight's time depends on the lead, and the lead on that time
_FURTHEST_LOB_RAD = math.pi / 4


class Solution(NamedTuple):
    """How to shoot at a target."""

    point: Vec3
    """Where to look."""
    clear: bool
    """Whether the shot can get there."""


def solve(world: World, eye: Vec3, target: Player, weapon: Weapon, lead: float, at_feet: bool) -> Solution:
    """Return where to aim from an eye at a target. `lead` and `at_feet` are as in `Intent`."""
    if weapon.is_hitscan:
        return _solve_hitscan(world, eye, target, weapon)
    motion = _predict_meeting(world, eye, target, weapon, lead)
    if weapon.gravity:
        return _lob(eye, motion.position.raised(_FEET_HEIGHT / 2), weapon)
    feet = motion.position.raised(_FEET_HEIGHT)
    wants_splash = at_feet and weapon.splash_radius > 2 * HALF_HEIGHT and motion.on_ground and eye.z > feet.z
    if wants_splash and world.terrain.line_of_sight(eye, feet):
        return Solution(feet, True)
    solution = _exposed_part(world, eye, target, motion.position)
    if solution.clear:
        return solution
    # It is heading into cover: catch it on the way.
    return _exposed_part(world, eye, target, (motion.position + target.position) * 0.5)


def _solve_hitscan(world: World, eye: Vec3, target: Player, weapon: Weapon) -> Solution:
    ahead_ms = world.latency.beam_ms if weapon.role == "lightning" else world.latency.hitscan_ms
    point, clear = _exposed_part(world, eye, target, target.position + target.velocity * (ahead_ms / 1000))
    return Solution(point, clear and math.dist(eye, point) <= weapon.reach + HALF_WIDTH)


def _exposed_part(world: World, eye: Vec3, target: Player, position: Vec3) -> Solution:
    centre = position.raised(_CROUCHED_CENTRE_HEIGHT if target.crouched else _CENTRE_HEIGHT)
    if world.terrain.line_of_sight(eye, centre):
        return Solution(centre, True)
    reach = _PEEK_HEIGHT * (_CROUCHED_PEEK_SHARE if target.crouched else 1.0)
    for point in (centre.raised(reach), centre.raised(-reach)):
        if world.terrain.line_of_sight(eye, point):
            return Solution(point, True)
    return Solution(centre, False)


def _predict_meeting(world: World, eye: Vec3, target: Player, weapon: Weapon, lead: float) -> Motion:
    """Return where the target will be when the missile arrives, if it keeps going as it does."""
    top_speed = (
        RUN_SPEED if world.me.powerups & SPEED_POWERUPS else world.motion.speed
    )  # the server's, if ours tells it
    start = Motion(target.position, target.velocity, target.on_ground, speed=top_speed, gravity=world.motion.gravity)
    motion = start
    if not lead:
        return start
    move = target.velocity.flat() / top_speed
    move = move.unit() if move.length > _RUNNING_SHARE else move
    for _ in range(_LEAD_ROUNDS):
        flight_ms = math.dist(eye, motion.position) / weapon.speed * 1000
        ahead_ms = min(world.latency.command_ms + flight_ms - _HEAD_START_MS, _LONGEST_LEAD_MS)
        motion = world.terrain.simulate(start, move, max(0, round(ahead_ms))).motion
    if lead == 1.0 or not target.on_ground:  # a player in the air cannot change its mind
        return motion
    return motion._replace(position=target.position + (motion.position - target.position) * lead)


def _lob(eye: Vec3, point: Vec3, weapon: Weapon) -> Solution:
    """Take the lower of the two arcs through a point."""
    offset = point - eye
    across, speed_squared, gravity = offset.flat().length, weapon.speed**2, weapon.gravity
    discriminant = speed_squared**2 - gravity * (gravity * across**2 + 2 * offset.z * speed_squared)
    in_range = discriminant >= 0
    launch_rad = _FURTHEST_LOB_RAD
    if in_range:
        launch_rad = math.atan2(speed_squared - math.sqrt(discriminant), gravity * across)
    pitch_rad = launch_rad - math.asin(weapon.lift * math.cos(launch_rad))
    return Solution(eye + Vec3.from_angles(offset.yaw_deg, math.degrees(pitch_rad)) * offset.length, in_range)
