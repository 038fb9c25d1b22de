"""What the viewer and the report cost a bot, in CPU time: python -m benchmarks.viewer [RECORDING]"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.cost.measuring import RUNS, cpu_seconds
from benchmarks.cost.recordings import OUR_CAPTURE
from botclient import Intent, Recording, World
from botclient.body.body import Body
from botclient.bot.registry import DEFAULT_BRAIN, make_brain
from botclient.viewer.floor_plan import plan_of_map
from botclient.viewer.series import SeriesRecorder
from botclient.viewer.views import ViewBuilder


def measure(path: Path) -> dict[str, float]:
    """Return the microseconds of each job in a step, and of the floor plan in all."""
    brain = make_brain(DEFAULT_BRAIN, "human")
    body = Body(brain.character, seed=0)
    view_builder = ViewBuilder(brain)
    recorder = SeriesRecorder(brain)
    spent_ns = Counter[str]()

    def timed(job: str, work: Callable[..., Any], *arguments: object) -> Any:
        started_ns = time.process_time_ns()
        result = work(*arguments)
        spent_ns[job] += time.process_time_ns() - started_ns
        return result

    def decide(world: World) -> Intent:
        intent = brain.step(world) or Intent()
        body.drive(world, intent)
        return intent

    steps = 0
    for world, _ in Recording(path).steps(use_map=True):
        intent = timed("the brain and its body", decide, world)
        timed("keeping series for the report", recorder.note, world)
        timed("--watch with no page open", view_builder.note, world)
        timed("a picture", view_builder.view, world, intent)
        steps += 1
    costs_us = {job: total_ns / steps / 1000 for job, total_ns in spent_ns.items()}
    plan_s = cpu_seconds(lambda: plan_of_map(world.game, world.map_name, world.mode))
    return costs_us | {f"the floor plan of {world.map_name}, once": plan_s * 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", type=Path, default=OUR_CAPTURE.with_name("modern-pure.pcap.gz"))
    path = parser.parse_args().recording
    measure(path)  # to warm up
    runs = [measure(path) for _ in range(RUNS)]
    for job in runs[0]:
        costs = [run[job] for run in runs]
        print(f"{job}: {statistics.median(costs):.0f} us ({min(costs):.0f} to {max(costs):.0f})")


if __name__ == "__main__":
    main()
