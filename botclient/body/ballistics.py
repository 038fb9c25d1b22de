"""Where to point a weapon so that its shot meets a moving player."""

import math
from typing import NamedTuple

from botclient.world.state import World
from botclient.world.terrain import RUN_SPEED, Motion
from botclient.world.things import Player
from botclient.world.vector import Vec3
from botclient.world.weapon import Weapon

HALF_WIDTH, HALF_HEIGHT = 15.0, 28.0
CENTRE_HEIGHT, CROUCHED_CENTRE_HEIGHT = 4.0, -4.0
_FEET_HEIGHT = -23.0
_PEEK_HEIGHT = 20.0  # how far from the centre a half-hidden player's head or legs are aimed at
_HEAD_START_MS = 25  # a missile starts a frame into its flight, and meets players where a frame leaves them
_LONGEST_LEAD_MS = 1500


class Solution(NamedTuple):
    point: Vec3  # to look at
    clear: bool  # the shot can get there


def solve(world: World, eye: Vec3, target: Player, weapon: Weapon, lead: float, at_feet: bool) -> Solution:
    if weapon.is_hitscan:
        ahead_ms = world.latency.beam_ms if weapon.role == "lightning" else world.latency.hitscan_ms
        solution = _exposed_part(world, eye, target, target.position + target.velocity * (ahead_ms / 1000))
        return (
            solution if math.dist(eye, solution.point) <= weapon.reach + HALF_WIDTH else Solution(solution.point, False)
        )

    motion = _meeting(world, eye, target, weapon, lead)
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


def _exposed_part(world: World, eye: Vec3, target: Player, position: Vec3) -> Solution:
    centre = position.raised(CROUCHED_CENTRE_HEIGHT if target.crouched else CENTRE_HEIGHT)
    if world.terrain.line_of_sight(eye, centre):
        return Solution(centre, True)
    reach = _PEEK_HEIGHT * (0.7 if target.crouched else 1.0)
    for point in (centre.raised(reach), centre.raised(-reach)):
        if world.terrain.line_of_sight(eye, point):
            return Solution(point, True)
    return Solution(centre, False)


def _meeting(world: World, eye: Vec3, target: Player, weapon: Weapon, lead: float) -> Motion:
    """Return where the target will be when the missile arrives, if it keeps going as it does."""
    start = motion = Motion(target.position, target.velocity, target.on_ground, gravity=world.motion.gravity)
    if not lead:
        return start
    move = target.velocity.flat() / RUN_SPEED
    move = move.unit() if move.length > 0.5 else move
    for _ in range(2):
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
    room = speed_squared**2 - gravity * (gravity * across**2 + 2 * offset.z * speed_squared)
    launch = math.atan2(speed_squared - math.sqrt(room), gravity * across) if room >= 0 else math.pi / 4
    pitch = launch - math.asin(weapon.lift * math.cos(launch))
    return Solution(eye + Vec3.from_angles(offset.yaw_deg, math.degrees(pitch)) * offset.length, room >= 0)
