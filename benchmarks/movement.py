"""How far the movement model is from the real server after one step: python -m benchmarks.movement [MAP...]"""

import argparse
import asyncio
from collections.abc import Mapping
from itertools import islice

import numpy as np

from benchmarks.wandering import DEVELOPMENT_MAPS, share, wander
from botclient.arena.driving import alone, drive
from botclient.cli.options import parse_pairs
from botclient.games.hosting import ServerOptions
from botclient.world.events import Spawned
from botclient.world.state import STEP_MS

TOLERANCE = 1.0  # units


async def frame_errors(map_name: str, frames: int, seed: int, cvars: Mapping[str, object] | None = None) -> list[float]:
    """Return the error of each frame lived through. The bot is alone, so nothing knocks it back."""
    errors = []
    async with alone(ServerOptions(map_name, speed="max", cvars=cvars or {})) as (match, seat):
        world = seat.world
        for controls in islice(wander(world, seed), frames):
            was_alive, motion = world.me.alive, world.motion._replace(yaw_deg=controls.yaw_deg)
            predicted = world.terrain.simulate(motion, controls.move, STEP_MS, controls.jump, controls.crouch).motion
            await drive(match, controls)
            if was_alive and world.me.alive and not world.events_of(Spawned):
                errors.append(predicted.position.distance_to(world.me.position))
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=DEVELOPMENT_MAPS)
    parser.add_argument("--frames", type=int, default=6000, help="on each map")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cvar", action="append", metavar="NAME=VALUE", help="a server setting; repeatable")
    arguments = parser.parse_args()
    cvars = parse_pairs(arguments.cvar)
    results = {
        name: asyncio.run(frame_errors(name, arguments.frames, arguments.seed, cvars)) for name in arguments.maps
    }
    results["all"] = [error for errors in results.values() for error in errors]
    print(f"| Map | Frames | Within {TOLERANCE:g} unit (95% interval) | Median error | 99th percentile |\n|-|-|-|-|-|")
    for name, errors in results.items():
        within = share(sum(error <= TOLERANCE for error in errors), len(errors))
        print(f"| {name} | {len(errors)} | {within} | {np.median(errors):.3f} | {np.percentile(errors, 99):.3f} |")


if __name__ == "__main__":
    main()
