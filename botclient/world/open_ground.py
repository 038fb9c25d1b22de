"""The terrain of a world with no map: nothing but a level floor."""

import math

import numpy as np
from numpy.typing import NDArray

from botclient.world.terrain import MAX_SIMULATION_MS, ORIGIN_HEIGHT, Footing, Motion, Outcome, Style, Trace
from botclient.world.vector import ZERO, Vec3

_COMMAND_MS = 50
_JUMP_SPEED = 270.0  # units a second
_SETTLE_MS = 1500
_GRIP = 0.4  # the share of the way to the wished velocity that one command on the ground makes


class OpenGround:
    """A `Terrain` with an endless floor, on which players stand at z = 0 by default. Its physics are rough."""

    def __init__(self, floor_z: float = -ORIGIN_HEIGHT) -> None:
        self._floor_z = floor_z

    def trace(self, start: Vec3, end: Vec3) -> Trace:
        """Follow a shot or a look, which only the floor stops."""
        return _sweep(start, end, self._floor_z)

    def line_of_sight(self, start: Vec3, end: Vec3) -> bool:
        """Tell whether `end` is above the floor."""
        return end.z >= self._floor_z

    def trace_player(self, start: Vec3, end: Vec3) -> Trace:
        """Sweep a player, which only the floor stops."""
        return _sweep(start, end, self._floor_z + ORIGIN_HEIGHT)

    def clearance(self, position: Vec3, direction: Vec3, reach: float, max_drop: float = 64.0) -> float:
        """Return `reach`, as nothing is in the way."""
        return reach

    def can_walk(self, start: Vec3, end: Vec3, crouch: bool = False) -> bool:
        """Tell whether both positions are at about the same height."""
        return math.isclose(start.z, end.z, abs_tol=ORIGIN_HEIGHT)

    def simulate(
        self, motion: Motion, move: Vec3, duration_ms: int, jump: bool = False, crouch: bool = False
    ) -> Outcome:
        """Hold a move, as in `Terrain.simulate`."""
        position, velocity, on_ground = motion.position, motion.velocity, motion.on_ground
        left_ms = min(duration_ms, MAX_SIMULATION_MS)
        while left_ms > 0:
            seconds = min(left_ms, _COMMAND_MS) / 1000
            left_ms -= _COMMAND_MS
            if on_ground:
                velocity = (velocity + (move * motion.speed - velocity) * _GRIP).flat()
                if jump:
                    velocity = velocity.raised(_JUMP_SPEED)
                    on_ground = jump = False
            fall = 0.0 if on_ground else motion.gravity * seconds
            position += velocity.raised(-fall / 2) * seconds
            velocity = velocity.raised(-fall)
            depth = self._floor_z + ORIGIN_HEIGHT - position.z
            if depth > 0:
                position, velocity, on_ground = position.raised(depth), velocity.flat(), True
        return Outcome(motion._replace(position=position, velocity=velocity, on_ground=on_ground), False)

    def simulate_many(
        self, motion: Motion, moves: NDArray[np.float64], duration_ms: int, jump: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Try several moves, as in `Terrain.simulate_many`. None has a hazard."""
        commands = math.ceil(min(duration_ms, MAX_SIMULATION_MS) / _COMMAND_MS)
        tracks = np.empty((len(moves), commands, 3))
        for track, move in zip(tracks, moves.tolist(), strict=True):
            now = motion
            for command in range(commands):
                now = self.simulate(now, Vec3(*move), _COMMAND_MS, jump and command == 0).motion
                track[command] = now.position
        return tracks, np.zeros(len(moves), np.bool_)

    def settle(self, motion: Motion, air_move: Vec3) -> Outcome:
        """Return where a player comes to rest that does not steer."""
        return self.simulate(motion, ZERO, _SETTLE_MS)

    def is_swimming(self, position: Vec3) -> bool:
        """Return False, as there is no water."""
        return False

    def steer(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing = Footing.FLOOR) -> tuple[Vec3, bool]:
        """Head straight for the aim, with no jump."""
        return (aim - motion.position).flat().unit(), False

    def rehearse(self, motion: Motion, aim: Vec3, style: Style, arrival: Footing) -> bool:
        """Tell whether the aim can be walked to."""
        return self.can_walk(motion.position, aim)


def _sweep(start: Vec3, end: Vec3, lowest_z: float) -> Trace:
    if end.z >= lowest_z or end.z >= start.z:
        return Trace(1.0, end, ZERO)
    fraction = max(0.0, (start.z - lowest_z) / (start.z - end.z))
    return Trace(fraction, start + (end - start) * fraction, Vec3(0.0, 0.0, 1.0))
