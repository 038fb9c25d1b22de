"""What the viewer and the report cost a bot, in CPU time: python -m benchmarks.viewer [RECORDING]"""

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path

from benchmarks.cost.measuring import RUNS
from benchmarks.cost.recordings import OUR_CAPTURE
from botclient import Intent, Recording
from botclient.body.body import Body
from botclient.bot.registry import DEFAULT_BRAIN, make_brain
from botclient.viewer.floor_plan import plan_of_map
from botclient.viewer.series import SeriesRecorder
from botclient.viewer.views import ViewBuilder


def measure(path: Path) -> dict[str, float]:
    """Return the microseconds of each job in a step, and of the floor plan in all."""
    brain = make_brain(DEFAULT_BRAIN, "human")
    body, view_builder, recorder = Body(brain.character, 0), ViewBuilder(brain), SeriesRecorder(brain)
    spent_ns, steps = Counter[str](), 0
    for world, _ in Recording(path).steps(use_map=True):
        times = {"": time.process_time_ns()}
        intent = brain.step(world) or Intent()
        body.drive(world, intent)
        times["the brain and its body"] = time.process_time_ns()
        recorder.note(world)
        times["keeping series for the report"] = time.process_time_ns()
        view_builder.note(world)
        times["--watch with no page open"] = time.process_time_ns()
        view_builder.view(world, intent)
        times["a picture"] = time.process_time_ns()
        for job, before in zip(list(times)[1:], times.values(), strict=False):
            spent_ns[job] += times[job] - before
        steps += 1
    started = time.process_time()
    plan_of_map(world.game, world.map_name, world.mode)
    once = {f"the floor plan of {world.map_name}, once": (time.process_time() - started) * 1e6}
    return {job: total / steps / 1000 for job, total in spent_ns.items()} | once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", type=Path, default=OUR_CAPTURE.with_name("modern-pure.pcap.gz"))
    path = parser.parse_args().recording
    runs = [measure(path) for _ in range(RUNS + 1)][1:]
    for job in runs[0]:
        costs = [run[job] for run in runs]
        print(f"{job}: {statistics.median(costs):.0f} us ({min(costs):.0f} to {max(costs):.0f})")


if __name__ == "__main__":
    main()
