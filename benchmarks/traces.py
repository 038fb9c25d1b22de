"""Whether traces end where the real server puts bullets, and what one costs: python -m benchmarks.traces [MAP...]"""

import argparse
import asyncio
import math
import random
import time
from collections.abc import Iterator
from itertools import islice
from unittest.mock import patch

from benchmarks.wandering import DEVELOPMENT_MAPS, share, wander
from botclient.arena.driving import alone, drive
from botclient.games.hosting import ServerOptions
from botclient.games.quake3.digest import Digester, Entity
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.maps.level import load_level
from botclient.games.quake3.numbering import EV_BULLET_HIT_WALL
from botclient.games.quake3.trajectories import POSITION, follow
from botclient.world.state import World
from botclient.world.vector import Vec3
from protocol.quake3.message_kernel import Words

TOLERANCE = 2.0  # units

# The game's machinegun, in units.
_RANGE = 8192.0 * 16
_SPREAD = 200.0 * 16  # at that range
_MUZZLE_AHEAD = 14.0

# The game's random numbers.
_SEEDS = 256
_MULTIPLIER = 69069
_MODULUS = 0x10000


def bullet_path(world: World) -> tuple[Vec3, Vec3]:
    """Return the line of the bullet that our last command fired. OpenArena seeds its spread with that one's time."""
    draws = _random_numbers(world.time_ms % _SEEDS)
    turn_rad = next(draws) * 2 * math.pi
    upward = math.sin(turn_rad) * (2 * next(draws) - 1)
    rightward = math.cos(turn_rad) * (2 * next(draws) - 1)
    me = world.me
    forward = Vec3.from_angles(me.yaw_deg, me.pitch_deg)
    right, up = Vec3.from_angles(me.yaw_deg - 90.0), Vec3.from_angles(me.yaw_deg, me.pitch_deg + 90.0)
    muzzle = _whole(_whole(me.position).raised(me.eye_height) + forward * _MUZZLE_AHEAD)
    return muzzle, muzzle + forward * _RANGE + (right * rightward + up * upward) * _SPREAD


def _random_numbers(seed: int) -> Iterator[float]:
    while True:
        seed = (_MULTIPLIER * seed + 1) % _MODULUS
        yield seed / _MODULUS


def _whole(position: Vec3) -> Vec3:
    return Vec3(*(float(int(value)) for value in position))


def as_sent(impact: Vec3, muzzle: Vec3) -> Vec3:
    """Round an impact as the game does before sending it. Where coordinates are negative, that moves it up to 3.5."""
    return Vec3(*(int(value) + (toward > value) for value, toward in zip(impact, muzzle, strict=True)))


async def impact_errors(map_name: str, frames: int, seed: int) -> list[tuple[float, float]]:
    """Fire the machinegun all over a map. Return how far each impact is from our trace's end: as sent, and exact."""
    errors = []
    impacts: list[Vec3] = []
    digest = Digester.digest

    def overhear(digester: Digester, entities: Words, time_ms: int, own_id: int) -> list[Entity]:
        picked = digest(digester, entities, time_ms, own_id)
        for entity in entities[digester.events[: len(entities)] == EV_BULLET_HIT_WALL]:
            impacts.append(Vec3(*follow(entity, POSITION, time_ms)[0]))
        return picked

    async with alone(ServerOptions(map_name, speed="max", cheats=True)) as (match, seat):
        world = seat.world
        with patch.object(Digester, "digest", overhear):
            for frame, controls in enumerate(islice(wander(world, seed, fire=True), frames)):
                if frame % 100 == 0:
                    seat.link.command("give ammo")
                await drive(match, controls)
                for impact in impacts:
                    muzzle, aim = bullet_path(world)
                    end = world.terrain.trace(muzzle, aim).end
                    errors.append((impact.distance_to(as_sent(end, muzzle)), impact.distance_to(end)))
                impacts.clear()
    return errors


def microseconds(map_name: str, seed: int, count: int = 20_000) -> float:
    """Return the CPU time of one `trace` call from Python, between random points of the nav graph."""
    level = load_level(GameData.find(), map_name)
    terrain, rng = level.terrain(), random.Random(seed)
    pairs = [rng.sample(level.graph().positions, 2) for _ in range(count)]
    started = time.process_time()
    for start, end in pairs:
        terrain.trace(start, end)
    return (time.process_time() - started) / count * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=DEVELOPMENT_MAPS)
    parser.add_argument("--frames", type=int, default=4000, help="on each map")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    results = {name: asyncio.run(impact_errors(name, arguments.frames, arguments.seed)) for name in arguments.maps}
    results["all"] = [error for errors in results.values() for error in errors]
    print(f"| Map | Impacts | Within {TOLERANCE:g} units (95% interval) | Unrounded | Microseconds |")
    print("|-|-|-|-|-|")
    for name, errors in results.items():
        cost = "" if name == "all" else f"{microseconds(name, arguments.seed):.1f}"
        rounded = sum(error <= TOLERANCE for error, _ in errors)
        exact = sum(error <= TOLERANCE for _, error in errors)
        print(f"| {name} | {len(errors)} | {share(rounded, len(errors))} | {exact / len(errors):.0%} | {cost} |")


if __name__ == "__main__":
    main()
