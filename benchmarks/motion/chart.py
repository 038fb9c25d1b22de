"""The picture of a bot's motion beside people's."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.motion.figures import FLICK_REACH_STEPS, flick_shapes, joined, swerve_steps
from benchmarks.motion.tracks import STEPS_PER_S, Numbers, Track
from botclient.world.state import STEP_MS

_RATE_TITLE = "°/s"
_TIME_TITLE = "% of the time"


def draw(sides: Mapping[str, Sequence[Track]], path: Path) -> None:
    """Write a PNG with a line for each side, given as its name and its stretches of play."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 7), layout="constrained")
    turns, pitches, flicks, sample, speeds, flights, swerves, pitch_sample = figure.subplots(2, 4).flat
    for name, stretches in sides.items():
        whole = joined(stretches)
        turns.ecdf(np.abs(whole.yaw_rate_deg_s), complementary=True, label=name)
        pitches.ecdf(np.abs(whole.pitch_rate_deg_s), complementary=True)
        shapes = flick_shapes(whole)
        if len(shapes):
            flicks.plot(np.arange(-FLICK_REACH_STEPS, FLICK_REACH_STEPS + 1) * STEP_MS, shapes.mean(axis=0), marker=".")
        speeds.stairs(*_percentages(whole.speed, np.arange(0, 801, 20.0)))
        air_shares = np.array([100 * stretch.in_air.mean() for stretch in stretches])
        flights.stairs(*_percentages(air_shares, np.arange(0, 101, 10.0)))
        swerves.stairs(*_percentages(np.diff(swerve_steps(whole)) / STEPS_PER_S, np.arange(0, 10.1, 0.5)))
        middle = stretches[len(stretches) // 2]
        seconds = np.arange(len(middle.speed)) / STEPS_PER_S
        sample.plot(seconds, middle.yaw_rate_deg_s, linewidth=1)
        pitch_sample.plot(seconds, middle.pitch_rate_deg_s, linewidth=1)
    for axes, title, fastest_deg_s in ((turns, "Turn rate", 1500), (pitches, "Pitch rate", 500)):
        axes.set(title=title, xlabel=_RATE_TITLE, ylabel="share of the time that is faster")
        axes.set(yscale="log", xlim=(0, fastest_deg_s), ylim=(1e-3, 1))
    flicks.set(title="Mean shape of a flick", xlabel="ms from the peak", ylabel="share of the peak rate")
    sample.set(title="Turn rate in one stretch", xlabel="s", ylabel=_RATE_TITLE)
    speeds.set(title="Speed", xlabel="units/s", ylabel=_TIME_TITLE)
    flights.set(title="Time in the air", xlabel=_TIME_TITLE, ylabel="% of stretches")
    swerves.set(title="Time between changes of direction", xlabel="s", ylabel="% of changes")
    pitch_sample.set(title="Pitch rate in one stretch", xlabel="s", ylabel=_RATE_TITLE)
    turns.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)


def _percentages(values: Numbers, edges: Numbers) -> tuple[Numbers, Numbers]:
    return 100 * np.histogram(values, edges)[0] / max(1, len(values)), edges
